"""A chat in the terminal, with int8 weights. After `pip install . ./py/standin transformers`."""

import sys

from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer

from c10lite.quantization import quantize_

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = quantize_(AutoModelForCausalLM.from_pretrained(NAME, dtype="float32"), "int8")
streamer = TextStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True)

print("Type a message, or Ctrl-D to leave.", file=sys.stderr)
messages = []
for line in filter(str.strip, sys.stdin):
    messages.append({"role": "user", "content": line.strip()})
    prompt = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt"
    )
    tokens = model.generate(**prompt, max_new_tokens=256, streamer=streamer)
    reply = tokenizer.decode(tokens[0, prompt.input_ids.shape[1] :], skip_special_tokens=True)
    messages.append({"role": "assistant", "content": reply})
