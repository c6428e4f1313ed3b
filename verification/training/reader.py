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
from verification.training.tuning import Lesson, Recipe, tune

USUAL_LESSONS = 7000
_SHARES = {"public": 0.15, "pairs": 0.35, "mirrors": 0.33, "altered": 0.17}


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
    curriculum, tokenizer, weights = Curriculum(data, corpus, embedder), base_tokenizer(), base_weights()
    todo: list[Lesson] = []
    for name, share in _SHARES.items():
        todo += islice(_endless(name, curriculum, tokenizer, embedder), round(share * count))
    vocabulary = weights["deberta.embeddings.word_embeddings.weight"].to("cuda" if torch.cuda.is_available() else "cpu")
    save_file(tune(ReaderNetwork(weights), vocabulary, todo, Recipe()), out)
