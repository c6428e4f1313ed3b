import json
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from lxml.html import fromstring

from reviewapp.submissions.models import Submission
from tests.loopback import Says
from tests.outside.judges import appoint, completion


def case(name, weight=40, **fields):
    return {"id": name, "response": f"The weight of Orvanex is {weight} mg.", **fields}


@pytest.fixture
def evaluate(tmp_path, add_fact):
    add_fact(attribute="weight", domain_id="general")

    def run(cases, *options, out="out"):
        lines = (line if isinstance(line, str) else json.dumps(line) for line in cases)
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        printed = StringIO()
        call_command("evaluate", str(tmp_path / "cases.jsonl"), f"--out={tmp_path / out}", *options, stdout=printed)
        return printed.getvalue()

    return run


@pytest.fixture
def junit(tmp_path):
    def read():
        tests = ElementTree.parse(tmp_path / "out/junit.xml").iter("testcase")
        return {test.get("name"): [fault.tag for fault in test] for test in tests}

    return read


def test_it_reports_each_case_stores_nothing_and_fails_on_no_threshold(evaluate, junit):
    printed = evaluate([case("right"), case("wrong", 90), case("unlike", ground_truth="It weighs 50 mg.")])
    assert junit() == {"right": [], "wrong": ["failure"], "unlike": ["failure"]}
    figures = {line[:20].strip(): line[20:] for line in printed.splitlines()}
    assert [figures[name] for name in ("passed", "with an error", "groundedness")] == ["33.3%", "33.3%", "3.67"]
    assert (figures["similarity"], figures["fluency"]) == ("2.00 (1 of 3)", "not evaluated")
    assert not Submission.objects.exists()


@pytest.mark.parametrize(
    ("option", "met", "unmet"),
    [("--min-pass-rate", "50%", "0.51"), ("--max-hallucination-rate", "0.5", "0.49"), ("--min-score", "3", "3.1")],
)
def test_a_threshold_gates_the_run_and_the_reports_are_still_written(evaluate, junit, option, met, unmet):
    cases = [case("right"), case("wrong", 90)]
    evaluate(cases, option, met)
    with pytest.raises(CommandError, match="Not met"):
        evaluate(cases, option, unmet)
    assert list(junit().values())[-1] == ["failure"]


def test_it_compares_with_an_earlier_run_case_by_case(evaluate, tmp_path):
    evaluate([case("a"), case("b"), case("c", 90), case("gone")])
    with pytest.raises(CommandError, match="drop in the pass rate"):
        later = [case("c"), case("b", 70), case("a", 80), case("d")]
        evaluate(later, f"--compare={tmp_path / 'out'}", "--max-drop=0.2", out="next")
    page = fromstring((tmp_path / "next/report.html").read_text())
    assert [" ".join(summary.text_content().split()[:3]) for summary in page.iter("summary")] == [
        *("Failed, broke b", "Failed, broke a", "Passed, mended c", "Passed, new d")
    ]
    assert "Only in the earlier run: gone" in page.text_content()


def test_the_judge_scores_too_and_without_it_no_threshold_on_its_scores_is_met(evaluate, server):
    appoint(server, scores_quality=True)
    server.says = completion({"scores": [{"id": "fluency", "score": 4, "reason": "Plain."}]})
    evaluate([case("a")], "--min-score=fluency=4")
    server.says = Says({}, 500)
    with pytest.raises(CommandError, match="It is not evaluated"):
        evaluate([case("a")], "--min-score=fluency=1")


def test_a_bad_line_is_an_error_in_its_place_and_any_text_stays_text(evaluate, junit, tmp_path):
    markup = '<script>x</script>]]>&"\x07'
    with pytest.raises(CommandError, match=r"Line 2: .*not valid JSON"):
        evaluate([case(markup, query=markup), "{oops", {"query": "Why?"}, {"query": "Why?", "response": "Hello!"}])
    assert list(junit().items())[1:] == [("line 2", ["error"]), ("Why?", ["error"]), ("Why? (2)", [])]
    assert "<script>" not in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("cases", "option", "cause"),
    [
        ([], "--processes=1", "no cases"),
        ([case("a")], "--max-drop=0", "needs an earlier run"),
        ([case("a")], "--compare=nowhere", "not an earlier run"),
        ([case("a")], "--min-score=charm=4", "Unknown score"),
        ([case("a")], "--min-pass-rate=90", "not a share"),
    ],
)
def test_a_wrong_option_is_named_before_any_work(evaluate, tmp_path, cases, option, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(cases, option)
    assert not (tmp_path / "out").exists()
