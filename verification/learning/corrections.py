"""Lessons from what a reviewer found wrong: a fact for a changed value or name, else a forbidden statement."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verification.findings import Finding, Kind, Origin
from verification.inquiry import Inquiry
from verification.knowledge.conditions import Condition
from verification.knowledge.names import name_key
from verification.knowledge.rules import ALWAYS, Mistake, Rule, RuleKind
from verification.learning.edits import EditedClaim, Swap, changed_stretch
from verification.learning.facts import fact_from
from verification.learning.lessons import Lesson, LessonKind, Reviewed, key_of, rule_name
from verification.learning.privacy import has_a_personal_basis, is_personal
from verification.recall.circumstances import circumstances, condition_in
from verification.recall.naming import names_in, subject_of
from verification.recall.occurrences import as_value
from verification.recall.wordlists import is_han
from verification.text.sentences import clauses
from verification.text.spans import Span
from verification.values import Quantity

# Right or wrong for this one conversation, so they teach nothing about the next.
_OF_THE_MOMENT = (Kind.WRONG_CALCULATION, Kind.MISQUOTED_QUERY)
_LONG_PHRASE = 4  # Chinese characters.
_REGION_KEYS = ("region", "country", "market")


@dataclass
class Correction:
    reviewed: Reviewed
    inquiry: Inquiry
    edit: EditedClaim

    def lessons(self) -> Iterator[Lesson]:
        for swap in self.edit.swaps or (None,):
            old, new = (swap.old, swap.new) if swap else self._stretch()
            mistake = None if self._needs_no_lesson(old) else self._mistake(old, new, swap)
            if mistake and not self._is_personal(mistake):
                yield self._lesson(mistake)

    def _stretch(self) -> tuple[Span, Span]:
        before, after = self.edit.before.text, self.edit.after
        return changed_stretch(before, after) if after else (Span(0, len(before)), Span(0, 0))

    def _mistake(self, old: Span, new: Span, swap: Swap | None) -> Mistake | None:
        before, after = self.edit.before.text, self.edit.after
        subject = self._subject(_differing(old, before, new.of(after)) if swap else _turning_point(old, before))
        said, instead = _relevant_clauses(before, old, subject), _relevant_clauses(after, new, subject)
        wrong, right = (old.of(before), new.of(after)) if swap and subject else ("", "")
        if not subject or name_key(said) == name_key(instead) or (wrong and wrong == right):
            return None
        setting = f"{self.inquiry.query.normal}\n{said}"
        for words in filter(None, (subject, wrong, right)):
            setting = setting.replace(words, " ") if circumstances(words) else setting
        return Mistake(
            said=said, instead=instead, subject=subject, wrong=wrong, right=right, condition=condition_in(setting)
        )

    def _subject(self, changed: Span) -> str:
        """A known term in the sentence, else a name in it, else in what leads up to it."""
        claim, inquiry = self.edit.before, self.inquiry
        name = subject_of(claim.text, inquiry.query.normal, [changed])
        terms = [a.span.shifted(-claim.span.start) for a in inquiry.anchors if a.term and claim.span.covers(a.span)]
        known = [span.of(claim.text) for span in terms if not span.overlaps(changed)]
        if known and not any(term in name for term in known):
            return next((term for term in known if term in inquiry.query.normal), known[0])
        return name if _is_a_name(name) else self._subject_before() or name

    def _subject_before(self) -> str:
        query, claim = self.inquiry.query.normal, self.edit.before
        earlier = [other.text for other in self.inquiry.claims if other.span.end <= claim.span.start][-3:]
        for text in (*reversed(earlier), claim.segment.lead, query):
            if (name := subject_of(text, query)) and _is_a_name(name):
                return name
        return ""

    def _needs_no_lesson(self, changed: Span) -> bool:
        place = self.inquiry.response.to_original(changed.shifted(self.edit.before.span.start))
        findings = (finding for finding in self.reviewed.assessment.findings if finding.span.overlaps(place))
        return any((f.proven and f.kind in _OF_THE_MOMENT) or self._was_known(f) for f in findings)

    def _was_known(self, finding: Finding) -> bool:
        """Curated knowledge proved this error or found the right article, and the reviewer did as it said."""
        settled = finding.proven or finding.kind is Kind.MISNUMBERED
        curated = settled and any(e.origin in (Origin.FACT, Origin.DOCUMENT) for e in finding.evidence)
        return curated and (finding.correction is None or not self.edit.swaps or finding.correction in self.edit.after)

    def _is_personal(self, mistake: Mistake) -> bool:
        words = "\n".join((mistake.subject, mistake.said, mistake.instead))
        corrected = (mistake.wrong, mistake.right) if mistake.wrong else ()
        sentence = self.edit.before.text
        addressed = not names_in(mistake.said) and is_personal(sentence, self.reviewed, corrected=corrected)
        return addressed or has_a_personal_basis(sentence) or is_personal(words, self.reviewed, corrected=corrected)

    def _lesson(self, mistake: Mistake) -> Lesson:
        answer = self.reviewed.answer
        regions = {key: value for key in _REGION_KEYS if isinstance(value := answer.metadata.get(key), str) and value}
        # It holds in the region that the answer was for, and where a request names none.
        elsewhere = [{"field": f"metadata.{key}", "op": "ne", "value": value} for key, value in regions.items()]
        when = Condition({"not": {"any": elsewhere}}) if elsewhere else ALWAYS
        what = (_normal(mistake.wrong), _normal(mistake.right)) if mistake.wrong else (mistake.said,)
        key = key_of(answer.domain, mistake.subject, mistake.condition, *regions.values(), *what)
        rule = Rule(
            name=rule_name(mistake.subject, key),
            kind=RuleKind.MISTAKE,
            domain=answer.domain,
            when=when,
            mistake=mistake,
        )
        if not mistake.wrong:
            return Lesson(kind=LessonKind.FORBIDDEN, key=key, rule=rule)
        condition = " | ".join(filter(None, (mistake.condition, *regions.values())))
        fact = fact_from(replace(mistake, condition=condition), self.inquiry)
        if fact and condition and not fact.reference:
            fact = None  # As an attribute's only fact it would speak for everybody, so the rule goes alone.
        return Lesson(kind=LessonKind.FACT, key=key, fact=fact, rule=rule, retires=tuple(self._overturned(mistake)))

    def _overturned(self, mistake: Mistake) -> Iterator[str]:
        for rule in self.inquiry.knowledge.rules.running(RuleKind.MISTAKE):
            if rule.mistake and rule.domain == self.reviewed.answer.domain and _reverses(mistake, rule.mistake):
                yield rule.reference


def _reverses(new: Mistake, old: Mistake) -> bool:
    """The earlier correction was away from the value that is now right, or to the one that is now wrong."""
    same_case = (name_key(old.subject), old.condition) == (name_key(new.subject), new.condition)
    return same_case and (_normal(old.wrong) == _normal(new.right) or _normal(old.right) == _normal(new.wrong))


def _differing(old: Span, before: str, right: str) -> Span:
    """Without the words that a value may enclose: "6 Dolvin tablets" names its subject."""
    return changed_stretch(old.of(before), right)[0].shifted(old.start)


def _turning_point(old: Span, before: str) -> Span:
    """Chinese marks no end to a name, but a name has ended where the reviewer's change begins."""
    return Span(old.start, old.start + 1) if old.start and is_han(before[old.start - 1]) else Span(0, 0)


def _is_a_name(subject: str) -> bool:
    """Rather than any phrase that the sentence shares with its question."""
    return bool(names_in(f", {subject}")) or (is_han(subject) and len(subject) >= _LONG_PHRASE)


def _normal(text: str) -> str:
    value = as_value(text)
    return (
        f"{value.base} {value.base_high} {value.dimension}"
        if isinstance(value, Quantity)
        else value.normal
        if value
        else text
    )


def _relevant_clauses(sentence: str, changed: Span, subject: str) -> str:
    """From the subject to the change, which leaves out greetings, names and asides."""
    named = sentence.find(subject)
    marks = [
        Span(changed.start, max(changed.end, changed.start + 1)),
        *([Span(named, named + 1)] if named >= 0 else []),
    ]
    kept = [span for span in clauses(sentence, Span(0, len(sentence))) if any(span.overlaps(mark) for mark in marks)]
    return (sentence[kept[0].start : kept[-1].end] if kept else sentence).rstrip("。.!！")
