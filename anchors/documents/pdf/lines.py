import re
from dataclasses import dataclass
from typing import Any, Self

from anchors.documents.blocks import tidy

# Word prints these from the Symbol font, whose characters have private codes.
_SYMBOL_FONT = str.maketrans("\uf0b0\uf0b1\uf0b3\uf0a3\uf0b4\uf06d\uf03c\uf03e\uf061\uf062\uf0b7\uf0e2", "°±≥≤×μ<>αβ•®")
_MISREAD_HEADING = re.compile(r"^[\[【〖]?([一-鿿 ]{2,14})[\]】〗](?![)）。，、和及项])")


@dataclass(slots=True)
class Line:
    text: str
    page: int
    left: float
    top: float
    right: float
    bottom: float
    size: float = 0
    bold: bool = False
    ocr: bool = False
    aside: bool = False  # A table row or a footnote.

    @classmethod
    def from_json(cls, line: dict[str, Any], page: int) -> Self:
        left, top, right, bottom = line["box"]
        text = tidy(line["text"].encode(errors="ignore").decode().translate(_SYMBOL_FONT))
        text = _MISREAD_HEADING.sub(r"【\1】", text) if line["ocr"] else text
        return cls(text, page, left, top, right, bottom, line["size"], line["bold"], line["ocr"])

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def lies_in(self, box: list[float]) -> bool:
        return box[0] <= (self.left + self.right) / 2 <= box[2] and box[1] <= self.middle <= box[3]

    def shares_column(self, other: Line) -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(slots=True)
class Page:
    height: float
    lines: list[Line]
