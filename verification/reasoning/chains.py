"""What an answer rests on what: causes, cited sources and calculations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from verification.reasoning.discourse import Discourse, Link, LinkedClause
from verification.text.spans import Span

_ASIDE = re.compile(r"\(([^()\n]{6,300})\)")
_RIGID = 0.9
_TURNS = (Link.RESULT, Link.REASON, Link.CONTRAST, Link.CONCESSION)


class ChainKind(StrEnum):
    CAUSAL = "causal"
    CITATION = "citation"
    NUMERIC = "numeric"


class Standing(StrEnum):
    CHECKED = "checked"
    UNANCHORED = "unanchored"  # Nothing rigid in it, so nothing to prove.
    METAPHOR = "metaphor"


@dataclass(frozen=True, slots=True)
class Chain:
    kind: ChainKind
    premises: tuple[Span, ...]
    conclusion: Span | None  # None where it is the question itself: "Why…?" "Because…".
    concessions: tuple[Span, ...] = ()
    standing: Standing = Standing.CHECKED


@dataclass(frozen=True, slots=True)
class Argument:
    kind: ChainKind
    grounds: Sequence[LinkedClause]  # Concessions among them.
    conclusion: Sequence[LinkedClause]

    @property
    def conceded(self) -> list[LinkedClause]:
        """What "although" opens, and whatever comes before the last "but"."""
        turns = [c.index for c in self.grounds[1:] if c.link is Link.CONTRAST and not c.says("chains", "comparing")]
        last_turn = max(turns, default=-1)
        conceded = [c for c in self.grounds if c.link is Link.CONCESSION or c.index < last_turn]
        return conceded if len(conceded) < len(self.grounds) else []

    @property
    def premises(self) -> list[LinkedClause]:
        conceded = self.conceded
        return [clause for clause in self.grounds if clause not in conceded]

    @property
    def is_metaphor(self) -> bool:
        return any(clause.says("chains", "figures.metaphor") for clause in (*self.premises, *self.conclusion))


def find_arguments(discourse: Discourse) -> list[Argument]:
    found: list[Argument] = []
    previous: Sequence[LinkedClause] = ()
    for sentence in discourse.sentences:
        if any(clause.link for clause in sentence):
            found += _causal(sentence, previous)
            found += _citations(sentence)
        previous = sentence
    return found


def _run(sentence: Sequence[LinkedClause], start: int, stops: Sequence[Link]) -> Sequence[LinkedClause]:
    """The clause at `start`, and those that carry on from it."""
    end = next((i for i in range(start + 1, len(sentence)) if sentence[i].link in stops), len(sentence))
    return sentence[start:end]


def _causal(sentence: Sequence[LinkedClause], previous: Sequence[LinkedClause]) -> Iterator[Argument]:
    start = 0  # Where the grounds of the next conclusion begin.
    for place, clause in enumerate(sentence):
        if clause.disowned:
            continue
        if clause.link is Link.RESULT:
            stops = _TURNS if clause.topic or clause.values else (Link.RESULT, Link.CONTRAST)
            if grounds := sentence[start:place] if _has_substance(sentence[start:place]) else previous:
                yield Argument(ChainKind.CAUSAL, grounds, _run(sentence, place, stops))
            start = place
        elif clause.link is Link.REASON and (argument := _from_reason(sentence, start, place, previous)):
            yield argument


def _has_substance(clauses: Sequence[LinkedClause]) -> bool:
    return any(clause.topic or clause.values for clause in clauses)


def _from_reason(
    sentence: Sequence[LinkedClause], start: int, place: int, previous: Sequence[LinkedClause]
) -> Argument | None:
    before, rest = sentence[start:place], _run(sentence, place, (Link.RESULT,))
    turn = max((i for i, clause in enumerate(before) if clause.link is Link.CONTRAST), default=0)
    conceded = [clause for i, clause in enumerate(before) if i < turn or clause.link is Link.CONCESSION]
    stated = [clause for clause in before if clause not in conceded and clause.link is not Link.SOURCE]
    closed_by_result = place + len(rest) < len(sentence)
    if _has_substance(stated) and not (closed_by_result and sentence[place].language.get("chains", "paired")):
        return Argument(ChainKind.CAUSAL, [*conceded, *rest], stated)
    if closed_by_result:
        return None  # 因为…所以…: the second marker yields the chain.
    if len(rest) == 1 or sentence[place].says("chains", "explaining") or (sentence[start:place] and not conceded):
        return Argument(ChainKind.CAUSAL, rest, stated if _has_substance(stated) else previous)
    split = next((i for i in range(1, len(rest)) if not rest[i].says("chains", "continuing")), len(rest) - 1)
    return Argument(ChainKind.CAUSAL, [*conceded, *rest[:split]], rest[split:])


def _citations(sentence: Sequence[LinkedClause]) -> Iterator[Argument]:
    for place, clause in enumerate(sentence):
        if clause.link is Link.SOURCE and not clause.disowned:
            following = _run(sentence, place, (Link.RESULT, Link.SOURCE))[1:]
            yield Argument(ChainKind.CITATION, [clause], following or sentence[:place] or [clause])


def chains_of(discourse: Discourse, arguments: Sequence[Argument]) -> list[Chain]:
    """The causal and citation chains, those in brackets included."""
    with_anchor = {discourse.clause_at(anchor.span) for anchor in discourse.anchors if anchor.confidence >= _RIGID}
    chains = [
        _chain(a, any(a.kind is ChainKind.CITATION or c in with_anchor for c in (*a.premises, *a.conclusion)), 0)
        for a in arguments
    ]
    for aside in _ASIDE.finditer(discourse.text):
        if outer := discourse.clause_at(Span(*aside.span())):
            inner = Discourse(aside[1], (), discourse.language)
            host = Span(outer.span.start, aside.start())
            for argument in find_arguments(inner):
                chain = _chain(argument, outer in with_anchor, aside.start(1))
                whole = chain.conclusion in (None, *chain.premises)  # "(because…)" explains the words before it.
                chains.append(Chain(chain.kind, chain.premises, host, (), chain.standing) if whole else chain)
    return chains


def _chain(argument: Argument, anchored: bool, offset: int) -> Chain:
    ends = argument.conclusion
    standing = Standing.METAPHOR if argument.is_metaphor else Standing.CHECKED if anchored else Standing.UNANCHORED
    return Chain(
        argument.kind,
        tuple(clause.span.shifted(offset) for clause in argument.premises),
        Span(ends[0].span.start, ends[-1].span.end).shifted(offset) if ends else None,
        tuple(clause.span.shifted(offset) for clause in argument.conceded),
        standing,
    )
