from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from anchors.changes import ChangeSet
from anchors.models import Term, Work
from reviewapp.curation.importing.service import import_paths
from reviewapp.freshness.jobs import check_freshness, check_nightly
from reviewapp.freshness.models import Notice
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.running import run_next
from reviewapp.sync.jobs import compare_daily
from reviewapp.sync.models import Feed
from tests.loopback import Says
from tests.outside.sources import connect

PAST = date(2024, 6, 30)


@pytest.fixture
def night(run_jobs):
    """Runs the check, and gives each title's cause."""

    def run():
        check_freshness.enqueue(tells=True)
        run_jobs()
        return {n.title.split(" · ")[0]: n.cause for n in Notice.objects.filter(dismissed=False)}

    return run


@pytest.fixture
def curators(make_user):
    for name, role, domains in [("all", "curator", []), ("boss", "admin", []), ("law", "curator", ["legal"])]:
        person = make_user(role, domains=domains, name=name)
        person.email = f"{name}@example.com"
        person.save()


def save(*entries):
    ChangeSet.diff(entries).apply(None)


def test_it_runs_once_a_day_from_two_in_the_sites_time_zone(db, settings, monkeypatch):
    settings.TIME_ZONE = "Asia/Shanghai"
    started = []
    for day, hour, minute in (1, 12, 0), (1, 17, 59), (1, 18, 0), (1, 18, 1), (2, 17, 0), (3, 3, 0):
        monkeypatch.setattr(timezone, "now", lambda at=datetime(2026, 3, day, hour, minute, tzinfo=UTC): at)
        check_nightly()
        started.append(Job.objects.filter(kind="freshness").count())
    assert started == [1, 1, 2, 2, 2, 3]


def test_what_has_lapsed_with_nothing_to_follow_it_is_listed(night, add_fact):
    add_fact("Gone", valid_until=PAST)
    add_fact("Last day", valid_until=timezone.localdate())
    add_fact("Followed", valid_until=PAST)
    add_fact("Followed", value="50", valid_from=PAST + timedelta(1))
    save(
        Term(domain_id="legal", term="Old Act", valid_until=PAST, replaced_by="New Act"),
        Work(domain_id="legal", title="Fee Schedule", valid_until=PAST),
    )
    assert night() == {"Gone": "expired", "Old Act": "replaced", "Fee Schedule": "expired"}


def test_a_fact_is_listed_when_its_source_has_lapsed_or_been_revised_since(night, add_fact):
    save(
        Work(domain_id="medical", title="Orvanex label", version="2", valid_from=PAST),
        Work(domain_id="medical", title="Orvanex label", version="3", valid_from=date(2999, 1, 1)),
        Term(domain_id="medical", term="Old formulary", valid_until=PAST),
    )
    add_fact("Stale", updated=PAST - timedelta(1))
    add_fact("Current", updated=PAST)
    add_fact("Orphan", source="Old formulary")
    assert night() == {"Stale": "source_newer", "Orphan": "source_lapsed", "Old formulary": "expired"}


def test_a_repeal_that_nobody_has_recorded_is_listed(night, tmp_path):
    (tmp_path / "old.md").write_text(
        "# 青岚市停车管理条例\n\n第一条 为了规范停车，制定本条例。\n\n第二条 停车应当缴费。\n"
    )
    last = "第二条 本条例自2024年7月1日起施行。《青岚市停车管理条例》同时废止。"
    (tmp_path / "new.md").write_text(f"# 青岚市交通管理条例\n\n第一条 为了规范交通，制定本条例。\n\n{last}\n")
    import_paths([tmp_path], "legal", None)
    assert (list(night().values()), Notice.objects.get().detail) == (["repeals"], "青岚市停车管理条例")


def test_facts_are_compared_with_a_live_source_and_an_outage_mends_nothing(night, add_fact, server):
    connect(f"{server.url}/items/{{anchor}}", fresh_seconds=0)
    for subject, value in ("KT-1", "49"), ("KT-2", "45"), ("KT-2 lid", "3"), ("Other", "1"):
        add_fact(subject, "price", value, unit="USD", domain_id="technical")
    server.says = Says({"price": 49})
    assert (night(), Notice.objects.get().detail) == ({"KT-2": "source_differs"}, "prices: 49 USD")
    server.says = Says({}, 503)
    assert night() == {"KT-2": "source_differs", "prices": "source_unchecked"}
    server.says = lambda request: Says({"price": 45 if request.path.endswith("2") else 49})
    assert night() == {}


def test_a_feed_whose_comparison_failed_is_listed(night, server, run_jobs):
    Feed.objects.create(name="stock", url=f"{server.url}/stock.csv")
    server.says = Says(b"", 500)
    compare_daily()
    run_jobs()
    assert night() == {"stock": "source_unchecked"}


def test_each_person_gets_one_email_about_what_is_new_in_their_domains(night, add_fact, curators, inbox):
    add_fact("Orvanex", valid_until=PAST)
    save(Term(domain_id="legal", term="旧条例", valid_until=PAST))
    night()
    night()
    told = {message["To"]: message.get_content() for message in inbox}
    assert len(inbox) == 2
    assert {to: ("Orvanex" in text, "旧条例" in text) for to, text in told.items()} == {
        "all@example.com, boss@example.com": (True, True),
        "law@example.com": (False, True),
    }


def test_an_email_that_the_server_refuses_is_sent_later(add_fact, curators, inbox, run_jobs):
    add_fact(valid_until=PAST)
    inbox.refusal = "451 Try later"
    check_freshness.enqueue(tells=True)
    while run_next(Queue.BULK):
        pass
    assert (len(inbox), Notice.objects.get().told) == (0, False)
    inbox.refusal = None
    run_jobs()
    assert len(inbox) == 1


def test_a_notice_goes_when_mended_and_stays_dismissed_until_its_cause_changes(night, add_fact, signed_in):
    add_fact("Mended", valid_until=PAST)
    add_fact("Left", valid_until=PAST)
    night()
    curator, outsider = signed_in("curator"), signed_in("curator", domains=["legal"])
    assert ("Left" in curator.get("/freshness").text, "Left ·" in outsider.get("/freshness").text) == (True, False)
    left, mended = Notice.objects.order_by("title")
    assert curator.get(left.url).status_code == 200
    curator.post("/freshness", {"dismiss": left.key})
    outsider.post("/freshness", {"dismiss": mended.key})
    assert night() == {"Mended": "expired"}
    add_fact("Mended")
    assert night() == {}
    add_fact("Left", valid_until=PAST + timedelta(30))
    assert night() == {"Left": "expired"}
