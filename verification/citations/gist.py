"""A claim in its own words, against the phrases that are on its topic. All that it finds is an estimate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from verification.citations.alterations import opposites
from verification.citations.books import Article
from verification.citations.meaning import denies
from verification.citations.phrases import WORDED, Phrase, Stance, phrases_of, stance_of
from verification.citations.reports import Reporter, evidence
from verification.findings import Finding, Kind, Support, Verdict
from verification.knowledge.library import Work
from verification.parsing.cues import Bag, Cue, read_cues, share_held
from verification.references.vocabulary import words
from verification.safety import as_written
from verification.text.keys import is_chinese
from verification.text.sentences import clauses
from verification.text.spans import Span
from verification.values import Edit, Quantity, Relation

# Shares of a claim's topic words that a phrase holds.
_ON_TOPIC, _SAME_TOPIC, _RESTATED = 0.5, 0.6, 0.8
_AS_NEAR, _FOREIGN = 0.1, 0.3
_LEAD = 0.4  # By which the phrase with another figure must fit better than any with the stated one.
_COUNTED = re.compile(r" [a-z]{3,}s\b|[一-鿿]{2}")
_CONFLICTS = {
    Stance.ALLOWS: {Stance.BANS},
    Stance.DEMANDS: {Stance.BANS, Stance.DENIES},
    Stance.CAUTIONS: {Stance.BANS},
    Stance.BANS: {Stance.CAUTIONS, Stance.ALLOWS, Stance.DEMANDS},
    Stance.DENIES: {Stance.DEMANDS},
}
_WARNING = {Stance.BANS, Stance.CAUTIONS, Stance.DENIES}


class _Fit(NamedTuple):
    phrase: Phrase
    figure: Quantity
    relation: Relation
    share: float


@dataclass
class Gist:
    report: Reporter
    span: Span
    work: Work
    articles: Sequence[Article]
    attributed: bool  # The answer says that the work states this.

    @property
    def text(self) -> str:
        return self.report.inquiry.response.normal

    def conflict(self) -> Finding | None:
        """Advice to the user may work out figures of its own, and turns a rule around to fit their case."""
        if words("applying").search(self.text, *self.span):
            return None
        # Of two figures that do not go together, the later is what is asserted of the earlier.
        found = chain(map(self._other_figure, reversed(self._figures)), map(self._other_stance, self._clauses))
        return next(filter(None, found), None) or self._opposite()

    def support(self) -> Support | None:
        """One phrase holds its topic words and its figures, and takes the same side."""
        stances, topic = set(map(self._stance, self._clauses)), self._cues(self.span)
        for phrase, share in [] if self.is_doubtful else self._tightest(self.span, _RESTATED):
            has_figures = all(any(f.relation(other).agrees for other in phrase.figures) for f in self._figures)
            stance = phrase.stance_on(topic)
            if has_figures and (stance in stances or not {stance, *stances} & _WARNING):
                shown = evidence(self.work, phrase.article, phrase.span, min(share, 0.99))
                return Support(self.report.check, self.span, (shown,), proven=False, doubt=0.15)
        return None

    def invented(self) -> Finding | None:
        """It says of the work something that the work has no word for, and the neural reader agrees."""
        if not self.attributed or self.foreign_share < _FOREIGN:
            return None
        nearest = self._nearest(self.span, 0)[:1]
        if nearest and denies(self.report.inquiry, self.span.of(self.text), self.articles):
            return self._finding(
                Kind.MISQUOTED, Span(self.foreign[0].span.start, self.foreign[-1].span.end), nearest[0][0]
            )
        return None

    @cached_property
    def is_doubtful(self) -> bool:
        """It has a word that the articles lack, or another figure fits its words better than its own."""
        for figure in self._figures:
            fits = [fit for fit in self._fits(figure) if self._is_like(figure, fit)]
            if fits and all(fit.relation is Relation.DIFFERENT for fit in fits if fit.share == fits[0].share):
                return True
        return bool(self.foreign)

    @property
    def translated(self) -> bool:
        return is_chinese(self.span.of(self.text)) != is_chinese(self.articles[0].text.normal)

    @property
    def foreign_share(self) -> float:
        return len(self.foreign) / (len(self._cues(self.span)) or 1)

    @cached_property
    def foreign(self) -> list[Cue]:
        """Its topic words that none of the articles has. A translation's tell nothing."""
        if self.translated:
            return []
        known = Bag(cue for phrase in self._phrases for cue in phrase.cues)
        text = "\n".join(article.text.normal for article in self.articles)
        return [cue for cue in self._cues(self.span) if cue.weight == 1 and not _has(known, text, cue)]

    @cached_property
    def _phrases(self) -> list[Phrase]:
        return [phrase for article in self.articles for phrase in phrases_of(article)]

    @cached_property
    def _clauses(self) -> list[Span]:
        return list(clauses(self.text, self.span))

    @cached_property
    def _figures(self) -> list[Quantity]:
        stated = (value for value in self.report.values_in(self.span) if isinstance(value, Quantity))
        return [value for value in stated if not value.ordinal and value.confidence >= 0.9]

    def _stance(self, clause: Span) -> Stance:
        return stance_of(self.text, clause, self.report.inquiry.language)

    def _cues(self, span: Span) -> list[Cue]:
        """Without its figures, the work's subject, and the words that take a side."""
        inquiry, claim = self.report.inquiry, span.of(self.text)
        spans = [value.span for value in self.report.values_in(span)]
        spans += [match.span.shifted(span.start) for match in inquiry.knowledge.catalogue.subjects.find(claim)]
        spans += [Span(*w.span()) for side in WORDED for w in words(f"stance.{side}").finditer(self.text, *span)]
        cues = read_cues(self.text, inquiry.language, span)
        return [cue for cue in cues if not cue.light and not any(cue.span.overlaps(other) for other in spans)]

    def _nearest(self, span: Span, least: float) -> list[tuple[Phrase, float]]:
        cues = self._cues(span)
        shares = ((phrase, share_held(cues, (phrase.bag, 1.0))) for phrase in self._phrases)
        return sorted((pair for pair in shares if pair[1] >= least), key=lambda pair: -pair[1])

    def _tightest(self, span: Span, least: float) -> list[tuple[Phrase, float]]:
        """Of the nearest, those that are about little else."""
        nearest = self._nearest(span, least)
        best = [(phrase, share) for phrase, share in nearest if share >= nearest[0][1] - _AS_NEAR]
        shortest = min((len(phrase.cues) for phrase, _ in best), default=0)
        return [(phrase, share) for phrase, share in best if len(phrase.cues) <= 1.5 * shortest + 2]

    def _fits(self, figure: Quantity) -> list[_Fit]:
        """The articles' figures, the best first. The claim's other figures say which row it means."""
        cues, keys = self._cues(self.span), [f for f in self._figures if f.dimension not in ("", figure.dimension)]
        fits = []
        for phrase in self._phrases:
            for other in phrase.figures:
                if (relation := figure.relation(other)) is not Relation.INCOMPARABLE:
                    held = len(cues) * share_held(cues, (phrase.bag_of(other), 1.0))
                    held += 2 * sum(any(key.relation(f).agrees for f in phrase.figures) for key in keys)
                    fits.append(_Fit(phrase, other, relation, held / (len(cues) + 2 * len(keys) or 1)))
        return sorted(fits, key=lambda fit: -fit.share)

    def _other_figure(self, figure: Quantity) -> Finding | None:
        if self.report.inquiry.query_values or words("worked_out").search(self.text, *self.span):
            return None
        fits = self._fits(figure)
        agreeing = next((fit for fit in fits if fit.relation is not Relation.DIFFERENT), None)
        rivals = [f for f in fits if f.relation is Relation.DIFFERENT and self._is_like(figure, f)]
        if rivals and rivals[0].share >= max(_ON_TOPIC, agreeing.share + _LEAD if agreeing else 0):
            is_clear = len({fit.figure.base for fit in rivals if fit.share == rivals[0].share}) == 1
            span, right = (is_clear and figure.restate(rivals[0].figure)) or (figure.span, None)
            return self._finding(Kind.WRONG_VALUE, span, rivals[0].phrase, right)
        if self.attributed and not agreeing and (nearest := self._nearest(self.span, 0)):
            return self._finding(Kind.INVENTED_VALUE, figure.span, rivals[0].phrase if rivals else nearest[0][0])
        return None

    def _is_like(self, figure: Quantity, fit: _Fit) -> bool:
        """Numbers with no unit are alike if they count the same thing: 500 residents."""
        if figure.dimension or fit.figure.dimension:
            return figure.dimension == fit.figure.dimension
        mine = _COUNTED.match(self.text, figure.span.end)
        return bool(mine and fit.phrase.article.text.normal.startswith(mine[0], fit.figure.span.end))

    def _other_stance(self, clause: Span) -> Finding | None:
        """Only if every phrase that is as much on its topic takes the other side."""
        if not (stance := self._stance(clause)) or self._figures or words("barring").search(self.text, *self.span):
            return None
        if words("condition").search(clause.of(self.text)):
            return None
        nearest = self._tightest(clause, _RESTATED if stance in _WARNING else _SAME_TOPIC)
        sides = {side: phrase for phrase, _ in reversed(nearest) if (side := phrase.stance_on(self._cues(clause)))}
        if sides and sides.keys() <= _CONFLICTS[stance]:
            return self._finding(Kind.WRONG_POLARITY, clause, [*sides.values()][-1])
        return None

    def _opposite(self) -> Finding | None:
        for pair in opposites():
            said = list(pair.finditer(self.text, *self.span))
            nearest = [phrase for phrase, _ in self._nearest(self.span, _SAME_TOPIC)] if len(said) == 1 else []
            written = {word.lower() for phrase in nearest for word in pair.findall(phrase.text)}
            if written and said[0][0].lower() not in written and pair.search(nearest[0].text):
                stances = {*map(self._stance, self._clauses), nearest[0].stance_on(self._cues(self.span))}
                if not stances & {Stance.BANS, Stance.DENIES}:
                    return self._finding(Kind.WRONG_POLARITY, Span(*said[0].span()), nearest[0])
        return None

    def _finding(self, kind: Kind, span: Span, phrase: Phrase, right: str | None = None) -> Finding:
        report, invented = self.report, kind in (Kind.INVENTED_VALUE, Kind.MISQUOTED)
        right = right and as_written(report.inquiry, Edit(span, right))
        key = "wrong_value" if right else "not_found" if invented else "conflicts"
        message = report.say(key, place=report.place(self.work, phrase.article), said=report.quote(span), right=right)
        verdict = Verdict.UNSUPPORTED if invented else Verdict.CONTRADICTED
        shown = evidence(self.work, phrase.article, phrase.span, 0)
        return report.error(span, kind, message, shown, verdict=verdict, proven=False, correction=right)


def _has(known: Bag, text: str, cue: Cue) -> bool:
    return cue.stem in known.stems or cue.stem in text or bool(cue.concepts & known.concepts)
