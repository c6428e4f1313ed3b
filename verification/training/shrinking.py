"""Prunes a tuned reader little by little, while it learns to do what its whole self did."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from verification.models.reader_network import WHOLE_LAYERS, ReaderNetwork, Weights
from verification.training.pruning import Pruner
from verification.training.tuning import EVIDENCE, Lesson, Recipe, label_loss, read, schedule, tuned_part

_PRUNING_FROM, _PRUNING_UNTIL = 0.02, 0.55
_SOFTENED = 2.0


@dataclass(frozen=True, slots=True)
class Shrinking:
    share: float = 0.35  # Of the whole reader's time.
    labels: float = 0.5  # This and the next two weigh the losses.
    verdicts: float = 1.0
    states: float = 4.0


def _watched(network: ReaderNetwork) -> dict[int, Tensor]:
    """Holds each layer's latest output."""
    outputs: dict[int, Tensor] = {}
    for number, layer in enumerate(network.layers):
        layer.register_forward_hook(lambda _, __, output, number=number: outputs.update({number: output}))
    return outputs


def _verdict_loss(logits: Tensor, taught: Tensor, judged: Tensor) -> Tensor:
    own, target = ((scores / _SOFTENED).log_softmax(dim=-1) for scores in (logits, taught))
    apart = functional.kl_div(own, target, reduction="none", log_target=True).sum(dim=-1)
    return _SOFTENED**2 * (apart * judged).sum() / (12 * len(logits))


def _state_loss(states: dict[int, Tensor], taught: dict[int, Tensor], judged: Tensor) -> Tensor:
    """Keeps what the base model knows of language, which a few thousand labelled sources could not teach again."""
    losses = []
    for number in range(1, len(states), 2):
        # A few channels run a hundred times higher than the rest.
        apart = ((states[number] - taught[number]) / taught[number].std(dim=(0, 1))).square().mean(dim=-1)
        losses.append((apart * judged).sum() / judged.sum())
        if number < WHOLE_LAYERS:
            losses.append(apart.mean())
    return torch.stack(losses).mean()


def shrink(
    teacher: ReaderNetwork, vocabulary: Tensor, lessons: Sequence[Lesson], recipe: Recipe, aim: Shrinking
) -> Weights:
    student = copy.deepcopy(teacher.eval())
    pruner, states, taught_states = Pruner(student), _watched(student), _watched(teacher)
    for progress, batch in schedule(student, lessons, recipe):
        with torch.no_grad():
            taught, _ = read(teacher, vocabulary, batch)
        logits, owners = read(student, vocabulary, batch)
        loss = aim.labels * label_loss(logits, owners, batch)
        loss += aim.verdicts * _verdict_loss(logits, taught, owners != EVIDENCE)
        torch.autograd.backward(loss + aim.states * _state_loss(states, taught_states, owners != EVIDENCE))
        to_go = min(max((_PRUNING_UNTIL - progress) / (_PRUNING_UNTIL - _PRUNING_FROM), 0), 1)
        pruner.step(aim.share + (1 - aim.share) * to_go**2)
    return pruner.cut({name: weight.detach().half().cpu() for name, weight in tuned_part(student).items()})
