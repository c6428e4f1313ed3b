import json

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command

from reviewapp.accounts.keys import find_key
from reviewapp.accounts.roles import Role
from reviewapp.submissions.models import Submission

pytestmark = pytest.mark.django_db

RIGHT = {"response": "The default port of Quillbase is 7420.", "metadata": {"domain": "technical"}}
WRONG = {"response": "Quillbase 的 default port 是 7240。\u2028请确认。", "metadata": {"domain": "technical"}}
CASES = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in (RIGHT, WRONG))


@pytest.fixture
def run(capsys):
    def last_line(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out.splitlines()[-1]

    return last_line


@pytest.fixture
def check(tmp_path, port_fact):
    def results_for(data):
        (tmp_path / "cases.jsonl").write_bytes(data)
        call_command("check", str(tmp_path / "cases.jsonl"), "--out", str(tmp_path / "results.jsonl"))
        return read_results(tmp_path)

    return results_for


def read_results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_bytes().splitlines()]


def test_a_new_user_logs_in_with_the_last_line_printed(run):
    password = run("user", "create", "ada", "--role", "reviewer", "curator", "--role", "auditor", "--domain", "legal")
    user = authenticate(username="ada", password=password)
    assert [user.scope(role) for role in (Role.CURATOR, Role.AUDITOR, Role.ADMIN)] == [{"legal"}, {"legal"}, set()]
    replacement = run("user", "reset-password", "ada")
    assert [authenticate(username="ada", password=p) for p in (password, replacement)] == [None, user]


def test_a_new_key_is_the_last_line_printed_and_can_be_revoked(run, make_user):
    secret = run("key", "create", "bot", "--user", make_user("reviewer").username, "--domain", "legal")
    assert find_key(secret).scope(Role.REVIEWER) == {"legal"}
    run("key", "revoke", "bot")
    assert find_key(secret).revoked_at


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("user create a/b --role admin", "valid username"),
        ("user create ada --role owner", "invalid choice"),
        ("key create bot --user nobody", "no user 'nobody'"),
        ("key create bot --domain astrology", "Unknown domain 'astrology'"),
        ("key revoke bot", "0 keys"),
        ("serve --bind 8000x", "HOST:PORT"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command(*arguments.split())


@pytest.mark.parametrize(
    "saved",
    [
        CASES.encode(),
        CASES.encode("utf-8-sig"),
        CASES.encode("utf-16"),
        CASES.replace("\n", "\r\n\r\n").strip().encode(),
    ],
    ids=["plain", "byte order mark", "UTF-16", "blank lines and no last newline"],
)
def test_check_gives_one_result_a_line_however_the_file_was_saved(check, saved):
    right, wrong = check(saved)
    assert (right["verdict"], wrong["findings"][0]["text"]) == ("supported", "7240")
    assert not Submission.objects.exists()


def test_check_names_a_bad_line_and_keeps_the_others_in_place(check, tmp_path, capsys):
    with pytest.raises(CommandError, match="2 of 4 lines"):
        check(('{"query": "?"}\n\n{broken\n' + CASES).encode())
    results = read_results(tmp_path)
    assert [result.get("line") or result["verdict"] for result in results] == [1, 3, "supported", "contradicted"]
    assert "line 1: response: This field is required." in capsys.readouterr().err


def test_check_never_writes_over_its_input(tmp_path):
    (cases := tmp_path / "cases.jsonl").write_text(CASES)
    with pytest.raises(CommandError, match="would be lost"):
        call_command("check", str(cases), "--out", str(cases))
    assert cases.read_text() == CASES
