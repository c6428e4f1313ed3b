"""What sources said, as the records that the facts check reads."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from reviewapp.lookups.fetching import Found
from verification.knowledge.records import Fact
from verification.text.languages import Language


def reference_of(found: Found) -> str:
    need = found.need
    return f"lookup:{need.lookup.name}:{need.key[:8]}"


def facts_of(found: Found, language: Language) -> Iterator[Fact]:
    """The facts check keeps one value from each source, so a second value for the same thing gets a numbered source."""
    seen = Counter[tuple[str, str, str]]()
    distinct = {(row["attribute"], row["condition"], row["value"], row["unit"]): row for row in reversed(found.rows)}
    for row in reversed(distinct.values()):
        seen[thing := (row["attribute"], row["condition"], row["source"])] += 1
        source = row["source"] if seen[thing] == 1 else f"{row['source']} ({seen[thing]})"
        yield Fact(
            subject=found.need.subject,
            attribute=row["attribute"],
            value=row["value"],
            unit=row["unit"],
            condition=row["condition"],
            attribute_aliases=tuple(row["aliases"]),
            source=_with_age(source, found, language) if found.failure else source,
            updated=date.fromisoformat(row["updated"]) if row["updated"] else None,
            reference=reference_of(found),
        )


def _with_age(source: str, found: Found, language: Language) -> str:
    minutes = max(1, round(found.age.total_seconds() / 60))
    key, count = ("minutes", minutes) if minutes < 120 else ("hours", minutes // 60)
    return language.message("lookups", key, source=source, count=count)
