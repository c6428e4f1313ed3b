from pathlib import Path

from verification.answer import Answer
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
