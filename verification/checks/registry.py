from verification.checks.arithmetic import ArithmeticCheck
from verification.checks.base import Check
from verification.checks.chatter import ChatterCheck
from verification.checks.citations import CitationCheck
from verification.checks.comparisons import ComparisonsCheck
from verification.checks.conclusions import ConclusionsCheck
from verification.checks.context import ContextCheck
from verification.checks.contradictions import ContradictionsCheck
from verification.checks.facts import FactsCheck
from verification.checks.forbidden import ForbiddenCheck
from verification.checks.grounding import GroundingCheck
from verification.checks.judge import JudgeCheck
from verification.checks.library import LibraryCheck
from verification.checks.mistakes import MistakesCheck
from verification.checks.query_anchors import QueryAnchorsCheck
from verification.checks.weekdays import WeekdaysCheck

# In order: exact checks first, so that the estimating ones spend their time on what is left.
CHECKS: tuple[Check, ...] = (
    FactsCheck(),
    CitationCheck(),
    LibraryCheck(),
    QueryAnchorsCheck(),
    ArithmeticCheck(),
    WeekdaysCheck(),
    ComparisonsCheck(),
    ConclusionsCheck(),
    ContradictionsCheck(),
    ForbiddenCheck(),
    MistakesCheck(),  # After the facts and documents, which outrank it.
    ContextCheck(),
    ChatterCheck(),
    GroundingCheck(),
    JudgeCheck(),
)
