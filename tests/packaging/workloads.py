"""Small jobs for the libraries on the stand-in, whose right results are known without PyTorch."""

import io
import runpy
import sys
from contextlib import redirect_stdout

import numpy as np
import peft
import torch
import transformers
from sentence_transformers import SentenceTransformer


def embeddings():
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = model.encode(texts)
    published = [1, 0.6660, 0.1046]  # in the quickstart of sentence-transformers
    np.testing.assert_allclose(model.similarity(vectors, vectors)[0], published, atol=2e-4)


def chat(example):
    sys.stdin = io.StringIO("What is the capital of France?\n")
    with redirect_stdout(io.StringIO()) as printed:
        model = runpy.run_path(example)["model"]
    assert "Paris" in printed.getvalue(), printed.getvalue()
    assert model.lm_head.weight is model.get_input_embeddings().weight
    assert model.lm_head.weight.dtype == torch.uint8


def adapter():
    config = transformers.LlamaConfig(
        vocab_size=16, hidden_size=32, intermediate_size=32, num_hidden_layers=1,
        num_attention_heads=2, initializer_range=0.2,
    )  # fmt: skip
    transformers.LlamaForCausalLM(config).save_pretrained("base")
    base = transformers.AutoModelForCausalLM.from_pretrained("base")
    model = peft.get_peft_model(base, peft.LoraConfig(target_modules="all-linear"))
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.02)
    tokens = torch.tensor([[3, 14, 15, 9, 6, 5, 8, 7]])
    for _ in range(60):
        optimizer.zero_grad()
        model(tokens, labels=tokens).loss.backward()
        optimizer.step()
    model.save_pretrained("adapter")
    base = transformers.AutoModelForCausalLM.from_pretrained("base")
    merged = peft.PeftModel.from_pretrained(base, "adapter").merge_and_unload()
    assert merged.generate(tokens[:, :1], max_new_tokens=7).equal(tokens)


def sobol_sequence():
    """It needs SciPy, which the libraries bring."""
    engine = torch.quasirandom.SobolEngine(3)
    assert engine.draw(3).tolist() == [[0, 0, 0], [0.5, 0.5, 0.5], [0.75, 0.25, 0.25]]
    assert engine.fast_forward(2).draw(1).tolist() == [[0.875, 0.875, 0.125]]
    eighths = torch.quasirandom.SobolEngine(3, scramble=True).draw_base2(3).mul(8).floor()
    assert eighths.sort(0).values.T.tolist() == [list(range(8))] * 3


if __name__ == "__main__":
    torch.manual_seed(0)
    embeddings()
    adapter()
    sobol_sequence()
    chat(sys.argv[1])
