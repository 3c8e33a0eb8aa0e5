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


def reference_vector(pieces):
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
    return x.mean(0) / np.linalg.norm(x.mean(0))


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "petit modèle"
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG))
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
    (matches,) = search(model, text_file("\n".join(pieces)), "doggy", "--top", "99")
    query = reference_vector("dog ##gy")
    expected = {line: query @ reference_vector(tokens) for line, tokens in pieces.items()}
    assert [line for _, _, line in matches] == sorted(expected, key=expected.get, reverse=True)
    for score, _, line in matches:
        assert score == pytest.approx(expected[line], abs=0.00051)


def test_thousands_of_lines_with_every_covered_character(model, text_file):
    file = text_file("\n".join(f"1{character}1" for character in CHARACTERS))
    reports = search(model, file, "1é1", "dog", "--top", "99999")
    assert [len(matches) for matches in reports] == [len(CHARACTERS)] * 2
    assert reports[0][0] == (1.0, CHARACTERS.index("E") + 1, "1E1")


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
    ("config.json", changed_config(hidden_act="relu"), "hidden_act gelu"),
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
