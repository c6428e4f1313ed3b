"""Schemathesis sends valid and broken requests, made from our schema, to a live server."""

import subprocess
import sys

import pytest

from reviewapp.feedback.models import Proposal
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision
from reviewapp.submissions.models import Submission
from tests.console.fixtures import add_fact, wrong  # noqa: F401

CONFIG = """
[[operations]]
include-path-regex = "submissions/|reviews/"
parameters = {{ "path.id" = "{item}" }}

[[operations]]
include-path-regex = "proposals/"
parameters = {{ "path.id" = "{proposal}" }}
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.django_db(transaction=True)
def test_no_request_gets_a_500_or_an_undocumented_reply(live_server, wrong, make_api, make_user, run_jobs, tmp_path):  # noqa: F811
    admin = make_user("admin")
    decide(wrong()["id"], admin, Choice(Decision.Kind.EDIT, "The maximum daily dose of Orvanex is 45 mg."))
    run_jobs()
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(item=wrong()["id"], proposal=Proposal.objects.first().pk))
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{live_server.url}/api/v1/schema", "--checks", CHECKS]
    command += ["--header", f"Authorization: Bearer {make_api(admin).secret}", "--phases", "coverage,fuzzing"]
    command += ["--max-examples", "20", "--seed", "1", "--suppress-health-check", "all", "--request-timeout", "120"]
    done = subprocess.run(command, cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert Submission.objects.count() > 10, "Its requests never got past validation"
