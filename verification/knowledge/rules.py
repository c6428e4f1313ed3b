"""Rules make or suppress findings; gates raise risk or action. Both are data."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files
from typing import Any

from verification.actions import Action, Risk
from verification.knowledge.conditions import Condition
from verification.knowledge.plain import from_plain, refuse_unknown_keys, to_plain


class RuleKind(StrEnum):
    CONTRADICTION = "contradiction"  # `when` and `against` cannot both be said of one subject.
    FORBIDDEN = "forbidden"  # A sentence that meets `when` must not be said.
    MISTAKE = "mistake"  # A reviewer corrected this once; any rewording of it is an error.
    EXCEPTION = "exception"  # A finding that meets `when` is a false alarm.
    ANSWER = "answer"  # `text` is the approved answer to a query that meets `when`.
    GATE = "gate"


class Status(StrEnum):
    DRAFT = "draft"
    SHADOW = "shadow"  # Its hits are counted, and change nothing.
    LIVE = "live"


_REQUEST = ("query", "response", "text", "metadata", "domain", "language", "anchors")
FIELDS = {
    RuleKind.CONTRADICTION: ("sentence",),
    RuleKind.FORBIDDEN: ("sentence", *_REQUEST),
    RuleKind.MISTAKE: _REQUEST,
    RuleKind.EXCEPTION: ("sentence", "marked", "check", "kind", "source", "evidence", *_REQUEST),
    RuleKind.ANSWER: ("query", "question", "metadata", "domain"),
    RuleKind.GATE: (*_REQUEST, "verdict", "risk", "score", "kinds", "checks"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    """What a reviewer changed. With `wrong` and `right` it is one value or name; without, the whole claim."""

    said: str
    instead: str = ""  # Empty if the claim was struck out.
    subject: str = ""
    wrong: str = ""
    right: str = ""
    condition: str = ""  # Whom or where the correction was for.

    def __post_init__(self) -> None:
        if not self.said.strip() or self.said == self.instead:
            raise ValueError("a mistake needs what was `said`, and that must differ from `instead`")
        if (self.wrong or self.right) and not (self.subject and self.wrong and self.right and self.wrong != self.right):
            raise ValueError("a wrong value needs its `subject`, and a `right` value that differs from it")


ALWAYS = Condition({"field": "response", "op": "exists"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    name: str
    kind: RuleKind
    when: Condition = ALWAYS
    domain: str = "general"
    status: Status = Status.LIVE
    clause: str = ""  # The policy clause, or the reason, that reviewers are shown.
    against: Condition | None = None
    action: Action | None = None
    risk: Risk | None = None
    review: bool = False  # A gate that queues the answer whatever its action. A hold always does.
    text: str = ""
    mistake: Mistake | None = None
    must_match: tuple[str, ...] = ()
    must_not_match: tuple[str, ...] = ()
    reference: str = ""

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("a rule needs a name")
        if self.when is ALWAYS and self.kind is not RuleKind.MISTAKE:
            raise ValueError("a rule needs its condition, `when`")
        if (self.mistake is None) == (self.kind is RuleKind.MISTAKE):
            raise ValueError("`mistake` belongs in a mistake rule, and each needs one")
        if (self.against is None) == (self.kind is RuleKind.CONTRADICTION):
            raise ValueError("`against` belongs in a contradiction rule, and each needs one")
        if bool(self.action or self.risk or self.review) != (self.kind is RuleKind.GATE):
            raise ValueError("`action`, `risk` and `review` belong in a gate, and each gate needs one of them")
        if self.action in (Action.PASS, Action.CORRECT):
            raise ValueError("a gate's action is flag, hold or block")
        if self.kind is RuleKind.ANSWER and not self.text.strip():
            raise ValueError("an approved answer needs its `text`")
        self._check_fields()

    def _check_fields(self) -> None:
        for field in self.when.fields + (self.against.fields if self.against else ()):
            if ("metadata" if field.startswith("metadata.") else field) not in FIELDS[self.kind]:
                raise ValueError(f"unknown field {field!r}; {self.kind} rules read {', '.join(FIELDS[self.kind])}")


class RuleBook:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules: dict[tuple[RuleKind, Status], list[Rule]] = defaultdict(list)
        self._by_reference: dict[str, Rule] = {}
        for rule in rules:
            self._rules[rule.kind, rule.status].append(rule)
            self._by_reference[rule.reference] = rule

    def get(self, reference: str) -> Rule | None:
        return self._by_reference.get(reference)

    def of(self, kind: RuleKind, status: Status = Status.LIVE) -> Sequence[Rule]:
        return self._rules.get((kind, status), ())

    def running(self, kind: RuleKind) -> tuple[Rule, ...]:
        """The live ones, then those in shadow."""
        return (*self.of(kind), *self.of(kind, Status.SHADOW))

    def __iter__(self) -> Iterator[Rule]:
        return (rule for rules in self._rules.values() for rule in rules)


def rule_from_json(data: Any) -> Rule:
    """Raises ValueError, naming the cause."""
    refuse_unknown_keys(Rule, data)
    return from_plain(Rule, data)


def rule_to_json(rule: Rule) -> dict[str, Any]:
    return {key: value for key, value in to_plain(rule).items() if value and key != "reference"}


def shipped_rules() -> list[Rule]:
    """What a new install starts with."""
    sources = sorted(files("verification.knowledge").joinpath("shipped").iterdir(), key=lambda source: source.name)
    lines = (line for source in sources for line in source.read_text("utf-8").splitlines())
    return [rule_from_json(json.loads(line)) for line in lines if line.strip()]
