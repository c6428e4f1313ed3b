from collections.abc import Set
from dataclasses import dataclass
from enum import IntEnum

from tokenizers import Tokenizer

from verification.text.keys import keys, word_keys
from verification.text.spans import Span
from verification.text.words import words

_MOST_EVIDENCE, _MOST_CLAIMS = 480, 500
_NO_QUESTION = "Summarize."  # With no question before it, the reader misses most inventions.


class Hint(IntEnum):
    """Where else a claim's word occurs. From a few lines alone, a word left out would look like a word made up."""

    NONE = 0  # Evidence, punctuation and filler.
    NOWHERE = 1
    IN_QUERY = 2
    IN_OTHER_LINES = 3
    IN_EVIDENCE = 4


@dataclass(frozen=True, slots=True)
class ReaderInput:
    ids: list[int]
    hints: list[int]
    judged: list[int]  # `[CLS]`, each token of the claims, and the last `[SEP]`.
    spans: list[Span]  # Of the claims' tokens.


def _hints_by_character(evidence: str, claims: str, context: Set[str]) -> list[Hint]:
    shown, hints = keys(evidence), [Hint.NONE] * len(claims)
    for word in words(claims):
        if own := word_keys(word.text):
            if own <= context:
                hint = Hint.IN_EVIDENCE if own <= shown else Hint.IN_OTHER_LINES
            else:
                hint = Hint.IN_QUERY if own <= shown else Hint.NOWHERE
            hints[word.span.start : word.span.end] = [hint] * len(word.text)
    return hints


def encode(
    tokenizer: Tokenizer, evidence: str, claims: str, question: str = "", context: Set[str] | None = None
) -> ReaderInput:
    """`context` holds the keys of all the passages, where `evidence` is only a part of them."""
    context = keys(evidence) if context is None else context
    evidence = f"Q: {question or _NO_QUESTION} || {evidence}"
    first = tokenizer.encode(evidence, add_special_tokens=False).ids[:_MOST_EVIDENCE]
    second = tokenizer.encode(claims, add_special_tokens=False)
    start, separator = tokenizer.encode("").ids
    ids = [start, *first, separator, *second.ids[:_MOST_CLAIMS], separator]
    spans = [Span(*offsets) for offsets in second.offsets[:_MOST_CLAIMS]]
    found = _hints_by_character(evidence, claims, context)
    hints = [*[Hint.NONE] * (len(first) + 2), *(found[span.end - 1] for span in spans), Hint.NONE]
    return ReaderInput(ids, list(map(int, hints)), [0, *range(len(first) + 2, len(ids))], spans)
