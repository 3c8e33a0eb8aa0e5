"""Libraries for text, as their quick starts use them, on the last 4.x release of transformers.

requirements-text-vision-audio.txt has their versions. One pretrained model of 90 MB is fetched.
"""

import os
import tempfile

import harness
import torch
import transformers
from harness import fill_weights, gradients, labels, randn
from torch import nn

os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", WANDB_MODE="disabled")

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["The cat sleeps.", "Stocks fell in Paris today.", "A dog barks.", "Banks raise rates."]
TRAINING = {
    "max_steps": 2,
    "per_device_train_batch_size": 4,  # all the texts, so that their order has no effect
    "logging_steps": 1,
    "report_to": "none",
    "use_cpu": True,
    "bf16": False,
}


def tokenizer():
    options = {"eos_token": "[SEP]", "model_input_names": ["input_ids", "attention_mask"]}
    return transformers.AutoTokenizer.from_pretrained(ENCODER, **options)


def tiny(kind, auto=transformers.AutoModelForCausalLM, **options):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 16, "vocab_size": 30522, "pad_token_id": 0}
    config = transformers.AutoConfig.for_model(kind, **sizes | options)
    return fill_weights(auto.from_config(config)).eval()


def saved_encoder(folder, kind="bert"):
    """A small one with no dropout."""
    options = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    tiny(kind, transformers.AutoModel, **options).save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return folder


def dataset(**columns):
    import datasets

    return datasets.Dataset.from_dict(columns)


def losses(trainer):
    trainer.train()
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def transformers_4_generation():
    results, tokens = {}, labels(50, 2, 5) + 1
    shared = {"vocab_size": 64, "num_key_value_heads": 1, "head_dim": 8}
    kinds = "gpt2 llama mistral mixtral qwen3 gemma2 phi3 gpt_neox bloom mamba"
    for kind in kinds.split():
        model = tiny(kind, **shared)
        results[kind] = [model.generate(tokens, max_new_tokens=3, num_beams=n) for n in (1, 2)]
        results[kind].append(gradients(model(tokens, labels=tokens).loss, model))
    for kind in ("t5", "bart"):
        sizes = {
            "decoder_attention_heads": 2,
            "decoder_layers": 1,
            "num_decoder_layers": 1,
            "decoder_start_token_id": 0,
        }
        model = tiny(kind, transformers.AutoModelForSeq2SeqLM, vocab_size=64, **sizes)
        results[kind] = model.generate(tokens, max_new_tokens=3), model(tokens, labels=tokens).loss
    return results


def transformers_4_training():
    model, words = tiny("llama"), tokenizer()
    data = dataset(**words(TEXTS))
    collate = transformers.DataCollatorForLanguageModeling(words, mlm=False)
    with tempfile.TemporaryDirectory() as folder:
        options = transformers.TrainingArguments(folder, save_steps=1, **TRAINING)
        trainer = transformers.Trainer(model, options, collate, data, processing_class=words)
        results = losses(trainer)
        trainer.train(f"{folder}/checkpoint-1")
        writer = transformers.pipeline("text-generation", f"{folder}/checkpoint-2")
        return results, writer(TEXTS[0], max_new_tokens=3, do_sample=False)


def sentence_transformers_3():
    import sentence_transformers as st

    vectors = st.SentenceTransformer(ENCODER).encode(TEXTS, convert_to_tensor=True)
    with tempfile.TemporaryDirectory() as folder:
        model = st.SentenceTransformer(saved_encoder(folder))
        options = st.SentenceTransformerTrainingArguments(folder, **TRAINING)
        loss = st.losses.CachedMultipleNegativesRankingLoss(model, mini_batch_size=2)
        data = dataset(anchor=TEXTS, positive=TEXTS[::-1])
        trained = losses(st.SentenceTransformerTrainer(model, options, data, loss=loss))
    return vectors, st.util.semantic_search(vectors[:1], vectors), trained


def trl_trainers():
    import trl

    def run(name, data, *models, **more):
        with tempfile.TemporaryDirectory() as folder:
            tiny("llama").save_pretrained(folder)
            options = getattr(trl, f"{name}Config")(folder, **TRAINING, **more)
            trainer = getattr(trl, f"{name}Trainer")
            shared = {"args": options, "train_dataset": data, "processing_class": tokenizer()}
            return losses(trainer(folder, *models, **shared))

    def reward(completions, **rest):
        return [float(len(text)) for text in completions]

    pairs = dataset(prompt=["Say: "] * 4, chosen=TEXTS, rejected=TEXTS[::-1])
    sampled = run("GRPO", dataset(prompt=TEXTS), reward, num_generations=2, max_completion_length=3)
    return run("SFT", dataset(text=TEXTS)), run("DPO", pairs), len(sampled)


def keybert_keywords():
    from keybert import KeyBERT

    return KeyBERT(ENCODER).extract_keywords(" ".join(TEXTS), use_mmr=True)


def bert_scores():
    from bert_score import score

    return score(TEXTS, TEXTS[::-1], model_type=ENCODER, num_layers=2)


def setfit_training():
    import setfit

    with tempfile.TemporaryDirectory() as folder:
        model = setfit.SetFitModel.from_pretrained(saved_encoder(folder))
        options = setfit.TrainingArguments(folder, batch_size=16, report_to="none")
        setfit.Trainer(model, options, dataset(text=TEXTS, label=[0, 1, 0, 1])).train()
        return model.predict_proba(TEXTS)


def flag_embeddings():
    from FlagEmbedding import FlagModel

    return FlagModel(ENCODER, use_fp16=False, devices="cpu").encode(TEXTS)


def model2vec_distillation():
    from model2vec.distill import distill_from_model

    return distill_from_model(
        tiny("bert", transformers.AutoModel), tokenizer(), pca_dims=None
    ).encode(TEXTS)


def gliner_entities():
    from gliner import GLiNER, GLiNERConfig

    with tempfile.TemporaryDirectory() as folder:
        config = GLiNERConfig(model_name=saved_encoder(folder, "deberta-v2"), hidden_size=16)
        model = fill_weights(GLiNER.from_config(config)).eval()
    return model.predict_entities(TEXTS[1], ["city", "date"], threshold=0.1)


def flair_tagger():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FLAIR_CACHE_ROOT"] = folder
        from flair import data, embeddings, models, trainers

        sentences = [data.Sentence(text) for text in TEXTS]
        for sentence in sentences:
            sentence[1:2].add_label("ner", "THING")
        corpus = data.Corpus(sentences, sentences, sentences)
        words = embeddings.TransformerWordEmbeddings(saved_encoder(folder))
        tags = corpus.make_label_dictionary("ner")
        options = {"hidden_size": 8, "word_dropout": 0, "locked_dropout": 0}
        tagger = fill_weights(models.SequenceTagger(words, tags, "ner", **options))
        trainers.ModelTrainer(tagger, corpus).train(folder, max_epochs=2, shuffle=False)
        tagger = models.SequenceTagger.load(f"{folder}/final-model.pt")
        return tagger.forward_loss(sentences), tagger.predict(sentences, return_loss=True)


def stanza_layers():
    """Its pipelines need models that only its own server has."""
    import stanza  # noqa: F401
    from stanza.models.common import biaffine, crf, hlstm

    x, tags = randn(2, 5, 4), labels(4, 2, 5)
    lstm = fill_weights(hlstm.HighwayLSTM(4, 4, 2, batch_first=True, bidirectional=True, pad=True))
    scorer = fill_weights(biaffine.DeepBiaffineScorer(4, 4, 4, 2))
    loss = fill_weights(crf.CRFLoss(4))(x, torch.zeros(2, 5, dtype=torch.bool), tags)
    return lstm(x, [5, 3]), scorer(x, x), loss


def crf_tagging():
    """Its default mask is of bytes."""
    from torchcrf import CRF

    model, scores = fill_weights(CRF(3)), randn(4, 2, 3)
    return gradients(model(scores, labels(3, 4, 2)), model), model.decode(scores)


def thinc_wrapper():
    import spacy  # noqa: F401
    from thinc import api

    model = api.PyTorchWrapper(fill_weights(nn.Linear(4, 2)))
    x = randn(3, 4).numpy()
    y, backward = model.begin_update(x)
    gradient = backward(y)
    model.finish_update(api.Adam(0.1))
    return y, gradient, model.from_bytes(model.to_bytes()).predict(x)


def transformer_lens_hooks():
    from transformer_lens import HookedTransformer

    sizes = {"n_layers": 2, "d_model": 8, "n_ctx": 8, "d_head": 4, "d_vocab": 50}
    model = fill_weights(HookedTransformer({**sizes, "act_fn": "gelu"}))
    tokens = labels(50, 1, 5)
    logits, cache = model.run_with_cache(tokens)
    hooks = [("blocks.0.attn.hook_z", lambda value, hook: value * 0)]
    return (
        logits,
        dict(cache.items()),
        model.run_with_hooks(tokens, return_type="loss", fwd_hooks=hooks),
    )


if __name__ == "__main__":
    harness.let_torchvision_import()
    harness.main(
        [
            transformers_4_generation,
            transformers_4_training,
            sentence_transformers_3,
            trl_trainers,
            keybert_keywords,
            bert_scores,
            setfit_training,
            flag_embeddings,
            model2vec_distillation,
            gliner_entities,
            flair_tagger,
            stanza_layers,
            crf_tagging,
            thinc_wrapper,
            transformer_lens_hooks,
        ]
    )
