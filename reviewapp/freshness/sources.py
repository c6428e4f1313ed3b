"""What the outside systems say tonight."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import batched

from anchors.models import GENERAL, Fact
from anchors.snapshot import knowledge_for
from reviewapp.freshness.dates import in_force, notice
from reviewapp.freshness.models import Notice
from reviewapp.lookups.facts import facts_of
from reviewapp.lookups.fetching import Found, look_up
from reviewapp.lookups.models import Lookup
from reviewapp.lookups.triggers import Need, needs_of
from reviewapp.sync.models import Arrival, Feed
from verification.answer import Answer
from verification.factual.known import disputes, known
from verification.knowledge import records
from verification.knowledge.names import name_key
from verification.text.languages import language

_MOST_CALLS = 300  # To one source in a night: openFDA allows 1,000 a day without a key.
_AT_ONCE = 4


def failed_comparisons() -> Iterator[Notice]:
    for feed in Feed.objects.filter(enabled=True):
        compared = feed.arrivals.filter(sha256="").exclude(url="").exclude(state=Arrival.State.PENDING)
        if (last := compared.order_by("pk").last()) and last.state == Arrival.State.FAILED:
            yield _unchecked(f"feed:{feed.pk}", feed.domain_id, feed, last.report["problems"][0])


def differing_facts(day: date) -> Iterator[Notice]:
    """A customer's data is never asked for."""
    listed = Notice.objects.filter(cause=Notice.Cause.SOURCE_DIFFERS)
    standing = {earlier.reference: earlier for earlier in listed}
    for lookup in (lookup for lookup in Lookup.objects.filter(enabled=True) if not lookup.personal):
        covered = _covered(lookup, day)
        asked = random.Random(day.toordinal()).sample(list(covered), min(len(covered), _MOST_CALLS))
        results = [found for needs in batched(asked, _AT_ONCE, strict=False) for found in look_up(needs, None)]
        if failure := next((found.failure for found in results if found.failure), None):
            yield _unchecked(f"lookup:{lookup.pk}", lookup.domain_id, lookup, failure)
        for found in (found for found in results if not found.failure):
            yield from _differences(found, covered.pop(found.need))
        # What was not heard of tonight is not thereby mended.
        yield from (standing[f.reference] for facts in covered.values() for f in facts if f.reference in standing)


def _unchecked(reference: str, domain: str, source: object, why: object) -> Notice:
    return Notice.of(reference, domain, source, Notice.Cause.SOURCE_UNCHECKED, why)


def _covered(lookup: Lookup, day: date) -> dict[Need, list[Fact]]:
    """The stored facts whose subjects trigger it."""
    facts = Fact.objects.filter(in_force(day)).order_by("pk")
    by_subject: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    covered: dict[Need, list[Fact]] = defaultdict(list)
    for fact in facts if lookup.domain_id == GENERAL else facts.filter(domain=lookup.domain_id):
        by_subject[fact.domain_id, fact.subject].append(fact)
    knowledge = {domain: knowledge_for(domain) for domain in {domain for domain, _ in by_subject}}
    for (domain, subject), about in by_subject.items():
        term = knowledge[domain].dictionary.lookup(subject, day)
        for need in needs_of(Answer(subject), [lookup], knowledge[domain], day):
            if name_key(need.subject) in (name_key(subject), term and name_key(term.term)):
                covered[need] += about
    return covered


def _differences(found: Found, stored: Sequence[Fact]) -> Iterator[Notice]:
    live = list(facts_of(found, language("en")))
    for fact in stored:
        mine = known(fact.record())
        same = [known(other) for other in live if _attributes(other) & _attributes(mine.fact)]
        rivals = [other for other in same if name_key(other.fact.condition) == name_key(fact.condition)]
        if rivals and all(disputes([mine, rival]) for rival in rivals):
            yield notice(fact, Notice.Cause.SOURCE_DIFFERS, f"{found.need.lookup.name}: {rivals[0].written}")


def _attributes(fact: records.Fact) -> set[str]:
    return set(map(name_key, (fact.attribute, *fact.attribute_aliases)))
