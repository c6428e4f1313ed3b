from datetime import date
from io import BytesIO

import pytest
from openpyxl import Workbook, load_workbook

from anchors.decoding import decode
from anchors.models import Fact, Rule, Term
from anchors.problems import Refused
from anchors.tables.export import export
from reviewapp.curation.importing.service import import_paths
from tests.tables.saving import FORMS, delimited, workbook

TERMS = [
    ["term", "type", "aliases", "valid_from"],
    ["云栈", "product", "CloudStackX|云栈平台", "2024-03-01"],
    ["000001", "fund", "", "2023-12-25"],
]
FACTS = [
    ["subject", "attribute", "value", "unit", "updated"],
    ["泽洛匹坦", "half-life", "18.5", "h", "2024-03-01"],
    ["Maple, the fund", "code", "000001", "", "2023-12-25"],
    ["Quillbase", "port", "7420", "", ""],
]
RISKY = [
    "000001",
    "=1+1",
    "+86 10",
    "@all",
    "1E5",
    "3/4",
    "1,5",
    "01/02/2024",
    "123456789012345678",
    'a "b",\nc',
    "'07",
]


@pytest.fixture
def load(db, tmp_path):
    def run(suffix, data):
        (path := tmp_path / f"table{suffix}").write_bytes(data)
        return import_paths([path], "general", None).changes

    return run


@pytest.mark.parametrize("form", FORMS)
def test_terms_are_the_same_however_they_were_saved(load, form):
    load(*FORMS[form](TERMS))
    assert set(Term.objects.values_list("term", "type", "aliases", "valid_from")) == {
        ("云栈", "product", "CloudStackX|云栈平台", date(2024, 3, 1)),
        ("000001", "fund", "", date(2023, 12, 25)),
    }


@pytest.mark.parametrize("form", FORMS)
def test_facts_are_the_same_however_they_were_saved(load, form):
    load(*FORMS[form](FACTS))
    assert set(Fact.objects.values_list("subject", "value", "unit", "updated")) == {
        ("泽洛匹坦", "18.5", "h", date(2024, 3, 1)),
        ("Maple, the fund", "000001", "", date(2023, 12, 25)),
        ("Quillbase", "7420", "", None),
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("term,aliases\n云栈,CloudStackX\nQuillbase,\n", "gb18030"),
        ("subject,attribute,value,unit\nQuillbase,price,20,美元\n", "gb18030"),
        ("術語,別名\n雲端平台,協和醫院的藥品說明書\n", "big5"),
        ("term,aliases\nGröße,Maße\nMüller,ação\n", "cp1252"),
        ("subject,attribute,value\nTavorelin,storage,2–8 °C\nTavorelin,dose,50 µg ± 5\n", "cp1252"),
        ("subject,attribute,value\nCafé,storage,8 °C\nTavorelin,dose,50 µg\nHawaiʻi,fee,£5\n", "utf-8"),
        ("term\nԪ\n", "utf-8-sig"),
    ],
)
def test_a_few_foreign_characters_among_english_are_read_rightly(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_workbooks_numbers_are_read_as_excel_shows_them(load):
    page = (book := Workbook()).active
    for row in (FACTS[0][:3], ["Maple", "code", 1], ["Maple", "fee", 0.006]):
        page.append(row)
    page["C2"].number_format, page["C3"].number_format = "000000", "0.0%"
    book.save(content := BytesIO())
    load(".xlsx", content.getvalue())
    assert set(Fact.objects.values_list("value", flat=True)) == {"000001", "0.6%"}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (delimited([FACTS[0], ["A", "b", "1", "", "01/02/2024"]]), "2.*“01/02/2024” may have its day or its month"),
        (delimited([FACTS[0], ["A", "b", "1,234", "", ""]], ";"), "2.*“1,234” may mark thousands or decimals"),
        (delimited([FACTS[0], ["A", "b", "#REF!", "", ""]]), "failed formula"),
        (delimited([FACTS[0], ["A", "b", "1"], ["A", "b", "2"]]), "differs from row 2"),
        (delimited([["term", "alaises"], ["A", "b"]]), "is it aliases"),
        (delimited([["subject", "attribute"], ["A", "b"]]), "value is missing"),
        ((".csv", b"subject,attribute,value\nA,price,1,299\n"), "more cells than the header"),
        ((".csv", "subject,attribute,value\nA,price,20元\n".encode("gbk")), "“Ԫ” in UTF-8 or “元” in GB18030"),
        ((".csv", "subject,attribute,value\nA,half-life,2小时\n".encode("gbk")), "“时” in GB18030; save it as"),
        ((".csv", b'term\n"A\nB\n'), "unclosed quotation mark"),
        (workbook([["nothing", "here"]]), "no header row"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_an_ambiguous_or_broken_file_is_refused_with_its_cause(load, saved, cause):
    with pytest.raises(Refused, match=cause):
        load(*saved)
    assert not Fact.objects.exists()
    assert not Term.objects.exists()


def test_other_rows_settle_which_of_day_and_month_comes_first(load):
    load(*delimited([TERMS[0], ["A", "", "", "01/02/2024"], ["B", "", "", "25/12/2023"]]))
    assert Term.objects.get(term="A").valid_from == date(2024, 2, 1)


@pytest.fixture
def stored(load):
    """Values that a spreadsheet would run, round or turn into dates."""
    load(*delimited(TERMS))
    load(*delimited(FACTS))
    first = Fact.objects.get(subject="Quillbase")
    return [Fact(**first.content() | {"attribute": f"risk {n}", "value": value}) for n, value in enumerate(RISKY)]


@pytest.mark.parametrize("form", ["csv", "xlsx", "jsonl"])
def test_what_is_exported_imports_again_unchanged(load, stored, form):
    load(f".{form}", export(Fact, stored, form))
    assert sorted(Fact.objects.filter(attribute__startswith="risk").values_list("value", flat=True)) == sorted(RISKY)
    for model in (Term, Fact):
        again = load(f".{form}", export(model, model.objects.all(), form))
        assert (list(again.changes), again.unchanged) == ([], model.objects.count())


def test_exported_rules_import_again_unchanged(load):
    again = load(".jsonl", export(Rule, Rule.objects.all(), "jsonl"))
    assert not again.changes
    assert again.unchanged == Rule.objects.count() > 0


def test_an_export_is_text_to_excel(stored):
    table = export(Fact, stored, "csv")
    assert table.startswith(b"\xef\xbb\xbf")
    assert b",'=1+1," in table
    assert b",'000001," in table
    page = load_workbook(BytesIO(export(Fact, stored, "xlsx"))).active
    assert [(page[name].value, page[name].data_type) for name in ("D2", "D3")] == [("000001", "s"), ("=1+1", "s")]


def test_a_terms_type_is_the_same_in_any_letter_case(load):
    load(*delimited([["term", "type"], ["A", "Drug"], ["B", "drug"]]))
    assert {term.record().type for term in Term.objects.all()} == {"drug"}
