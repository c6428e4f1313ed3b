"""The two kinds of template that an admin writes: the address, and the cells that read a reply."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlsplit

import jmespath
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from anchors.models.entry import LIST_SEPARATOR
from anchors.tables.sheets import tidy
from reviewapp.outbound.addresses import validate_address

_PLACE = re.compile(r"\{([^{}]*)\}")
_LEAVES_ITS_SEGMENT = re.compile(r"[/\\%;]|\.\.|^[.\s]*$")  # Many servers decode a path before they route it.


def validate_address_template(template: str) -> None:
    validate_address(template)
    if {"{", "}"} & set(urlsplit(template).netloc):
        raise ValidationError(_("The server's name cannot hold a placeholder."))
    if {"{", "}"} & set(template.replace("{anchor}", "").replace("{user_id}", "")):
        raise ValidationError(_("The only placeholders are {anchor} and {user_id}."))


def address(template: str, **values: str) -> str | None:
    """Each value fills its own place and no more. None if one could not stay within its segment of the path."""
    path = template.partition("?")[0]
    if any(_LEAVES_ITS_SEGMENT.search(values[name]) for name in _PLACE.findall(path)):
        return None
    return _PLACE.sub(lambda place: quote(values[place[1]], safe=""), template)


@lru_cache(maxsize=1024)
def _compiled(expression: str) -> Any:
    return jmespath.compile(expression)


def search(expression: str, data: Any) -> Any:
    """Raise ValueError if the data is of a type that the expression cannot take."""
    try:
        return _compiled(expression).search(data)
    except TypeError as error:
        raise ValueError(expression) from error


def validate_expression(expression: str) -> None:
    try:
        _compiled(expression)
    except ValueError:
        raise ValidationError(_("“%(text)s” is not a JMESPath expression."), params={"text": expression}) from None


def validate_cell(cell: str) -> None:
    for expression in _PLACE.findall(cell):
        validate_expression(expression)
    if {"{", "}"} & set(_PLACE.sub("", cell)):
        raise ValidationError(_("A brace is not closed."))


def validate_reading_cell(cell: str) -> None:
    validate_cell(cell)
    if not _PLACE.search(cell):
        raise ValidationError(_("Name a field of the reply in braces, such as {price}."))


def fill(cell: str, record: Any) -> str | None:
    """None if the record lacks a field that the cell names."""
    texts = {expression: _text(search(expression, record)) for expression in _PLACE.findall(cell)}
    return _PLACE.sub(lambda place: texts[place[1]], cell).strip() if all(texts.values()) else None


def _text(value: Any) -> str:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(filter(None, map(_text, value)))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.10f}".rstrip("0").rstrip(".")
    return "" if value is None or isinstance(value, dict) else tidy(str(value)).replace(LIST_SEPARATOR, "/")
