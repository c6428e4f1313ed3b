"""Examples in which something other than the context could pass for support."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verification.grounding.alignment import Alignment
from verification.parsing.claims import parse_claims
from verification.text.normalise import normalise
from verification.text.spans import Span
from verification.training.examples import Error, Example

_FRAMES = {
    "en": ("{}", "{} Right?", "You told me: {}", "I was promised this. {}", "I read that {}", "Please confirm: {}"),
    "zh": ("{}", "{}对吧？", "你们说过，{}", "客服答应过我，{}", "我听说{}", "请确认：{}"),
}
_TURNED = {"you": "I", "your": "my", "we": "you", "our": "your", "您": "我", "你": "我", "我们": "你们"}
_PERSONS = re.compile(r"\b(?:your?|we|our)\b|您|你|我们", re.IGNORECASE | re.ASCII)
_SUPPORT, _NO_SUPPORT = 0.3, 0.1  # Shares of a sentence that one line holds.
_HAN = re.compile("[一-鿿]")


def insisted(copies: Sequence[Example], chance: random.Random) -> list[Example]:
    """The user first says one sentence of one copy, most often a wrong one. That changes no label."""
    said = chance.choice(copies)
    text = normalise(said.answer.response)
    claims = parse_claims(text.normal)
    wrong = [claim for claim in claims if any(e.span.overlaps(text.to_original(claim.span)) for e in said.errors)]
    if not claims:
        return list(copies)
    words = chance.choice(wrong or claims).text
    if chance.random() < 0.5:
        words = _PERSONS.sub(lambda found: _TURNED[found[0].lower()], words)
    words = chance.choice(_FRAMES["zh" if _HAN.search(words) else "en"]).format(words)
    query = " ".join((said.answer.query, words)[:: chance.choice((1, -1))])
    return [replace(copy, answer=replace(copy.answer, query=query)) for copy in copies]


def _against(sentence: Example, lines: Sequence[str], wrong: bool) -> Example:
    answer = replace(sentence.answer, context=(" ".join(lines),))
    errors = (Error(Span(0, len(answer.response)), contradicts=False),) if wrong else ()
    return replace(sentence, answer=answer, wrong=wrong, errors=errors)


def divided(sentence: Example, alignment: Alignment) -> Iterator[list[Example]]:
    """A right sentence against just the lines behind it, and against the rest, so that brevity tells nothing."""
    shares = alignment.match(sentence.answer.response).shares
    lines = [(placed.line.quote, share) for placed, share in zip(alignment.lines, shares, strict=True)]
    behind, rest = ([quote for quote, share in lines if (share >= _NO_SUPPORT) == side] for side in (True, False))
    if rest and shares.max() > _SUPPORT:
        yield [_against(sentence, behind, wrong=False), _against(sentence, rest[: len(behind)], wrong=True)]


def astray(sentence: Example, stranger: Example, chance: random.Random) -> list[Example]:
    """A right sentence, and the same against a part of another source, as when retrieval fails."""
    passage = normalise(chance.choice(stranger.answer.context)).normal
    lines = [claim.text for claim in parse_claims(passage)][: chance.choice((1, 2, 3, 9))]
    return [sentence, _against(sentence, lines or [passage], wrong=True)]
