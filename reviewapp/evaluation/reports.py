"""The three files of a run: one for people, one for CI, and one for the next run to compare with."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec
from django.template.loader import render_to_string

from reviewapp.evaluation.runs import Case, Run
from reviewapp.evaluation.thresholds import Outcome

HTML, JUNIT, RESULTS = "report.html", "junit.xml", "results.json"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_run(path: Path) -> Run:
    """From a run's folder, or its results file. Raise ValueError if it is neither."""
    try:
        cases = msgspec.json.decode((path / RESULTS if path.is_dir() else path).read_bytes(), type=list[Case])
    except (OSError, msgspec.DecodeError) as error:
        raise ValueError(f"{path} is not an earlier run: {error}") from None
    if not cases:
        raise ValueError(f"{path} is not an earlier run: it has no cases")
    return Run(cases)


def write_reports(folder: Path, run: Run, earlier: Run | None, outcomes: Sequence[Outcome]) -> None:
    (folder / RESULTS).write_bytes(msgspec.json.format(msgspec.json.encode(run.cases)))
    (folder / JUNIT).write_text(_NOT_XML.sub("\ufffd", _junit(run, outcomes)), "utf-8")
    (folder / HTML).write_text(render_to_string("evaluation/report.html", _page(run, earlier, outcomes)), "utf-8")


def figures(run: Run) -> dict[str, str]:
    rates = {"passed": run.pass_rate, "with an error": run.hallucination_rate, "unverified": run.unverified_rate}
    shown = {name: "not evaluated" if rate is None else f"{rate:.1%}" for name, rate in rates.items()}
    for name, values in run.scores.items():
        of_some = f" ({len(values)} of {len(run.cases)})" if len(values) < len(run.cases) else ""
        shown[name] = f"{run.mean(name):.2f}{of_some}" if values else "not evaluated"
    return shown


def _page(run: Run, earlier: Run | None, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    changes, before = (run.changes_since(earlier), figures(earlier)) if earlier else ({}, {})
    then = {case.name: case for case in earlier.cases} if earlier else {}
    ordered = sorted(run.cases, key=lambda case: (changes.get(case.name) != "broke", not case.faults))
    return {
        "compared": earlier is not None,
        "dropped": sorted(then.keys() - {case.name for case in run.cases}),
        "outcomes": outcomes,
        "figures": [(name, now, before.get(name, "")) for name, now in figures(run).items()],
        "cases": [(case, list(case.quality.items()), changes.get(case.name), then.get(case.name)) for case in ordered],
    }


def _junit(run: Run, outcomes: Sequence[Outcome]) -> str:
    root = Element("testsuites", name="anchorwatch")
    _suite(root, "cases", [(case.name, "error" if case.error else "failure", case.faults) for case in run.cases])
    if outcomes:
        _suite(root, "thresholds", [(o.name, "failure", [] if o.met else [f"It is {o.measured}."]) for o in outcomes])
    indent(root)
    return tostring(root, "unicode", xml_declaration=True)


def _suite(root: Element, title: str, tests: Sequence[tuple[str, str, Sequence[str]]]) -> None:
    suite = SubElement(root, "testsuite", name=title, tests=str(len(tests)))
    for name, tag, faults in tests:
        test = SubElement(suite, "testcase", classname=f"anchorwatch.{title}", name=name)
        if faults:
            SubElement(test, tag, message=faults[0]).text = "\n".join(faults)
    suite.attrib |= {f"{tag}s": str(len(suite.findall(f"testcase/{tag}"))) for tag in ("failure", "error")}
