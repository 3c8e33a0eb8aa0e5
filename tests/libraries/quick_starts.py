"""Hugging Face's libraries as their guides use them, with pretrained models that they download."""

import tempfile
from pathlib import Path

import harness
import numpy as np
import torch
from PIL import Image

harness.let_torchvision_import()

import accelerate  # noqa: E402
import datasets  # noqa: E402
import peft  # noqa: E402
import safetensors.torch  # noqa: E402
import sentence_transformers as st  # noqa: E402
import transformers as hf  # noqa: E402
from sentence_transformers.sentence_transformer import losses  # noqa: E402
from transformers import pipeline  # noqa: E402

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
GPT2 = "distilbert/distilgpt2"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = ["The cat sits on the mat.", "A cat rests on a rug.", "Stocks fell.", "Shares are down."]
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
BRIEF = {"max_steps": 2, "learning_rate": 1e-4, "report_to": [], "disable_tqdm": True}


def picture():
    y, x = np.mgrid[:120, :160]
    disc = (x - 80) ** 2 + (y - 60) ** 2 < 40**2
    return Image.fromarray(np.stack([disc * 255, y * 2, x], -1).astype(np.uint8))


def sound():
    t = np.arange(16000) / 16000
    return (0.3 * np.sin(2 * np.pi * 220 * t * (1 + t)) * np.sin(6 * t)).astype(np.float32)


def language_model(name=GPT2, **options):
    inputs = hf.AutoTokenizer.from_pretrained(name)("The capital of France is", return_tensors="pt")
    return hf.AutoModelForCausalLM.from_pretrained(name, **options), inputs


def text_classification():
    classify = pipeline("text-classification", SENTIMENT)
    rows = datasets.Dataset.from_dict({"text": TEXTS})
    streamed = classify(hf.pipelines.pt_utils.KeyDataset(rows, "text"), batch_size=3)
    return classify(TEXTS, top_k=None), list(streamed)


def named_entities():
    find = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="simple")
    return find("Ada Lovelace lived in London.")


def fill_mask():
    return pipeline("fill-mask", "distilbert/distilbert-base-uncased")("Paris is in [MASK].")


def translation():
    name = "google-t5/t5-small"
    texts = [f"translate English to German: {text}" for text in TEXTS[1:3]]
    inputs = hf.AutoTokenizer.from_pretrained(name)(texts, padding=True, return_tensors="pt")
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(name)
    scored = {"output_scores": True, "return_dict_in_generate": True}
    out = model.generate(**inputs, max_new_tokens=8, num_beams=2, **scored)
    steps = model.compute_transition_scores(out.sequences, out.scores, out.beam_indices)
    return out.sequences, out.sequences_scores, steps


def image_classification():
    return pipeline("image-classification", "microsoft/resnet-50")(picture())


def object_detection():
    processor = hf.AutoImageProcessor.from_pretrained(
        name := "facebook/detr-resnet-50", size={"shortest_edge": 128, "longest_edge": 256}
    )
    return pipeline("object-detection", name, image_processor=processor)(picture(), threshold=0.02)


def image_features():
    return np.array(pipeline("image-feature-extraction", "facebook/dinov2-small")(picture()))


def speech_by_ctc():
    transcribe = pipeline("automatic-speech-recognition", "facebook/wav2vec2-base-960h")
    return transcribe(sound(), return_timestamps="char"), transcribe.model(harness.randn(1, 4000))


def speech_with_timestamps():
    transcribe = pipeline("automatic-speech-recognition", "openai/whisper-tiny")
    options = {"max_new_tokens": 6, "num_beams": 1}
    return transcribe(sound(), return_timestamps="word", generate_kwargs=options)


def ways_to_generate():
    """Each way to sample is left with one token to choose from, since the draws differ."""
    model, inputs = language_model()
    ways = [
        {"do_sample": True, "top_k": 1, "temperature": 0.7, "num_return_sequences": 2},
        {"do_sample": True, "top_p": 1e-6, "typical_p": 0.99, "eta_cutoff": 1e-3},
        {"do_sample": True, "min_p": 1.0, "epsilon_cutoff": 1e-3},
        {"bad_words_ids": [[262]], "sequence_bias": [[[257], -9.0]], "suppress_tokens": [783]},
        {"cache_implementation": "static"},
        {"prompt_lookup_num_tokens": 2},
        {"assistant_model": model},
        {"guidance_scale": 1.5},
        {"stop_strings": ["the"], "tokenizer": hf.AutoTokenizer.from_pretrained(GPT2)},
    ]
    sampled = model.generate(**inputs, max_new_tokens=3, do_sample=True, num_beams=2)
    return sampled.shape, [model.generate(**inputs, max_new_tokens=3, **way) for way in ways]


def half_types():
    results = []
    for dtype in (torch.bfloat16, torch.float16):
        model, inputs = language_model("HuggingFaceTB/SmolLM2-135M-Instruct", dtype=dtype)
        results += [str(model.dtype), model.generate(**inputs, max_new_tokens=1)]
    return results


def device_maps():
    results = []
    with tempfile.TemporaryDirectory() as folder:
        offloaded = {"embeddings": "cpu", "encoder": "disk", "pooler": "cpu"}
        for device_map in ("auto", "cpu", offloaded):
            model = hf.AutoModel.from_pretrained(
                MINILM, device_map=device_map, offload_folder=folder
            )
            results += [model(torch.tensor([[101, 4937, 102]])), model.get_memory_footprint()]
    return results


def reranking():
    return st.CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").rank("Where is the cat?", TEXTS)


def embedding_tools():
    model = st.SentenceTransformer(MINILM)
    vectors = model.encode(TEXTS, convert_to_tensor=True)
    measures = st.util.cos_sim, st.util.dot_score, st.util.euclidean_sim, st.util.manhattan_sim
    return (
        [measure(vectors[:2], vectors[2:]) for measure in measures],
        st.util.paraphrase_mining(model, TEXTS),
        [sorted(x) for x in st.util.community_detection(vectors, 0.4, min_community_size=2)],
        model.encode(TEXTS, truncate_dim=32, normalize_embeddings=True),
        model.encode(TEXTS, output_value="token_embeddings"),
        model.encode(TEXTS, precision="ubinary")[:, :4],
    )


def sparse_embeddings():
    model = st.SparseEncoder("distilbert/distilbert-base-uncased", max_active_dims=16)
    vectors = model.encode(TEXTS)
    return (
        [model.similarity(vectors, vectors), model.similarity_pairwise(vectors, vectors)],
        [model.decode(vectors, 3), model.intersection(vectors[0], vectors).to_dense()],
        [st.util.semantic_search(vectors, vectors), st.util.euclidean_sim(vectors[0], vectors[2])],
    )


def training_embeddings():
    model = st.SentenceTransformer(MINILM, config_kwargs=NO_DROPOUT)
    rows = datasets.Dataset.from_dict({"anchor": TEXTS[:2], "positive": TEXTS[2:]})
    results = []
    with tempfile.TemporaryDirectory() as folder:
        options = st.SentenceTransformerTrainingArguments(folder, **BRIEF)
        for loss in (
            losses.MultipleNegativesRankingLoss,
            losses.CachedMultipleNegativesRankingLoss,
        ):
            trainer = st.SentenceTransformerTrainer(model, options, rows, loss=loss(model))
            results.append(trainer.train().training_loss)
        model.save_pretrained(folder)
        return results, st.SentenceTransformer(folder).encode(TEXTS)


def training_resumed():
    tokenizer = hf.AutoTokenizer.from_pretrained(MINILM)
    rows = datasets.Dataset.from_dict({"text": TEXTS, "label": [0, 0, 1, 1]})
    rows = rows.map(lambda batch: tokenizer(batch["text"]), batched=True)
    with tempfile.TemporaryDirectory() as folder:
        options = hf.TrainingArguments(folder, save_steps=1, label_smoothing_factor=0.1, **BRIEF)
        for checkpoint in (None, f"{folder}/checkpoint-1"):
            model = hf.AutoModelForSequenceClassification.from_pretrained(MINILM, **NO_DROPOUT)
            harness.fill_weights(model.classifier)
            trainer = hf.Trainer(model, options, train_dataset=rows, processing_class=tokenizer)
            trainer.train(resume_from_checkpoint=checkpoint)
        return trainer.predict(rows).predictions, trainer.evaluate(rows)["eval_loss"]


def training_on_a_stream():
    tokenizer = hf.AutoTokenizer.from_pretrained(MINILM)
    rows = datasets.Dataset.from_list([{**tokenizer(text), "label": 1} for text in TEXTS])
    model = hf.AutoModelForSequenceClassification.from_pretrained(MINILM, **NO_DROPOUT)
    harness.fill_weights(model.classifier)
    with tempfile.TemporaryDirectory() as folder:
        options = hf.TrainingArguments(folder, optim="adafactor", save_strategy="no", **BRIEF)
        stream = rows.to_iterable_dataset()
        trainer = hf.Trainer(model, options, train_dataset=stream, processing_class=tokenizer)
        return trainer.train().training_loss


def adapters():
    tokens = torch.tensor([[101, 4937, 102]])
    on = {"target_modules": ["query"]}
    configs = [
        peft.LoraConfig(use_dora=True, **on),
        peft.IA3Config(feedforward_modules=[], **on),
        peft.LoHaConfig(**on),
        peft.OFTConfig(**on),
    ]
    results = []
    for config in configs:
        model = peft.get_peft_model(hf.AutoModel.from_pretrained(MINILM), config).eval()
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                weight.data += 0.02 * harness.randn(*weight.shape, name=name)
                if "lora_A" in name or "hada" in name:  # these start at random
                    weight.data = 0.1 * harness.randn(*weight.shape, name=name)
        with tempfile.TemporaryDirectory() as folder:
            model.save_pretrained(folder)
            peft.AutoPeftModel.from_pretrained(folder).merge_and_unload().save_pretrained(folder)
            Path(folder, "adapter_config.json").unlink()
            results += [model(tokens), hf.AutoModel.from_pretrained(folder)(tokens)]
    return results


def accelerator():
    runner = accelerate.Accelerator(gradient_accumulation_steps=2)
    accelerate.utils.set_seed(0)
    columns = {"x": harness.randn(8, 3).numpy(), "y": [[float(i)] for i in range(8)]}
    rows = datasets.Dataset.from_dict(columns).with_format("torch")
    model = harness.fill_weights(torch.nn.Linear(3, 1))
    optimizer = torch.optim.AdamW(model.parameters(), 0.1)
    model, optimizer, loader, schedule = runner.prepare(
        model,
        optimizer,
        torch.utils.data.DataLoader(rows, 2),
        hf.get_cosine_schedule_with_warmup(optimizer, 1, 4),
    )
    for batch in loader:
        with runner.accumulate(model):
            runner.backward(torch.nn.functional.mse_loss(model(batch["x"]), batch["y"]))
            runner.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    with tempfile.TemporaryDirectory() as folder:
        runner.save_state(folder)
        model.weight.data.zero_()
        runner.load_state(folder)
    return model.state_dict(), runner.gather_for_metrics(batch["y"])


def mixed_precision():
    runner = accelerate.Accelerator(mixed_precision="bf16", cpu=True)
    model = runner.prepare(harness.fill_weights(torch.nn.Linear(3, 2)))
    runner.backward((result := model(harness.randn(4, 3))).sum())
    return result, model.weight.grad


def formatted_data():
    columns = {"image": [picture()] * 2, "ragged": [[1], [2, 3]], "flag": [True, False]}
    rows = datasets.Dataset.from_dict(columns)
    stream = rows.remove_columns("ragged").to_iterable_dataset(2).with_format("torch")
    made = datasets.Dataset.from_dict({"x": torch.eye(2)}).with_format("torch")
    doubled = made.map(lambda row: {"x": row["x"] * 2})
    loaded = list(torch.utils.data.DataLoader(stream, num_workers=1))
    return rows.with_format("torch")[:], loaded, doubled[:]


def tensor_files():
    dtypes = torch.float32, torch.bfloat16, torch.int64, torch.bool
    tensors = {str(dtype): harness.randn(3, 4).to(dtype) for dtype in dtypes}
    tensors |= {"scalar": torch.tensor(2.0), "empty": torch.ones(0, 2)}
    tied = torch.nn.Sequential(*[harness.fill_weights(torch.nn.Linear(2, 2))] * 2)
    with tempfile.NamedTemporaryFile() as file:
        safetensors.torch.save_file(tensors, file.name)
        with safetensors.safe_open(file.name, "pt") as opened:
            part = opened.get_slice("torch.bfloat16")[1:, :2].clone()
        results = [part, safetensors.torch.load(Path(file.name).read_bytes())]
        safetensors.torch.save_model(tied, file.name)
        safetensors.torch.load_model(tied, file.name)
        return results, safetensors.torch.load_file(file.name), safetensors.torch.save(tensors)


if __name__ == "__main__":
    harness.main(
        [
            text_classification,
            named_entities,
            fill_mask,
            translation,
            image_classification,
            object_detection,
            image_features,
            speech_by_ctc,
            speech_with_timestamps,
            ways_to_generate,
            half_types,
            device_maps,
            reranking,
            embedding_tools,
            sparse_embeddings,
            training_embeddings,
            training_resumed,
            training_on_a_stream,
            adapters,
            accelerator,
            mixed_precision,
            formatted_data,
            tensor_files,
        ],
        seconds=600,  # with a download
    )
