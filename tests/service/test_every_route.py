"""Every route, by GET and POST, as every kind of caller. A route that no line of `WHO` covers fails the test."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from anchors.models import Fact, Rule, Section, Term, Work
from reviewapp.audit.models import Entry
from reviewapp.curation.importing.service import import_paths
from reviewapp.feedback.models import Backtest, Proposal
from reviewapp.gateways.models import Upstream
from reviewapp.lookups.models import Lookup
from reviewapp.policies.store import change_policy
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision
from reviewapp.sync.models import Arrival, Feed
from reviewapp.webhooks import endpoints
from reviewapp.webhooks.models import Delivery, Endpoint
from tests.console.fixtures import add_fact, wrong  # noqa: F401
from tests.console.test_access import routes
from tests.outside.conftest import server  # noqa: F401

ROLES = {"reviewer", "senior", "curator", "auditor", "admin"}  # Each in the domain `medical` alone.
PUBLIC, SIGNED_IN, SIGNED = "public", "signed in", "by a signature"
EVERYWHERE = set()  # Only an admin of every domain.

# The first match counts. An admin may do all that is listed.
WHO = {
    r"healthz|livez|api/v1/schema|login.*|language|logout": PUBLIC,
    r"api/v1/sync/.*": SIGNED,
    r"api/v1/(anchor|verify|submissions)|v1/.*|gateways/.*": {*ROLES, "bot"},
    r"api/v1/submissions/.*": ROLES,
    r"api/v1/reviews.*": {"reviewer", "senior", "admin"},
    r"api/v1/proposals.*": {"curator", "admin"},
    r"metrics": {"auditor", "admin"},
    r"dashboards.*": {"senior", "curator", "auditor", "admin"},
    r"password": SIGNED_IN,
    r"|queue/<uuid:id>|answers|playground|passages/.*": ROLES,
    r"queue/<uuid:id>/reopen": {"senior", "admin"},
    r"queue.*": {"reviewer", "senior", "admin"},
    r"audit/(proof|head).*|feeds/(new|<int:pk>)": EVERYWHERE,
    r"(setup|domains|users|keys|erasure|connections|judge|lookups|rubrics|webhooks).*": EVERYWHERE,
    r"\^?audit.*": {"auditor", "admin"},
    r"exports.*": {"curator", "auditor", "admin"},
    r"policies.*": {"admin"},
    r"(proposals|backtests|rules|feeds|freshness|disputes|upload|history|library|\^\(\?P<kind>).*": {
        "curator",
        "admin",
    },
}
BY_KEY = re.compile(r"api/|v1/|gateways/|metrics")
BODIES = {"decision": '{"decision": "approve"}', "settle": "domain=medical", "complete": "domain=medical"}
# Skipping an item only notes its id in the caller's own session.
OF_ONE_DOMAIN = re.compile(r"<(?!kind|form|slug:kind|uuid:id>/skip)|/(settle|complete)$")
NOT_SET_UP = re.compile(r"login/sso.*|(upload|audit/proof)/<int:pk>|.*\.png")  # These are 404 for everybody here.


@pytest.fixture
def examples(wrong, make_user, server, tmp_path, run_jobs):  # noqa: F811
    """Rows of the domain `medical`, all about Orvanex, and for each route the arguments that name them."""
    admin, item = make_user("admin"), wrong()["id"]
    edit = Choice(Decision.Kind.EDIT, "The maximum daily dose of Orvanex is 45 mg.")
    decide(wrong("Take note: the maximum daily dose of Orvanex is 95 mg.")["id"], admin, edit)
    (tmp_path / "leaflet.md").write_text("# Orvanex leaflet\n\n## Storage\n\nKeep Orvanex dry.")
    (tmp_path / "terms.csv").write_text("term,type\nOrvanex,drug\n")
    import_paths([tmp_path / "leaflet.md", tmp_path / "terms.csv"], "medical", None)
    run_jobs()
    change_policy("medical", {"hold_minutes": 20}, None)
    endpoints.save_endpoint(hook := Endpoint(name="Orvanex", url=server.url))
    endpoints.send_test(hook)
    proposal, fact, section = Proposal.objects.first(), Fact.objects.get(), Section.objects.first()
    feed = Feed.objects.create(name="orvanex", domain_id="medical", url=f"{server.url}/facts.csv")
    rule = Rule.objects.filter(domain_id="medical").first() or Rule.objects.filter(kind="gate").first()
    Rule.objects.filter(pk=rule.pk).update(domain_id="medical")
    assert Term.objects.exists()
    return {
        "(api/v1/)?proposals": [proposal.pk, "approve"],
        "api/v1/sync": [feed.name],
        "api/|queue|audit/story": [item],
        "backtests": [Backtest.objects.create(domain="medical", user=admin, proposal=proposal).pk],
        "users": [make_user("reviewer").pk],
        "keys|connections/keys": [Entry.objects.filter(action="key.created").first().target.partition(":")[2]],
        "connections": [Upstream.objects.create(url=server.url).pk],
        "rules/new": ["gate"],
        "rules": [rule.pk],
        "policies": ["medical", 1],
        "lookups": [Lookup.objects.create(name="stock", url=f"{server.url}/{{anchor}}").pk],
        "rubrics": ["professionalism"],
        "feeds/arrivals": [Arrival.objects.create(feed=feed, message_id="1").pk],
        "feeds": [feed.pk],
        "webhooks": [hook.pk, Delivery.objects.get().pk],
        r"\^audit": ["csv"],
        r"\^.*export": ["facts", "csv"],
        r"\^": ["facts", fact.pk, fact.history.first().pk],
        "disputes": [fact.pk],
        "history": [fact.revision.number],
        "library": [Work.objects.get().pk],
        "passages": [section.document_id, section.position, 1],
        "": [0],
    }


def path_of(route, examples):
    arguments = iter(next(given for start, given in examples.items() if re.match(start, route)))
    return "/" + re.sub(r"[\^$\\]", "", re.sub(r"\(\?P<[^)]*\)|<[^>]*>", lambda _: str(next(arguments)), route))


@pytest.fixture
def callers(make_user, make_api):
    """By name and by whether they send a key: the cookies and headers of each."""
    people = {role: make_user(role, domains=["medical"]) for role in ROLES}
    people |= {"chief": make_user("admin"), "outsider": make_user("admin", domains=["legal"]), "nobody": make_user()}
    keys = {name: make_api(user) for name, user in people.items() if name != "nobody"}
    keys |= {"bot": make_api(domains=["medical"]), "outsider's bot": make_api(domains=["legal"])}
    keys["chief's key for legal"] = make_api(people["chief"], domains=["legal"])
    found = {(name, True): {"Authorization": f"Bearer {api.secret}"} for name, api in keys.items()}
    for name, user in people.items():
        (browser := Client()).force_login(user)
        found[name, False] = {"Cookie": f"sessionid={browser.session.session_key}"}
    return found | {("stranger", False): {}}


def visit(client, method, path, headers):
    """Its status and body, with every change undone. Being sent to sign in counts as 401."""
    sent = BODIES.get(path.rpartition("/")[2], "")
    with transaction.atomic():
        client.cookies.clear()
        reply = client.generic(method, path, sent, "application/x-www-form-urlencoded", headers=headers)
        status = 401 if reply.get("Location", "").startswith("/login") else reply.status_code
        body = reply.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    return status, body


def fault_in(route, name, by_key, replies):
    who = next((who for pattern, who in WHO.items() if re.fullmatch(pattern, route)), None)
    statuses = {status for status, _ in replies} - {405}
    refused, foreign = statuses <= {401, 403, 404}, name.startswith(("outsider", "chief's"))
    if who is None or max(statuses, default=500) >= 500:
        return "is in no line of WHO" if who is None else "fails"
    if foreign and any("orvanex" in body.lower() for _, body in replies):
        return "shows another domain's rows"
    if who is PUBLIC:
        return None
    if who is SIGNED or name == "stranger" or by_key != bool(BY_KEY.match(route)):
        admitted = False
    elif who is SIGNED_IN or name == "chief":
        admitted = True
    elif foreign:
        admitted = ("bot" if name.endswith("bot") else "admin") in who and not OF_ONE_DOMAIN.search(route)
    else:
        admitted = name in who
    if admitted:
        return "is refused" if refused and not (NOT_SET_UP.fullmatch(route) and statuses == {404}) else None
    return None if refused else "is let in"


def test_every_route_lets_in_just_whom_it_should(examples, callers):
    faults, walked = [], list(routes(get_resolver().url_patterns))
    client = Client(raise_request_exception=False)
    for route in walked:
        path = path_of(route, examples)
        for (name, by_key), headers in callers.items():
            if by_key != bool(BY_KEY.match(route)) and name not in ("chief", "stranger"):
                continue  # If a key opens no page for the chief, it opens none for anybody, and likewise a session.
            replies = [visit(client, method, path, headers) for method in ("GET", "POST")]
            if fault := fault_in(route, name, by_key, replies):
                faults.append(f"{route}: {name}{' by key' * by_key} {fault}: {[status for status, _ in replies]}")
    assert len(walked) > 100
    assert not faults, "\n".join(faults)
