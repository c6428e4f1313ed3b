"""What is known about a question, for a chatbot to read before it answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verification.anchoring.anchors import Anchor
from verification.anchoring.names import with_names
from verification.answer import Answer
from verification.factual.known import Known, disputes, in_force
from verification.factual.scene import Conversation
from verification.findings import Evidence
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.parsing.cues import Bag, share_held
from verification.text.languages import Language
from verification.tools import Tools

_MOST_FACTS = 40


@dataclass(frozen=True, slots=True)
class Briefing:
    anchors: list[Anchor]  # Spans count code points in the query as sent.
    evidence: list[Evidence]  # The facts nearest to the question first.
    prompt: str  # Empty when nothing is known.


def brief(query: str, knowledge: Knowledge, tools: Tools) -> Briefing:
    inquiry = Inquiry(Answer("", query), knowledge, tools)
    conversation, language = Conversation(inquiry), inquiry.language
    found = with_names(inquiry.query.normal, inquiry.query_anchors)
    anchors = [anchor for anchor in found if anchor.confidence >= tools.anchor_confidence]
    subjects = {anchor.normal: anchor for anchor in anchors if anchor.term}.values()
    groups = [in_force(group, tools.as_of) for subject in subjects for group in conversation.groups(subject)]
    ranked = sorted(filter(None, groups), key=lambda group: -_relevance(group[0], conversation.query_bag))
    shown, left_out = ranked[:_MOST_FACTS], sum(map(len, ranked[_MOST_FACTS:]))
    lines = [*_term_lines(inquiry, list(subjects)), *(line for group in shown for line in _fact_lines(group, language))]
    if lines:
        lines.insert(0, language.message("facts", "prompt.opening"))
    if left_out:
        lines.append(language.message("facts", "prompt.more", count=left_out))
    if values := dict.fromkeys(inquiry.query.quote(anchor.span) for anchor in anchors if not anchor.term):
        listed = language.message("facts", "separator").join(values)
        lines.append(language.message("facts", "prompt.particulars", values=listed))
    return Briefing(
        [replace(anchor, span=inquiry.query.to_original(anchor.span)) for anchor in found],
        [member.evidence(language, _relevance(member, conversation.query_bag)) for group in shown for member in group],
        "\n".join(" ".join(line.split()) for line in lines),  # A stored line break cannot start a line of its own.
    )


def _relevance(member: Known, asked: Bag) -> float:
    return max(share_held(name, (asked, 1.0)) for name in member.names)


def _term_lines(inquiry: Inquiry, subjects: Sequence[Anchor]) -> Iterator[str]:
    language = inquiry.language
    for anchor in subjects:
        assert anchor.term
        written, name = anchor.span.of(inquiry.query.normal), anchor.term.term
        if written.lower() != name.lower():
            yield language.message("facts", "prompt.alias", written=written, term=name)
        if not anchor.term.in_force(inquiry.tools.as_of):
            successor = anchor.term.replaced_by
            yield language.message(
                "facts", "prompt.replaced" if successor else "prompt.lapsed", term=name, successor=successor
            )


def _fact_lines(group: Sequence[Known], language: Language) -> Iterator[str]:
    disputed = disputes(group)
    for evidence in (member.evidence(language) for member in group if member not in disputed):
        yield language.message("facts", "prompt.line", fact=evidence.quote, source=evidence.source)
    if disputed:
        sides = (f"{e.quote} ({e.source})" for e in (member.evidence(language) for member in disputed))
        yield language.message("facts", "prompt.disputed", facts=language.message("facts", "separator").join(sides))
