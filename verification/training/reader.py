"""Tunes the reader with low-rank adapters, which are all that the repository has to hold."""

import logging
import random
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from verification.grounding.keys import length_in_tokens
from verification.models.embedder import Embedder
from verification.models.reader_network import BASE, ReaderNetwork, base_weights
from verification.training.examples import Example, Part, part_of
from verification.training.lessons import EITHER, RIGHT, UNKNOWN, Lesson, contrasts, joined, lessons
from verification.training.pairs import read_pairs
from verification.training.public import FILES, read_public

logger = logging.getLogger(__name__)

_FROZEN_LAYERS, _RANK = 3, 24
_RATE, _BATCH, _WARM_UP = 7e-4, 8, 0.03
_ROUNDS = 9
_PER_ROUND = {"ragtruth": 200, "citecheck": 40, "summedits": 90, "factcg": 15}
_SOURCES_PER_ROUND, _JOINED_TOKENS = 170, 160


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(_RANK, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        low = functional.linear(states, self.down.to(states.dtype))
        return torch.addmm(self.base(states), low, self.up.to(states.dtype).T)


def _adapted_network(network: ReaderNetwork) -> ReaderNetwork:
    network.bfloat16().requires_grad_(False)
    for layer in list(network.layers)[_FROZEN_LAYERS:]:
        for name, part in list(layer.named_children()):
            if isinstance(part, nn.Linear):
                setattr(layer, name, Adapted(part))
    assert isinstance(network.pool, nn.Linear)
    network.pool = Adapted(network.pool)
    network.classify.float().requires_grad_(True)
    return network


def _loss(logits: Tensor, lesson: Lesson) -> Tensor:
    """Each token by its label, each claim by its worst token, and the window by `[CLS]`."""
    wrongness = logits[:, 1:].logsumexp(dim=1) - logits[:, 0]
    chances, tokens, labels = logits[1:-1].log_softmax(dim=1), wrongness[1:-1], torch.tensor(lesson.labels)
    by_label = torch.cat([chances, chances[:, 1:].logsumexp(dim=1, keepdim=True)], dim=1)
    losses = -by_label.gather(1, labels.clamp(max=EITHER)[:, None])[:, 0]
    wrong = (labels != RIGHT) & (labels != UNKNOWN)
    # A long invented sentence must not outweigh one wrong digit by its whole length.
    by_token = losses[labels == RIGHT].sum() / 12 + losses[wrong].sum() / (2 * wrong.sum() + 1).sqrt() / 2
    pooled = torch.stack([(tokens[own] * tokens[own].softmax(dim=0)).sum() for own, _ in lesson.claims])
    truth = torch.tensor([float(is_wrong) for _, is_wrong in lesson.claims])
    by_claim = functional.binary_cross_entropy_with_logits(pooled, truth, reduction="sum")
    return by_token + by_claim / 2 + functional.binary_cross_entropy_with_logits(wrongness[0], truth.max()) / 2


def _round(number: int, public: dict[str, list[Example]], pairs: Path, chance: random.Random) -> list[list[Example]]:
    """The next stretch of each collection, shuffled. An answer's contrasting copies stay together."""
    marked = (answer for answer in read_pairs(pairs) if part_of("pairs", answer.group) is Part.READER)
    sources = [list(turns) for _, turns in groupby(marked, lambda answer: answer.group)]
    random.Random(0).shuffle(sources)
    drawn = []
    for index in range(number * _SOURCES_PER_ROUND, (number + 1) * _SOURCES_PER_ROUND):
        turns = sources[index % len(sources)]
        chance.shuffle(turns)
        together = 3 if sum(length_in_tokens(t.example().answer.response) for t in turns) < _JOINED_TOKENS else 2
        drawn += [contrasts(joined(some), chance) for some in (turns[:together], turns[together:]) if some]
    for name, size in _PER_ROUND.items():
        drawn += [[public[name][i % len(public[name])]] for i in range(number * size, (number + 1) * size)]
    chance.shuffle(drawn)
    return drawn


def tune_reader(data: Path, pairs: Path, embedder: Embedder, out: Path) -> None:
    torch.manual_seed(0)
    chance = random.Random(0)
    weights = base_weights()
    vocabulary = weights["deberta.embeddings.word_embeddings.weight"]
    network = _adapted_network(ReaderNetwork(weights))
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    public = {name: [e for e in read_public(data, name) if e.part is Part.READER] for name in FILES}
    for examples in public.values():
        chance.shuffle(examples)
    tuned = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    optimiser = torch.optim.AdamW(tuned.values(), _RATE, betas=(0.9, 0.98), fused=True)
    for number in range(_ROUNDS):
        examples = [example for group in _round(number, public, pairs, chance) for example in group]
        todo = [lesson for example in examples for lesson in lessons(example, tokenizer, embedder, chance)]
        losses: dict[str, list[float]] = defaultdict(list)
        for start in range(0, len(todo), _BATCH):
            progress = (number + (start + _BATCH) / len(todo)) / _ROUNDS
            optimiser.param_groups[0]["lr"] = _RATE * max(0.0, min(progress / _WARM_UP, 1, 1.5 * (1 - progress)))
            for lesson in todo[start : start + _BATCH]:
                vectors = vocabulary[lesson.tokens.ids].bfloat16()[None]
                loss = _loss(network(vectors, torch.tensor(lesson.tokens.judged)), lesson)
                torch.autograd.backward(loss / _BATCH)
                losses[lesson.collection].append(loss.item())
            nn.utils.clip_grad_norm_(tuned.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if start % (25 * _BATCH) == 0:
                means = {name: round(sum(seen[-100:]) / len(seen[-100:]), 2) for name, seen in sorted(losses.items())}
                logger.info("%.0f%% tuned, loss %s", 100 * progress, means)
        save_file({name: parameter.detach().half() for name, parameter in tuned.items()}, out)
