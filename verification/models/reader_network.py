"""DeBERTa's encoder, cut down for one short text on a CPU, with a verdict on every token.

The same module is tuned and exported. It differs from the published one in four ways that make it quicker:
distances between tokens fall in fewer buckets, each layer's position vectors are constants, the top layer
reads the evidence without updating it, and a layer can shed the heads and neurons that tuning found no use for.
"""

import math
from collections.abc import Callable
from functools import partial

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from verification.models.reader_input import Hint

BASE = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
LAYERS, HEADS, HEAD_WIDTH, WIDTH, NEURONS = 12, 12, 64, 768, 3072
WHOLE_LAYERS = 11  # These update every token; the rest, only the claims'.
_LONGEST = 1024
_STEPS = [*range(1, 21), 22, 25, 28, 32, 37, 44, 54, 68, 88, 120, 200]
_DISTANCES = torch.tensor([*(-step for step in reversed(_STEPS)), 0, *_STEPS])
_SCALE = 1 / math.sqrt(3 * HEAD_WIDTH)

Weights = dict[str, Tensor]
Spread = Callable[[Tensor], Tensor]  # From each token's score for each distance, to its score for each other token.


def base_weights() -> Weights:
    return load_file(hf_hub_download(BASE, "model.safetensors"))


def _linear(weights: Weights, *names: str, scale: float = 1.0) -> nn.Linear:
    weight = scale * torch.cat([weights[f"{name}.weight"] for name in names]).float()
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight = nn.Parameter(weight)
    layer.bias = nn.Parameter(scale * torch.cat([weights[f"{name}.bias"] for name in names]).float())
    return layer


def _norm(weights: Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(WIDTH, eps=1e-7)
    layer.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return layer


def _position_vectors(weights: Weights) -> Tensor:
    """The published vectors for our distances: exact up to 128, and in logarithmic buckets beyond."""
    size = _DISTANCES.abs()
    far = torch.ceil(torch.log(size.clamp(min=128) / 128) / math.log(511 / 128) * 127).long() + 128
    rows = 256 + _DISTANCES.sign() * torch.where(size <= 128, size, far)
    table = weights["deberta.encoder.rel_embeddings.weight"].float()
    return _norm(weights, "deberta.encoder").forward(table[rows])


def _by_head(states: Tensor) -> Tensor:
    return states.reshape(*states.shape[:-2], -1, int(states.shape[-1]) // HEAD_WIDTH, HEAD_WIDTH).transpose(-3, -2)


def _gathered(buckets: Tensor, scores: Tensor) -> Tensor:
    return scores.gather(2, buckets.expand(int(scores.shape[0]), -1, -1))


def kept_places(heads: Tensor, neurons: Tensor) -> dict[str, tuple[int, Tensor]]:
    """For each linear map of a layer, the axis of its weight that pruning cuts, and the places that stay."""
    channels = (heads[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
    return {
        "ask": (0, channels),
        "offer": (0, torch.cat([channels, channels + WIDTH])),
        "mix": (1, channels),
        "widen": (0, neurons),
        "narrow": (1, neurons),
    }


class Layer(nn.Module):
    position_keys: Tensor
    position_queries: Tensor

    def __init__(self, weights: Weights, name: str, positions: Tensor) -> None:
        super().__init__()
        own = f"{name}.attention.self"
        self.ask: nn.Module = _linear(weights, f"{own}.query_proj", scale=_SCALE)
        self.offer: nn.Module = _linear(weights, f"{own}.key_proj", f"{own}.value_proj")
        self.mix: nn.Module = _linear(weights, f"{name}.attention.output.dense")
        self.widen: nn.Module = _linear(weights, f"{name}.intermediate.dense")
        self.narrow: nn.Module = _linear(weights, f"{name}.output.dense")
        self.mix_norm, self.out_norm = _norm(weights, f"{name}.attention.output"), _norm(weights, f"{name}.output")
        for buffer, vectors in (("position_keys", self.offer(positions)), ("position_queries", self.ask(positions))):
            self.register_buffer(buffer, _by_head(vectors[:, :WIDTH].detach()).transpose(1, 2).contiguous())

    @property
    def width(self) -> int:
        return len(self.position_keys) * HEAD_WIDTH

    def keep(self, heads: Tensor, neurons: Tensor) -> None:
        self.position_keys, self.position_queries = self.position_keys[heads], self.position_queries[heads]
        for name, (axis, places) in kept_places(heads, neurons).items():
            weight, bias = self.get_parameter(f"{name}.weight"), self.get_parameter(f"{name}.bias")
            weight.data = weight.index_select(axis, places)
            bias.data = bias[places] if axis == 0 else bias

    def forward(
        self, states: Tensor, everything: Tensor, spread: Spread, mirrored: Spread, padding: Tensor | None = None
    ) -> Tensor:
        query = _by_head(self.ask(states))
        key, value = map(_by_head, self.offer(everything).split(self.width, dim=-1))
        scores = query @ key.transpose(-2, -1) + spread(query @ self.position_keys)
        scores = scores + mirrored(key @ self.position_queries).transpose(-2, -1)
        if padding is not None:
            scores = scores.masked_fill(padding[:, None, None], -math.inf)
        attended = (scores.softmax(dim=-1, dtype=value.dtype) @ value).transpose(-3, -2)
        attended = attended.reshape(*states.shape[:-2], -1, self.width)
        states = self.mix_norm(states + self.mix(attended))
        updated: Tensor = self.out_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return updated


class ReaderNetwork(nn.Module):
    """Word vectors of `[CLS] evidence [SEP] claims [SEP]` to logits for borne out, unsupported and contradicted.

    There is a row for each place in `judged`. That of `[CLS]` speaks for all the claims together.
    """

    bucket_at: Tensor

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        positions = _position_vectors(weights)
        self.first_norm = _norm(weights, "deberta.embeddings")
        self.hint_vectors = nn.Parameter(torch.zeros(len(Hint), WIDTH))
        self.layers = nn.ModuleList(Layer(weights, f"deberta.encoder.layer.{i}", positions) for i in range(LAYERS))
        self.pool: nn.Module = _linear(weights, "pooler.dense")
        self.classify = _linear(weights, "classifier")
        distances = torch.arange(-_LONGEST, _LONGEST + 1)
        self.register_buffer("bucket_at", (distances[:, None] - _DISTANCES).abs().argmin(dim=1))

    def _buckets(self, rows: Tensor, columns: Tensor) -> tuple[Tensor, Tensor]:
        buckets = self.bucket_at[rows[:, None] - columns + _LONGEST]
        return buckets, buckets.T.contiguous()

    def _gathers(self, rows: Tensor, columns: Tensor) -> list[Spread]:
        return [partial(_gathered, buckets) for buckets in self._buckets(rows, columns)]

    def _logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.classify(functional.gelu(self.pool(states)))
        return logits

    def forward(self, vectors: Tensor, hints: Tensor, judged: Tensor) -> Tensor:
        everything = self.first_norm(vectors[0]) + self.hint_vectors[hints]
        places = torch.arange(everything.shape[0])
        layers, spreads = list(self.layers), self._gathers(places, places)
        for layer in layers[:WHOLE_LAYERS]:
            everything = layer(everything, everything, *spreads)
        states, spreads = everything[judged], self._gathers(judged, places)
        for layer in layers[WHOLE_LAYERS:]:
            everything = everything.index_copy(0, judged, states)
            states = layer(states, everything, *spreads)
        return self._logits(states)

    def forward_padded(self, vectors: Tensor, hints: Tensor, judged: Tensor, padding: Tensor) -> Tensor:
        """The same over a batch, for tuning. `judged` and `padding` are masks, and every token has a row."""
        places = torch.arange(vectors.shape[1], device=vectors.device)
        # A product with one-hot rows, since the gradient of a gather is slow.
        choices = (functional.one_hot(b, len(_DISTANCES)).to(vectors.dtype) for b in self._buckets(places, places))
        spreads = [partial(torch.einsum, "ijd,bhid->bhij", choice) for choice in choices]
        states: Tensor = self.first_norm(vectors) + functional.embedding(hints, self.hint_vectors)
        for number, layer in enumerate(self.layers):
            updated = layer(states, states, *spreads, padding)
            states = updated if number < WHOLE_LAYERS else torch.where(judged[..., None], updated, states)
        return self._logits(states)
