"""Compile the Chinese catalogue, and list the messages that it lacks or no longer needs.

Translations are kept in reviewapp/locale/zh_Hans/, one .po file a topic. They compile to one .mo file, which is
committed, so nobody who installs or tests the product needs gettext.
"""

import ast
import json
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
TOPICS = ROOT / "reviewapp/locale/zh_Hans"
COMPILED = TOPICS / "LC_MESSAGES/django.mo"

_MARKER = re.compile(r"_|n?p?gettext(_lazy|_noop)?")
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"\b(?:_|n?p?gettext)\({_STRING}(?:, {_STRING})*")


class Message(NamedTuple):
    context: str | None
    text: str

    def as_po(self) -> str:
        context = f"msgctxt {json.dumps(self.context)}\n" if self.context else ""
        return f'{context}msgid {json.dumps(self.text, ensure_ascii=False)}\nmsgstr ""'


def used() -> dict[Message, Path]:
    found = {}
    for package in "anchors", "reviewapp":
        for path in sorted((ROOT / package).rglob("*.py")):
            found |= dict.fromkeys(_messages(path.read_text("utf-8")), path)
        for path in sorted((ROOT / package).rglob("*.html")):
            calls = _TEMPLATE_CALL.findall(templatize(path.read_text("utf-8")))
            found |= dict.fromkeys(_messages("\n".join(f"{call})" for call in calls)), path)
    return found


def catalogue() -> Catalog:
    undated = datetime(2000, 1, 1, tzinfo=UTC)  # The same sources then give the same bytes.
    merged = Catalog(locale="zh_Hans", fuzzy=False, creation_date=undated, revision_date=undated)
    for path in sorted(TOPICS.glob("*.po")):
        with path.open("rb") as file:
            for message in read_po(file, locale="zh_Hans", abort_invalid=True):
                if message.id and message.string:
                    merged[message.id] = message
    return merged


def translated() -> set[Message]:
    return {Message(m.context, m.id if isinstance(m.id, str) else m.id[0]) for m in catalogue() if m.id}


def compiled() -> bytes:
    file = BytesIO()
    write_mo(file, catalogue())
    return file.getvalue()


def _messages(source: str) -> Iterator[Message]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and _MARKER.fullmatch(node.func.id):
            texts = [a.value for a in node.args if isinstance(a, ast.Constant) and isinstance(a.value, str)]
            if texts:
                yield Message(*texts[:2]) if "pgettext" in node.func.id else Message(None, texts[0])


def main(parts_of_paths: list[str]) -> None:
    COMPILED.write_bytes(compiled())
    wanted, present = used(), translated()
    for message, path in wanted.items():
        if message not in present and (not parts_of_paths or any(part in str(path) for part in parts_of_paths)):
            print(message.as_po())
    for message in present - wanted.keys():
        print("# No longer used:", message.text)


if __name__ == "__main__":
    main(sys.argv[1:])
