"""PyTorch models to the stored form. Only a first start imports this, and PyTorch with it."""

import warnings
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer

from verification.models.store import GRAPH, TOKENIZER, VOCABULARY


class _MeanPooled(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        pooled = self.encoder(inputs_embeds=vectors).last_hidden_state.mean(dim=1)
        return torch.nn.functional.normalize(pooled, dim=-1)


def convert_embedder(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    encoder = model[0].auto_model
    model.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    export(_MeanPooled(encoder), encoder.get_input_embeddings().weight, folder)


def export(module: torch.nn.Module, vocabulary: torch.Tensor, folder: Path) -> None:
    np.save(folder / VOCABULARY, vocabulary.detach().half().numpy())
    exact = folder / "float32.onnx"
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        example = vocabulary[None, :24].detach().float()
        axes = {"vectors": {1: "tokens"}}
        torch.onnx.export(module.eval(), (example,), exact, input_names=["vectors"], dynamic_axes=axes, dynamo=False)
    quantize_dynamic(exact, folder / GRAPH, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8)
    exact.unlink()
