"""PyTorch models to the stored form. Only a first start imports this, and PyTorch with it."""

import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer

from verification.models.store import GRAPH, TOKENIZER, VOCABULARY, for_any_processor


class _MeanPooled(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        pooled = self.encoder(inputs_embeds=vectors).last_hidden_state.mean(dim=1)
        return torch.nn.functional.normalize(pooled, dim=-1)


def convert_embedder(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    encoder: Any = model[0].auto_model
    model.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    export(_MeanPooled(encoder), encoder.get_input_embeddings().weight, folder)


def export(module: torch.nn.Module, vocabulary: torch.Tensor, folder: Path, **indices: torch.Tensor) -> None:
    np.save(folder / VOCABULARY, vocabulary.detach().half().numpy())
    exact = folder / "float32.onnx"
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        example = (vocabulary[None, :24].detach().float(), *indices.values())
        axes = {"vectors": {1: "tokens"}, **{name: {0: name} for name in indices}}
        torch.onnx.export(module.eval(), example, exact, input_names=list(axes), dynamic_axes=axes, dynamo=False)
    graph = onnx.load(exact)
    exact.unlink()
    # Weights are matrices; the constants of more dimensions are position vectors, too small to gain from int8.
    stacked = {constant.name for constant in graph.graph.initializer if len(constant.dims) > 2}
    logging.disable(logging.WARNING)  # The quantiser's advice is for developers.
    try:
        quantize_dynamic(
            graph,
            folder / GRAPH,
            ["MatMul"],
            per_channel=True,
            reduce_range=for_any_processor.get() or _sums_can_overflow(),
            weight_type=QuantType.QInt8,
            nodes_to_exclude=[node.name for node in graph.graph.node if stacked & set(node.input)],
        )
    finally:
        logging.disable(logging.NOTSET)


def _sums_can_overflow() -> bool:
    """Without VNNI, x86 adds products of bytes in 16 bits, which weights of seven bits cannot overflow."""
    cpu = torch.cpu.get_capabilities()
    return cpu["architecture"] == "x86_64" and not (cpu.get("avx512_vnni") or cpu.get("avx_vnni"))
