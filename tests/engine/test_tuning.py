import pytest
import torch

from verification.models.reader_network import ReaderNetwork, base_weights
from verification.training.tuning import BETWEEN, CONTRADICTED, EVIDENCE, RIGHT, UNKNOWN, Lesson, Recipe, read, tune


@pytest.fixture(scope="module")
def weights():
    return base_weights()


@torch.no_grad()
def test_the_network_that_is_tuned_is_the_one_that_is_exported(weights):
    network, vocabulary = ReaderNetwork(weights), weights["deberta.embeddings.word_embeddings.weight"]
    vectors, places = vocabulary[2000:2020].float()[None], torch.arange(20)
    judged, padding = (places == 0) | ((places >= 10) & (places < 16)), places >= 16
    alone = network(vectors[:, ~padding], places[judged])
    padded = network.forward_padded(vectors, judged[None], padding[None])[0, judged]
    assert torch.allclose(alone, padded, atol=1e-4)


def test_tuning_raises_doubt_on_the_wrong_token_alone(weights):
    network, vocabulary = ReaderNetwork(weights), weights["deberta.embeddings.word_embeddings.weight"]
    labels = [UNKNOWN, UNKNOWN, UNKNOWN, RIGHT, CONTRADICTED, UNKNOWN]
    lesson = Lesson([1, 2500, 2, 2500, 3100, 2], labels, [BETWEEN, EVIDENCE, EVIDENCE, 0, 0, BETWEEN], [True])

    @torch.no_grad()
    def lead_of_the_wrong_token():
        chances = read(network, vocabulary, [lesson])[0][0].log_softmax(dim=-1)
        return chances[3, RIGHT] - chances[4, RIGHT]

    before = lead_of_the_wrong_token()
    adapters = tune(network, vocabulary, [lesson] * 12, Recipe(batch=1, frozen_layers=10))
    assert lead_of_the_wrong_token() > max(before, 0) + 1
    assert "layers.10.ask.up" in adapters
    assert "layers.9.ask.up" not in adapters
