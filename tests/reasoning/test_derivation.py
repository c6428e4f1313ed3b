import pytest

from verification.reasoning.derivation import derive
from verification.values import read_values


def derived(stated, known, **options):
    return derive(read_values(stated)[0], read_values(known), **options)


@pytest.mark.parametrize(
    ("stated", "known", "steps"),
    [
        ("$75", "a $90 cart and a $15 coupon", 1),
        ("$1,800", "$150 a day for 12 days", 1),
        ("$37", "60 cents for each of 20 contracts, plus $25", 2),
        ("$2,400", "$80,000 at 6%, matched at 50%", 2),
        ("$68", "$80 with 15% off", 1),
        ("170元", "原价200元，八五折", 1),
        ("25%", "from 400 ms to 0.3 s", 1),
        ("0.75 g", "250 mg, 3 times a day", 1),
        ("1500 mg", "500 mg every 8 hours", 1),
        ("$216", "$18 a month", 1),
        ("6 cases", "a $600 minimum at $108 a case", 1),
        ("约3333元", "10000元分3份", 1),
        ("$131", "3 at $17 and 2 at $40", 3),
        ("April 2, 2025", "30 days from March 3, 2025", 1),
        ("March 10, 2025", "5 business days from March 3, 2025", 1),
        ("9:50", "40 minutes from 9:10", 1),
        ("18天", "3月2日签收，今天3月20日", 1),
    ],
)
def test_a_figure_follows_in_the_fewest_steps(stated, known, steps):
    assert derived(stated, known).steps == steps


@pytest.mark.parametrize(
    ("stated", "known"),
    [
        ("$65", "a $90 cart and a $15 coupon"),
        ("$105", "90 kg and 15 kg"),
        ("40%", "from 400 ms to 300 ms"),
        ("April 9, 2025", "30 days from March 3, 2025"),
    ],
)
def test_a_wrong_figure_or_one_of_another_dimension_does_not_follow(stated, known):
    assert derived(stated, known) is None


def test_the_formula_quotes_its_operands():
    assert derived("$143", "3 mugs at $45, and $8 to ship").formula == "($45 × 3) + $8"


def test_a_match_among_many_round_figures_is_likelier_to_be_chance():
    few = derived("$4,550", "$12,000 borrowed and $7,450 left")
    many = derived("$70", "$10, $20, $30, $40, $50 or $60")
    assert few.chance < 0.05 < 0.5 < many.chance
