from dataclasses import dataclass

from tokenizers import Tokenizer

from verification.text.spans import Span

_MOST_EVIDENCE, _MOST_CLAIMS = 480, 500


@dataclass(frozen=True, slots=True)
class ReaderInput:
    ids: list[int]
    judged: list[int]  # `[CLS]`, each token of the claims, and the last `[SEP]`.
    spans: list[Span]  # Of the claims' tokens.


def encode(tokenizer: Tokenizer, evidence: str, claims: str) -> ReaderInput:
    first = tokenizer.encode(evidence, add_special_tokens=False).ids[:_MOST_EVIDENCE]
    second = tokenizer.encode(claims, add_special_tokens=False)
    start, separator = tokenizer.encode("").ids
    ids = [start, *first, separator, *second.ids[:_MOST_CLAIMS], separator]
    spans = [Span(*offsets) for offsets in second.offsets[:_MOST_CLAIMS]]
    return ReaderInput(ids, [0, *range(len(first) + 2, len(ids))], spans)
