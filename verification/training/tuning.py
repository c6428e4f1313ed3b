"""Tunes the reader with low-rank adapters, which are all that the repository has to hold."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from verification.models.reader_network import ReaderNetwork, Weights

logger = logging.getLogger(__name__)

RIGHT, UNSUPPORTED, CONTRADICTED, EITHER, UNKNOWN = range(5)
EVIDENCE, BETWEEN = -2, -1  # Owners of the tokens that are in no claim.
_BATCHES_SORTED_TOGETHER = 8


@dataclass(frozen=True, slots=True)
class Lesson:
    ids: list[int]
    hints: list[int]
    labels: list[int]  # One for each token.
    owners: list[int]  # The number of each token's claim.
    wrong: list[bool]  # One for each claim.


@dataclass(frozen=True, slots=True)
class Recipe:
    rank: int = 64
    rate: float = 4e-4
    batch: int = 72
    dropout: float = 0.1
    warm_up: float = 0.03


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear, rank: int, dropout: float) -> None:
        super().__init__()
        self.weight, self.bias, self.dropout = base.weight.requires_grad_(False), base.bias, nn.Dropout(dropout)
        self.down = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        weight = self.weight.addmm(self.up, self.down)
        adapted: Tensor = self.dropout(functional.linear(states, weight, self.bias))
        return adapted


def adapt(network: ReaderNetwork, recipe: Recipe) -> None:
    """Of the large matrices only a low-rank change is tuned. Biases, norms and the last map are tuned whole."""
    torch.manual_seed(0)
    for name, part in list(network.named_modules()):
        if isinstance(part, nn.Linear) and part is not network.classify:
            dropout = recipe.dropout if name.endswith(("mix", "narrow")) else 0
            network.set_submodule(name, Adapted(part, recipe.rank, dropout))


def _padded(rows: Sequence[Sequence[int]], filler: int, device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.from_numpy(np.array([[*row, *[filler] * (width - len(row))] for row in rows], np.int64)).to(device)


def read(network: ReaderNetwork, vocabulary: Tensor, batch: Sequence[Lesson]) -> tuple[Tensor, Tensor]:
    """The logits and the owner of every token."""
    ids = _padded([lesson.ids for lesson in batch], -1, vocabulary.device)
    hints = _padded([lesson.hints for lesson in batch], 0, vocabulary.device)
    owners = _padded([lesson.owners for lesson in batch], EVIDENCE, vocabulary.device)
    with torch.autocast(vocabulary.device.type, torch.bfloat16, enabled=vocabulary.is_cuda):
        return network.forward_padded(vocabulary[ids].float(), hints, owners != EVIDENCE, ids < 0).float(), owners


def label_loss(logits: Tensor, owners: Tensor, batch: Sequence[Lesson]) -> Tensor:
    """Each token by its label, each claim by its worst token, and the window by `[CLS]`."""
    labels = _padded([lesson.labels for lesson in batch], UNKNOWN, logits.device)
    truth = _padded([lesson.wrong for lesson in batch], 0, logits.device).float()
    chances, wrongness = logits.log_softmax(dim=-1), logits[..., 1:].logsumexp(dim=-1) - logits[..., 0]
    by_label = torch.cat([chances, chances[..., 1:].logsumexp(dim=-1, keepdim=True)], dim=-1)
    losses = -by_label.gather(-1, labels.clamp(max=EITHER)[..., None])[..., 0]
    wrong = (labels != RIGHT) & (labels != UNKNOWN)
    # A long invented sentence must not outweigh one wrong digit by its whole length.
    by_token = (losses * (labels == RIGHT)).sum() / 12
    by_token += ((losses * wrong).sum(dim=1) / (2 * wrong.sum(dim=1) + 1).sqrt()).sum() / 2
    own = owners[:, None] == torch.arange(truth.shape[1], device=logits.device)[:, None]
    pooled = (wrongness[:, None] * torch.where(own, wrongness[:, None], -1e4).softmax(dim=-1)).sum(dim=-1)
    by_claim = functional.binary_cross_entropy_with_logits(pooled, truth, own.any(dim=-1).float(), reduction="sum")
    by_window = functional.binary_cross_entropy_with_logits(wrongness[:, 0], truth.amax(dim=1), reduction="sum")
    return (by_token + by_claim / 2 + by_window / 2) / len(batch)


def _batches(lessons: Sequence[Lesson], size: int, chance: random.Random) -> list[list[Lesson]]:
    """Lessons of like length go together, so that little is padding."""
    shuffled, stretch = chance.sample(lessons, len(lessons)), size * _BATCHES_SORTED_TOGETHER
    batches: list[list[Lesson]] = []
    for start in range(0, len(shuffled), stretch):
        alike = sorted(shuffled[start : start + stretch], key=lambda lesson: len(lesson.ids))
        batches += (alike[first : first + size] for first in range(0, len(alike), size))
    return chance.sample(batches, len(batches))


def tuned_part(network: ReaderNetwork) -> Weights:
    return {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}


def schedule(network: ReaderNetwork, lessons: Sequence[Lesson], recipe: Recipe) -> Iterator[tuple[float, list[Lesson]]]:
    """One pass: yields how far it is and a batch, and then steps along the gradients that the caller has left."""
    tuned = list(tuned_part(network).values())
    optimiser = torch.optim.AdamW(tuned, recipe.rate, betas=(0.9, 0.98), fused=True)
    batches = _batches(lessons, recipe.batch, random.Random(0))
    for step, batch in enumerate(batches, 1):
        progress = step / (len(batches) + 1)
        yield progress, batch
        optimiser.param_groups[0]["lr"] = recipe.rate * min(progress / recipe.warm_up, 1, 1.5 * (1 - progress))
        nn.utils.clip_grad_norm_(tuned, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            logger.info("%.0f%% tuned", 100 * progress)


def tune(network: ReaderNetwork, vocabulary: Tensor, lessons: Sequence[Lesson], recipe: Recipe) -> None:
    for _, batch in schedule(network, lessons, recipe):
        torch.autograd.backward(label_loss(*read(network, vocabulary, batch), batch))
