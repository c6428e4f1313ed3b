import pytest

from verification.parsing.statements import parse_statements
from verification.text.languages import language
from verification.text.normalise import fold
from verification.values import read_values


def only(text, code=None):
    [value] = read_values(fold(text), code and language(code))
    return value


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("两周", "2 week"),
        ("三成", "3 成"),
        ("八五折", "8.5 折"),
        ("一年半", "1.5 year"),
        ("开演前一个半小时", "1.5 h"),
        ("125万", "1250000"),
        ("一万五", "15000"),
        ("万分之三", "3 ‱"),
        ("不超过500mg/天", "≤500 mg/d"),
        ("限二级及以上", "≥2 级"),
        ("１２小時", "12 h"),
        ("肌酐清除率<30", "<30"),
        ("22-26 °C", "22–26 °C"),
        ("22—26℃", "22–26 °C"),
        ("between 6.5 and 7.5", "6.5–7.5"),
        ("$1,250,000", "1250000 USD"),
        ("€2 million", "2000000 EUR"),
        ("Each one runs an hour and a half", "1.5 h"),
        ("a quarter of the price", "0.25 fraction"),
        ("5 of the items", "5"),
        ("nearly one in five", "~0.2 fraction"),
        ("aged 12 and over", "≥12 year"),
        ("5 years of service or more", "≥5 year"),
        ("2024年3月1日", "2024-03-01"),
        ("March 1, 2024", "2024-03-01"),
        ("下午三点半", "15:30"),
        ("by quarter past nine", "09:15"),
        ("第133条之一", "article 133-1"),
        ("见3.3条", "article 3.3"),
        ("firmware 3.10.2", "version 3.10.2"),
        ("order QM20417", "QM20417"),
    ],
)
def test_a_value_has_one_normal_form(text, normal):
    assert only(text).normal == normal


@pytest.mark.parametrize(
    ("code", "text", "normal"),
    [
        ("de", "1.299,00 €", "1299 EUR"),
        ("de", "vierundzwanzig Monate", "24 month"),
        ("de", "3 bis 5 Werktage", "3–5 business_day"),
        ("de", "am 3. März 2026", "2026-03-03"),
        ("de", "04.03.2026", "2026-03-04"),
        ("es", "1.299 €", "1299 EUR"),
        ("es", "hasta treinta días", "≤30 d"),
        ("es", "el 4 de marzo de 2026", "2026-03-04"),
        ("en", "1.299 kg", "1.299 kg"),
    ],
)
def test_each_pack_reads_its_own_formats(code, text, normal):
    assert only(text, code).normal == normal


@pytest.mark.parametrize(
    "text", ["十分感谢", "千万不要", "万一不行", "统一处理", "约早一点", "you may march on", "this one"]
)
def test_a_numeral_in_an_idiom_is_no_value(text):
    assert read_values(text) == []


@pytest.mark.parametrize(
    ("stated", "known", "agrees"),
    [
        ("0.4 g", "400 mg", True),
        ("3天", "72小时", True),
        ("约8.3万元", "83,120元", True),
        ("八五折", "15%", True),
        ("twice a day", "every 12 hours", True),
        ("20 requests per second", "1,200 requests per minute", True),
        ("about 4 lb", "1.8 kg", True),
        ("400 μg", "400 mg", False),
        ("5 mg/kg", "5 mg/day", False),
        ("每次200 mg", "每日200 mg", False),
        ("5 business days", "5 days", False),
        ("$20", "€20", False),
        ("about 30 days", "45 days", False),
    ],
)
def test_values_agree_by_conversion_and_rounding_only(stated, known, agrees):
    assert only(stated).relation(only(known)).agrees is agrees


@pytest.mark.parametrize(
    ("code", "stated", "known", "restated"),
    [
        ("zh", "三十日", "20日", "二十日"),
        ("zh", "三年", "24个月", "两年"),
        ("zh", "0.8克", "600 mg", "0.6克"),
        ("zh", "七五折", "8.5折", "八五折"),
        ("en", "$1,500", "2500 USD", "$2,500"),
        ("en", "$3.25", "4.5 USD", "$4.50"),
        ("en", "0.25%", "0.4%", "0.4%"),
        ("en", "three weeks", "7 days", "one week"),
        ("en", "48 days", "48 hours", "48 hours"),
        ("en", "May 2nd, 2027", "2027-03-31", "March 31st, 2027"),
        ("de", "1.199,00 €", "1299 EUR", "1.299,00 €"),
    ],
)
def test_a_correction_keeps_the_style_of_what_it_replaces(code, stated, known, restated):
    span, text = only(stated, code).restate(only(known))
    assert stated[: span.start] + text + stated[span.end :] == restated


def test_a_long_sentence_is_cut_between_its_values_and_never_inside_one():
    text = "1 mg, due March 14, 2025, " * 200
    found = [(s.clause.text.strip(" ,"), s.value.text) for s in parse_statements(text)]
    assert found == [("1 mg", "1 mg"), ("due March 14, 2025", "March 14, 2025")] * 200


@pytest.mark.parametrize("phrase", ["每日最大剂量为120毫克", "the dose is 120 mg "])
def test_a_clause_that_runs_on_is_read_in_parts_and_loses_no_value(phrase):
    statements = list(parse_statements(f"{phrase * 200}{'x' * 2000}"))
    assert max(len(statement.clause.text) for statement in statements) <= 700
    assert sum(statement.value is not None for statement in statements) == 200
