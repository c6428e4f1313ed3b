"""What a reviewer's edit changed, sentence by sentence. Both texts are normalised."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from verification.parsing.claims import Claim, parse_claims
from verification.recall.wordlists import is_han, is_plain
from verification.text.languages import Language, every_pattern
from verification.text.spans import Span
from verification.text.words import Word, words
from verification.values import Relation, Value, read_values

_MOST_SENTENCES = 20  # On each side of one rewritten stretch.
_LONGEST_SENTENCE = 600
_SAME_SENTENCE = 45  # Out of 100.
_LONGEST_NAME = 5  # Words.


@dataclass(frozen=True, slots=True)
class Swap:
    """One value or name put in another's place. Spans are within the two sentences."""

    old: Span
    new: Span


@dataclass(frozen=True, slots=True)
class EditedClaim:
    before: Claim
    after: str  # Empty if it was struck out.
    swaps: tuple[Swap, ...] = ()


def edited_claims(original: str, edited: str, language: Language) -> Iterator[EditedClaim]:
    old, new = parse_claims(original), [claim.text for claim in parse_claims(edited)]
    for tag, i, j, k, m in SequenceMatcher(None, [claim.text for claim in old], new).get_opcodes():
        candidates = [text for text in new[k:m][:_MOST_SENTENCES] if len(text) <= _LONGEST_SENTENCE]
        for claim in old[i:j][:_MOST_SENTENCES] if tag in ("replace", "delete") else ():
            if len(claim.text) <= _LONGEST_SENTENCE and claim.text not in new:
                after = max(candidates, key=lambda text: _likeness(claim.text, text), default="")
                if (j - i, m - k) != (1, 1) and _likeness(claim.text, after) < _SAME_SENTENCE:
                    after = ""
                yield EditedClaim(claim, after, tuple(_swaps(claim.text, after, language)))


def _likeness(first: str, second: str) -> float:
    return max(fuzz.ratio(first, second), fuzz.token_set_ratio(first, second))


def _swaps(before: str, after: str, language: Language) -> list[Swap]:
    old, new = read_values(before, language), read_values(after, language)
    return list(_value_swaps(old, new)) or list(_name_swap(before, after))


def _value_swaps(old: list[Value], new: list[Value]) -> Iterator[Swap]:
    if len(old) == len(new) and sorted(v.normal for v in old) == sorted(v.normal for v in new):
        return  # The same values in another order: a rewording, or a claim to be learned whole.
    gone = [value for value in old if not any(value.relation(other).agrees for other in new)]
    come = [value for value in new if not any(value.relation(other).agrees for other in old)]
    for value in gone:
        if rival := next(
            (other for other in come if value.relation(other) in (Relation.DIFFERENT, Relation.WITHIN)), None
        ):
            come.remove(rival)
            yield Swap(value.span, rival.span)


def changed_stretch(before: str, after: str) -> tuple[Span, Span]:
    """From the first word that differs to the last, in each sentence. Chinese goes by characters."""
    old, new = _units(before), _units(after)
    blocks = [op for op in Indel.opcodes([w.text for w in old], [w.text for w in new]) if op.tag != "equal"]
    if not blocks:
        return Span(0, 0), Span(0, 0)
    first, last = blocks[0], blocks[-1]
    return _covering(old, first.src_start, last.src_end), _covering(new, first.dest_start, last.dest_end)


def _units(text: str) -> list[Word]:
    units = []
    for word in words(text):
        places = enumerate(word.text, word.span.start)
        units += [Word(c, c, Span(place, place + 1)) for place, c in places] if is_han(word.text) else [word]
    return units


def _covering(units: list[Word], start: int, end: int) -> Span:
    if start < end:
        return Span(units[start].span.start, units[end - 1].span.end)
    place = units[min(start, len(units) - 1)].span.start if units else 0
    return Span(place, place)


def _name_swap(before: str, after: str) -> Iterator[Swap]:
    old, new = changed_stretch(before, after)
    if old.start == old.end or new.start == new.end:
        return
    old, new = _whole_names(before, old, after, new)
    if _is_a_name(old.of(before)) and _is_a_name(new.of(after)):
        yield Swap(old, new)


def _whole_names(before: str, old: Span, after: str, new: Span) -> tuple[Span, Span]:
    """Widened alike to the edges of words, so that 周浦店 for 周庄店 is not kept as 浦 for 庄."""
    left = right = 0
    for text, span in ((before, old), (after, new)):
        touched = [word.span for word in words(text) if word.span.overlaps(span)]
        left, right = max(left, span.start - touched[0].start), max(right, touched[-1].end - span.end)
    if old.end - old.start + left + right < 2:
        left = 1
    if old.end - old.start >= 2 and new.end - new.start >= 2:
        left = right = 0
    left = min(left, old.start, new.start)
    return Span(old.start - left, old.end + right), Span(new.start - left, new.end + right)


def _is_a_name(text: str) -> bool:
    found = words(text)
    turns_the_claim = every_pattern("learning", "stance").search(text)
    edges = (found[0], found[-1]) if found else ()
    plain_edge = any(is_plain(word) and len(word.text) > 1 for word in edges)
    return 0 < len(found) <= _LONGEST_NAME and not turns_the_claim and not plain_edge and not set(text) & set("，,；;")
