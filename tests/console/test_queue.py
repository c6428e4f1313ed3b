import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewapp.review.models import Review


def listed(client, query=""):
    return re.findall(r'id="row-([\w-]+)"', client.get(f"/queue?{query}").text)


def decision_for(item, decision="approve", **fields):
    run = Review.objects.get(pk=item["id"]).submission.run_id
    return {"decision": decision, "run": run, "label_domain": item["domain"], "impact": 1, **fields}


def test_each_filter_narrows_the_queue(signed_in, wrong, held):
    reviewer = signed_in("reviewer")
    dose, suit = wrong(metadata={"user_id": "客户-7"})["id"], held()["id"]
    Review.objects.filter(pk=suit).update(assigned_to=reviewer.user, opened_at=timezone.now() - timedelta(hours=2))
    expected = {
        "": [dose, suit],
        "domain=medical": [dose],
        "domain=medical&risk=low": [],
        "kind=wrong_value": [dose],
        "assignee=me": [suit],
        "assignee=nobody": [dose],
        "age=1": [suit],
        "age=-1": [dose],
        "state=held": [dose, suit],
        "state=closed": [],
        "q=LAWSUIT": [suit],
        "q=orvanex+TAKE": [dose],
        "q=orvanex+lawsuit": [],
        "q=客户-7": [dose],
        "q=%": [],
    }
    assert {query: listed(reviewer, query) for query in expected} == expected


def test_a_decision_leads_to_the_next_item_within_the_filters(signed_in, wrong, held):
    first, _other_domain, second = held(), wrong(), held("You could file a lawsuit tomorrow.")
    reply = signed_in("reviewer").post(f"/queue/{first['id']}/decide?domain=ecommerce", decision_for(first))
    assert reply.url == f"/queue/{second['id']}?domain=ecommerce"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"decision": "edit", "text": " "}, "An edit needs the text"),
        ({"decision": "edit", "text": "The maximum daily dose of Orvanex is 90 mg."}, "Nothing is changed yet"),
        ({"decision": "edit", "text": "a\0"}, "Null characters"),
        ({"missed": ["3:9999"]}, "not in the answer"),
        ({"missed": ["x"]}, "not in the answer"),
        ({"missed_words": "absent"}, "not in the answer"),
        ({"repeats": ["x"]}, "valid UUID"),
        ({"run": "00000000-0000-0000-0000-000000000000"}, "checked again since you opened it"),
    ],
)
def test_a_bad_decision_names_its_cause_and_keeps_the_comment(signed_in, wrong, fields, cause):
    item = wrong()
    reply = signed_in("reviewer").post(f"/queue/{item['id']}/decide", decision_for(item, comment="Keep me") | fields)
    assert cause in reply.text
    assert "Keep me" in reply.text
    assert Review.objects.get().state == "open"


def test_queries_do_not_grow_with_the_queue_or_with_an_items_history(signed_in, wrong, held):
    reviewer = signed_in("senior")

    def counts(item):
        steps = [
            lambda: reviewer.get("/queue"),
            lambda: reviewer.get("/answers"),
            lambda: reviewer.get(f"/queue/{item['id']}"),
            lambda: reviewer.post(f"/queue/{item['id']}/decide", body),
        ]
        body, found = decision_for(item, "reject"), []
        for step in steps:
            with CaptureQueriesContext(connection) as queries:
                assert step().status_code in (200, 302)
            found.append(len(queries))
        return found

    def with_history(rounds):
        item = held()
        for _ in range(rounds):
            reviewer.post(f"/queue/{item['id']}/decide", decision_for(item, missed_words="file"))
            signed_in("senior").post(f"/queue/{item['id']}/reopen", {"note": "Again"})
        return item

    held()
    few = counts(with_history(1))
    for n in range(12):
        held(), wrong(f"The maximum daily dose of Orvanex is {n + 50} mg.")
    assert counts(with_history(4)) == few
    assert max(few[:3]) <= 14
