"""Turns a sentence-transformers model into 8-bit ONNX, which runs twice as fast and needs no PyTorch."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import quant_utils, quantize_dynamic
from safetensors.numpy import load_file

_FILES = ["*.json", "model.safetensors"]
_ENCODERS = ("bert", "xlm-roberta", "roberta")
_LONGEST = 256  # tokens
_Weights = Mapping[str, NDArray[Any]]


def convert(name: str, into: Path) -> dict[str, Any]:
    """Returns what an `Embedder` must know of it."""
    fetched = into / "fetched"
    folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=_FILES, local_dir=fetched))

    def said(file: str) -> Any:
        return json.loads((folder / file).read_bytes()) if (folder / file).exists() else {}

    config, pooling = said("config.json"), said("1_Pooling/config.json")
    has_more_layers = any(module["type"].endswith("Dense") for module in said("modules.json"))
    is_usual = config.get("hidden_act") == "gelu" and config.get("position_embedding_type", "absolute") == "absolute"
    if config.get("model_type") not in _ENCODERS or not (is_usual and pooling) or has_more_layers:
        raise ValueError("it is not a sentence-transformers model made of BERT or XLM-RoBERTa and pooling alone")
    weights = {
        key.removeprefix("bert.").removeprefix("roberta."): value
        for key, value in load_file(folder / "model.safetensors").items()
    }
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    places = weights["embeddings.position_embeddings.weight"][first:]
    # Outside the graph, the table of words can be mapped into memory once for all processes.
    np.save(into / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    np.save(into / "places.npy", (places + weights["embeddings.token_type_embeddings.weight"][0]).astype(np.float32))
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(
        _graph(weights, config), into / "layers.onnx", per_channel=True, reduce_range=True, extra_options=options
    )
    shutil.copy(folder / "tokenizer.json", into)
    prompts = said("config_sentence_transformers.json").get("prompts") or {}
    if "e5" in name.lower().split("-"):  # These say so only in their model cards.
        prompts = {"query": "query: ", "passage": "passage: "} | prompts
    about = {
        "longest": min(said("sentence_bert_config.json").get("max_seq_length") or _LONGEST, len(places), _LONGEST),
        "takes_first": bool(pooling.get("pooling_mode_cls_token")),
        "before_question": prompts.get("query") or "",
        "before_passage": prompts.get("passage") or prompts.get("document") or "",
    }
    shutil.rmtree(fetched, ignore_errors=True)
    return about


def _graph(weights: _Weights, config: Mapping[str, Any]) -> onnx.ModelProto:
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def step(operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for one in inputs:
            if not isinstance(one, str):
                constants.append(numpy_helper.from_array(np.ascontiguousarray(one, np.float32), f"c{len(constants)}"))
            names.append(one if isinstance(one, str) else constants[-1].name)
        nodes.append(helper.make_node(operator, names, [output := f"v{len(nodes)}"], output, **attributes))
        return output

    def dense(value: str, name: str) -> str:
        return step("Add", step("MatMul", value, weights[f"{name}.weight"].T), weights[f"{name}.bias"])

    def normal(value: str, name: str) -> str:
        scale, shift = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return step("LayerNormalization", value, scale, shift, epsilon=config["layer_norm_eps"])

    value = normal("tokens", "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        matrix, bias = (
            np.concatenate([weights[f"{layer}.attention.self.{role}.{part}"] for role in ("query", "key", "value")])
            for part in ("weight", "bias")
        )
        heeded = step(
            "Attention", value, matrix.T, bias, domain="com.microsoft", num_heads=config["num_attention_heads"]
        )
        value = normal(
            step("Add", value, dense(heeded, f"{layer}.attention.output.dense")), f"{layer}.attention.output"
        )
        widened = step("Gelu", dense(value, f"{layer}.intermediate.dense"), domain="com.microsoft")
        value = normal(step("Add", value, dense(widened, f"{layer}.output.dense")), f"{layer}.output")
    ends = (
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, "length", config["hidden_size"]])]
        for name in ("tokens", value)
    )
    graph = helper.make_graph(nodes, "encoder", next(ends), next(ends), constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=versions, ir_version=8)
    quant_utils.add_pre_process_metadata(model)  # It is as plain as it can be, and needs no advice on that.
    return model
