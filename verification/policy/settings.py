"""A domain's policy: plain data, which an admin edits."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Any

from msgspec import Meta

from verification.actions import Action, Risk
from verification.knowledge.patterns import any_of
from verification.knowledge.plain import from_plain, refuse_unknown_keys, to_plain
from verification.knowledge.rules import Rule, RuleKind, shipped_rules
from verification.policy.hours import StaffedHours
from verification.policy.table import Situation, Table, default_table

Share = Annotated[float, Meta(ge=0, le=1)]
Minutes = Annotated[int, Meta(ge=1, le=43_200)]
Word = Annotated[str, Meta(pattern=r"[^\s*]", max_length=100)]

_CAUTIOUS_DOMAINS = ("medical", "legal", "finance")
GRADUAL_ROLLOUT = {Risk.LOW: 1.0, Risk.MEDIUM: 0.3, Risk.HIGH: 0.05}
# Each theme's words are in the language packs, under `risk`.
RISK_THEMES = {
    **dict.fromkeys(("dosing", "legal_advice", "refunds", "promises"), Risk.HIGH),
    **dict.fromkeys(("delivery", "stock", "price"), Risk.MEDIUM),
}


class Mode(StrEnum):
    ENFORCE = "enforce"
    SHADOW = "shadow"


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    base_risk: Risk = Risk.LOW
    risk_themes: dict[str, Risk] = field(default_factory=RISK_THEMES.copy)
    high_risk_words: tuple[Word, ...] = ()
    medium_risk_words: tuple[Word, ...] = ()

    table: Table = field(default_factory=default_table)
    tolerated_share: dict[Risk, Share] = field(default_factory=lambda: dict(zip(Risk, (0.2, 0.15, 0.05), strict=True)))
    sure_from: Share = 0.9
    anchor_confidence: Share = 0.95
    refit: str = ""  # The id of a scorer fitted to this domain's decisions, in place of the shipped one.

    mode: Mode = Mode.ENFORCE
    enforced_share: dict[Risk, Share] = field(default_factory=lambda: dict.fromkeys(Risk, 1.0))

    review_from: Share | None = None  # A tuned score from which released answers are queued, in place of the verdict.
    pass_sample: Share = 0.02
    correct_sample: Share = 0.1
    flag_sample: Share = 0.1
    shadow_sample: Share = 0.25
    daily_review_budget: Annotated[int, Meta(ge=0)] = 200  # Holds, gates and complaints are queued regardless.
    budget_for_samples: Share = 0.2
    staffed_hours: StaffedHours = field(default_factory=StaffedHours)
    two_reviewers: tuple[Risk, ...] = ()
    hold_minutes: Minutes = 30
    overdue_minutes: Minutes = 1440

    hold_texts: dict[str, str] = field(default_factory=dict)  # By language, in place of the pack's.
    fallback_texts: dict[str, str] = field(default_factory=dict)

    # Kept apart from the settings: gates are stored as rules, and the version is the store's.
    gates: tuple[Rule, ...] = ()
    version: int = 0

    def __post_init__(self) -> None:
        if set(self.table) != set(Situation):
            raise ValueError(f"the table needs every row: {', '.join(Situation)}")
        by_risk: list[Iterable[Risk]] = [*self.table.values(), self.tolerated_share, self.enforced_share]
        if any(set(row) != set(Risk) for row in by_risk):
            raise ValueError("a setting by risk needs low, medium and high")
        if any(Action.CORRECT in row.values() for name, row in self.table.items() if name is not Situation.CORRECTABLE):
            raise ValueError("only proven errors that each have a safe correction can be corrected")
        if unknown := self.risk_themes.keys() - RISK_THEMES.keys():
            raise ValueError(f"unknown risk theme {min(unknown)!r}")
        for words in filter(None, (self.high_risk_words, self.medium_risk_words)):
            any_of(words)

    def sample_rate(self, action: Action) -> float:
        rates = {Action.PASS: self.pass_sample, Action.CORRECT: self.correct_sample, Action.FLAG: self.flag_sample}
        return rates.get(action, 0.0)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in to_plain(replace(self, gates=())).items() if key not in _NOT_SETTINGS}

    def changed(self, settings: dict[str, Any]) -> Policy:
        """This policy with some settings replaced. Raises ValueError, naming the setting and the cause."""
        refuse_unknown_keys(Policy, settings)
        return replace(from_plain(Policy, self.to_json() | settings), gates=self.gates, version=self.version)


_NOT_SETTINGS = ("gates", "version")


def default_policy(domain: str) -> Policy:
    return Policy(
        base_risk=Risk.MEDIUM if domain in _CAUTIOUS_DOMAINS else Risk.LOW,
        gates=tuple(rule for rule in shipped_rules() if rule.kind is RuleKind.GATE and rule.domain == domain),
    )
