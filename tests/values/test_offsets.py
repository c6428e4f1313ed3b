"""Whatever stands around a term or a value, its offsets lead back to the words as they were sent."""

from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from verification.anchoring.anchors import find_anchors
from verification.answer import Answer
from verification.checks.context import ContextCheck
from verification.checks.facts import FactsCheck
from verification.corrections import corrected
from verification.engine import assess
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.knowledge.dictionary import Dictionary
from verification.knowledge.facts import FactIndex
from verification.knowledge.records import Fact, Term
from verification.text.normalise import normalise
from verification.tools import Tools
from verification.values import read_values

DAY = date(2026, 6, 1)
KNOWLEDGE = Knowledge(
    Dictionary([Term("岚汀胶囊", "drug"), Term("Velmora", "drug")]),
    FactIndex([Fact("岚汀胶囊", "半衰期", "18", "小时", source="说明书")]),
)
seeded = settings(derandomize=True, max_examples=120, deadline=None)
# Each of these changes length, or width, when it is normalised or counted in UTF-16.
NOISE = st.lists(
    st.sampled_from(["😀", "👨‍👩‍👧", "𠮷", "\u200b", "\r\n", "ﬁ", "㈱", "İ", "**好**", " ", "劑"]), max_size=8
).map("".join)
WRITTEN = {
    "嵐汀膠囊": "岚汀胶囊",
    "岚汀 胶囊": "岚汀胶囊",
    "Ｖｅｌｍｏｒａ": "Velmora",
    "Vel\u200bmora": "Velmora",
    "５００㎎": "500 mg",
    "兩週": "2 week",
    "２０２４年３月１日": "2024-03-01",
    "3.5～5.5℃": "3.5–5.5 °C",
}
SOUP = st.lists(
    st.sampled_from(
        [
            *"0159.,-/:%$€ 一两十万半第条年月日点不每至，。`|\n",
            *(
                "mg",
                "one",
                " a ",
                " in ",
                "half",
                " to ",
                "May",
                "up to ",
                "１",
                "㎎",
                "**",
                "😀",
                "\u200b",
                "Velmora",
                "岚汀胶囊",
            ),
        ]
    ),
    max_size=24,
).map("".join)


def anchors_of(text):
    return find_anchors(text.normal, read_values(text.normal), KNOWLEDGE, DAY)


@seeded
@given(NOISE, st.sampled_from(sorted(WRITTEN)), NOISE)
def test_an_anchor_quotes_what_was_written(before, written, after):
    text = normalise(f"{before}，{written}，{after}")
    [anchor] = anchors_of(text)
    assert anchor.normal == WRITTEN[written]
    assert text.to_original(anchor.span) == (len(before) + 1, len(before) + 1 + len(written))


@settings(seeded, max_examples=600)
@given(SOUP)
def test_values_lie_in_order_on_their_own_text(written):
    text = normalise(written)
    values = read_values(text.normal)
    ends = [end for value in values for end in value.span]
    assert ends == sorted(ends)
    assert all(value.text == value.span.of(text.normal) != "" for value in values)


@settings(seeded, max_examples=200)
@given(response=SOUP, context=SOUP)
def test_no_text_breaks_the_exact_checks_or_puts_a_finding_outside_it(models, response, context):
    inquiry = Inquiry(Answer(response, context=[context]), KNOWLEDGE, Tools(models, DAY))
    for outcome in (*FactsCheck().run(inquiry), *ContextCheck().run(inquiry)):
        start, end = inquiry.response.to_original(outcome.span)
        assert 0 <= start < end <= len(response)


@settings(seeded, max_examples=25)
@given(before=NOISE, after=NOISE)
def test_a_correction_changes_the_wrong_figure_and_nothing_else(models, before, after):
    response = f"{before}\n嵐汀膠囊的半衰期為**１２**小時。\n{after}"
    findings = assess(Answer(response), KNOWLEDGE, Tools(models, DAY)).findings
    assert corrected(response, findings) == response.replace("１２", "１８")
