from datetime import date

import pytest

from verification.briefing import brief
from verification.knowledge.base import Knowledge
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.facts import FactIndex
from verification.knowledge.records import Fact, Term, Tier

TERMS = Dictionary(
    [
        Term("Orrin", reference="term:1"),
        Term("Orrin Billing API", aliases=("OBA",)),
        Term("和服"),
        Term("ticket number", pattern=r"TK-[0-9]{5}"),
        Term("Fusion", "physics"),
        Term("Fusion", "product", tier=Tier.PRIVATE),
    ]
)


def found(text, dictionary=TERMS):
    return [(match.span.of(text), match.term.term) for match in dictionary.find(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the orrin billing API", [("orrin billing API", "Orrin Billing API")]),
        ("调用OBA时", [("OBA", "Orrin Billing API")]),
        ("Orrington is global", []),
        ("产品和服务", []),
        ("租一件和服", [("和服", "和服")]),
        ("see TK-20417, not TK-204179", [("TK-20417", "ticket number")]),
    ],
    ids=["longest", "alias", "inside a word", "inside chinese words", "chinese", "pattern"],
)
def test_terms_match_whole_and_the_longest_wins(text, expected):
    assert found(text) == expected


def test_the_more_private_tier_wins():
    assert TERMS.find("Fusion")[0].term.type == "product"


def test_an_overlay_replaces_a_term_and_leaves_the_original_alone():
    renamed = TERMS.overlaid([Term("Orrix", reference="term:1")])
    assert found("Orrin or Orrix", renamed) == [("Orrix", "Orrix")]
    assert found("Orrin or Orrix") == [("Orrin", "Orrin")]


def test_a_briefing_gives_the_facts_in_force_and_marks_disputes(tools):
    facts = [
        Fact("Orrin Billing API", "price", "5", "USD", source="Old list", valid_until=date(2025, 1, 1)),
        Fact("Orrin Billing API", "timeout", "30", "seconds", source="Manual"),
        Fact("Orrin Billing API", "retries", "3", source="Manual"),
        Fact("Orrin Billing API", "retries", "5", source="Help\ncentre"),
    ]
    briefing = brief("What is the OBA timeout after 2 retries?", Knowledge(TERMS, FactIndex(facts)), tools)
    lines = briefing.prompt.splitlines()
    assert "- “OBA” is Orrin Billing API." in lines
    assert "- Orrin Billing API, timeout: 30 seconds (source: Manual)" in lines
    assert any(line.startswith("- Sources disagree") and "Help centre" in line for line in lines)
    assert "5 USD" not in briefing.prompt


def test_nothing_known_makes_an_empty_prompt(tools):
    assert brief("Hello there", Knowledge(), tools).prompt == ""
