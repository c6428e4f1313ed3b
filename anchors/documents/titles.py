"""A document's title and the other names that it gives itself."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from anchors.documents.blocks import BOLD_TYPE, CLOSED, LARGE_TYPE, Block, tidy
from anchors.documents.markers import division_rank, marker
from verification.knowledge.catalogue import is_title

_FRONT = 30  # Blocks.
_LONGEST = 300
_VERSION_IN_NAME = re.compile(
    r"[\s_-]*(?:[(（]\s*(?:(?:19|20)\d\d[^()（）]{0,10}|\d)[)）]|(?<=[\s_-])[vV]\d[\d.]*"
    r"|(?<=[_\s-])(?:19|20)\d\d-?\d\d-?\d\d)$"
)
_SHORT_TITLE = re.compile(
    r"(?:\(|may be cited as the [\"“]?)"
    r"((?:[A-Z][\w-]+ (?:(?:and|of|on) )?){1,7}(?:Regulation|Act|Directive|Code))[)\"”.]"
)
_INSTRUMENT = re.compile(r"(?i)(?:regulation|directive) \(E[UC]\) (?:No )?\d+/\d+|\d+ CFR(?= Parts?\b)")
_MEDICINE = re.compile(r"([A-Z][A-Za-z-]{2,}(?: [A-Z]+)?) ?[®™]? ?\(([a-z][a-z -]+)\)")
_NAME_OF_DRUG = re.compile(r"(通用名称?|商品名称?|英文名称?)\s*[:：]\s*([一-鿿]+|[A-Za-z]+)")
_LEAFLET_NOTICE = re.compile(r"(?<=说明书) ?请仔细阅读.*")  # Printed under every title, often as large.
_ABBREVIATION = re.compile(r"\b[A-Z]{4,8}\b")


def stem_of(name: str) -> str:
    return tidy(_VERSION_IN_NAME.sub("", PurePosixPath(name).stem).replace("_", " ")) or PurePosixPath(name).name


def names_of(blocks: Sequence[Block], file_name: str) -> tuple[str, list[str]]:
    front = [block for block in blocks[:_FRONT] if not block.aside]
    start = " ".join(block.text[:400] for block in front[:8])
    title, aliases = _heading(front), [found[0] for found in _INSTRUMENT.finditer(start)][:1]
    if "PRESCRIBING INFORMATION" in start and (medicine := _MEDICINE.search(start)):
        title, aliases = f"{medicine[1]} prescribing information", [f"{medicine[2]} prescribing information"]
    elif (short := _SHORT_TITLE.search(start)) and not any(block.level == 1 for block in front[:1]):
        title = short[1]
    title = _LEAFLET_NOTICE.sub("", _VERSION_IN_NAME.sub("", title or ""))
    title = re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", title) or stem_of(file_name)
    if title.startswith("《") and title.endswith("》") and title.count("《") == 1:
        title = title[1:-1]
    aliases += [*_drug_names(blocks[: 2 * _FRONT]), *([] if title.isupper() else _ABBREVIATION.findall(title)[:1])]
    return title[:_LONGEST], [alias for alias in dict.fromkeys(aliases) if alias != title]


def _heading(front: Sequence[Block]) -> str | None:
    """The first top heading, else a short line that ends as titles do, else the largest print."""
    before = front[: next((i for i, block in enumerate(front) if _opens_text(block)), len(front))]
    short = [block for block in before if len(block.text) <= _LONGEST and not CLOSED.search(block.text)]
    choices = (
        [block for block in short if block.level == 1],
        [block for block in short if (block.level or block is front[0]) and _ends_as_title(block.text)],
        [block for block in short if not block.text.isascii() and _ends_as_title(block.text)],
        sorted((block for block in short if block.level == LARGE_TYPE), key=_height, reverse=True),
        [block for block in short[:1] if block is front[0] and block.level == BOLD_TYPE],
    )
    return next((found[0].text for found in choices if found), None)


def _opens_text(block: Block) -> bool:
    return bool(marker(block.text) or division_rank(block.text))


def _ends_as_title(text: str) -> bool:
    bare = re.sub(r"\s*(?:[(（][^()（）]*[)）]|(?:of )?\d{4}|》)$", "", text).strip()
    return " " in bare and is_title(bare) if bare.isascii() else is_title(bare.replace(" ", ""))


def _height(block: Block) -> int:
    return block.places[0].bottom - block.places[0].top


def _drug_names(blocks: Sequence[Block]) -> Iterator[str]:
    for _, name in _NAME_OF_DRUG.findall(" ".join(block.text for block in blocks)):
        yield f"{name} label" if name.isascii() else f"{name}说明书"
