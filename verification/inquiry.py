"""One answer under examination: the readings of it that checks share, each made once and on demand."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from verification.anchoring.anchors import Anchor, find_anchors, within
from verification.anchoring.names import with_names
from verification.answer import Answer
from verification.binding.binder import Binder
from verification.binding.records import ClaimRecord
from verification.evidence.passages import Passage, read_context
from verification.findings import Outcome
from verification.grounding.alignment import Alignment
from verification.knowledge.base import Knowledge
from verification.parsing.claims import Claim, parse_claims
from verification.parsing.statements import Statement, parse_sentence, parse_statements
from verification.reasoning.at_hand import AtHand
from verification.reasoning.discourse import Discourse
from verification.reasoning.reading import Reasoning
from verification.references.reading import Citation, read_citations
from verification.references.sources import find_sources
from verification.request_fields import request_fields
from verification.text.languages import Language, detect
from verification.text.normalise import Text, normalise
from verification.text.spans import Span
from verification.tools import Tools
from verification.values import Value, read_values


@dataclass
class Inquiry:
    answer: Answer
    knowledge: Knowledge
    tools: Tools
    outcomes: list[Outcome] = field(default_factory=list)  # Of the checks that have run so far.

    @cached_property
    def response(self) -> Text:
        return normalise(self.answer.response)

    @cached_property
    def query(self) -> Text:
        return normalise(self.answer.query)

    @cached_property
    def claims(self) -> list[Claim]:
        return parse_claims(self.response.normal)

    @cached_property
    def passages(self) -> list[Passage]:
        return read_context(self.answer.context)

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.passages, self.tools.models.embedder, self.tools.check_deadline)

    @cached_property
    def language(self) -> Language:
        return detect(self.response.normal, self.query.normal)

    @cached_property
    def anchors(self) -> list[Anchor]:
        text = self.response.normal
        return find_anchors(text, read_values(text, self.language), self.knowledge, self.tools.as_of)

    @cached_property
    def query_anchors(self) -> list[Anchor]:
        text = self.query.normal
        values = read_values(text, detect(text, self.response.normal))
        return find_anchors(text, values, self.knowledge, self.tools.as_of)

    @cached_property
    def values(self) -> list[Value]:
        return [anchor.value for anchor in self.anchors if anchor.value]

    @cached_property
    def query_values(self) -> list[Value]:
        return [anchor.value for anchor in self.query_anchors if anchor.value]

    @cached_property
    def all_anchors(self) -> list[Anchor]:
        return [*self.query_anchors, *self.anchors]

    @cached_property
    def fields(self) -> dict[str, Any]:
        return request_fields(self.answer, self.language.code, [anchor.normal for anchor in self.all_anchors])

    @cached_property
    def statements(self) -> list[list[Statement]]:
        """For each claim."""
        text, language = self.response.normal, self.language
        return [
            parse_sentence(text, c.span, within(self.anchors, c.span), language, c.segment.lead, c.segment.cells)
            for c in self.claims
        ]

    @cached_property
    def bindings(self) -> dict[Span, ClaimRecord]:
        """By the claim's span. Empty with no context."""
        if not self.passages:
            return {}
        turns = (normalise(turn.content).normal for turn in self.answer.history[-6:] if turn.role == "user")
        user = [*self.query_statements, *(statement for turn in turns for statement in parse_statements(turn))]
        binder = Binder(self.alignment, user, self.values, self.tools.check_deadline)
        return {c.span: binder.bind(c, found) for c, found in zip(self.claims, self.statements, strict=True)}

    @cached_property
    def citations(self) -> list[Citation]:
        known = self.knowledge, self.tools.as_of
        sources = find_sources(self.response.normal, self.anchors, *known)
        asked = find_sources(self.query.normal, self.query_anchors, *known) if self.knowledge.catalogue else []
        return read_citations(self.response, sources, [claim.span for claim in self.claims], asked)

    @cached_property
    def query_statements(self) -> list[Statement]:
        return list(parse_statements(self.query.normal, self.query_anchors))

    @cached_property
    def reasoning(self) -> Reasoning:
        asked, said = self.query.normal, self.response.normal
        query = Discourse(asked, with_names(asked, self.query_anchors), detect(asked, said))
        turns = [turn.content for turn in self.answer.history]
        at_hand = AtHand(query, turns, lambda: self.passages, has_context=bool(self.answer.context))
        return Reasoning(Discourse(said, with_names(said, self.anchors), self.language), at_hand)
