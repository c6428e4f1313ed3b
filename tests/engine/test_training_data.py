import random
from pathlib import Path

from verification.answer import Answer
from verification.training.altering import Alterations
from verification.training.mirrors import Mirror, composed, read_mirrors
from verification.training.pairs import MarkedAnswer, read_pairs

MARKED = MarkedAnswer("bikes", Answer("Hire is {{$9=>$19#number}} a day.{{=> Helmets are free.#invented}}"))


def test_marks_make_a_right_answer_and_wrong_ones_with_their_spans():
    right, wrong = MARKED.example(), MARKED.example([0, 1])
    assert (right.answer.response, right.wrong) == ("Hire is $9 a day.", False)
    assert [(error.span.of(wrong.answer.response), error.contradicts) for error in wrong.errors] == [
        ("$19", True),
        (" Helmets are free.", False),
    ]


def test_no_mark_in_the_corpus_is_malformed():
    answers = [marked.example().answer.response for marked in read_pairs(Path("corpus/pairs"))]
    assert len(answers) > 2000
    assert [answer for answer in answers if "{{" in answer or "=>" in answer] == []


def test_a_mirror_is_right_on_its_sources_side():
    mirror = Mirror("hall", "Dogs are {{admitted=>barred}}.", "Your dog {{can=>cannot}} come.")
    for side, source, right in (
        (0, "Dogs are admitted.", "Your dog can come."),
        (1, "Dogs are barred.", "Your dog cannot come."),
    ):
        marked = composed([mirror], side, [], random.Random(0))
        assert (marked.marked.context, marked.example().answer.response) == ((source,), right)
        assert marked.example([0]).answer.response != right


def test_every_mirror_has_two_sides_in_both_halves():
    for mirror in read_mirrors(Path("corpus/mirrors")):
        one, other = (composed([mirror], side, [], random.Random(0)).example().answer for side in (0, 1))
        assert one.context != other.context, mirror
        assert one.response != other.response, mirror
        assert "=>" not in one.response + one.context[0], mirror


def test_exchanging_two_values_in_the_context_turns_right_and_wrong_around():
    sentence = MarkedAnswer("hall", Answer("Adults pay $12.", context=("Adults: $12. Children: $5.",))).example()
    (examples,) = Alterations(sentence, random.Random(0)).swapped_values()
    assert {(e.answer.context[0], e.answer.response): e.wrong for e in examples} == {
        ("Adults: $12. Children: $5.", "Adults pay $12."): False,
        ("Adults: $12. Children: $5.", "Adults pay $5."): True,
        ("Adults: $5. Children: $12.", "Adults pay $5."): False,
        ("Adults: $5. Children: $12.", "Adults pay $12."): True,
    }


def test_the_context_of_a_sum_is_left_alone():
    context = ("Adults: $12. Children: $5.",)
    sentence = MarkedAnswer("hall", Answer("Adults pay $12, so $24 for the pair.", context=context)).example()
    sets = list(Alterations(sentence, random.Random(0)).swapped_values())
    assert {example.answer.context for examples in sets for example in examples} == {context}
