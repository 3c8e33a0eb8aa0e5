"""Embeds and generates through the libraries, with whichever `torch` is on the path."""

import json
import sys
import time
import timeit
from pathlib import Path

from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoTokenizer

start, encoder_folder, decoder_folder = sys.argv[1:]
encoder = SentenceTransformer(encoder_folder)
encoder.encode("The first sentence.")
seconds_to_first = time.time() - float(start)

texts = [f"Sentence {i} is about {'bread and butter, ' * (i % 8)}nothing else." for i in range(128)]
vectors = encoder.encode(texts)
seconds_to_encode = min(timeit.repeat(lambda: encoder.encode(texts), number=1, repeat=2))
peak_mib = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

decoder = AutoModelForCausalLM.from_pretrained(decoder_folder, dtype="float32")
prompt = AutoTokenizer.from_pretrained(decoder_folder)("Once upon a time", return_tensors="pt")
tokens = decoder.generate(**prompt, max_new_tokens=4)
seconds_to_generate = timeit.timeit(
    lambda: decoder.generate(**prompt, min_new_tokens=32, max_new_tokens=32), number=1
)
figures = [seconds_to_first, peak_mib, seconds_to_encode, seconds_to_generate]
print(json.dumps({"figures": figures, "results": [*vectors[-1].tolist(), *tokens[0].tolist()]}))
