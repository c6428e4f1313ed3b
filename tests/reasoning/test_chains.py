import pytest

from benchmarks.chains import is_parsed_rightly


@pytest.mark.parametrize(
    ("kind", "marked"),
    [
        ("causal", "Because [P your order is under $35], [C a $6 fee applies]."),
        ("causal", "[C The job failed]. This is because [P it used more than 4 GB]."),
        ("causal", "虽然[X您保留了发票]，但[P商品已拆封]，因此[C不能退货]。"),
        ("causal", "[C发货推迟到周五]（因为[P仓库正在盘点]）。"),
        ("citation", "[P Section 4 of the lease] states that [C pets are not allowed]."),
        ("citation", "[P《民法典》第一百八十八条]规定，[C诉讼时效为三年]。"),
        ("numeric", "单价[P40元]，买[P5件]，共计[C200元]。"),
        ("metaphor", "因为肝脏就像一座工厂，所以24小时都在运转。"),
        ("none", "We have been open since 2015."),
    ],
)
def test_each_part_of_a_chain_is_in_its_place(kind, marked):
    assert is_parsed_rightly(kind, marked)


@pytest.mark.parametrize(
    ("kind", "marked"),
    [
        ("causal", "Because [C your order is under $35], [P a $6 fee applies]."),
        ("metaphor", "The invoice is 45 days overdue, so interest has started."),
        ("none", "The invoice is 45 days overdue, so interest has started."),
    ],
)
def test_the_measure_refuses_another_reading(kind, marked):
    assert not is_parsed_rightly(kind, marked)


def test_the_chains_are_in_the_audit_log_with_their_standing(verify):
    result = verify("The invoice is 45 days overdue, so interest applies. It is late, so we are sad.")
    [chains] = [step["chains"] for step in result["audit_log"] if step["step"] == "reasoning_parse"]
    assert [chain["standing"] for chain in chains] == ["checked", "unanchored"]
    assert chains[0]["premises"] == ["The invoice is 45 days overdue"]
