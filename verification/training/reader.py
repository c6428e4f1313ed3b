"""From the curriculum to the reader's adapters."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer

from verification.models.embedder import Embedder
from verification.models.reader_network import BASE, ReaderNetwork, base_weights
from verification.training.curriculum import Curriculum
from verification.training.lessons import lessons
from verification.training.shrinking import Shrinking, shrink
from verification.training.tuning import Lesson, Recipe, adapt, tune

USUAL_LESSONS = 100_000
_SHRINKING_RATE = 7e-4
_SHARES = {"public": 0.14, "pairs": 0.52, "mirrors": 0.12, "altered": 0.22}


def base_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _endless(name: str, curriculum: Curriculum, tokenizer: Tokenizer, embedder: Embedder) -> Iterator[Lesson]:
    chance = random.Random(name)
    while True:
        examples = getattr(curriculum, name)(chance)
        drawn = [lesson for example in examples for lesson in lessons(example, tokenizer, embedder, chance)]
        yield from chance.sample(drawn, len(drawn))


def tune_reader(data: Path, corpus: Path, embedder: Embedder, count: int, out: Path) -> None:
    """`count` lessons tune the whole reader, and as many new ones teach the smaller one that is kept."""
    curriculum, tokenizer, weights = Curriculum(data, corpus, embedder), base_tokenizer(), base_weights()
    streams = {name: _endless(name, curriculum, tokenizer, embedder) for name in _SHARES}

    def drawn() -> list[Lesson]:
        return [lesson for name, share in _SHARES.items() for lesson in islice(streams[name], round(share * count))]

    vocabulary = weights["deberta.embeddings.word_embeddings.weight"].to("cuda" if torch.cuda.is_available() else "cpu")
    network = ReaderNetwork(weights)
    adapt(network, Recipe())
    tune(network.to(vocabulary.device), vocabulary, drawn(), Recipe())
    save_file(shrink(network, vocabulary, drawn(), Recipe(rate=_SHRINKING_RATE), Shrinking()), out)
