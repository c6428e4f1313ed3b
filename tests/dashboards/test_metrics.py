from prometheus_client.parser import text_string_to_metric_families

from reviewapp.dashboards.counting import count_up

VALUE = ("facts", "wrong_value")


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics", HTTP_ACCEPT="text/plain;version=0.0.4").text)
    samples = (sample for family in families for sample in family.samples)
    return {" ".join([s.name.removeprefix("anchorwatch_"), *s.labels.values()]): s.value for s in samples}


def test_metrics_carry_the_dashboards_figures_and_leave_out_what_is_unknown(history, staff):
    history.add(32, milliseconds=500, check_ms={"facts": 4})
    history.add(6, found=[VALUE], milliseconds=500, review="open")
    history.add(2, found=[VALUE], milliseconds=500, decision="approve")
    history.add(3, domain="legal")
    count_up()
    figures = scrape(staff)
    expected = {
        "hallucination_rate general": 0.15,
        "review_share general": 0.2,
        "response_seconds general": 0.5,
        "errors general wrong_value": 6,
        "check_hits facts": 8,
        "check_precision facts": 0,
        "check_seconds facts 95": 0.004,
        "coverage general": 1,
        "backlog general open": 6,
        "agreement general checks": 0,
        "answers legal": 3,
        "pending_proposals legal": 0,
    }
    assert {name: figures[name] for name in expected} == expected
    assert not {"hallucination_rate legal", "quality_score general", "agreement general peers"} & figures.keys()


def test_metrics_need_an_auditors_key_and_keep_to_its_domains(history, client, make_api, make_user):
    history.add(domain="legal")
    history.add(domain="medical")
    count_up()
    assert [caller.get("/metrics").status_code for caller in (client, make_api())] == [401, 403]
    auditor = make_api(make_user("auditor"), domains=["legal"])
    assert [name for name in scrape(auditor) if name.startswith("answers")] == ["answers legal"]
    assert auditor.get("/metrics?days=2").status_code == 400
