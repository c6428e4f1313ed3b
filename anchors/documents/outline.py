"""Which of the blocks that look numbered really open a section."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from anchors.documents.blocks import CLOSED, Block
from anchors.documents.markers import Marker, Scheme, marker

_LEADER = re.compile(r"(?:\. ?){5,}\s*\d*$|[…·]{2,}\s*\d+$")
_CONTENTS = re.compile(r"(?i)目\s*[录次]|(?:table of )?contents|.*: contents\*?")
_FEWEST = {Scheme.ARTICLE: 2, Scheme.SIGN: 2}  # Three for any other.
_LONGEST_ENTRY = 160
_LONGEST_STEP = 4  # Decimal numbers skip a little; list items and doses jump.

Openings = dict[int, Marker]  # By the block's place.


@dataclass(frozen=True, slots=True)
class Outline:
    scheme: Scheme | None
    openings: Openings
    contents: frozenset[int]  # The blocks of the table of contents.
    listed: frozenset[str]  # The numbers that it lists.


def outline(blocks: Sequence[Block]) -> Outline:
    leaders = {index for index, block in enumerate(blocks) if _LEADER.search(block.text[-60:])}
    found: dict[Scheme, Openings] = defaultdict(dict)
    for index, block in enumerate(blocks):
        if not block.aside and (opening := marker(block.text)):
            found[opening.scheme][index] = opening
    scheme, openings = _choose(found, blocks, leaders)
    places = {opening.key: index for index, opening in openings.items() if opening.key}
    entries = {
        index: opening.key
        for index, opening in (found[scheme].items() if scheme else ())
        if index in leaders
        or (index < places.get(opening.key, 0) and _repeats(blocks[index], blocks[places[opening.key]]))
    }
    titles = {index for index, block in enumerate(blocks[:200]) if _CONTENTS.fullmatch(block.text)}
    return Outline(scheme, openings, frozenset({*leaders, *entries, *titles}), frozenset(entries.values()))


def _repeats(entry: Block, heading: Block) -> bool:
    short, long = sorted((re.sub(r"\W|\d+$", "", block.text[:40]).lower()[:24] for block in (entry, heading)), key=len)
    return len(entry.text) < _LONGEST_ENTRY and long.startswith(short)


def _is_entry(text: str) -> bool:
    return len(text) < _LONGEST_ENTRY and not CLOSED.search(text)


def _choose(
    found: dict[Scheme, Openings], blocks: Sequence[Block], leaders: set[int]
) -> tuple[Scheme | None, Openings]:
    chains: dict[Scheme, Openings] = {}
    for scheme in Scheme:
        candidates = {index: opening for index, opening in found[scheme].items() if index not in leaders}
        if scheme is Scheme.DECIMAL:
            chains[scheme] = _decimal_chain(candidates, blocks)
        else:
            chains[scheme] = candidates if scheme is Scheme.TITLED else _rising(candidates)
    longest = max(map(len, chains.values()))
    for scheme, chain in chains.items():
        # A few articles among many other headings are quoted ones.
        if len(chain) >= max(_FEWEST.get(scheme, 3), longest / 10) or (
            scheme is Scheme.ARTICLE and len(chain) == longest == 1
        ):
            return scheme, chain
    return None, {}


def _rising(candidates: Openings) -> Openings:
    """The longest run of rising numbers. Of two runs as long, the later: the earlier is the table of contents."""
    tails: list[tuple[int, ...]] = []
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for index, opening in candidates.items():
        length = bisect_left(tails, opening.number)
        before[index] = ends[length - 1] if length else None
        tails[length : length + 1], ends[length : length + 1] = [opening.number], [index]
    chain = []
    place = ends[-1] if ends else None
    while place is not None:
        chain.append(place)
        place = before[place]
    return {index: candidates[index] for index in reversed(chain)}


def _decimal_chain(candidates: Openings, blocks: Sequence[Block]) -> Openings:
    """A single number opens a section only where it is set as a heading; elsewhere it starts a list item."""
    styled = any(blocks[index].level for index in candidates)
    headings = {
        index: opening
        for index, opening in candidates.items()
        if len(opening.number) > 1 or (blocks[index].level if styled else _is_entry(blocks[index].text))
    }
    if not styled and all(len(opening.number) == 1 for opening in headings.values()):
        is_one_list = len(_rising(candidates)) == len(candidates)
        headings = candidates if is_one_list else headings
    chain: Openings = {}
    last: tuple[int, ...] = ()
    for index, opening in _rising(headings).items():
        steps = [new - old for new, old in zip(opening.number, (*last, 0, 0, 0, 0, 0), strict=False) if new != old]
        if not last or blocks[index].level or (steps and steps[0] <= _LONGEST_STEP):
            chain[index], last = opening, opening.number
    return chain
