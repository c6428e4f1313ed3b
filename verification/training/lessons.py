"""Labelled answers as the reader will meet them: windows of tokens, each token with its label."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from tokenizers import Tokenizer

from verification.evidence.passages import read_context
from verification.grounding.alignment import Alignment
from verification.grounding.windows import EVIDENCE_TOKENS, Window, batches, open_window, user_words
from verification.models.embedder import Embedder
from verification.models.reader_input import Hint, encode
from verification.parsing.claims import parse_claims
from verification.text.normalise import Text, normalise
from verification.text.spans import Span
from verification.training.examples import Example
from verification.training.tuning import BETWEEN, CONTRADICTED, EITHER, EVIDENCE, RIGHT, UNKNOWN, UNSUPPORTED, Lesson

_LABELS = {None: EITHER, True: CONTRADICTED, False: UNSUPPORTED}
_UNASKED = 0.3  # Or a missing question would tell which collection a lesson is from, and so which errors to expect.


def aligned(context: Sequence[Any], embedder: Embedder) -> Alignment:
    return _aligned(json.dumps(context), embedder)


@lru_cache(maxsize=64)
def _aligned(context: str, embedder: Embedder) -> Alignment:
    return Alignment(read_context(json.loads(context)), embedder)


def lessons(example: Example, tokenizer: Tokenizer, embedder: Embedder, chance: random.Random) -> Iterator[Lesson]:
    """A long answer's claims are shuffled into windows, since the scorer sends them in order of doubt."""
    text = normalise(example.answer.response)
    claims, alignment = parse_claims(text.normal), aligned(example.answer.context, embedder)
    windows = list(batches(chance.sample(claims, len(claims))))
    if alignment.lines and (len(windows) == 1 or not example.unplaced):
        for batch in windows:
            budget = round(EVIDENCE_TOKENS * chance.uniform(0.7, 1.15))
            window = open_window(alignment, batch, user_words(example.answer), budget)
            lesson = lesson_of(example, text, window, tokenizer)
            if chance.random() < _UNASKED and Hint.IN_QUERY not in lesson.hints:
                lesson = lesson_of(example, text, replace(window, question=""), tokenizer)
            yield lesson


def lesson_of(example: Example, text: Text, window: Window, tokenizer: Tokenizer) -> Lesson:
    tokens = encode(tokenizer, window.evidence, window.text, window.question, window.context)
    labels, owners = [UNKNOWN] * len(tokens.ids), [EVIDENCE] * len(tokens.ids)
    for index in tokens.judged:
        owners[index] = BETWEEN
    wrong = [True] if example.unplaced else [False] * len(window.claims)
    for number, (claim, place) in enumerate(zip(window.claims, window.places, strict=True)):
        for index, span in zip(tokens.judged[1:], tokens.spans, strict=False):
            if not span.overlaps(place):
                continue
            owners[index] = 0 if example.unplaced else number
            if not example.unplaced:
                inside = Span(max(span.start, place.start), min(span.end, place.end))
                labels[index] = _label(text.to_original(inside.shifted(claim.span.start - place.start)), example)
                wrong[number] |= labels[index] != RIGHT
    return Lesson(tokens.ids, tokens.hints, labels, owners, wrong)


def _label(span: Span, example: Example) -> int:
    return next((_LABELS[error.contradicts] for error in example.errors if error.span.overlaps(span)), RIGHT)
