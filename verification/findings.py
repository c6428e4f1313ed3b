"""What checks report."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from verification.text.spans import Span


class Verdict(StrEnum):
    """From the worst down."""

    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    PARTIAL = "partial"
    UNVERIFIED = "unverified"
    SUPPORTED = "supported"
    NO_CLAIMS = "no_claims"

    @property
    def is_error(self) -> bool:
        return self in (Verdict.CONTRADICTED, Verdict.UNSUPPORTED)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index, default=Verdict.NO_CLAIMS)


class Kind(StrEnum):
    """What is wrong. Stored in results, so never renamed."""

    WRONG_VALUE = "wrong_value"
    WRONG_ENTITY = "wrong_entity"
    WRONG_POLARITY = "wrong_polarity"
    WRONG_FORCE = "wrong_force"
    WRONG_CONDITION = "wrong_condition"
    WRONG_CALCULATION = "wrong_calculation"
    WRONG_REASONING = "wrong_reasoning"
    MISQUOTED_QUERY = "misquoted_query"
    SELF_CONTRADICTION = "self_contradiction"
    CONFLICTS_WITH_CONTEXT = "conflicts_with_context"
    NOT_IN_CONTEXT = "not_in_context"
    INVENTED_VALUE = "invented_value"
    INVENTED_PROMISE = "invented_promise"
    FORBIDDEN_STATEMENT = "forbidden_statement"
    NO_SUCH_ARTICLE = "no_such_article"
    MISNUMBERED = "misnumbered"
    MISQUOTED = "misquoted"
    REPEALED = "repealed"
    SUPERSEDED = "superseded"
    PROVISO_OMITTED = "proviso_omitted"
    INVENTED_SOURCE = "invented_source"
    UNKNOWN_SOURCE = "unknown_source"
    SOURCES_DISAGREE = "sources_disagree"


class Origin(StrEnum):
    """Where evidence came from, the most trusted first."""

    FACT = "fact"
    DOCUMENT = "document"
    CONTEXT = "context"
    QUERY = "query"
    ANSWER = "answer"


@dataclass(frozen=True, slots=True)
class Evidence:
    origin: Origin
    source: str
    quote: str
    section: str | None = None
    page: int | None = None
    match_score: float = 1.0
    dated: str | None = None  # ISO date of the source's last update or version.
    reference: str | None = None  # The stored fact, section or rule, such as "fact:17".


@dataclass(frozen=True, slots=True)
class Finding:
    """Checks place `span` in the normalised answer; an Assessment holds it in the answer as sent."""

    check: str
    span: Span
    verdict: Verdict
    kind: Kind
    message: str  # In the answer's language.
    evidence: tuple[Evidence, ...] = ()
    proven: bool = True
    probability: float = 0.99  # The chance that this is a real error.
    correction: str | None = None  # What should stand at `span`.
    alternatives: tuple[str, ...] = ()  # Where several fixes are possible, a reviewer picks.
    safe: bool = False  # The correction may be applied with nobody looking.


@dataclass(frozen=True, slots=True)
class Support:
    """Evidence bears out the words at `span`. Every claim that the span touches counts as checked."""

    check: str
    span: Span
    evidence: tuple[Evidence, ...] = ()
    proven: bool = True
    doubt: float = 0.0  # The chance that the words are wrong all the same.


@dataclass(frozen=True, slots=True)
class Chatter:
    """The words at `span` are courtesy, a question, a refusal or plain advice: no claim."""

    check: str
    span: Span


Outcome = Finding | Support | Chatter
