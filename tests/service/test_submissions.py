from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from rest_framework.test import APIClient

from reviewapp.audit.models import Entry
from reviewapp.jobs.models import Job
from reviewapp.submissions.models import FindingRow, Run, Submission

pytestmark = pytest.mark.usefixtures("no_samples")

WRONG = {"response": "  The default port of Quillbase is 7240.", "metadata": {"domain": "technical"}}


def test_a_wrong_value_comes_back_corrected_and_is_stored(api, port_fact):
    result = api.post("/api/v1/verify", WRONG).json()
    [finding] = result["findings"]
    assert (result["verdict"], result["action"], result["state"]) == ("contradicted", "correct", "done")
    assert WRONG["response"][finding["start"] : finding["end"]] == "7240"
    assert "The default port of Quillbase is 7420." in result["verified_response"]
    assert api.get(f"/api/v1/submissions/{result['id']}").json() == result
    assert FindingRow.objects.get().reference == finding["evidence"][0]["reference"]
    assert Entry.objects.get(target=f"submission:{result['id']}").details["action"] == "correct"


def test_a_queued_answer_gets_the_result_that_verify_gives(api, port_fact, run_jobs):
    reply = api.post("/api/v1/submissions", [WRONG, {"response": "你好！"}])
    wrong, greeting = reply.json()
    assert (reply.status_code, wrong["state"], wrong["verdict"], wrong["action"]) == (202, "queued", None, None)
    assert "7240" not in wrong["verified_response"]
    assert "校验" in greeting["verified_response"]
    run_jobs()
    later, now = api.get(f"/api/v1/submissions/{wrong['id']}").json(), api.post("/api/v1/verify", WRONG).json()
    assert later | {"id": "", "audit_log": []} == now | {"id": "", "audit_log": []}


def test_stored_context_keeps_the_order_of_its_keys(api):
    api.post("/api/v1/submissions", {"response": "Hi.", "context": [{"title": "A", "id": 1}]})
    assert list(Submission.objects.get().text.context[0]) == ["title", "id"]


def test_a_large_answer_waits_in_the_bulk_queue(api):
    api.post("/api/v1/submissions", [{"response": "Hi."}, {"response": "Hi.", "context": ["word " * 20_000]}])
    assert list(Job.objects.order_by("pk").values_list("queue", flat=True)) == ["live", "bulk"]


@pytest.mark.parametrize(
    ("domains", "asked", "outcome"),
    [
        ([], None, "general"),
        (["legal"], None, "legal"),
        (["legal", "general"], None, "general"),
        (["legal", "medical"], "medical", "medical"),
        (["legal", "medical"], None, 403),
        (["legal"], "medical", 403),
    ],
)
def test_the_domain_is_the_requests_or_else_the_keys(make_api, domains, asked, outcome):
    reply = make_api(domains=domains).post("/api/v1/submissions", {"response": "Hi.", "metadata": {"domain": asked}})
    assert reply.json().get("domain", reply.status_code) == outcome


def test_a_key_reads_and_reports_only_what_it_sent(verify, make_api):
    url, other = f"/api/v1/submissions/{verify('Hello!')['id']}", make_api()
    assert other.get(url).status_code == other.post(f"{url}/report").status_code == 404


@pytest.mark.parametrize(("route", "body"), [("verify", WRONG), ("submissions", WRONG), ("submissions", [WRONG] * 3)])
def test_an_idempotency_key_returns_the_first_result(api, make_api, route, body):
    def send(client, sent):
        return client.post(f"/api/v1/{route}", sent, headers={"Idempotency-Key": "one"})

    first = send(api, body)
    stored = Submission.objects.count()
    again = send(api, body)
    assert (again.status_code, again.json()) == (first.status_code, first.json())
    assert send(api, {"response": "Another."}).status_code == 409
    assert Submission.objects.count() == stored
    assert send(make_api(), body).json() != first.json()


@pytest.mark.django_db(transaction=True)
def test_the_same_request_sent_at_once_is_stored_once(api):
    def send(_):
        headers = {"Authorization": f"Bearer {api.secret}", "Idempotency-Key": "one"}
        result = APIClient().post("/api/v1/verify", WRONG, format="json", headers=headers).json()
        connection.close()
        return result["id"]

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(send, range(6)))) == 1
    assert Run.objects.count() == 1


def test_a_run_is_never_changed(verify):
    verify("Hello!")
    with pytest.raises(TypeError):
        Run.objects.get().save()


def test_verifying_takes_a_fixed_number_of_queries(verify, port_fact, no_samples, django_assert_max_num_queries):
    verify("Hello!", domain="technical")
    with django_assert_max_num_queries(19):
        verify("The default port of Quillbase is 7240. " * 20, domain="technical")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's virtual machine")
def test_storing_an_answer_takes_no_longer_in_a_large_database(verify, no_samples):
    def steps():
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        verify("Hello!")
        connection.connection.set_progress_handler(None, 1)
        return len(taken)

    few = min(steps(), steps())
    Submission.objects.bulk_create(Submission(domain="general") for _ in range(2000))
    assert steps() < few + 1000
