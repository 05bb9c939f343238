"""Download Granite 4.0 350M and write it as a GGUF file for llama.cpp.

Usage: make_gguf.py DOWNLOAD_DIR OUT.gguf

llama.cpp's own converter needs PyTorch; one small model needs only numpy.
Its config names a hybrid of attention, Mamba and experts, but this size has only
attention layers and no experts, which is llama.cpp's plain `granite` architecture.
"""

import json
import os
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

REPO = "ibm-granite/granite-4.0-350m"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
ARCH = gguf.MODEL_ARCH.GRANITE
# Twice as fast as float32 on the CPU, and close to it. Four bits change what this model says.
MATRIX_TYPE = gguf.GGMLQuantizationType.Q8_0
FILE_TYPE = gguf.LlamaFileType.MOSTLY_Q8_0


def read_safetensors(path):
    """Yield each (name, float32 array). numpy has no bfloat16, so widen it by hand."""
    data = memoryview(path.read_bytes())
    body = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(bytes(data[8:body]))
    header.pop("__metadata__", None)
    for name, entry in sorted(header.items()):
        if entry["dtype"] != "BF16":
            sys.exit(f"{path}: {name} is {entry['dtype']}, not BF16")
        start, end = entry["data_offsets"]
        halves = np.frombuffer(data[body + start : body + end], dtype="<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleave_rope(weight, head_size):
    """Hugging Face rotates a head's row i with row i + half; llama.cpp, 2i with 2i + 1."""
    within_head = np.arange(head_size).reshape(2, -1).T.ravel()
    heads = np.arange(0, len(weight), head_size)
    return weight[np.add.outer(heads, within_head).ravel()]


def add_shape(out, config, head_size):
    out.add_context_length(config["max_position_embeddings"])
    out.add_vocab_size(config["vocab_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["shared_intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_dimension_count(head_size)
    out.add_rope_freq_base(float(config["rope_theta"]))
    out.add_attention_scale(config["attention_multiplier"])
    out.add_embedding_scale(config["embedding_multiplier"])
    out.add_residual_scale(config["residual_multiplier"])
    out.add_logit_scale(config["logits_scaling"])


def add_tokenizer(out, tokenizer, settings):
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    # llama.cpp leaves control tokens out of a reply's text, where <tool_call> has to show.
    added = {
        token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    out.add_tokenizer_model("gpt2")
    # llama.cpp's name for the pattern by which tokenizer.json splits text before merging.
    out.add_tokenizer_pre("dbrx")
    out.add_token_list(tokens)
    out.add_token_types([added.get(token, gguf.TokenType.NORMAL) for token in tokens])
    out.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(ids[settings["bos_token"]])
    out.add_eos_token_id(ids[settings["eos_token"]])
    out.add_unk_token_id(ids[settings["unk_token"]])
    out.add_pad_token_id(ids[settings["pad_token"]])
    out.add_add_bos_token(settings["add_bos_token"])


def as_llama(tensors):
    """Give the feed-forward matrices Llama's names. Granite stores the gate matrix above the up matrix, as one."""
    for name, weight in tensors:
        layer, _, matrix = name.partition(".shared_mlp.")
        if matrix == "input_linear.weight":
            gate, up = np.split(weight, 2)
            yield f"{layer}.mlp.gate_proj.weight", gate
            yield f"{layer}.mlp.up_proj.weight", up
        elif matrix == "output_linear.weight":
            yield f"{layer}.mlp.down_proj.weight", weight
        else:
            yield name, weight


def add_tensors(out, path, layers, head_size):
    names = gguf.get_tensor_name_map(ARCH, layers)
    for source, weight in as_llama(read_safetensors(path)):
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            sys.exit(f"{path}: llama.cpp has no place for {source}")
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            weight = interleave_rope(weight, head_size)
        if weight.ndim == 1:  # llama.cpp wants norms in float32
            out.add_tensor(name, weight)
        else:
            out.add_tensor(name, gguf.quantize(weight, MATRIX_TYPE), raw_dtype=MATRIX_TYPE)


def main(downloads, target):
    def fetch(name):
        return Path(hf_hub_download(REPO, name, revision=REVISION, cache_dir=downloads))

    config, tokenizer, settings = (
        json.loads(fetch(name).read_bytes()) for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    head_size = config["hidden_size"] // config["num_attention_heads"]

    # Renamed when whole, so that an interrupted run leaves nothing that looks finished.
    partial = target.with_suffix(f".{os.getpid()}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    out = gguf.GGUFWriter(partial, gguf.MODEL_ARCH_NAMES[ARCH])
    out.add_name(REPO)
    out.add_file_type(FILE_TYPE)
    out.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_shape(out, config, head_size)
    add_tokenizer(out, tokenizer, settings)
    out.add_chat_template(fetch("chat_template.jinja").read_text(encoding="utf-8"))
    add_tensors(out, fetch("model.safetensors"), config["num_hidden_layers"], head_size)
    try:
        out.write_header_to_file()
        out.write_kv_data_to_file()
        out.write_tensors_to_file()
        out.close()
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
