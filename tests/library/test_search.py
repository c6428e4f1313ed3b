from datetime import date

import pytest

from anchors.snapshot import knowledge_for
from tests.library.samples import ACT, ORDINANCE
from verification.answer import Answer
from verification.citations.retrieval import relevant
from verification.inquiry import Inquiry
from verification.tools import Tools


@pytest.fixture
def search(shelve, models):
    """`search(statement, text)` gives the numbers of the articles found in the only work, the likeliest first."""

    def run(statement, text):
        [digest] = [document.digest for document in shelve({"law.md": text}).documents]
        knowledge = knowledge_for("legal")
        inquiry = Inquiry(Answer(statement), knowledge, Tools(models, date(2026, 6, 1)))
        return [
            article.section.key for article in relevant(statement, knowledge.catalogue.by_document[digest], inquiry)
        ]

    return run


@pytest.mark.parametrize(
    ("statement", "text", "article"),
    [
        ("A shipowner must pay for damage that the ship does to the wharf while berthing.", ORDINANCE, "5"),
        ("Passengers can cancel before departure and have the fare refunded.", ORDINANCE, "3"),
        ("旅客可以要求经营人删除已完成航程的记录。", ACT, "3"),
    ],
    ids=["damage", "refund", "erasure"],
)
def test_an_article_in_another_language_is_found_once_it_is_embedded(search, run_jobs, statement, text, article):
    assert search(statement, text) == []
    run_jobs()
    assert search(statement, text)[0] == article


def test_an_unrelated_statement_finds_no_article(search, run_jobs):
    search("", ORDINANCE)
    run_jobs()
    assert search("Knead the dough for ten minutes and let it rise.", ORDINANCE) == []
