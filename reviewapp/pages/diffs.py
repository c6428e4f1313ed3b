import re
from collections.abc import Iterator

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import Indel

# A number or a Latin word changes whole; any other character, Chinese included, by itself.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[A-Za-zÀ-ɏ]+|.", re.DOTALL)


def diff_html(before: str, after: str) -> SafeString:
    return mark_safe("".join(_pieces(_TOKEN.findall(before), _TOKEN.findall(after))))


def _pieces(old: list[str], new: list[str]) -> Iterator[str]:
    old_at = new_at = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if removed := "".join(old[old_at : block.a]):
            yield format_html("<del>{}</del>", removed)
        if added := "".join(new[new_at : block.b]):
            yield format_html("<ins>{}</ins>", added)
        old_at, new_at = block.a + block.size, block.b + block.size
        yield escape("".join(old[block.a : old_at]))
