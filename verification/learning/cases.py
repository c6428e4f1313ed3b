"""A decision as labelled cases that `check` reads, and as a topic for the report."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from verification.learning.edits import changed_stretch, edited_claims
from verification.learning.lessons import Reviewed
from verification.learning.privacy import is_personal
from verification.parsing.claims import parse_claims
from verification.recall.naming import subject_of
from verification.text.languages import language
from verification.text.normalise import normalise
from verification.text.spans import Span


class Fault(NamedTuple):
    span: Span  # In the answer as sent.
    sentence: str
    right: str | None = None
    instead: str = ""


class Topic(NamedTuple):
    name: str  # Empty where it is one user's own business, or has no name.
    said: str = ""
    instead: str = ""


def cases_from(reviewed: Reviewed, name: str, kind: str) -> Iterator[dict[str, Any]]:
    """The answer as it was. An edit gives a second case, which must pass."""
    answer = reviewed.answer
    request = {
        "group": name,
        "query": answer.query,
        "context": list(answer.context),
        "history": [{"role": turn.role, "content": turn.content} for turn in answer.history],
        "metadata": {**answer.metadata, "domain": answer.domain},
    }
    right = {"label": "faithful", "kind": "approved", "spans": []}
    if not (reviewed.edited or reviewed.rejected):
        yield {"id": name, "response": answer.response, **right, **request}
        return
    spans = [f.span._asdict() | ({} if f.right is None else {"right": f.right}) for f in faults_in(reviewed)]
    yield {"id": name, "response": answer.response, "label": "hallucinated", "kind": kind, "spans": spans, **request}
    if reviewed.edited:
        yield {"id": f"{name}-edited", "response": reviewed.edited, **right, "kind": "edited", **request}


def faults_in(reviewed: Reviewed) -> Iterator[Fault]:
    text, edited = normalise(reviewed.answer.response), normalise(reviewed.edited)
    if reviewed.edited:
        for edit in edited_claims(text.normal, edited.normal, language(reviewed.assessment.language)):
            before, start = edit.before.text, edit.before.span.start
            for swap in edit.swaps:
                yield Fault(text.to_original(swap.old.shifted(start)), before, swap.new.of(edit.after), edit.after)
            if not edit.swaps:
                old = changed_stretch(before, edit.after)[0]
                span = old.shifted(start) if edit.after and old.end > old.start else edit.before.span
                yield Fault(text.to_original(span), before, instead=edit.after)
        return
    claims = [(text.to_original(claim.span), claim.text) for claim in parse_claims(text.normal)]
    for mark in reviewed.faulted:
        yield Fault(mark, next((sentence for span, sentence in claims if span.overlaps(mark)), ""))


def topic_of(reviewed: Reviewed) -> Topic:
    """The report goes to people who may not read users' conversations, so nothing personal is quoted."""
    fault = next(faults_in(reviewed), None)
    if fault is None or is_personal(f"{fault.sentence}\n{fault.instead}", reviewed):
        return Topic("")
    return Topic(subject_of(fault.sentence, normalise(reviewed.answer.query).normal), fault.sentence, fault.instead)
