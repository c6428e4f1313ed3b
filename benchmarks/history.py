"""Fill an empty PostgreSQL database with a long history of answers, for the benchmarks of pages.

    DATABASE_URL=postgres://… python -m benchmarks.history [--submissions 1000000]

The demo's answers go through the real pipeline and real decisions. Their rows are then copied by SQL, spread over 90
days: of every 20 copies one is open, two were decided, and the rest were never queued. The copied audit entries have
the size of real ones, but make no valid chain. The database's user must be a superuser.
"""

# ruff: noqa: E402

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import django

SCRATCH = tempfile.TemporaryDirectory(prefix="anchorwatch-")
os.environ.setdefault("ANCHORWATCH_DATA_DIR", SCRATCH.name)
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
django.setup()

from django.db import connection, models, transaction

from anchors.models import Domain
from reviewapp import demo
from reviewapp.accounts.models import User
from reviewapp.accounts.users import create_user
from reviewapp.audit.chain import seal
from reviewapp.audit.models import Entry
from reviewapp.curation.importing.service import import_paths
from reviewapp.database import prepare_database
from reviewapp.intake.documents import parse_json
from reviewapp.intake.orders import OrderReader
from reviewapp.pipeline.checking import check
from reviewapp.pipeline.recording import draft_submission, record_run
from reviewapp.policies.store import settings_for
from reviewapp.quality.models import Scores
from reviewapp.review.choices import Choice, Labels
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision, DecisionText, Mark, Reason, Review
from reviewapp.review.opening import open_review
from reviewapp.submissions.models import FindingRow, Run, RunText, Submission, SubmissionText

DEMO = Path(demo.__file__).parent
DAYS = 90
CLEAN_WEIGHT = 8  # How much more often a right answer is sent than a wrong one.
PAST = 1_000_000  # Copies are numbered from here, past the ids of the originals.

# A plan has a row for each copy, `p`, and every table's original rows, `t`, are joined to it.
PLAN = f"""
    CREATE TEMPORARY TABLE plan ON COMMIT DROP AS
    SELECT {PAST} + n AS n, original.id AS original, original.run_id AS original_run,
           at - original.created_at AS shift,
           (stamp || '7' || substr(md5('submission' || n), 1, 19))::uuid AS id,
           (stamp || '7' || substr(md5('run' || n), 1, 19))::uuid AS run
    FROM generate_series(1, %(count)s) AS n
    CROSS JOIN LATERAL (SELECT now() - interval '{DAYS} days' * (1 - n::float / %(count)s) AS at) AS moment
    CROSS JOIN LATERAL (SELECT lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') AS stamp) AS prefix
    CROSS JOIN LATERAL (SELECT CASE WHEN mod(n, 20) = 0 THEN %(open)s::uuid[]
                                    WHEN mod(n, 10) = 5 THEN %(decided)s::uuid[]
                                    ELSE %(unqueued)s::uuid[] END AS pool) AS fate
    JOIN submissions_submission AS original ON original.id = pool[1 + mod(abs(hashint4(n)), cardinality(pool))]
    ORDER BY n
"""
OF_DECISION = f"(t.decision_id, p.original) IN (SELECT id, review_id FROM review_decision WHERE id < {PAST})"
TABLES = [
    (Submission, "t.id = p.original", {"id": "p.id", "as_of": "(t.created_at + p.shift)::date"}),
    (SubmissionText, "t.submission_id = p.original", {"user_id": "'user-' || p.n / 7"}),
    (Run, "t.id = p.original_run", {"id": "p.run"}),
    (RunText, "t.run_id = p.original_run", {}),
    (Scores, "t.submission_id = p.original", {}),
    (FindingRow, "t.run_id = p.original_run", {}),
    (
        Review,
        "t.submission_id = p.original",
        # A fifth of the items repeat a few mistakes very often. The others have few repeats, or none.
        {
            "mistake": "CASE WHEN p.n % 100 = 0 THEN t.mistake ELSE md5(t.mistake || p.n / 1000) END",
            "code": "upper(right(p.id::text, 8))",
        },
    ),
    (Decision, "t.review_id = p.original", {"id": "p.n"}),
    (DecisionText, OF_DECISION, {}),
    (Mark, OF_DECISION, {}),
    (
        Entry,
        "t.target = 'submission:' || p.original",
        {"target": "'submission:' || p.id", "sequence": "(SELECT sequence FROM audit_head) + row_number() OVER ()"},
    ),
]
COPIED_KEYS = {Submission: "p.id", SubmissionText: "p.id", Review: "p.id", Run: "p.run", Decision: "p.n"}


def seed(count):
    """Leave a database that has been seeded as it is. It has the users `reviewer` and `admin`."""
    if connection.vendor != "postgresql":
        raise SystemExit("Set DATABASE_URL to an empty PostgreSQL database.")
    prepare_database()
    if Submission.objects.exists():
        if not Entry.objects.filter(pk__lt=PAST, actor="user:history").exists():
            raise SystemExit("This database holds real answers. Set DATABASE_URL to an empty one.")
        return
    with transaction.atomic(), connection.cursor() as cursor:
        originals = make_originals()
        seal()
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; ANALYZE")
        cursor.execute("SET LOCAL session_replication_role = replica")  # Foreign keys hold by construction.
        cursor.execute(PLAN, {"count": count, **originals})
        cursor.execute("ANALYZE plan")
        for table in TABLES:
            cursor.execute(copying(*table))
        cursor.execute("SELECT setval('review_decision_id_seq', %s)", [PAST + count])
        cursor.execute("UPDATE audit_head SET sequence = (SELECT max(sequence) FROM audit_entry)")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")  # Or the pages would be timed while gigabytes are still being written.


def make_originals():
    """Submissions' ids, by what became of them."""
    import_paths([DEMO / "knowledge"], None, None)
    for name, role in ("admin", "admin"), ("reviewer", "reviewer"), ("history", "reviewer"):
        create_user(name, [role])
    User.objects.update(must_change_password=False)
    decider = User.objects.get(username="history")
    policies = {domain.name: settings_for(domain.name) for domain in Domain.objects.all()}
    originals = {"open": [], "decided": [], "unqueued": []}
    for line in (DEMO / "answers.jsonl").read_bytes().splitlines():
        order = replace(OrderReader().read(parse_json(line)), deadline_ms=None)
        checked = check(order, "original")
        queueing, wrong = checked.result.ruling.queueing, bool(checked.result.assessment.findings)
        for fate in "open", "decided":
            submission = store(order, checked)
            open_review(submission, Reason(queueing.why), policies[submission.domain], queueing.probability or 1)
            originals[fate].append(submission.pk)
        decide(originals["decided"][-1], decider, choice_for(checked.result))
        if checked.result.action != "hold":
            originals["unqueued"] += [store(order, checked).pk] * (1 if wrong else CLEAN_WEIGHT)
    return originals


def store(order, checked):
    submission = draft_submission(order, None)
    submission.state = Submission.State.DONE
    record_run(submission, checked)
    return submission


def choice_for(result):
    findings, domain = result.assessment.findings, result.answer.domain
    if not findings:
        return Choice(Decision.Kind.APPROVE, labels=Labels(domain))
    labels, edit = Labels(domain, findings[0].kind, Decision.Arose.ANSWER, 2), result.suggested_response or ""
    kind = Decision.Kind.EDIT if edit else Decision.Kind.REJECT
    return Choice(kind, edit, labels=labels, stances={0: Mark.Stance.ACCEPTED})


def copying(model, join, given):
    values = {}
    for field in model._meta.concrete_fields:
        if field.column in given:
            values[field.column] = given[field.column]
        elif field.related_model in COPIED_KEYS:
            values[field.column] = COPIED_KEYS[field.related_model]
        elif field is not model._meta.auto_field:
            values[field.column] = f't."{field.column}"' + " + p.shift" * isinstance(field, models.DateTimeField)
    table, columns = model._meta.db_table, ", ".join(f'"{column}"' for column in values)
    return f"INSERT INTO {table} ({columns}) SELECT {', '.join(values.values())} FROM plan p JOIN {table} t ON {join}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=1_000_000)
    start = time.perf_counter()
    seed(parser.parse_args().submissions)
    counts = f"{Submission.objects.count():,} submissions, {Review.objects.open().count():,} of them open"
    print(f"{counts}, after {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
