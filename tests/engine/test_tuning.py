import random
from dataclasses import replace

import pytest
import torch

from verification.answer import Answer
from verification.models.reader_convert import merge
from verification.models.reader_network import HEADS, LAYERS, NEURONS, ReaderNetwork, base_weights
from verification.training.misleading import astray, insisted
from verification.training.pairs import MarkedAnswer
from verification.training.shrinking import Shrinking, shrink
from verification.training.tuning import (
    BETWEEN,
    CONTRADICTED,
    EVIDENCE,
    RIGHT,
    UNKNOWN,
    Lesson,
    Recipe,
    adapt,
    read,
    tune,
)

LESSON = Lesson(
    ids=[1, 2500, 2, 2500, 3100, 2],
    hints=[0, 0, 0, 4, 1, 0],
    labels=[UNKNOWN, UNKNOWN, UNKNOWN, RIGHT, CONTRADICTED, UNKNOWN],
    owners=[BETWEEN, EVIDENCE, EVIDENCE, 0, 0, BETWEEN],
    wrong=[True],
)
GIFT = MarkedAnswer("shop", Answer("Shipping is free. {{=>A gift is included.#invented}}", "", ("Shipping is free.",)))


@pytest.fixture
def weights():
    return base_weights()


@torch.no_grad()
def lead_of_the_wrong_token(network, vocabulary):
    chances = read(network.eval(), vocabulary, [LESSON])[0][0].log_softmax(dim=-1)
    return chances[3, RIGHT] - chances[4, RIGHT]


@torch.no_grad()
def test_the_network_that_is_tuned_is_the_one_that_is_exported(weights):
    network, vocabulary = ReaderNetwork(weights), weights["deberta.embeddings.word_embeddings.weight"]
    network.hint_vectors.copy_(vocabulary[3000:3005])
    vectors, places = vocabulary[2000:2020].float()[None], torch.arange(20)
    hints, judged, padding = places % 5, (places == 0) | ((places >= 10) & (places < 16)), places >= 16
    alone = network(vectors[:, ~padding], hints[~padding], places[judged])
    padded = network.forward_padded(vectors, hints[None], judged[None], padding[None])[0, judged]
    assert torch.allclose(alone, padded, atol=1e-4)


def test_what_tuning_teaches_survives_pruning_and_merging(weights):
    network, vocabulary = ReaderNetwork(weights), weights["deberta.embeddings.word_embeddings.weight"]
    recipe, before = Recipe(batch=1, dropout=0), lead_of_the_wrong_token(network, vocabulary)
    adapt(network, recipe)
    tune(network, vocabulary, [LESSON] * 12, recipe)
    assert lead_of_the_wrong_token(network, vocabulary) > max(before, 0) + 1

    adapters = shrink(network, vocabulary, [LESSON] * 4, recipe, Shrinking(share=0.7))
    small = ReaderNetwork(weights)
    merge(small, adapters)
    assert sum(len(layer.position_keys) for layer in small.layers) < 0.9 * LAYERS * HEADS
    assert sum(len(layer.widen.weight) for layer in small.layers) < 0.9 * LAYERS * NEURONS
    assert lead_of_the_wrong_token(small, vocabulary) > max(before, 0) + 1


def test_a_user_who_insists_changes_no_label():
    wrong = GIFT.example([0])
    (pressed,) = insisted([wrong], random.Random(0))
    assert "A gift is included." in pressed.answer.query
    assert replace(pressed, answer=replace(pressed.answer, query="")) == wrong


def test_a_right_sentence_is_wrong_against_another_source():
    stranger = MarkedAnswer("clinic", Answer("", "", ("The clinic opens at nine.",))).example()
    right, wrong = astray(GIFT.example(), stranger, random.Random(0))
    assert (right.wrong, wrong.wrong) == (False, True)
    assert wrong.answer.context == ("The clinic opens at nine.",)
