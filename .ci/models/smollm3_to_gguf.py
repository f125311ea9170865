"""Write the published weights of SmolLM3 as one BF16 GGUF file."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3

# numpy has no bfloat16, so such numbers are moved about as their bits.
BFloat16 = NDArray[np.uint16]


def read_tensors(shard: Path) -> Iterator[tuple[str, BFloat16]]:
    """Map a safetensors file: a header's length, that JSON header, then the data."""
    with shard.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise SystemExit(f"{shard}: {name} is {entry['dtype']}, not BF16")
        offset = data_start + entry["data_offsets"][0]
        yield name, np.memmap(shard, np.uint16, "r", offset, tuple(entry["shape"]))


def interleave_halves(weights: BFloat16, heads: int) -> BFloat16:
    """Reorder each head's rows: transformers rotates its two halves, llama.cpp adjacent pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_sizes(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        # A control token is never printed, and the server has to see <think> and <tool_call>.
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    texts, kinds = zip(*(tokens[number] for number in range(config["vocab_size"])), strict=True)

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe")
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_pad_token_id(config["pad_token_id"])
    writer.add_add_bos_token(False)


def add_tensors(writer: gguf.GGUFWriter, config: dict[str, Any], shard: Path) -> None:
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    for name, weights in read_tensors(shard):
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if gguf_name is None:
            raise SystemExit(f"{shard}: SmolLM3 has no tensor {name}")
        if name.endswith("q_proj.weight"):
            weights = interleave_halves(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave_halves(weights, config["num_key_value_heads"])

        if weights.ndim == 1:  # llama.cpp takes norms as float32, whose upper half a bfloat16 is
            writer.add_tensor(gguf_name, (weights.astype(np.uint32) << 16).view(np.float32))
        else:
            writer.add_tensor(gguf_name, weights, raw_dtype=gguf.GGMLQuantizationType.BF16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds config.json, tokenizer.json and the safetensors files")
    parser.add_argument("out", type=Path, help="the GGUF file to write")
    args = parser.parse_args()
    config = json.loads((args.folder / "config.json").read_bytes())

    writer = gguf.GGUFWriter(args.out, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)
    add_sizes(writer, config)
    add_tokenizer(writer, config, json.loads((args.folder / "tokenizer.json").read_bytes()))
    for shard in sorted(args.folder.glob("*.safetensors")):
        add_tensors(writer, config, shard)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
