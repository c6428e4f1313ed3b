import re

import pytest
from django.urls import URLResolver, get_resolver

from anchors.models import Fact
from reviewapp.pages.navigation import sections_for
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision

OPEN_TO_ALL = re.compile(r"api/|v1/|gateways/|healthz|livez|metrics|login|logout|language")


def routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


def example_of(route):
    route = re.sub(r"\(\?P<\w+>(\w+)\|[^)]*\)", r"\1", route)
    route = re.sub(r"\(\?P<[^)]*\)|<int:\w+>", "1", route)
    route = re.sub(r"<uuid:\w+>", "00000000-0000-0000-0000-000000000000", route)
    return "/" + re.sub(r"[\^$\\]", "", re.sub(r"<[^>]+>", "general", route))


def test_every_page_sends_a_stranger_to_sign_in(client, db):
    paths = [example_of(route) for route in routes(get_resolver().url_patterns) if not OPEN_TO_ALL.match(route)]
    assert len(paths) > 40
    for send in client.get, client.post:
        replies = {path: reply for path in paths if (reply := send(path)).status_code != 405}
        assert [path for path, reply in replies.items() if not reply.get("Location", "").startswith("/login")] == []


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/queue", {"reviewer", "senior", "admin"}),
        ("/facts", {"curator", "admin"}),
        ("/upload", {"curator", "admin"}),
        ("/audit/export.csv", {"auditor", "admin"}),
        ("/users", {"admin"}),
        ("/keys", {"admin"}),
        ("/erasure", {"admin"}),
    ],
)
def test_a_page_opens_only_to_its_roles(signed_in, path, allowed):
    roles = ["reviewer", "senior", "curator", "auditor", "admin"]
    assert {role: signed_in(role).get(path).status_code for role in roles} == {
        role: 200 if role in allowed else 403 for role in roles
    }


@pytest.mark.parametrize("path", ["/users", "/keys", "/domains", "/erasure", "/setup", "/audit/proof", "/audit/head"])
def test_what_spans_domains_is_closed_to_an_admin_of_one(signed_in, path):
    assert signed_in("admin", domains=["legal"]).get(path).status_code == 403


def test_nothing_of_another_domain_shows_in_any_list_search_or_export(signed_in, wrong):
    item = wrong(metadata={"user_id": "U-9"})["id"]
    searches = [f"{page}?q={words}" for page in ("/queue", "/answers") for words in ("dose", "U-9")]
    paths = ["/queue", "/answers", "/facts", "/facts/export.csv", "/history", "/audit", "/audit/export.csv", *searches]
    insider, outsider = (signed_in("admin", domains=[domain]) for domain in ("medical", "legal"))
    for path in paths:
        assert re.search("Orvanex|medical</td>|,medical,", insider.get(path).getvalue().decode()), path
        assert not re.search("Orvanex|medical", outsider.get(path).getvalue().decode()), path
    for path in f"/queue?q={item}", f"/queue?q={item[-8:]}":
        assert (insider.get(path).status_code, outsider.get(path).status_code) == (302, 200)
    assert outsider.get("/queue/pulse").text.strip() == ""


def test_no_page_of_the_side_bar_names_another_domain_or_its_knowledge(signed_in, wrong):
    edit = Choice(Decision.Kind.EDIT, "The maximum daily dose of Orvanex is 45 mg.")
    decide(wrong()["id"], signed_in("reviewer").user, edit)
    outsider = signed_in("admin", domains=["legal"])
    pages = {link.url: outsider.get(link.url) for section in sections_for(outsider.user) for link in section.links}
    assert {reply.status_code for reply in pages.values()} == {200}
    assert [path for path, reply in pages.items() if re.search("Orvanex|medical", reply.text)] == []


def test_nothing_of_another_domain_can_be_opened_or_changed(signed_in, wrong):
    item, fact, outsider = wrong()["id"], Fact.objects.get(), signed_in("admin", domains=["legal"])
    opened = [f"/queue/{item}", f"/audit/story/{item}", f"/facts/{fact.pk}", f"/history/{fact.revision.number}"]
    changed = [f"/queue/{item}/{act}" for act in ("decide", "preview", "lease", "assign", "comment", "reopen", "term")]
    changed += [f"/facts/{fact.pk}/remove", f"/facts/{fact.pk}/restore/{fact.history.get().pk}"]
    assert {outsider.get(path).status_code for path in opened} == {404}
    assert {outsider.post(path).status_code for path in [*changed, *opened[2:], f"/disputes/keep/{fact.pk}"]} == {404}
    outsider.post("/facts/new", {"subject": "A", "attribute": "b", "value": "c", "domain": "medical"})
    assert (Fact.objects.get(), Decision.objects.count()) == (fact, 0)


def test_a_curator_reads_an_answer_but_cannot_decide_it(signed_in, wrong):
    item, curator = wrong()["id"], signed_in("curator")
    assert 'name="decision"' not in curator.get(f"/queue/{item}").text
    assert curator.post(f"/queue/{item}/decide").status_code == 403


def test_an_admin_cannot_lock_themselves_out(signed_in):
    admin = signed_in("admin")
    for change in {"roles": ["reviewer"]}, {"roles": ["admin"], "domains": ["legal"]}:
        assert "your own admin role" in admin.post(f"/users/{admin.user.pk}", change).text
    assert admin.post(f"/users/{admin.user.pk}/active").status_code == 404


@pytest.mark.parametrize("query", ["q=%00", "page=0", "page=%C2%B2", "page=99999999999999999999", "domain=x&age=y"])
def test_an_odd_address_is_answered_calmly(signed_in, query):
    admin = signed_in("admin")
    assert {admin.get(f"{path}?{query}").status_code for path in ("/queue", "/answers", "/facts", "/audit")} == {200}
