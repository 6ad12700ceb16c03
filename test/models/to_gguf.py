"""Downloads a SmolLM2 instruct model from Hugging Face and writes it as an 8-bit GGUF file.

Usage: python to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct OUT.gguf
"""

import json
import os
import sys

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

repository, out = sys.argv[1:]


def read_json(name: str) -> dict:
    with open(hf_hub_download(repository, name), encoding="utf8") as file:
        return json.load(file)


def tensors():
    """Yields each bfloat16 tensor of the safetensors file as float32."""
    data = np.memmap(hf_hub_download(repository, "model.safetensors"), np.uint8, "r")
    start = 8 + int(data[:8].view(np.uint64)[0])
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16"
            first, last = entry["data_offsets"]
            halves = data[start + first : start + last].view(np.uint16)
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleaved(weight: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


config, tokenizer = read_json("config.json"), read_json("tokenizer.json")
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(out + ".partial", "llama")
writer.add_name(repository.split("/")[1].replace("-", " "))
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(vocabulary)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in vocabulary])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, weight in tensors():
    kind = name.split(".")[-2]
    weight = interleaved(weight, heads[kind]) if kind in heads else weight
    precision = gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(weight, precision), raw_dtype=precision)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
os.replace(out + ".partial", out)
