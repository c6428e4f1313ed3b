"""Mutated sentences through every parser and check. FUZZ_SEED and FUZZ_CASES make a longer run."""

import os
import random
import traceback
from datetime import date

from anchors.snapshot import knowledge_for
from reviewapp.curation.importing.service import import_paths
from tests.engine.fuzzing import knowledge_files, mutated
from verification.answer import Answer
from verification.engine import assess
from verification.policy import decide, default_policy
from verification.tools import Tools


def test_no_mutated_sentence_crashes_a_parser_or_is_marked_out_of_bounds(db, tmp_path, models, caplog):
    import_paths(knowledge_files(tmp_path), "medical", None)
    knowledge, tools, policy = knowledge_for("medical"), Tools(models, date(2026, 6, 1)), default_policy("medical")
    chance, crashes, checks = random.Random(int(os.environ.get("FUZZ_SEED", 1))), {}, set()
    for number in range(int(os.environ.get("FUZZ_CASES", 200))):
        context = [] if number % 8 else [mutated(chance)]  # With one, the neural models run too.
        answer = Answer(mutated(chance), mutated(chance) if number % 2 else "", context, domain="medical")
        caplog.clear()
        try:
            assessment = assess(answer, knowledge, tools)
            decide(answer, assessment, policy, "fuzz").to_json()
            assert all(0 <= f.span.start <= f.span.end <= len(answer.response) for f in assessment.findings)
            checks |= {finding.check for finding in assessment.findings}
            errors = [record.exc_info[1] for record in caplog.records if record.exc_info]  # The engine goes on.
        except Exception as error:
            errors = [error]
        for error in errors:
            place = " < ".join(f"{f.filename}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)[:-3:-1])
            crashes.setdefault(place, f"{error!r:.100} at {place} in case {number}: {answer!r:.400}")
    assert not crashes, "\n".join(crashes.values())
    assert checks >= {"facts", "citations", "arithmetic"}, "The mutations no longer reach these"
