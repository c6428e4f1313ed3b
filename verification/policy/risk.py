from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from verification.actions import Risk
from verification.knowledge.patterns import any_of
from verification.policy.settings import Policy
from verification.text.languages import Language

_any_of = lru_cache(maxsize=256)(any_of)


class Rating(NamedTuple):
    risk: Risk
    word: str = ""  # What raised it over the domain's own.


def rate(text: str, language: Language, policy: Policy) -> Rating:
    """`text` is the normalised query and answer."""
    for risk in (Risk.HIGH, Risk.MEDIUM):
        if risk is policy.base_risk:
            break
        if word := next(_risk_words(text, language, policy, risk), None):
            return Rating(risk, word)
    return Rating(policy.base_risk)


def _risk_words(text: str, language: Language, policy: Policy, risk: Risk) -> Iterator[str]:
    # A query may be in another language than its answer.
    packs = [Language(code) for code in dict.fromkeys((language.code, "en", "zh"))]
    for theme in (theme for theme, level in policy.risk_themes.items() if level is risk):
        yield from (match[0] for pack in packs if (match := pack.pattern("risk", theme).search(text)))
    if own := policy.high_risk_words if risk is Risk.HIGH else policy.medium_risk_words:
        yield from (span.of(text) for span in _any_of(own).spans(text))
