import pytest

from anchors.models import Rule
from reviewapp.audit.models import Entry
from reviewapp.policies.store import settings_for

GATE = {
    "name": "minors",
    "domain": "medical",
    "status": "live",
    "action": "hold",
    "clause": "A pharmacist reads what we tell minors.",
    "when-joined": "all",
    **{"when-field0": "metadata.age", "when-op0": "lt", "when-value0": "18"},
    **{"when-field1": "response", "when-op1": "not contains", "when-value1": "hello | 你好"},
}


def as_sent(*forms):
    """What a browser would post if nothing were touched."""
    return {field.html_name: "" if field.value() is None else field.value() for form in forms for field in form}


def test_a_gate_written_in_the_form_holds_the_next_answer_and_shows_its_clause(pages, verify):
    assert pages.post("/rules/new/gate", GATE | {"do": "save"}).status_code == 302
    result = verify("Rest well.", domain="medical", metadata={"age": "15"})
    assert (result["action"], GATE["clause"] in result["reasons"][-1]) == ("hold", True)
    assert verify("Hello!", domain="medical", metadata={"age": 15})["action"] == "pass"
    [(_, _, record)] = pages.get("/rules?q=minors").context["listed"]
    assert (record.hits, record.overrule_rate) == (1, None)


@pytest.mark.parametrize(
    ("metadata", "shown"),
    [
        ('{"age": 9}', "It fires."),
        ('{"age": 40}', "does not fire"),
        ('{"age": "?"}', "cannot be evaluated"),
        ("[", "Metadata:"),
    ],
)
def test_the_test_box_tries_a_rule_that_is_not_saved(pages, metadata, shown):
    sent = GATE | {"do": "test", "status": "draft", "test-response": "Rest well.", "test-metadata": metadata}
    assert shown in pages.post("/rules/new/gate", sent, headers={"HX-Request": "true"}).text
    assert not Rule.objects.filter(name="minors").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"when-op1": "matches", "when-value1": "(?<=a)b"}, "not valid RE2"),
        ({"when-field0": "age"}, "unknown field"),
        ({"when-tree": "{"}, "JSON"),
        ({"must_match": "Rest well."}, "It does not match"),
        ({"domain": "ecommerce", "name": "large-refund"}, "of this name already"),
    ],
)
def test_a_faulty_rule_is_not_saved_and_its_text_is_kept(pages, change, cause):
    reply = pages.post("/rules/new/gate", GATE | change | {"do": "save"})
    assert cause in reply.text
    assert GATE["clause"] in reply.text
    assert not Rule.objects.filter(body__clause=GATE["clause"]).exists()


def test_a_rule_passes_its_examples_and_is_unchanged_by_a_save(pages):
    for rule in [*Rule.objects.filter(kind="gate"), Rule.objects.filter(kind="contradiction").earliest("pk")]:
        form = pages.get(f"/rules/{rule.pk}").context["form"]
        sent = as_sent(form, *form.conditions.values()) | {"do": "save", "revision": rule.revision_id}
        reply = pages.post(f"/rules/{rule.pk}", sent)
        assert reply.status_code == 302, (rule.name, reply.context["form"].errors)
        assert Rule.objects.get(pk=rule.pk).content() == rule.content()


def test_a_policy_is_versioned_audited_and_restorable(pages, verify):
    sent = as_sent(pages.get("/policies/legal").context["form"])
    pages.post("/policies/legal", sent)
    assert settings_for("legal").version == 0

    pages.post("/policies/legal", sent | {"table.unverified.medium": "block", "fallback_texts.en": "Ask a lawyer."})
    assert verify("The lease runs for 3 years.", domain="legal")["verified_response"] == "Ask a lawyer."
    assert set(Entry.objects.get(action="policy.changed").details["changed"]) == {"table", "fallback_texts"}
    assert "meanwhile" in pages.post("/policies/legal", sent | {"hold_minutes": 5}).text

    pages.post("/policies/legal", sent | {"version": 1})
    assert settings_for("legal").fallback_texts == {}
    pages.post("/policies/legal/versions/1")
    assert (settings_for("legal").version, settings_for("legal").fallback_texts) == (3, {"en": "Ask a lawyer."})


def test_a_preset_and_a_tuned_point_change_only_their_own_settings(pages):
    pages.post("/policies/legal/rollout", {"preset": "gradual"})
    pages.post("/policies/legal/tuning", {"version": 1, "review_from": "0.4"})
    policy = settings_for("legal")
    assert (policy.enforced_share, policy.review_from, policy.base_risk) == (
        {"low": 1, "medium": 0.3, "high": 0.05},
        0.4,
        "medium",
    )


@pytest.mark.parametrize("tab", ["", "/rollout", "/go-live", "/tuning", "/versions/0"])
def test_an_admin_of_one_domain_cannot_change_another(client, make_user, tab):
    client.force_login(make_user("admin", domains=["legal"]))
    assert client.post(f"/policies/medical{tab}", {"preset": "shadow", "version": 0}).status_code == 403


def test_a_curator_cannot_reach_another_domains_rules(client, make_user):
    client.force_login(make_user("curator", domains=["legal"]))
    assert client.get(f"/rules/{Rule.objects.get(name='large-refund').pk}").status_code == 404
    assert "domain" in client.post("/rules/new/gate", GATE | {"do": "save"}).context["form"].errors
