"""Finds, while the reader is tuned, the heads and neurons that do least for the time they take, and shuts them."""

from functools import partial

import torch
from torch import Tensor, nn

from verification.models.reader_network import (
    HEAD_WIDTH,
    HEADS,
    LAYERS,
    NEURONS,
    WHOLE_LAYERS,
    ReaderNetwork,
    Weights,
    kept_places,
)

# Microseconds on one core for a usual window: in a layer that updates every token, and in one that does not.
_HEAD_TIME, _NEURON_TIME = (1700.0, 750.0), (6.5, 1.7)
_FEWEST_NEURONS = 64
_MEMORY = 0.98


class Pruner:
    def __init__(self, network: ReaderNetwork) -> None:
        device = network.bucket_at.device
        self._gates = torch.ones(LAYERS, HEADS + NEURONS, device=device, requires_grad=True)
        self._worth = torch.zeros_like(self._gates)
        upper = (int(number >= WHOLE_LAYERS) for number in range(LAYERS))
        self._times = torch.tensor([[_HEAD_TIME[i]] * HEADS + [_NEURON_TIME[i]] * NEURONS for i in upper]).to(device)
        for number, layer in enumerate(network.layers):
            layer.get_submodule("mix").register_forward_pre_hook(partial(self._gate_heads, number))
            layer.get_submodule("narrow").register_forward_pre_hook(partial(self._gate_neurons, number))

    def _gate_heads(self, number: int, _: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        return inputs[0] * self._gates[number, :HEADS].repeat_interleave(HEAD_WIDTH).to(inputs[0].dtype)

    def _gate_neurons(self, number: int, _: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        return inputs[0] * self._gates[number, HEADS:].to(inputs[0].dtype)

    @torch.no_grad()
    def step(self, share: float) -> None:
        """After a backward pass, leaves open `share` of the time. A gate's squared gradient is what its loss costs."""
        assert self._gates.grad is not None
        self._worth.lerp_(self._gates.grad.square(), 1 - _MEMORY)
        self._gates.grad = None
        bargain = torch.where(self._gates > 0, self._worth / self._times, -1)
        for part, fewest in ((bargain[:, :HEADS], 1), (bargain[:, HEADS:], _FEWEST_NEURONS)):
            part.scatter_(1, part.topk(fewest).indices, torch.inf)
        order, times = bargain.flatten().argsort(descending=True), self._times.flatten()
        # A part that straddles the limit stays, or each step could shut one more head.
        self._gates.view(-1)[order] *= times[order].cumsum(0) - times[order] <= share * times.sum()

    def cut(self, tuned: Weights) -> Weights:
        """The tuned weights without the shut parts, and the numbers of the parts that stay."""
        kept = dict(tuned)
        for number, gates in enumerate(self._gates.cpu()):
            heads, neurons = gates[:HEADS].nonzero()[:, 0], gates[HEADS:].nonzero()[:, 0]
            kept |= {f"layers.{number}.heads": heads.short(), f"layers.{number}.neurons": neurons.short()}
            for name, (axis, places) in kept_places(heads, neurons).items():
                for part in ("up", "bias") if axis == 0 else ("down",):
                    key = f"layers.{number}.{name}.{part}"
                    kept[key] = tuned[key].index_select(axis, places)
        return kept
