import re

import pytest
from django.core.management import call_command
from jsonschema import Draft202012Validator

from reviewapp.api.urls import urlpatterns
from reviewapp.submissions.erasing import erase_user


@pytest.fixture
def schema(client, db):
    return client.get("/api/v1/schema").json()


def test_the_schema_is_valid_with_no_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "operationId: verify" in (tmp_path / "schema.yaml").read_text()


def test_the_schema_has_every_route(schema):
    routes = {"/api/v1/" + re.sub(r"<.*?>", "{}", str(route.pattern)) for route in urlpatterns}
    assert {re.sub(r"\{.*?\}", "{}", path) for path in schema["paths"]} == routes - {"/api/v1/schema"}


def test_real_replies_hold_exactly_the_fields_that_the_schema_gives(schema, make_api, make_user, port_fact):
    for name, component in schema["components"]["schemas"].items():
        if "properties" in component and not name.endswith("Request"):
            component["additionalProperties"] = False
    client = make_api(make_user("admin"))

    def call(method, path, body=None, id=""):
        reply = getattr(client, method)("/api/v1/" + path.format(id=id), body)
        described = schema["paths"][f"/api/v1/{path}"][method]["responses"][str(reply.status_code)]
        Draft202012Validator(schema | described["content"]["application/json"]["schema"]).validate(reply.json())
        return reply.json()

    request = {"response": "The default port of Quillbase is 7240.", "metadata": {"domain": "technical", "user_id": 1}}
    result = call("post", "verify", request)
    assert result["findings"]
    assert call("post", "anchor", request | {"query": "What is the default port of Quillbase?"})["evidence"]
    call("post", "verify", {})
    call("post", "submissions", request)
    call("post", "submissions", [request])
    call("post", "submissions/{id}/report", {}, result["id"])
    assert call("get", "reviews")["results"]
    call("post", "reviews/next")
    call("post", "reviews/{id}/decision", {"decision": "approve"}, result["id"])
    erase_user("1")
    assert call("get", "submissions/{id}", id=result["id"])["erased"]
