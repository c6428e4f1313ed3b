import json

import pytest

from verification.binding.features import binding_features
from verification.checks.context import ContextCheck
from verification.scoring import placing
from verification.scoring.estimate import Estimate

STALLS = " ".join(f"Stall {number} in row {number % 7 + 1} sells fruit and takes cards." for number in range(1, 25))
BIKES = "The Town bike has 7 gears and costs $390. The Trail bike has 21 gears and costs $740."
RENT = "Annual rent will rise from £40 to £46. Keys cost £5 each. A plot must be cleared within 14 days of leaving."
BOOKING = {"booking": {"id": "B-7713", "state": "confirmed", "refundable": False, "total": 212.5}}


def proven(inquiry):
    return [(inquiry.response.quote(f.span), f.correction) for f in ContextCheck().run(inquiry)]


def standings(inquiry):
    return [value.standing for claim in inquiry.bindings.values() for value in claim.values]


@pytest.mark.parametrize(
    ("response", "context", "expected"),
    [
        ("The trial lasts 21 days", "The trial lasts 14 days from sign-up.", ("21", "14")),
        ("每周可借三次。押金有效期为五年。", "每周可借三次；押金有效期为两年；每日8:00开门。", ("五", "两")),
        ("🎉👩‍👧 亲子卡含𠮷祥物，每年680元。", "亲子卡每年860元，含𠮷祥物。", ("680", "860")),
        ("| Bike | Gears | Price |\n|---|---|---|\n| Town | 7 | $390 |\n| Trail | 21 | $390 |", BIKES, ("390", "740")),
        (f"{STALLS} A pitch is held for 45 minutes.", f"{STALLS} A pitch is held for 20 minutes.", ("45", "20")),
        ("A plot must be cleared within 14 weeks of leaving.", RENT, ("weeks", "days")),
        ("The museum reopens on 9 May 2026.", "The museum reopens on 2026-05-19.", ("9", "19")),
        ("Der Versand kostet 5,90 €.", "Der Versand kostet 4,90 €.", ("5,90", "4,90")),
        ("Booking B-7713 is confirmed, and it is refundable.", BOOKING, ("and it is refundable.", None)),
        ("Members can not book the studio online.", "Members can book the studio online.", None),
        ("Visitors must bring their own towels.", "Visitors may bring their own towels.", ("must", None)),
    ],
    ids=["no stop", "chinese", "emoji", "table", "long", "unit", "date", "german", "json", "negation", "force"],
)
def test_one_changed_word_is_proven(inquire, response, context, expected):
    assert proven(inquire(response, context)) == [expected or (response, None)]


@pytest.mark.parametrize(
    ("response", "context", "query", "expected"),
    [
        ("The jug holds 1.5 litres.", "Jug: capacity 1.5 L, 900 W.", "", ["equal"]),
        ("Set it to 18-21 °C.", "Temperature: 18–21°C.", "", ["equal"]),
        ("去年销售额340万元，利润约6.2万元。", "上年销售额3,400,000元，利润61,870元。", "", ["equal", "converted"]),
        ("Clear the plot within two weeks.", RENT, "", ["converted"]),
        ("Rent goes up by £6.", RENT, "", ["derived"]),
        ("That comes to £15.", RENT, "How much are three keys?", ["derived"]),
        ("You left 9 days ago.", RENT, "I left 9 days ago.", ["query"]),
        ("Jobs used to get two hours.", "The job timeout falls from 120 to 60 minutes.", "", ["converted"]),
        ("The desk is open until five.", "The desk closes at 17:00.", "", ["equal"]),
        ("Clause 2 bars pets.", "1. Rent is due monthly.\n2. Pets are not allowed.", "", ["equal"]),
        ("第二条禁止养宠物。", "一、租金按月支付。二、禁止饲养宠物。", "", ["equal"]),
        ("The total is $212.50, and it isn't refundable.", f"Tool said {json.dumps(BOOKING)}", "", ["equal"]),
        ("Update 2.10.4 cuts it to 0.3 W, e.g. at night.", "Release 2.10.4: idle draw is 0.3 W.", "", ["equal"] * 2),
        ("Pitches are held for 20 minutes.", f"{STALLS} A pitch is held for 20 minutes.", "", ["equal"]),
    ],
)
def test_a_right_figure_is_accounted_for(inquire, response, context, query, expected):
    inquiry = inquire(response, context, query=query)
    assert standings(inquiry) == expected
    assert proven(inquiry) == []


def test_the_users_figure_picks_the_tier(inquire):
    tiers = "Parcels under 2 kg ship for $4. Parcels of 2 kg or more ship for $9."
    doubts = [
        binding_features(*inquire(answer, tiers, query="My parcel is 5 kg.").bindings.values())["bind_found_doubt"]
        for answer in ("It ships for $9.", "It ships for $4.")
    ]
    assert doubts[0] < doubts[1]


@pytest.mark.parametrize(
    "response",
    [
        "The hall does not offer catering, a projector, heating, a stage, or parking.",
        "A projector, heating, and parking are not included.",
    ],
)
def test_one_denial_covers_a_whole_list(inquire, response):
    assert (
        proven(inquire(response, dict.fromkeys(("catering", "projector", "heating", "stage", "parking"), False))) == []
    )


def test_a_switch_that_two_records_set_differently_proves_nothing(inquire):
    records = [{"id": "B-1", "refundable": False}, {"id": "B-2", "refundable": True}]
    assert proven(inquire("It is refundable.", records)) == []


def test_only_a_copied_line_with_one_fix_is_safe(inquire):
    context = "The annual locker fee is $30."
    assert [f.safe for f in ContextCheck().run(inquire("The annual locker fee is $45.", context))] == [True]
    with_figures = inquire("The annual locker fee is $45.", context, query="And for 17 months?")
    assert not any(finding.safe for finding in ContextCheck().run(with_figures))


def test_a_loose_paraphrase_is_not_proven_but_a_fix_is_offered(inquire, monkeypatch):
    inquiry = inquire("You get roughly 23 days to tidy up your plot.", RENT)
    [claim], [value] = inquiry.claims, inquiry.values
    monkeypatch.setattr(placing, "wrong_words", lambda *_: value.span)  # Stands for the reader's opinion.
    finding = placing.finding_for("grounding", Estimate(claim), 0.8, inquiry)
    assert proven(inquiry) == []
    assert (finding.correction, finding.proven, finding.safe) == ("14", False, False)
    assert finding.evidence[0].quote == "A plot must be cleared within 14 days of leaving."


def test_features_have_the_same_keys_for_every_claim_and_show_a_changed_stance(inquire):
    inquiry = inquire("Hello! Sales are guaranteed to fall by 4%.", "Sales are expected to rise by 4%.")
    greeting, claim = map(binding_features, inquiry.bindings.values())
    assert greeting.keys() == claim.keys()
    assert (claim["bind_reversals"], claim["bind_tone_certain"], claim["bind_tone_likely"]) == (1, 2, -1)
