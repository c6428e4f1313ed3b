import json

import pytest
from django.core.management import CommandError, call_command

from reviewapp.pipeline.files import read_lines
from tests.tables.saving import FORMS, delimited

CASES = [
    ["id", "query", "response", "context", "domain", "as_of"],
    ["000001", "总价是多少？", "3 × 20元 = 70元。", "[1] 单价20元。", "ecommerce", "2024-03-01"],
    ["b", "", 'It says "hello",\n```\ntwice\n```', '["a passage", {"any": 1}]', "", "2023-12-25"],
]


@pytest.fixture
def saved(tmp_path):
    def save(suffix, data):
        (path := tmp_path / f"cases{suffix}").write_bytes(data)
        return str(path)

    return save


@pytest.mark.parametrize("form", FORMS)
def test_cases_are_the_same_however_they_were_saved(saved, form):
    first, second = (json.loads(line) for _, line in read_lines(saved(*FORMS[form](CASES))))
    assert first == dict(zip(CASES[0], CASES[1], strict=True)) | {
        "context": ["[1] 单价20元。"],
        "metadata": {"domain": "ecommerce"},
    }
    assert second == {"id": "b", "response": CASES[2][2], "context": ["a passage", {"any": 1}], "as_of": "2023-12-25"}


def test_json_lines_may_be_in_gb18030(saved):
    line = '{"response": "单价 is 20."}'
    assert read_lines(saved(".jsonl", line.encode("gb18030"))) == [(1, line)]


def test_a_context_at_its_limit_fits_in_a_cell(saved):
    [(_, line)] = read_lines(saved(*delimited([["response", "context"], ["Hi.", "x" * 500_000]])))
    assert len(json.loads(line)["context"][0]) == 500_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("query,text\nWhy?,Because.\n", "need a column `response`"),
        ("response,answer\nYes.,No.\n", "several columns for response"),
        ("query,response\nHow much?,It is $1,299.\n", "row 2 has more cells"),
        ("response,as_of\nYes.,01/02/2024\n", "row 2: “01/02/2024” may have its day or its month first"),
    ],
)
def test_a_table_that_cannot_be_read_surely_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(CommandError, match=cause):
        read_lines(saved(".csv", text.encode()))


def test_check_takes_a_workbook(db, saved, capsys):
    call_command("check", saved(*FORMS["XLSX with several sheets"](CASES)))
    first, _ = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["domain"], first["verdict"]) == ("ecommerce", "contradicted")
