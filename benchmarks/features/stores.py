"""The same work, as the terms, facts, documents, rules and past answers grow."""

import io
import json
import zipfile
from functools import partial
from itertools import count

from django.urls import reverse

from benchmarks.features.product import DOMAIN
from benchmarks.features.timing import cost_of, growth

_SYLLABLES = ("qui", "vor", "zel", "mab", "tri", "kon", "dax", "fen", "lor", "pux")
_SECTIONS = 20
_USED = count()


def _name(number):
    return "".join(_SYLLABLES[int(digit)] for digit in f"{number:05}").title()


def _terms(numbers):
    return ".csv", "term,type,aliases\n" + "".join(f"{_name(n)},product,{_name(n)} Server\n" for n in numbers)


def _facts(numbers):
    return ".csv", "subject,attribute,value\n" + "".join(f"{_name(n)},default port,{7000 + n}\n" for n in numbers)


def _section(number, section):
    return f"The keeper of a {_name(number * _SECTIONS + section)} licence shall renew it within {section + 10} days."


def _documents(numbers):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for n in numbers:
            sections = (f"Article {s + 1}\n\n{_section(n, s)}" for s in range(_SECTIONS))
            archive.writestr(f"{n}.md", "\n\n".join([f"# {_name(n)} Act", *sections]))
    return ".zip", content.getvalue()


def _rules(numbers):
    def rule(n):
        says = partial(dict, field="sentence", op="matches")
        own = {"name": _name(n), "kind": "forbidden", "when": says(value=f"{_name(n)} (?:is|was) guaranteed")}
        return own | {"kind": "contradiction", "against": says(value="at risk")} if n % 2 else own

    return ".jsonl", "\n".join(json.dumps(rule(n)) for n in numbers)


def _port(wrong_by=0):
    number = next(_USED) % 500
    response = f"The default port of {_name(number)} is {7000 + number + wrong_by}."
    return {"query": f"Which port does {_name(number)} use?", "response": response}


def _citation():
    number = next(_USED) % 5
    return {"response": f"Under Article 3 of the {_name(number)} Act, t{_section(number, 2)[1:]}"}


def _measure(size, unit, filling, fill, uses):
    """`fill` is given the numbers of the items to add: first `size` of them, then nine times as many."""
    fills, costs = [], []
    for numbers in (range(size), range(size, 10 * size)):
        fills.append(cost_of(partial(fill, numbers)))
        for use in uses.values():
            use()  # The first use after a change rebuilds indexes.
        costs.append([cost_of(use, 3) for use in uses.values()])
    row = growth(*filling, size, unit, *fills)
    row.sizes = f"{size:,}, then {9 * size:,} more {unit}"
    yield row
    for (feature, interface), first, second in zip(uses, *costs, strict=True):
        yield growth(feature, interface, size, unit, first, second)


def rows(product):
    def imported(write, numbers):
        product.command("import", product.file(*write(numbers)), "--domain", DOMAIN)
        product.finish_jobs()

    def checking(make, verdict=None):
        def check():
            result = product.verify(make())
            assert verdict in (None, result["verdict"]), result

        return check

    def page(route, *arguments, query=""):
        return partial(product.page, reverse(route, args=arguments) + query)

    def entries(kind):
        return {
            ("Search", "Page"): page("curation:entries", kind, query="?q=quivor"),
            ("Export as CSV", "Page"): page("curation:export", kind, "csv"),
        }

    verify = ("Verify", "API")
    anchor = {("Anchoring a query", "API"): lambda: product.post("/api/v1/anchor", _port())}
    disputes = {("Disputes", "Page"): page("curation:disputes")}
    for size, unit, write, uses in (
        (500, "terms", _terms, {verify: checking(_port)} | anchor | entries("terms")),
        (500, "facts", _facts, {verify: checking(_port, "supported")} | anchor | entries("facts") | disputes),
        (
            5,
            "documents",
            _documents,
            {verify: checking(_citation, "supported"), ("Library", "Page"): page("library:works")},
        ),
        (30, "rules", _rules, {verify: checking(_port, "supported"), ("Rules", "Page"): page("rules")}),
    ):
        yield from _measure(size, unit, ("Import, with its jobs", "`import`"), partial(imported, write), uses)
    exporting = partial(product.command, "export", "cases", "--out", product.file(".jsonl"))
    yield from _measure(30, "past answers", ("Verify, report and decide", "API"), partial(_work, product), {
        verify: checking(_port, "supported"),
        ("Open reviews", "API"): lambda: product.api.get("/api/v1/reviews").json()["results"],
        **{(name.title(), "Page"): page(name) for name in ("queue", "answers", "proposals", "dashboards", "audit")},
        ("Export of decisions", "`export`"): exporting,
        ("Audit chain", "`audit verify`"): partial(product.command, "audit", "verify"),
    })  # fmt: skip


def _work(product, numbers):
    """One answer in five is wrong and reported, and every other one of those is decided."""
    for number in numbers:
        result = product.verify(_port(wrong_by=number % 5 == 0))
        if number % 5 == 0:
            product.post(f"/api/v1/submissions/{result['id']}/report", {"comment": "The port is wrong."})
        if number % 10 == 0:
            product.page(reverse("item", args=[result["id"]]))
            edit = {"decision": "edit", "text": result["suggested_response"]}
            product.post(f"/api/v1/reviews/{result['id']}/decision", edit)
    product.finish_jobs()
