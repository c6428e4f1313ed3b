"""The order in which a person reads a page: down each column, between the lines that run across them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from anchors.documents.pdf.lines import Line

_FEWEST_LINES = 3
_NARROWEST_COLUMN = 8  # In ems. Narrower stacks are labels, numbers or table cells, and are read across.
_OVERHANG = 0.4  # In ems: OCR draws loose boxes.


def reading_order(lines: Sequence[Line], seen: set[float] | None = None) -> list[Line]:
    """`seen` gathers a document's gutters, as a last page may have too few lines to show its own."""
    seen = set() if seen is None else seen
    gutter = _gutter(lines) or next((other for other in sorted(seen) if _parts(other, lines)), None)
    if gutter is None:
        return [_merged(row) for row in rows_of(lines)]
    seen.add(gutter)
    ordered: list[Line] = []
    band: list[Line] = []
    for row in rows_of(lines):
        if any(_side(line, gutter) == 0 for line in row):
            ordered += [*_by_column(band, gutter, seen), _merged(row)]
            band = []
        else:
            band += row
    return ordered + _by_column(band, gutter, seen)


def rows_of(lines: Sequence[Line]) -> Iterator[list[Line]]:
    row: list[Line] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if row and line.middle - row[0].middle > 0.45 * min(line.bottom - line.top, row[0].bottom - row[0].top):
            yield sorted(row, key=lambda line: line.left)
            row = []
        row.append(line)
    if row:
        yield sorted(row, key=lambda line: line.left)


def _merged(row: Sequence[Line]) -> Line:
    main = max(row, key=lambda line: len(line.text))
    text = " ".join(_once(row)).strip()
    return replace(main, text=text, left=row[0].left, right=max(line.right for line in row))


def _once(row: Sequence[Line]) -> Iterator[str]:
    """Some programs make bold by printing the words twice."""
    for before, line in zip((None, *row), row, strict=False):
        if not (before and before.text == line.text and line.left - before.left < 2):
            yield line.text


def _side(line: Line, gutter: float) -> int:
    slack = _OVERHANG * line.size
    return -1 if line.right - slack <= gutter else 1 if line.left + slack >= gutter else 0


def _by_column(band: Sequence[Line], gutter: float, seen: set[float]) -> list[Line]:
    left, right = ([line for line in band if _side(line, gutter) == side] for side in (-1, 1))
    if _is_column(left, 1) and right:
        return reading_order(left, seen) + reading_order(right, seen)
    return [_merged(row) for row in rows_of(band)]


def _is_column(lines: Sequence[Line], fewest: int = _FEWEST_LINES) -> bool:
    wide = sum(line.right - line.left > _NARROWEST_COLUMN * line.size for line in lines)
    return wide >= max(fewest, len(lines) / 4)


def _gutter(lines: Sequence[Line]) -> float | None:
    """Of the left edges that several lines share, the one that parts most text with fewest lines across it."""
    edges: dict[int, list[float]] = {}
    for line in lines:
        edges.setdefault(round(line.left / 8), []).append(line.left)
    best, most = None, 0.0
    for gutter in sorted(min(lefts) - 1 for lefts in edges.values()):
        left, across, right = ([line for line in lines if _side(line, gutter) == side] for side in (-1, 0, 1))
        if _is_column(left) and _is_column(right) and _are_abreast(left, right):
            score = min(len(left), len(right)) / (1 + len(across)) ** 2
            if score > most:
                best, most = gutter, score
    return best


def _parts(gutter: float, lines: Sequence[Line]) -> bool:
    """Whether lines stand on both sides of it, and none across."""
    return {_side(line, gutter) for line in lines if line.text} == {-1, 1}


def _are_abreast(left: Sequence[Line], right: Sequence[Line]) -> bool:
    beside = sum(any(abs(a.middle - b.middle) < b.bottom - b.top for a in left) for b in right)
    return beside >= _FEWEST_LINES
