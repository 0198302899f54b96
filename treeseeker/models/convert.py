"""Llama and SmolLM3 safetensors to GGUF, one tensor at a time and without torch."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16, which most weights are stored in)
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm  # type: ignore[import-untyped]

ARCHITECTURES = ("llama", "smollm3")
"""They have the same tensors. llama.cpp knows which of SmolLM3's layers take no positions."""
ROWS_AT_ONCE = 512
"""Quantizing makes several float32 copies of its input, so it gets a little at a time."""


@dataclass(frozen=True)
class _Tensor:
    file: Path
    source_name: str
    name: str
    shape: tuple[int, ...]
    kind: Kind


def why_unconvertible(config: dict[str, Any]) -> str | None:
    """Asked of `config.json` alone, so that nobody downloads gigabytes to be refused."""
    if (architecture := config.get("model_type")) not in ARCHITECTURES:
        known = " and ".join(ARCHITECTURES)
        return f"its architecture is {architecture}, and only {known} are converted"
    if "quantization_config" in config:
        return "its weights are already quantized for another runtime"
    if (rope := _rope(config)["rope_type"]) not in ("default", "llama3"):
        return f"it scales positions by the {rope} method"
    return None


def convert(folder: Path, target: Path, kind: Kind = Kind.Q4_0) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    tensors = list(_tensors(folder, config, kind))
    writer = gguf.GGUFWriter(target, config["model_type"])
    try:
        _describe_model(writer, config)
        _describe_tokenizer(writer, folder, config)
        for tensor in tensors:
            size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind))
            writer.add_tensor_info(tensor.name, tensor.shape, np.dtype("f4"), size, tensor.kind)
        if (factors := _rope_factors(config)) is not None:
            writer.add_tensor_info(
                "rope_freqs.weight", factors.shape, factors.dtype, factors.nbytes
            )
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tqdm(tensors, desc="Converting", unit="tensor", leave=False, disable=None):
            writer.write_tensor_data(_quantized(tensor, config))
        if factors is not None:
            writer.write_tensor_data(factors)
    finally:
        writer.close()


def _tensors(folder: Path, config: dict[str, Any], kind: Kind) -> Iterator[_Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for file in sorted(folder.glob("model*.safetensors")):
        with safe_open(file, framework="np") as weights:
            for source in weights.keys():  # noqa: SIM118  (not a dict)
                if source.endswith("rotary_emb.inv_freq"):
                    continue
                name = names.get_name(source, try_suffixes=(".weight", ".bias"))
                if name is None:
                    raise ValueError(f"{source} is no part of the llama architecture")
                shape = tuple(weights.get_slice(source).get_shape())
                yield _Tensor(file, source, name, shape, _kind_for(name, shape, kind))


def _kind_for(name: str, shape: tuple[int, ...], wanted: Kind) -> Kind:
    if len(shape) == 1 or shape[-1] % gguf.GGML_QUANT_SIZES[wanted][0]:
        return Kind.F32
    # These two choose every token, and lose the most at four bits.
    return Kind.Q8_0 if name in ("token_embd.weight", "output.weight") else wanted


def _quantized(tensor: _Tensor, config: dict[str, Any]) -> NDArray[Any]:
    # Opened anew for each tensor: the pages of a mapped file stay resident until it is closed.
    with safe_open(tensor.file, framework="np") as weights:
        values = weights.get_tensor(tensor.source_name)
    if ".attn_q." in tensor.name:
        values = _in_rotary_order(values, config["num_attention_heads"])
    elif ".attn_k." in tensor.name:
        values = _in_rotary_order(values, _key_heads(config))
    return np.concatenate(
        [
            gguf.quantize(values[start : start + ROWS_AT_ONCE].astype(np.float32), tensor.kind)
            for start in range(0, len(values), ROWS_AT_ONCE)
        ]
    )


def _in_rotary_order(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers rotates the two halves of a head together; llama.cpp rotates neighbours."""
    return rows.reshape(heads, 2, -1, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)


def _key_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    theta = config.get("rope_theta", 10_000)
    return {"rope_type": given.get("type", "default"), "rope_theta": theta, **given}


def _rope_factors(config: dict[str, Any]) -> NDArray[np.float32] | None:
    """Llama 3 slows its long wavelengths, keeps its short ones, and blends those between."""
    rope, size = _rope(config), _head_size(config)
    if rope["rope_type"] != "llama3":
        return None
    wavelengths = 2 * np.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    kept = np.clip((turns - low) / (high - low), 0, 1)
    return np.asarray(1 / ((1 - kept) / rope["factor"] + kept), dtype=np.float32)


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_heads(config))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(_rope(config)["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    size = config["vocab_size"]
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    model = tokenizer["model"]
    sentencepiece = bool(model.get("byte_fallback"))
    tokens = [f"[PAD{number}]" for number in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for text, number in model["vocab"].items():
        byte = sentencepiece and re.fullmatch(r"<0x[0-9A-F]{2}>", text)
        tokens[number], types[number] = text, gguf.TokenType.BYTE if byte else gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        role = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], types[added["id"]] = added["content"], role
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    if sentencepiece:
        # llama.cpp merges these by score, so an earlier merge must score higher.
        ranks: dict[str, int] = {}
        for rank, pair in enumerate(model["merges"]):
            ranks.setdefault("".join(pair.split(" ") if isinstance(pair, str) else pair), rank)
        writer.add_tokenizer_model("llama")
        writer.add_token_scores([-float(ranks.get(token, 1e9)) for token in tokens])
    else:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(_word_splitter(json.dumps(tokenizer.get("pre_tokenizer")), config))
    gguf.SpecialVocab(folder, load_merges=not sentencepiece).add_to_gguf(writer, quiet=True)


def _word_splitter(pre_tokenizer: str, config: dict[str, Any]) -> str:
    """llama.cpp knows the ways of splitting words by name, not by their rules."""
    if config["model_type"] == "smollm3":
        return "smaug-bpe"  # Llama 3's rules, with no token put before the text.
    if '"Digits"' in pre_tokenizer:
        return "smollm"
    return "llama-bpe" if "{1,3}" in pre_tokenizer else "gpt-2"
