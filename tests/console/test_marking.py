import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.console.marking import excerpt, marked
from reviewapp.pages.diffs import diff_html
from reviewapp.pages.vocabulary import WORDS
from verification.findings import Kind

TEXTS = st.text("ab 1.<>&\"'\r\n药💊", max_size=30)
quick = settings(derandomize=True, max_examples=150, deadline=None)


def text_of(markup, without=""):
    return html.unescape(re.sub(rf"<{without}>.*?</{without}>|<[^>]+>", "", markup, flags=re.DOTALL))


@quick
@given(TEXTS, st.data())
def test_exactly_the_findings_are_marked_and_the_text_is_untouched(text, data):
    places = st.integers(0, len(text))
    spans = [sorted(pair) for pair in data.draw(st.lists(st.tuples(places, places), max_size=4))]
    markup = marked(text, [{"start": start, "end": end, "verdict": "contradicted"} for start, end in spans])
    assert text_of(markup) == text
    covered = "".join(c for at, c in enumerate(text) if any(start <= at < end for start, end in spans))
    assert text_of("".join(re.findall(r"<mark.*?</mark>", markup, re.DOTALL))) == covered


@quick
@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts(before, after):
    markup = diff_html(before, after)
    assert (text_of(markup, "ins"), text_of(markup, "del")) == (before, after)


def test_a_diff_changes_numbers_whole():
    assert diff_html("半衰期为12.5小时", "半衰期为18.5小时") == "半衰期为<del>12.5</del><ins>18.5</ins>小时"


def test_an_excerpt_of_a_long_answer_shows_its_first_finding():
    shown = excerpt("x" * 900 + "wrong" + "y" * 900, [{"start": 900, "end": 905, "verdict": "unsupported"}])
    assert re.fullmatch(r"…x+<mark[^>]*>wrong</mark>y+…", shown)


def test_every_kind_of_finding_has_a_label():
    assert set(Kind) - WORDS.keys() == set()


def test_a_finding_is_shown_with_the_chains_that_it_touches_and_no_other(signed_in, verify):
    item = verify("You pay 3 × $20 = $70. Postage is 2 × $4 = $8.", deadline_ms=30_000)["id"]
    finding, trace = signed_in("reviewer").get(f"/queue/{item}").text.split("Details and trace")
    [beside], traced = (re.findall(r'(?s)small chain">.*?</p>', part) for part in (finding, trace))
    assert ("70" in beside, "$4" in beside, "$4" in str(traced)) == (True, False, True)
