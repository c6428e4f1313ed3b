import pytest


def tried(client, **fields):
    return client.post("/playground", {"domain": "medical", **fields})


@pytest.mark.parametrize(
    ("context", "read"),
    [("One.\r\n\r\nTwo.", ["One.", "Two."]), ('{"dose": "5 mg"}', [{"dose": "5 mg"}]), ("{broken", ["{broken"])],
)
def test_context_is_read_as_passages_or_as_json(signed_in, context, read):
    assert tried(signed_in("curator"), response="Hello!", context=context).context["text"].context == read


def test_a_domain_that_is_not_ones_own_cannot_be_tried(signed_in, add_fact):
    add_fact()
    said = "The maximum daily dose of Orvanex is 90 mg."
    insider, outsider = (tried(signed_in("curator", domains=[name]), response=said) for name in ("medical", "legal"))
    assert ("Orvanex label" in insider.text, "Orvanex label" in outsider.text) == (True, False)
