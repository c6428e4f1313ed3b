import pytest
import torch

from verification.models.reader_network import ReaderNetwork, base_weights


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
