"""Writes a tiny Llama 2 with random weights: its name, its kind of tokenizer, and no chat template, as in the old files.

Usage: python tiny_llama2.py OUT.gguf
"""

import sys

import gguf
import numpy as np

WIDTH, LAYERS = 512, 8
random = np.random.default_rng(0)

# As in Llama 2, a digit is a token of its own and joins nothing, and unknown characters fall back to bytes.
pieces = ["▁", "▁-", "▁["] + [chr(code) for code in range(33, 127)]
with open("resources/prompt.json", encoding="utf8") as prompt:
    words = "".join(letter if letter.isalpha() else " " for letter in prompt.read()).split()
pieces += sorted({start + word[:end] for word in words for start in ("", "▁") for end in range(1, len(word) + 1)} - set(pieces))
kinds = gguf.TokenType
tokens = ["<unk>", "<s>", "</s>"] + [f"<0x{byte:02X}>" for byte in range(256)] + pieces

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_name("LLaMA v2")
writer.add_block_count(LAYERS)
writer.add_context_length(4096)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(64)
writer.add_head_count(4)
writer.add_head_count_kv(4)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_tokenizer_model("llama")
writer.add_token_list(tokens)
writer.add_token_scores([float(len(token) + 100 * token.startswith("▁")) for token in tokens])
writer.add_token_types([kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL] + [kinds.BYTE] * 256 + [kinds.NORMAL] * len(pieces))
writer.add_bos_token_id(1)
writer.add_eos_token_id(2)


def add(name: str, *shape: int) -> None:
    values = np.ones(shape) if len(shape) == 1 else random.normal(0, shape[1] ** -0.5, shape)
    writer.add_tensor(f"{name}.weight", values.astype(np.float32))


add("token_embd", len(tokens), WIDTH)
add("output", len(tokens), WIDTH)
add("output_norm", WIDTH)
for layer in range(LAYERS):
    for name in ("attn_norm", "ffn_norm"):
        add(f"blk.{layer}.{name}", WIDTH)
    for name in ("attn_q", "attn_k", "attn_v", "attn_output"):
        add(f"blk.{layer}.{name}", WIDTH, WIDTH)
    add(f"blk.{layer}.ffn_gate", 64, WIDTH)
    add(f"blk.{layer}.ffn_up", 64, WIDTH)
    add(f"blk.{layer}.ffn_down", WIDTH, 64)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
