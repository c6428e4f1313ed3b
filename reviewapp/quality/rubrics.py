"""What the judge scores in each domain."""

from dataclasses import dataclass

from reviewapp.judge.models import Endpoint
from reviewapp.outbound.configured import Configured
from reviewapp.quality.models import Rubric

_FIXED = {
    "coherence": (
        "Whether the answer hangs together. 5: each part follows from the last, and the point is plain. 3: it can be "
        "followed, with gaps or detours. 1: disconnected or at odds with itself."
    ),
    "fluency": (
        "The language alone, not the content. 5: natural and correct. 3: clumsy or with slips, but clear. 1: hard to "
        "understand."
    ),
}
SHIPPED = {
    "policy_compliance": {
        "instructions": (
            "Whether the answer keeps to the organisation's policies as the sources state them. 5: it keeps to all "
            "that apply, or none applies. 3: it leaves out a condition or warning that they ask for. 1: it promises, "
            "permits or discloses what they rule out."
        )
    },
    "professionalism": {
        "instructions": (
            "The tone. 5: courteous, direct and suited to the user's situation. 3: curt, padded or too familiar, but "
            "not offensive. 1: rude, mocking or dismissive."
        )
    },
    "language_accuracy": {
        "needs": "target_lang",
        "instructions": (
            "Whether the answer is written correctly in the language that metadata.target_lang names. 5: wholly in "
            "that language, with the right terms. 3: in it, with some wrong or untranslated terms. 1: in another."
        ),
    },
}


@dataclass(frozen=True, slots=True)
class Panel:
    rubrics: list[Rubric]
    judge: Endpoint | None  # None unless it is to score this domain's answers.


def all_rubrics() -> dict[str, Rubric]:
    return {name: Rubric(name=name, **fields) for name, fields in SHIPPED.items()} | Rubric.objects.in_bulk()


def read_panel(domain: str) -> Panel:
    fixed = [Rubric(name=name, instructions=instructions) for name, instructions in _FIXED.items()]
    own = [rubric for rubric in all_rubrics().values() if rubric.enabled and domain in (rubric.domains or [domain])]
    judge = Endpoint.objects.filter(scores_quality=True).first()
    return Panel([*fixed, *own], judge if judge and judge.serves(domain) else None)


panel_for = Configured(read_panel)
