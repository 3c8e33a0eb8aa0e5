import json
import math
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from safetensors_writer import serialize
from support import BUILD, ROOT

EXAMPLE = ROOT / "examples" / "semantic_search"
PYTHON = [sys.executable, EXAMPLE / "search.py"]
C = [BUILD / "examples" / "search"]

# What the example's README says that the C tokenizer covers, with a few of each kind of ideograph.
BLOCKS = [
    (0x1, 0x6FF),
    (0x900, 0x97F),
    (0xE00, 0xE7F),
    (0x1100, 0x11FF),
    (0x1E00, 0x2BFF),
    (0x2E00, 0x3410),
    (0x4DB0, 0x4E10),
    (0x9FF0, 0xA010),
    (0xAC00, 0xAE60),
    (0xD790, 0xD7AF),
    (0xE000, 0xE010),
    (0xFE00, 0xFFFF),
    (0x1F1E6, 0x1F64F),
    (0x20000, 0x20010),
    (0xE0000, 0xE01FF),
]
CHARACTERS = [chr(c) for a, b in BLOCKS for c in range(a, b + 1) if chr(c) not in "\r\n"]
VOCAB = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "cat", "cats", "dog", "##gy", "un", "##able"]
VOCAB += CHARACTERS + [f"##{character}" for character in CHARACTERS]
WIDTH, HEADS, LAYERS, POSITIONS = 16, 2, 2, 24
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "num_attention_heads": HEADS,
    "num_hidden_layers": LAYERS,
    "max_position_embeddings": POSITIONS,
    "vocab_size": len(VOCAB),
    "layer_norm_eps": 1e-12,
}
NETWORK, OPTIONS, PIPELINE = "config.json", "tokenizer_config.json", "tokenizer.json"
MODULES, POOLING = "modules.json", "1_Pooling/config.json"
SENTENCES, USAGE = "sentence_bert_config.json", "config_sentence_transformers.json"


def random_weights():
    shapes = {
        "embeddings.word_embeddings": (len(VOCAB), WIDTH),
        "embeddings.position_embeddings": (POSITIONS, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            shapes[f"{layer}.attention.{part}"] = (WIDTH, WIDTH)
        shapes[f"{layer}.attention.output.LayerNorm"] = (WIDTH,)
        shapes[f"{layer}.intermediate.dense"] = (2 * WIDTH, WIDTH)
        shapes[f"{layer}.output.dense"] = (WIDTH, 2 * WIDTH)
        shapes[f"{layer}.output.LayerNorm"] = (WIDTH,)
    rng, weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = rng.normal(
            1 if "Norm" in name else 0, 1 if "word" in name else 0.2, shape
        )
        if not name.endswith("_embeddings"):
            weights[f"{name}.bias"] = rng.normal(0, 0.1, shape[0])
    return {name: array.astype(np.float32) for name, array in weights.items()}


WEIGHTS = random_weights()


def reference_vector(pieces, pooling="mean"):
    w = {name: array.astype(np.float64) for name, array in WEIGHTS.items()}

    def linear(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    ids = [VOCAB.index(piece) for piece in ["[CLS]", *pieces.split(), "[SEP]"]]
    x = w["embeddings.word_embeddings.weight"][ids]
    x += w["embeddings.token_type_embeddings.weight"][0]
    x = norm(x + w["embeddings.position_embeddings.weight"][: len(ids)], "embeddings")
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        q, k, v = (
            np.stack(np.split(linear(x, f"{layer}.attention.self.{part}"), HEADS, -1))
            for part in ("query", "key", "value")
        )
        odds = np.exp(q @ k.mT / math.sqrt(WIDTH / HEADS))
        context = np.concatenate(odds / odds.sum(-1, keepdims=True) @ v, -1)
        x = x + linear(context, f"{layer}.attention.output.dense")
        x = norm(x, f"{layer}.attention.output")
        hidden = linear(x, f"{layer}.intermediate.dense")
        hidden *= (1 + np.vectorize(math.erf)(hidden / math.sqrt(2))) / 2
        x = norm(x + linear(hidden, f"{layer}.output.dense"), f"{layer}.output")
    pooled = x[0] if pooling == "cls" else x.mean(0)
    return pooled / np.linalg.norm(pooled)


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "petit modèle"
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    (folder / "vocab.txt").write_bytes("".join(f"{piece}\n" for piece in VOCAB).encode())
    (folder / "model.safetensors").write_bytes(serialize(WEIGHTS))
    return folder


@pytest.fixture
def text_file(tmp_path):
    def write(content="cat\ndog\n"):
        path = tmp_path / "my notes.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def run(*command):
    return subprocess.run(command, capture_output=True, timeout=300, check=False)


def run_both(model, *args):
    return run(*PYTHON, "--model", model, *args), run(*C, model, *args)


def search(model, *args):
    """For each query its matches as (score, line number, line), on which both must agree."""
    python, c = run_both(model, *args)
    assert (python.returncode, python.stderr, c.returncode, c.stderr) == (0, b"", 0, b"")
    assert python.stdout.split(b"\n") == c.stdout.split(b"\n")
    pattern = re.compile(r"^ +(-?\d\.\d{3})  (\d+): (.*)$", re.MULTILINE)
    return [
        [(float(score), int(number), line) for score, number, line in pattern.findall(report)]
        for report in c.stdout.decode().split("\n\n")
    ]


def assert_both_refuse(model, *args, message, status=1):
    for result in run_both(model, *args):
        assert (result.returncode, result.stdout) == (status, b""), result.stderr
        assert message in result.stderr.decode()
        assert b"Traceback" not in result.stderr


def assert_scores(model, text_file, pieces, pooling="mean"):
    """`pieces` has the tokens that each line should become."""
    (matches,) = search(model, text_file("\n".join(pieces)), "doggy", "--top", "99")
    query = reference_vector("dog ##gy", pooling)
    expected = {line: query @ reference_vector(tokens, pooling) for line, tokens in pieces.items()}
    assert [line for _, _, line in matches] == sorted(expected, key=expected.get, reverse=True)
    for score, _, line in matches:
        assert score == pytest.approx(expected[line], abs=0.00051)


def change_settings(model, files):
    """Adds to config.json, and replaces the other files. None removes a file."""
    for name, settings in files.items():
        path = model / name
        path.parent.mkdir(exist_ok=True)
        if settings is None:
            path.unlink()
        else:
            path.write_text(
                json.dumps(CONFIG | settings if name == NETWORK else settings, indent=1)
            )


def test_scores_match_numpy(model, text_file):
    pieces = {
        "Cats, UNABLE!": "cats , un ##able !",
        "“Dóggy”—cat": "“ dog ##gy ” — cat",
        "c\x07a\u00adt\tЙΆ": "cat и ##\u03b1",
        "dog一cat 😀": "dog 一 cat 😀",
        "[SEP]": "[ s ##e ##p ]",
        "cat dogჵ cat": "cat [UNK] cat",
        "x" * 100: "x" + " ##x" * (POSITIONS - 3),
        "x" * 101: "[UNK]",
        "x" * 50 + "ჵ dog": "[UNK] dog",
        "cat " * 50_000 + "dog": "cat " * (POSITIONS - 2),
    }
    assert_scores(model, text_file, pieces)


@pytest.mark.parametrize(("is_uncased", "best"), [(True, "E"), (False, "é")])
def test_thousands_of_lines_with_every_covered_character(model, text_file, is_uncased, best):
    change_settings(model, {OPTIONS: {"do_lower_case": is_uncased}})
    file = text_file("\n".join(f"1{character}1" for character in CHARACTERS))
    reports = search(model, file, "1é1", "dog", "--top", "99999")
    assert [len(matches) for matches in reports] == [len(CHARACTERS)] * 2
    assert reports[0][0] == (1.0, CHARACTERS.index(best) + 1, f"1{best}1")


CASED = {"Cat": "C ##a ##t", "cat": "cat", "é": "é", "e\u0301": "e ##\u0301", "가": "가"}
UNCASED = {"do_lower_case": True}
FOLLOWED = {
    "cased": ({OPTIONS: {"do_lower_case": False, "strip_accents": None}}, CASED),
    "cased in tokenizer.json": (
        {
            OPTIONS: None,
            PIPELINE: {"model": {"lowercase": True}, "normalizer": {"lowercase": False}},
        },
        CASED,
    ),
    "whole Chinese words": (
        {OPTIONS: UNCASED | {"tokenize_chinese_chars": False, "unk_token": {"content": "[UNK]"}}},
        {"dog一丁": "dog ##一 ##丁"},
    ),
    "model_max_length": ({OPTIONS: UNCASED | {"model_max_length": 4}}, {"un cat dog": "un cat"}),
    "max_seq_length": (
        {OPTIONS: UNCASED | {"model_max_length": 4}, SENTENCES: {"max_seq_length": 5}},
        {"un cat dog cats": "un cat dog"},
    ),
    "a length beyond the positions": (
        {OPTIONS: UNCASED | {"model_max_length": 10**30}, SENTENCES: {"max_seq_length": 99}},
        {"cat " * 50: "cat " * (POSITIONS - 2)},
    ),
}


@pytest.mark.parametrize(("files", "pieces"), FOLLOWED.values(), ids=FOLLOWED)
def test_the_tokenizers_settings_are_followed(model, text_file, files, pieces):
    change_settings(model, files)
    assert_scores(model, text_file, pieces)


def modules(*steps):
    return [{"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in steps]


USUAL_STEPS = [("Transformer", ""), ("Pooling", "1_Pooling")]


@pytest.mark.parametrize(
    ("settings", "pooling"),
    [
        ({"pooling_mode": "mean"}, "mean"),
        ({"pooling_mode": "cls"}, "cls"),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "cls"),
    ],
)
def test_the_pooling_is_followed(model, text_file, settings, pooling):
    change_settings(model, {MODULES: modules(*USUAL_STEPS), POOLING: settings})
    assert_scores(model, text_file, {"cat": "cat", "unable cats": "un ##able cats"}, pooling)


@pytest.mark.parametrize(
    ("prefix", "weight", "bias"),
    [("bert.", "gamma", "beta"), ("bert.", "weight", "bias"), ("", "gamma", "beta")],
)
def test_berts_published_names(model, text_file, prefix, weight, bias):
    weights = {"cls.predictions.bias": np.zeros(3, np.float32)}
    for name, array in WEIGHTS.items():
        renamed = name.replace("Norm.weight", f"Norm.{weight}").replace("Norm.bias", f"Norm.{bias}")
        weights[prefix + renamed] = array
    (model / "model.safetensors").write_bytes(serialize(weights))
    assert_scores(model, text_file, {"unable cats": "un ##able cats"})


def test_spare_rows_and_an_uncased_vocabulary_with_no_settings(model, text_file):
    words = "embeddings.word_embeddings.weight"
    (model / "model.safetensors").write_bytes(serialize(WEIGHTS | {words: WEIGHTS[words][:64]}))
    (model / "vocab.txt").write_text("\n".join(VOCAB[:10]))
    change_settings(model, {NETWORK: {"vocab_size": 64}, OPTIONS: None})
    assert_scores(model, text_file, {"Unable CATS": "un ##able cats"})


REFUSED = [
    (OPTIONS, None, "has capitals: set do_lower_case"),
    (OPTIONS, UNCASED | {"strip_accents": False}, "do_lower_case and strip_accents differ"),
    (OPTIONS, {"do_lower_case": False, "strip_accents": True}, "strip_accents differ"),
    (OPTIONS, {"do_lower_case": "no"}, 'do_lower_case is "no"'),
    (OPTIONS, {"tokenizer_class": "BertJapaneseTokenizer"}, "tokenizer_class is"),
    (OPTIONS, {"do_basic_tokenize": False}, "do_basic_tokenize is false"),
    (OPTIONS, {"never_split": ["a.b"]}, "never_split is"),
    (OPTIONS, {"truncation_side": "left"}, 'truncation_side is "left"'),
    (OPTIONS, {"cls_token": {"content": "<s>"}}, 'cls_token.content is "<s>"'),
    (OPTIONS, {"added_tokens_decoder": {"9": {"content": "gpu"}}}, 'added token is "gpu"'),
    (PIPELINE, {"added_tokens": [{"special": True}, {"content": "gpu"}]}, 'token is "gpu"'),
    (PIPELINE, {"normalizer": {"type": "NFKC"}}, 'normalizer.type is "NFKC"'),
    (PIPELINE, {"model": {"type": "BPE"}}, 'model.type is "BPE"'),
    ("added_tokens.json", {"gpu": 9}, "added tokens are not supported"),
    (NETWORK, {"hidden_act": "gelu_new"}, 'hidden_act is "gelu_new"'),
    (NETWORK, {"position_embedding_type": "relative_key"}, "position_embedding_type is"),
    (NETWORK, {"is_decoder": True}, "is_decoder is true"),
    (NETWORK, {"vocab_size": len(VOCAB) - 1}, f"found {len(VOCAB)} lines"),
    (SENTENCES, {"max_seq_length": 2}, "max_seq_length is 2"),
    (POOLING, {"pooling_mode": "max"}, 'pooling_mode is "max"'),
    (POOLING, {"pooling_mode_lasttoken": True}, "pooling_mode_lasttoken is true"),
    (POOLING, {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": True}, "mean_tokens is"),
    (MODULES, modules(*USUAL_STEPS, ("Dense", "2_Dense")), "models.Dense"),
    (MODULES, modules(USUAL_STEPS[0], ("Pooling", "pool")), 'path is "pool"'),
    (MODULES, modules(*USUAL_STEPS), POOLING),
    (USAGE, {"default_prompt_name": "query"}, 'default_prompt_name is "query"'),
    (USAGE, {"similarity_fn_name": "dot"}, 'similarity_fn_name is "dot"'),
]


@pytest.mark.parametrize(("name", "settings", "message"), REFUSED, ids=[row[2] for row in REFUSED])
def test_other_settings_are_refused_by_name(model, text_file, name, settings, message):
    change_settings(model, {name: settings})
    assert_both_refuse(model, text_file(), "cat", message=message)


def test_line_endings_and_blank_lines(model, text_file):
    file = text_file("\ufeffcat\r\n\r\n \t\u00a0\rdog\n\nun\rcats")
    (matches,) = search(model, file, "cat", "--top", "9")
    assert sorted(match[1:] for match in matches) == [
        (1, "cat"),
        (4, "dog"),
        (6, "un"),
        (7, "cats"),
    ]


def test_half_precision_weights(model, text_file):
    halves = {name: array.astype(np.float16) for name, array in WEIGHTS.items()}
    (model / "model.safetensors").write_bytes(serialize(halves, misalign=1))
    assert search(model, text_file(), "--top", "1", "--", "dog") == [[(1.0, 2, "dog")]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no text to search"),
        (b"cat\r\n\ncaf\xe9\n", "line 3 is not UTF-8"),
        (b"cat\n\xed\xa0\x80", "line 2 is not UTF-8"),
        ("cat".encode("utf-16"), "line 1 is not UTF-8 text (it may be UTF-16)"),
    ],
)
def test_bad_text(model, text_file, content, message):
    assert_both_refuse(model, text_file(content), "cat", message=message)


def test_bad_arguments(model, text_file):
    file = text_file()
    assert_both_refuse(model, file, message="usage:", status=2)
    assert_both_refuse(model, file, "cat", "--top", "0", message="positive", status=2)
    assert_both_refuse(model, file, "cat", "--fast", message="--fast", status=2)
    assert_both_refuse(model, file, "cat", " ", message="query 2 is blank")
    assert_both_refuse(model, file, b"caf\xe9", message="not UTF-8")
    assert_both_refuse(model, model / "absent", "cat", message="No such file")
    assert_both_refuse(model, model, "cat", message="Is a directory")
    shutil.rmtree(model)
    assert_both_refuse(model, file, "cat", message=str(model))


def changed_config(**changes):
    return json.dumps(CONFIG | changes).encode()


BIAS = "encoder.layer.1.output.dense.bias"
DAMAGE = [
    ("config.json", b"<html>", "config.json: expected"),
    ("config.json", changed_config(hidden_act="relu"), 'hidden_act is "relu"'),
    (OPTIONS, b'{"do_lower_case": fal', "tokenizer_config.json: expected a JSON object"),
    (PIPELINE, b'{"a": "\\', "tokenizer.json: expected a JSON object"),
    (MODULES, b"[" * 100_000, "modules.json: expected a JSON array"),
    ("config.json", changed_config(num_attention_heads=0), "num_attention_heads is missing or"),
    ("config.json", changed_config(num_hidden_layers=3), "no tensor 'encoder.layer.2."),
    ("vocab.txt", b"[CLS]\n[SEP]\n[UNK]\n", "found 3 lines"),
    ("model.safetensors", serialize(WEIGHTS)[:-1], "cut short"),
    ("model.safetensors", serialize(WEIGHTS | {BIAS: np.zeros(3, np.float32)}), "[3]"),
    ("model.safetensors", serialize(WEIGHTS | {BIAS: WEIGHTS[BIAS] * np.nan}), "damaged"),
]


@pytest.mark.parametrize(("name", "content", "message"), DAMAGE, ids=[row[2] for row in DAMAGE])
def test_damaged_model(model, text_file, name, content, message):
    (model / name).write_bytes(content)
    assert_both_refuse(model, text_file(), "cat", message=message)


def test_minilm_finds_the_answers():
    fetched = run(*PYTHON, "--print-model-folder")
    if b"fetching it failed" in fetched.stderr:
        pytest.skip(f"all-MiniLM-L6-v2 cannot be fetched: {fetched.stderr.decode()}")
    assert fetched.returncode == 0, fetched.stderr
    answers = {
        "How do I keep bread from going stale?": "Wrap the loaf",
        "When is the last train to the airport?": "The final service",
        "My laptop will not turn on": "If the computer",
        "Which plants grow well in the shade?": "Ferns and hostas",
        "French custard dessert": "Crème brûlée",
    }
    reports = search(os.fsdecode(fetched.stdout.rstrip(b"\n")), EXAMPLE / "sample.txt", *answers)
    for matches, answer in zip(reports, answers.values(), strict=True):
        assert len(matches) == 3
        assert matches[0][2].startswith(answer)
