"""From the curriculum to the reader's adapters."""

import random
from collections.abc import Iterator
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

ROUNDS = {"public": 2, "pairs": 6, "mirrors": 4, "altered": 3}


def base_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def one_round(
    name: str, number: int, curriculum: Curriculum, tokenizer: Tokenizer, embedder: Embedder
) -> Iterator[Lesson]:
    chance = random.Random(f"{name}/{number}")
    for example in getattr(curriculum, name)(chance):
        yield from lessons(example, tokenizer, embedder, chance)


def tune_reader(data: Path, corpus: Path, embedder: Embedder, out: Path) -> None:
    curriculum, tokenizer, weights = Curriculum(data, corpus, embedder), base_tokenizer(), base_weights()
    rounds = [(name, number) for name, count in ROUNDS.items() for number in range(count)]
    todo = [lesson for name, number in rounds for lesson in one_round(name, number, curriculum, tokenizer, embedder)]
    vocabulary = weights["deberta.embeddings.word_embeddings.weight"].to("cuda" if torch.cuda.is_available() else "cpu")
    save_file(tune(ReaderNetwork(weights), vocabulary, todo, Recipe()), out)
