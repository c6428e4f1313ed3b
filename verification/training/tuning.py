"""Tunes the reader with low-rank adapters, which are all that the repository has to hold. It needs only PyTorch."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from verification.models.reader_network import ReaderNetwork, Weights

logger = logging.getLogger(__name__)

RIGHT, UNSUPPORTED, CONTRADICTED, EITHER, UNKNOWN = range(5)
EVIDENCE, BETWEEN = -2, -1  # Owners of the tokens that are in no claim.
_BATCHES_SORTED_TOGETHER = 8


@dataclass(frozen=True, slots=True)
class Lesson:
    ids: list[int]
    labels: list[int]  # One for each token.
    owners: list[int]  # The number of each token's claim.
    wrong: list[bool]  # One for each claim.


@dataclass(frozen=True, slots=True)
class Recipe:
    rank: int = 24
    frozen_layers: int = 3
    rate: float = 6e-4
    batch: int = 9
    warm_up: float = 0.03


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear, recipe: Recipe) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(recipe.rank, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, recipe.rank))

    def forward(self, states: Tensor) -> Tensor:
        adapted: Tensor = self.base(states) + functional.linear(functional.linear(states, self.down), self.up)
        return adapted


def _adapt(network: ReaderNetwork, recipe: Recipe) -> None:
    network.requires_grad_(False)
    network.classify.requires_grad_(True)
    frozen = {network.classify, *network.layers[: recipe.frozen_layers].modules()}
    for name, part in list(network.named_modules()):
        if isinstance(part, nn.Linear) and part not in frozen:
            network.set_submodule(name, Adapted(part, recipe))


def _padded(rows: Sequence[Sequence[int]], filler: int, device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler).to(device)


def read(network: ReaderNetwork, vocabulary: Tensor, batch: Sequence[Lesson]) -> tuple[Tensor, Tensor]:
    """The logits and the owner of every token."""
    ids = _padded([lesson.ids for lesson in batch], -1, vocabulary.device)
    owners = _padded([lesson.owners for lesson in batch], EVIDENCE, vocabulary.device)
    with torch.autocast(vocabulary.device.type, torch.bfloat16, enabled=vocabulary.is_cuda):
        return network.forward_padded(vocabulary[ids].float(), owners != EVIDENCE, ids < 0).float(), owners


def _loss(logits: Tensor, owners: Tensor, batch: Sequence[Lesson]) -> Tensor:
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


def tune(network: ReaderNetwork, vocabulary: Tensor, lessons: Sequence[Lesson], recipe: Recipe) -> Weights:
    """One pass over the lessons, on the device that holds the vocabulary."""
    torch.manual_seed(0)
    _adapt(network, recipe)
    network.to(vocabulary.device)
    tuned = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    optimiser = torch.optim.AdamW(tuned.values(), recipe.rate, betas=(0.9, 0.98), fused=True)
    batches = _batches(lessons, recipe.batch, random.Random(0))
    for step, batch in enumerate(batches, 1):
        progress = step / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = recipe.rate * min(progress / recipe.warm_up, 1, 1.5 * (1 - progress))
        loss = _loss(*read(network, vocabulary, batch), batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 20 == 0:
            logger.info("%.0f%% tuned, loss %.2f", 100 * progress, loss.item())
    return {name: parameter.detach().half().cpu() for name, parameter in tuned.items()}
