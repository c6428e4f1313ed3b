"""Labelled answers as the reader will meet them: windows of tokens, each token with its label."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tokenizers import Tokenizer

from verification.evidence.passages import read_context
from verification.grounding.alignment import Alignment
from verification.grounding.windows import CLAIM_TOKENS, EVIDENCE_TOKENS, Window, batches, open_window, user_words
from verification.models.embedder import Embedder
from verification.models.reader_input import ReaderInput, encode
from verification.parsing.claims import Claim, parse_claims
from verification.text.normalise import Text, normalise
from verification.text.spans import Span
from verification.training.examples import Error, Example
from verification.training.pairs import MarkedAnswer

RIGHT, UNSUPPORTED, CONTRADICTED, EITHER, UNKNOWN = range(5)
_WRONG_MARKS = 0.42
_MOST_TOKENS = {"pairs": 190}


@dataclass(frozen=True, slots=True)
class Lesson:
    collection: str
    tokens: ReaderInput
    labels: list[int]  # One for each token of the claims.
    claims: list[tuple[list[int], bool]]  # Each claim's tokens, and whether one of them is wrong.


def joined(turns: Sequence[MarkedAnswer]) -> MarkedAnswer:
    """Several answers from one context as one. Most of a lesson's cost is its evidence, which they then share."""
    query = " ".join(turn.marked.query for turn in turns)
    response = "\n\n".join(turn.marked.response for turn in turns)
    return replace(turns[0], marked=replace(turns[0].marked, query=query, response=response))


def contrasts(marked: MarkedAnswer, chance: random.Random) -> list[Example]:
    """Two copies of an answer that go wrong in different places, so that each place is seen both ways."""
    draws = [chance.random() for _ in range(marked.marks)]
    first = [number for number, draw in enumerate(draws) if draw < _WRONG_MARKS]
    second = [number for number, draw in enumerate(draws) if draw > 1 - _WRONG_MARKS]
    return [marked.example(first), marked.example(second)]


def lessons(example: Example, tokenizer: Tokenizer, embedder: Embedder, chance: random.Random) -> Iterator[Lesson]:
    """At most one lesson: for a long answer, a window of its claims that favours the wrong and the least copied."""
    text = normalise(example.answer.response)
    claims = parse_claims(text.normal)
    alignment = Alignment(read_context(example.answer.context), embedder)
    if not claims or not alignment.lines:
        return

    def urgency(claim: Claim) -> float:
        wrong = _error_at(text.to_original(claim.span), example.errors) is not None
        return chance.random() + 0.5 * wrong - 0.7 * float(alignment.match(claim.text).shares.max())

    batch = next(batches(sorted(claims, key=urgency, reverse=True), _MOST_TOKENS.get(example.collection, CLAIM_TOKENS)))
    unplaced = example.wrong and not example.errors
    if not unplaced or len(batch) == len(claims):
        budget = round(EVIDENCE_TOKENS * chance.uniform(0.8, 1.15))
        yield _lesson(example, text, open_window(alignment, batch, user_words(example.answer), budget), tokenizer)


def _error_at(span: Span, errors: Sequence[Error]) -> Error | None:
    return next((error for error in errors if error.span.overlaps(span)), None)


def _lesson(example: Example, text: Text, window: Window, tokenizer: Tokenizer) -> Lesson:
    tokens = encode(tokenizer, window.evidence, window.text)
    labels = [UNKNOWN] * len(tokens.spans)
    if example.wrong and not example.errors:
        return Lesson(example.collection, tokens, labels, [(list(range(len(labels))), True)])
    claims = []
    for claim, place in zip(window.claims, window.places, strict=True):
        own = [index for index, span in enumerate(tokens.spans) if span.overlaps(place)]
        for index in own:
            span = tokens.spans[index]
            inside = Span(max(span.start, place.start), min(span.end, place.end))
            error = _error_at(text.to_original(inside.shifted(claim.span.start - place.start)), example.errors)
            labels[index] = (
                {None: EITHER, True: CONTRADICTED, False: UNSUPPORTED}[error.contradicts] if error else RIGHT
            )
        if own:
            claims.append((own, any(labels[index] != RIGHT for index in own)))
    return Lesson(example.collection, tokens, labels, claims)
