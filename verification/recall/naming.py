"""What a sentence is about, where no dictionary knows the name. Its question is the best guide: both name it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from verification.recall.wordlists import is_han, is_plain, key_of, tag_of
from verification.text.languages import every_pattern, every_word
from verification.text.spans import Span
from verification.text.words import Word, words
from verification.values import Quantity, read_values

Run = list[Word]

_JOINS = re.compile(r"[ ._/+-]?| & ")
_COINED_BONUS = 6  # In characters shared with the question.
_EVERYDAY_TAGS = ("v", "a", "d", "p", "q", "f", "m", "r", "c")


def subject_of(sentence: str, query: str, avoiding: Sequence[Span] = ()) -> str:
    """Empty if the sentence names nothing, and shares no words with the question."""
    asked = _Question(query)
    runs = list(_runs(sentence, [*avoiding, *figures_in(sentence)]))
    names = [name for run in runs for name in _names(run, sentence, asked)]
    phrases = [list(part) for run in runs for shared, part in groupby(run, asked.has) if shared]
    scored = [(asked.overlap(name) + _COINED_BONUS * _is_coined(name), name) for name in names]
    scored += [(asked.overlap(phrase), _without_attribute(phrase)) for phrase in phrases if not names]
    _, best = max(scored, key=lambda pair: pair[0] - pair[1][0].span.start / 8, default=(0, []))
    return sentence[best[0].span.start : best[-1].span.end].removesuffix("'s") if best else ""


def figures_in(text: str) -> list[Span]:
    """The values that are no part of a name, as a version or a model's number is."""
    spans = []
    for value in read_values(text):
        if isinstance(value, Quantity):
            spans += [value.number_span, value.unit_span] if value.unit_span else []
        elif value.kind not in ("version", "identifier"):
            spans.append(value.span)
    return spans


def names_in(sentence: str) -> list[str]:
    found = (name for run in _runs(sentence, figures_in(sentence)) for name in _names(run, sentence, _Question("")))
    return [sentence[name[0].span.start : name[-1].span.end] for name in found]


class _Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self._keys = {key_of(word) for word in words(text)}

    def has(self, word: Word) -> bool:
        return word.text in self.text if is_han(word.text) else key_of(word) in self._keys

    def overlap(self, run: Run) -> float:
        return sum(len(word.text) * (1 if is_han(word.text) else 0.4) for word in run if self.has(word))


def _runs(sentence: str, avoiding: Sequence[Span]) -> Iterator[Run]:
    run: Run = []
    for word in words(sentence):
        usable = not any(word.span.overlaps(span) for span in avoiding) and not _breaks_a_name(word, run, sentence)
        if run and not (usable and _JOINS.fullmatch(sentence, run[-1].span.end, word.span.start)):
            yield run
            run = []
        if usable:
            run.append(word)
    if run:
        yield run


def _breaks_a_name(word: Word, run: Run, sentence: str) -> bool:
    capital_within = (
        bool(run)
        and run[-1].text[0].isupper()
        and word.text[0].isupper()
        and word.text != "I"
        and sentence[word.span.start - 2].isalnum()
    )
    return is_plain(word) and not capital_within


def _names(run: Run, sentence: str, asked: _Question) -> Iterator[Run]:
    if any(is_han(word.text) for word in run):
        name = _chinese_name(run, asked)
        if name and (_is_coined(name) or asked.overlap(name) >= 4):
            yield name
        return
    name = []
    for word in run:
        glued = bool(name) and (sentence[word.span.start - 1] != " " or word.text[0].isdigit())
        if glued or _is_capitalised(word, run, sentence, asked):
            name.append(word)
        elif name:
            yield name
            name = []
    if name:
        yield name


def _is_capitalised(word: Word, run: Run, sentence: str, asked: _Question) -> bool:
    """For being a name, and not merely for opening the sentence."""
    if any(letter.isupper() for letter in word.text[1:]) or sentence[word.span.start - 1 : word.span.start] == "`":
        return True
    if not word.text[0].isupper() or word.span.start > 1:
        return word.text[0].isupper()
    written = word.text.removesuffix("'s")
    if asked.has(word):
        return written in asked.text
    return word.text.endswith("'s") or (len(run) > 1 and run[1].text[0].isupper() and not asked.has(run[1]))


def _chinese_name(run: Run, asked: _Question) -> Run:
    while run[1:] and len(run[0].text) > 1 and not asked.has(run[0]) and not tag_of(run[0].text).startswith(("n", "e")):
        run = run[1:]
    name = _without_attribute(run)
    products, houses = (tuple(every_word("learning", key)) for key in ("name_endings", "house_endings"))
    for index, word in enumerate(name[1:], 1):
        following = name[index + 1 :]
        if word.text.endswith(products) and not (following and _goes_on(following[0], products)):
            return name[: index + 1]
    shared = [index for index, word in enumerate(name) if asked.has(word)]
    name = name[: shared[-1] + 1] if shared else name
    house = max((index for index, word in enumerate(name, 1) if word.text.endswith(houses)), default=len(name))
    product_follows = any(len(word.text) == 1 or not is_han(word.text) for word in name[house:])
    return name if product_follows else name[:house]


def _goes_on(word: Word, endings: tuple[str, ...]) -> bool:
    return not is_han(word.text) or word.text.endswith(endings)


def _without_attribute(run: Run) -> Run:
    attribute = every_pattern("learning", "attributes")
    for index, (last, word) in enumerate(pairwise(run), 1):
        if attribute.fullmatch(word.text) and not len(last.text) == len(word.text) == 1:
            return run[:index]
    return run


def _is_coined(name: Run) -> bool:
    """A made-up name falls apart into single characters, which no dictionary joins."""
    pairs = (a.text + b.text for a, b in pairwise(name) if len(a.text) == len(b.text) == 1 and is_han(a.text))
    singles = any(tag_of(character) not in _EVERYDAY_TAGS for pair in pairs for character in pair)
    endings = tuple(every_word("learning", "name_endings") + every_word("learning", "house_endings"))
    branded = len(name) > 1 and len(name[-1].text) > 1 and name[-1].text.endswith(endings)
    return singles or branded or any(word.text[0].isupper() for word in name)
