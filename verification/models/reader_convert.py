"""The published NLI model and our adapters, merged and made fit for int8."""

import json
import shutil
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from verification.models.convert import export
from verification.models.reader_input import encode
from verification.models.reader_network import BASE, Layer, ReaderNetwork, base_weights
from verification.models.store import TOKENIZER

_SAMPLES = Path(__file__).with_name("weights") / "reader_samples.json"
_LEAST_SPREAD = 0.3


class Levelled(nn.Module):
    """The same linear map, over inputs brought to one size in every channel and every token.

    A few channels and tokens of DeBERTa run a hundred times higher than the rest, which int8 would round to nothing.
    """

    centre: Tensor
    gain: Tensor

    def __init__(self, linear: nn.Linear, seen: Tensor) -> None:
        super().__init__()
        centre = seen.mean(dim=0)
        spread = ((seen - centre).abs().amax(dim=0).clamp(min=_LEAST_SPREAD) / linear.weight.abs().amax(dim=0)).sqrt()
        self.register_buffer("centre", centre)
        self.register_buffer("gain", 1 / spread)
        self.weight = nn.Parameter((linear.weight * spread).T.contiguous())
        self.bias = nn.Parameter(linear(centre))

    def forward(self, states: Tensor) -> Tensor:
        even = (states - self.centre) * self.gain
        size = even.abs().amax(dim=1, keepdim=True)
        return (even / size) @ self.weight * size + self.bias


@torch.no_grad()
def merge(network: ReaderNetwork, adapters: dict[str, Tensor]) -> None:
    for number, layer in enumerate(network.layers):
        assert isinstance(layer, Layer)
        layer.keep(*(adapters[f"layers.{number}.{parts}"].long() for parts in ("heads", "neurons")))
    for name, tuned in adapters.items():
        owner, _, part = name.rpartition(".")
        if part == "up":
            network.get_parameter(f"{owner}.weight").addmm_(tuned.float(), adapters[f"{owner}.down"].float())
        elif part not in ("down", "heads", "neurons"):
            network.get_parameter(name).copy_(tuned)


def _level(network: ReaderNetwork, vocabulary: Tensor, tokenizer: Tokenizer) -> None:
    linears = {name: part for name, part in network.named_modules() if isinstance(part, nn.Linear)}
    seen: dict[nn.Module, list[Tensor]] = {linear: [] for linear in linears.values()}
    hooks = [linear.register_forward_pre_hook(lambda part, inputs: seen[part].append(inputs[0])) for linear in seen]
    for evidence, claims, question in json.loads(_SAMPLES.read_text(encoding="utf-8")):
        tokens = encode(tokenizer, evidence, claims, question)
        network(vocabulary[tokens.ids].float()[None], torch.tensor(tokens.hints), torch.tensor(tokens.judged))
    for hook in hooks:
        hook.remove()
    for name, linear in linears.items():
        network.set_submodule(name, Levelled(linear, torch.cat(seen.pop(linear))))


@torch.no_grad()
def convert_reader(adapters: Path, folder: Path) -> None:
    shutil.copyfile(hf_hub_download(BASE, TOKENIZER), folder / TOKENIZER)
    weights = base_weights()
    network, vocabulary = ReaderNetwork(weights), weights["deberta.embeddings.word_embeddings.weight"]
    merge(network, load_file(adapters))
    _level(network, vocabulary, Tokenizer.from_file(str(folder / TOKENIZER)))
    export(network, vocabulary, folder, hints=torch.zeros(24).long(), judged=torch.tensor([0, 20, 21, 22, 23]))
