import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from verification.checks.base import Check
from verification.checks.grounding import GroundingCheck
from verification.findings import Evidence, Finding, Kind, Origin, Outcome, Support, Verdict
from verification.grounding.alignment import Placed
from verification.grounding.selection import render_lines, select_lines
from verification.grounding.windows import user_words
from verification.inquiry import Inquiry
from verification.knowledge.judge import NoOpinion, Opinion, Question
from verification.parsing.claims import Claim
from verification.text.languages import every_pattern
from verification.text.normalise import fold
from verification.text.spans import Span, touched

_IN_DOUBT = (0.2, 0.9)
_MOST_CLAIMS = 12
_TOKENS, _TOKENS_A_CLAIM = 600, 200
_USER_CHARACTERS = 1500
_SHORTEST_QUOTE = 4
# Nobody has calibrated an admin's model, so its word moves an estimate across the line and never makes it sure.
_CLEARED, _CONFIRMED = 0.15, 0.75


@dataclass
class _Doubt:
    claim: Claim
    estimates: list[Finding | Support] = field(default_factory=list)

    @property
    def chance(self) -> float:
        return max(e.probability if isinstance(e, Finding) else e.doubt for e in self.estimates)

    @property
    def asked(self) -> str:
        """A list item or a table row means little without what it stands under."""
        segment = self.claim.segment
        above = (segment.lead, " | ".join(cell.header for cell in segment.cells))
        return "\n".join(filter(None, (*above, self.claim.text)))


class JudgeCheck(Check):
    """Replaces the grounding check's doubtful estimates, and nothing else, with opinions whose quotes are real."""

    id = "judge"

    def applies(self, inquiry: Inquiry) -> bool:
        return inquiry.tools.hearing is not None

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        hearing = inquiry.tools.hearing
        if not hearing or not (doubts := _doubts(inquiry)):
            return
        user, claims = user_words(inquiry.answer)[-_USER_CHARACTERS:], tuple(dict.fromkeys(d.asked for d in doubts))
        chosen = select_lines(inquiry.alignment, claims, user, _TOKENS + _TOKENS_A_CLAIM * len(claims))
        lines = {render_lines(inquiry.alignment, [index]): inquiry.alignment.lines[index] for index in chosen}
        opinions = hearing.opinions(Question(claims, tuple(lines), user), inquiry.tools.deadline)
        unfounded = False
        for doubt in (doubt for doubt in doubts if doubt.asked in opinions):
            if (opinion := opinions[doubt.asked]) and (outcome := self._outcome(doubt, opinion, lines, inquiry)):
                inquiry.outcomes[:] = [earlier for earlier in inquiry.outcomes if earlier not in doubt.estimates]
                yield outcome
            else:
                unfounded = True
        if unfounded:
            raise NoOpinion

    def _outcome(self, doubt: _Doubt, opinion: Opinion, lines: dict[str, Placed], inquiry: Inquiry) -> Outcome | None:
        """None if it quotes words that are not there, or gives no quote where one is due."""
        quoted = [_quoted_line(quote, lines) for quote in opinion.quotes]
        if not all(quoted) or not (quoted or opinion.verdict is Verdict.UNSUPPORTED):
            return None
        evidence = tuple(_evidence(placed, inquiry) for placed in dict.fromkeys(quoted) if placed)
        if opinion.verdict is Verdict.SUPPORTED:
            return Support(self.id, doubt.claim.span, evidence, proven=False, doubt=_CLEARED)
        if (place := _place(opinion.words, doubt.claim.text)) is None:
            return None
        span = place.shifted(doubt.claim.span.start)
        kind = _kind(opinion.verdict, doubt.claim, [value for value in inquiry.values if value.span.overlaps(span)])
        words = inquiry.response.quote(span)
        message = inquiry.language.message("grounding", f"messages.{opinion.verdict}", words=words)
        chance = max(_CONFIRMED, doubt.chance)
        return Finding(self.id, span, opinion.verdict, kind, message, evidence, proven=False, probability=chance)


def _doubts(inquiry: Inquiry) -> list[_Doubt]:
    """The most doubtful, in text order."""
    spans, doubts = [claim.span for claim in inquiry.claims], dict[int, _Doubt]()
    for outcome in inquiry.outcomes:
        if isinstance(outcome, Finding | Support) and outcome.check == GroundingCheck.id and not outcome.proven:
            for index in touched(spans, outcome.span)[:1]:
                doubts.setdefault(index, _Doubt(inquiry.claims[index])).estimates.append(outcome)
    least, most = _IN_DOUBT
    ranked = sorted((doubt for doubt in doubts.values() if least <= doubt.chance <= most), key=lambda d: -d.chance)
    return sorted(ranked[:_MOST_CLAIMS], key=lambda doubt: doubt.claim.span)


def _place(words: str, text: str) -> Span | None:
    """Models mend spacing, letter case and full-width signs as they copy. A figure counts only if it is whole."""
    letters = "".join(fold(words).split())
    if not 0 < len(letters) <= len(text):
        return None
    before = r"(?<!\d)(?<!\d[.,])" if letters[0].isdigit() else ""
    after = r"(?![.,]?\d)" if letters[-1].isdigit() else ""
    found = re.search(before + r"\s*".join(map(re.escape, letters)) + after, text, re.IGNORECASE)
    return Span(*found.span()) if found else None


def _quoted_line(quote: str, lines: dict[str, Placed]) -> Placed | None:
    quote = quote.strip()
    holding = (placed for text, placed in lines.items() if len(quote) >= _SHORTEST_QUOTE and _place(quote, text))
    return lines.get(quote) or next(holding, None)


def _evidence(placed: Placed, inquiry: Inquiry) -> Evidence:
    passage, line = placed.passage, placed.line
    source = passage.title or inquiry.language.message("grounding", "messages.source", number=passage.number)
    return Evidence(Origin.CONTEXT, source, line.quote, line.lead or None)


def _kind(verdict: Verdict, claim: Claim, values: Sequence[object]) -> Kind:
    if verdict is Verdict.CONTRADICTED:
        return Kind.WRONG_VALUE if values else Kind.CONFLICTS_WITH_CONTEXT
    promises = every_pattern("grounding", "promises").search(claim.text)
    return Kind.INVENTED_VALUE if values else Kind.INVENTED_PROMISE if promises else Kind.NOT_IN_CONTEXT
