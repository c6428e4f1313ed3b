import pytest

from verification.evidence.passages import read_context
from verification.grounding.alignment import Alignment
from verification.grounding.selection import render_lines, select_lines

DEPOTS = [f"Depot {number} loads its vans at dawn and sweeps the yard at dusk." for number in range(300)]


def lines(*context):
    return [(line.lead, line.text) for passage in read_context(context) for line in passage.lines]


@pytest.mark.parametrize(
    "parcel",
    [{"id": "P-7", "isInsured": False, "eta": None}, '{"id": "P-7", "isInsured": false, "eta": null}'],
)
def test_json_reads_the_same_as_an_object_and_as_a_string(parcel):
    assert lines(parcel) == [("", "id: P-7"), ("P-7", "is Insured: no"), ("P-7", "eta: unknown")]


def test_each_record_of_a_list_is_known_by_its_own_name():
    found = lines({"sizes": [{"name": "small", "price_usd": 4}, {"name": "large", "price_usd": 7}]})
    assert ("large", "sizes price usd: 7") in found


def test_text_that_only_looks_like_json_stays_text():
    assert lines('Send {"mode": fast} first.') == [("", 'Send {"mode": fast} first.')]


def test_a_page_with_no_full_stop_is_cut_into_lines_and_loses_nothing():
    page = "，".join(f"第{number}家门店全年营业" for number in range(400))
    found = [text for _, text in lines(page)]
    assert "".join(found) == page
    assert max(map(len, found)) <= 400


@pytest.mark.parametrize("claim", ["Ferries take bicycles for $3.", "渡轮运自行车收三美元。"])
def test_the_line_that_bears_on_a_claim_is_found_in_a_long_context_in_either_language(claim, models):
    context = [*DEPOTS, "A bicycle travels on the ferry for $3."]
    alignment = Alignment(read_context(context), models.embedder)
    chosen = select_lines(alignment, [claim], "", 60)
    assert "A bicycle travels on the ferry for $3." in render_lines(alignment, chosen)
    assert alignment.tokens[chosen].sum() <= 60
