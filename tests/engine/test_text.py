import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verification.text.normalise import normalise
from verification.text.segments import segments
from verification.text.spans import Span, touching

AWKWARD = st.text("ab1.,。，!?:：|-*#`\n\r \u200b５㎎℃劑量😀𠮷", max_size=60)


def pieces(text):
    normal = normalise(text).normal
    return [segment.span.of(normal) for segment in segments(normal)]


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("每日５００㎎", "每日500mg"),
        ("劑量為兩片", "剂量为两片"),
        ("满**88**元", "满88元"),
        ("2**10 is 1024, and 3**2 is 9", "2**10 is 1024, and 3**2 is 9"),
        ("10² m", "10² m"),
        ("①5 mg", "①5 mg"),
        ("分别是100，200", "分别是100，200"),
        ("清除率＜30", "清除率<30"),
        ("fr\u200bee\r\n", "free\n"),
    ],
)
def test_normalising_folds_spellings_and_never_changes_a_value(written, normal):
    assert normalise(written).normal == normal


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Take 0.25 mg. Then rest.", ["Take 0.25 mg.", "Then rest."]),
        ("Ask Dr. Vell, e.g. by phone. See No. 4", ["Ask Dr. Vell, e.g. by phone.", "See No. 4"]),
        ("It closes at 5 p.m. on Friday.", ["It closes at 5 p.m. on Friday."]),
        ("Gültig ab dem 3. Mai. Danke.", ["Gültig ab dem 3. Mai.", "Danke."]),
        ("可以退。运费自理！还有问题吗", ["可以退。", "运费自理！", "还有问题吗"]),
        ("1. Unplug it.\n2. Wait.\n- 重启", ["Unplug it.", "Wait.", "重启"]),
        ("```\nx = 1. y = 2\n```", ["x = 1. y = 2"]),
        ("---\n\n👍", []),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(text, expected):
    assert pieces(text) == expected


def test_a_row_keeps_its_headers_and_an_item_its_introduction():
    text = "Fees:\n- $4 by card\n\n| Plan | Seats |\n|---|---|\n| Duo | 2 |"
    _, item, row = segments(text)
    assert item.lead == "Fees:"
    assert [(cell.header, cell.span.of(text)) for cell in row.cells] == [("Plan", "Duo"), ("Seats", "2")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(AWKWARD)
def test_every_character_maps_back_to_the_one_that_it_came_from(written):
    text = normalise(written)
    for index, character in enumerate(text.normal):
        assert character in normalise(text.quote(Span(index, index + 1))).normal


@settings(derandomize=True, max_examples=300, deadline=None)
@given(AWKWARD)
def test_segments_come_in_order_and_apart(written):
    ends = [end for segment in segments(normalise(written).normal) for end in segment.span]
    assert ends == sorted(ends)


def test_a_span_touches_only_what_it_overlaps():
    first, second, third = ordered = [Span(0, 4), Span(4, 9), Span(12, 15)]
    assert touching(ordered, [Span(3, 5)]) == {first, second}
    assert touching(ordered, [Span(9, 12)]) == set()
    assert touching(ordered, [Span(14, 40)]) == {third}
