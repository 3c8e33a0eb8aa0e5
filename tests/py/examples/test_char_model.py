import codecs
import importlib
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import c10lite as torch
from c10lite.safetensors import load_file, safe_open, save_file
from support import BUILD, ROOT

EXAMPLE = ROOT / "examples" / "char_model"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(EXAMPLE)
    train = importlib.import_module("train")

TRAIN = [sys.executable, EXAMPLE / "train.py"]
GENERATE = [BUILD / "examples" / "generate"]
VERSE = 'Grüße, "世界"!\n\n\\ 😀\tok\n'
TEXT = VERSE * 10
TINY = train.Sizes(width=16, heads=2, layers=2, context=8)
RECIPE = train.Recipe(steps=100, batch=8, lr=0.02)
FLAGS = [f"--{name}={value}" for name, value in (vars(TINY) | vars(RECIPE)).items()]


def run(*command):
    return subprocess.run(command, capture_output=True, timeout=120, check=False)


def generate(*args):
    result = run(*GENERATE, *args)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


def assert_refused(result, message):
    assert (result.returncode, result.stdout) == (1, b""), result.stderr
    (line,) = result.stderr.decode().splitlines()
    assert message in line


def take_steps(trainer, count):
    return [trainer.step() for _ in range(count)]


def metadata_of(path):
    with safe_open(path) as file:
        return file.metadata()


@pytest.fixture(scope="module")
def text_file(tmp_path_factory):
    """As a Windows editor saves it."""
    path = tmp_path_factory.mktemp("char_model") / "mes poèmes.txt"
    path.write_bytes(codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode())
    return path


@pytest.fixture(scope="module")
def whole_run(text_file):
    result = run(*TRAIN, text_file, *FLAGS, "--checkpoint", text_file.with_suffix(".safetensors"))
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture
def checkpoint(text_file, whole_run):
    return text_file.with_suffix(".safetensors")


@pytest.fixture
def restores_threads():
    before = torch.get_num_threads()
    yield
    torch.set_num_threads(before)


def test_training_shows_a_bar_and_a_falling_loss(whole_run):
    assert b"0/100" in whole_run.stderr
    losses = [float(loss) for loss in re.findall(rb"loss (\S+)", whole_run.stdout)]
    assert losses[-1] < losses[0] / 10


def test_each_report_has_a_line_that_the_model_wrote(whole_run):
    glimpses = re.findall(r"loss \S+  (.*)", whole_run.stdout.decode())
    learnt = re.sub(r"\s", " ", TEXT)
    assert [len(glimpse) for glimpse in glimpses] == [train.GLIMPSE_LENGTH] * 11
    assert all(glimpse.startswith(learnt[: train.GLIMPSE_PROMPT]) for glimpse in glimpses)
    assert glimpses[0][: len(VERSE)] != learnt[: len(VERSE)] == glimpses[-1][: len(VERSE)]


def test_a_glimpse_leaves_the_training_as_it_was():
    watched, unwatched = (train.Trainer(TEXT, TINY, RECIPE) for _ in range(2))
    watched.glimpse()
    assert take_steps(watched, 2) == take_steps(unwatched, 2)


def test_training_goes_on_where_the_terminal_lacks_a_character(text_file, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    result = run(*TRAIN, text_file, *FLAGS, "--steps=1", "--checkpoint", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    assert b"Gr??e" in result.stdout


def test_the_vocabulary_has_no_byte_order_mark_or_cr(checkpoint):
    assert metadata_of(checkpoint)["vocabulary"] == "".join(sorted(set(TEXT)))


def test_the_last_line_needs_no_ending(tmp_path):
    (tmp_path / "text").write_bytes(b"a\rb\n\nc")
    assert train.read_text(tmp_path / "text") == "a\nb\n\nc\n"


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (None, [], "No such file"),
        (b"", [], "there is no text"),
        (codecs.BOM_UTF8 + b"\r\n" * 99, [], "there is no text"),
        (b"x" * 63, [], "it has 64 characters, and a context of 64 needs 65"),
        ("one\r\ncafé".encode("latin-1"), [], "line 2 is not UTF-8"),
        (TEXT.encode("utf-16"), [], "may be UTF-16"),
        (TEXT.encode(), ["--heads=3"], "cannot be split into 3 heads"),
        (TEXT.encode(), ["--lr=nan"], "lr must be a positive number"),
        (TEXT.encode(), ["--device=abacus"], "abacus"),
        (TEXT.encode(), ["--resume"], "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_training_refuses(tmp_path, content, flags, message):
    if content is not None:
        (tmp_path / "text").write_bytes(content)
    assert_refused(
        run(*TRAIN, tmp_path / "text", "--checkpoint", tmp_path / "out", *flags), message
    )
    assert not (tmp_path / "out").exists()


def test_the_shortest_text_trains():
    trainer = train.Trainer(TEXT[: TINY.context + 1], TINY, RECIPE)
    losses = take_steps(trainer, 10)
    assert losses[-1] < losses[0]


def test_the_model_and_the_batches_go_to_the_device():
    trainer = train.Trainer(TEXT, TINY, RECIPE, "meta")
    assert all(tensor.is_meta for tensor in [*trainer.model.parameters(), *trainer.draw_batch()])


def test_a_diverged_model_does_not_replace_the_checkpoint(tmp_path):
    trainer = train.Trainer(TEXT, TINY, replace(RECIPE, lr=1e30))
    trainer.save(tmp_path / "out")
    before = (tmp_path / "out").read_bytes()
    take_steps(trainer, 3)
    with pytest.raises(ValueError, match="diverged"):
        trainer.save(tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == before


@pytest.mark.usefixtures("restores_threads")
def test_resuming_gives_the_same_bits_at_any_thread_count(tmp_path):
    # Large enough for the kernels to split their work.
    sizes, recipe = train.Sizes(width=64, layers=1), train.Recipe(steps=6, batch=16)
    torch.set_num_threads(1)
    whole = train.Trainer(TEXT, sizes, recipe)
    expected = take_steps(whole, 6)
    whole.save(tmp_path / "whole")

    train.Trainer(TEXT, sizes, recipe).save(tmp_path / "parts")
    losses = []
    for threads in (2, 5, 3):
        torch.set_num_threads(threads)
        part = train.Trainer.resume(tmp_path / "parts", TEXT)
        losses += take_steps(part, 2)
        part.save(tmp_path / "parts")
    assert losses == expected
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_a_stopped_run_resumes_to_the_same_file(text_file, checkpoint, tmp_path, stop):
    # The signal comes in the middle of a step, between the optimizer and the schedule.
    code = f"""if True:
        import signal, train
        from c10lite.optim.lr_scheduler import LambdaLR

        def step(self, step=LambdaLR.step):
            if self.last_epoch == 72:
                signal.raise_signal({int(stop)})
            step(self)

        LambdaLR.step = step
        train.main()
    """
    path = tmp_path / "stopped"
    args = [text_file, "--checkpoint", path]
    stopped = subprocess.run(
        [sys.executable, "-c", code, *args, *FLAGS],
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(EXAMPLE), *sys.path])},
        capture_output=True,
        check=False,
    )
    assert stopped.returncode == -stop, stopped.stderr
    assert b"has step 73 of 100" in stopped.stdout
    assert b"Traceback" not in stopped.stderr
    assert list(tmp_path.iterdir()) == [path]
    assert run(*TRAIN, *args, "--resume").returncode == 0
    assert path.read_bytes() == checkpoint.read_bytes()


def test_resuming_refuses_what_would_be_another_run(text_file, checkpoint, tmp_path):
    result = run(*TRAIN, text_file, "--checkpoint", checkpoint, "--resume", "--steps=200")
    assert_refused(result, "has --steps 100, which cannot be changed")
    with pytest.raises(ValueError, match="another text"):
        train.Trainer.resume(checkpoint, TEXT + VERSE)
    save_file(load_file(checkpoint), tmp_path / "foreign")
    with pytest.raises(ValueError, match="not a checkpoint"):
        train.Trainer.resume(tmp_path / "foreign", TEXT)


@pytest.mark.parametrize("prompt", ["", "😀", "ok\n世界", VERSE[::-1]])
def test_the_logits_in_c_are_those_in_python(checkpoint, prompt):
    trainer = train.Trainer.resume(checkpoint, TEXT)
    ids = [trainer.vocabulary.index(character) for character in prompt or "\n"]
    expected = trainer.model(torch.tensor([ids[-TINY.context :]]))[0, -1].tolist()
    actual = [float(line) for line in generate(checkpoint, "--prompt", prompt, "--logits").split()]
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-5, strict=True)


@pytest.mark.parametrize("temperature", ["0", "1e-320", "0.05"])
def test_c_recites_what_was_learnt(checkpoint, temperature):
    text = generate(checkpoint, "--prompt", "Grü", "--length", "50", "--temperature", temperature)
    assert text == TEXT[:53] + "\n"


@pytest.fixture(scope="module")
def reciter(tmp_path_factory):
    """Gives a checkpoint that knows a line by heart."""

    def learn(line):
        trainer = train.Trainer(line * 10, TINY, RECIPE)
        take_steps(trainer, RECIPE.steps)
        path = tmp_path_factory.mktemp("reciter") / "model"
        trainer.save(path)
        return path

    return learn


def test_c_finishes_its_sentence(reciter):
    args = [reciter("Pi=3.14, no? “Yes!”\n"), "--prompt", "Pi", "--temperature", "0"]
    question, both = "Pi=3.14, no?\n", "Pi=3.14, no? “Yes!”\n"
    for length, expected in {0: question, 3: question, 10: question, 11: both}.items():
        assert generate(*args, "--finish-sentence", "--length", str(length)) == expected


def test_c_gives_up_on_a_sentence_that_never_ends(reciter):
    args = [reciter("and on\n"), "--temperature", "0", "--length", "5"]
    assert generate(*args, "--finish-sentence") == ("and on\n" * 50)[:305] + "\n"


def test_the_seed_decides_the_text(checkpoint):
    first, again, other = (
        generate(checkpoint, "--temperature", "3", "--length", "99", "--seed", seed)
        for seed in "112"
    )
    assert first == again != other
    assert len(first) == 100
    assert set(first) <= set(TEXT)


def test_a_prompt_may_have_a_byte_order_mark_and_crlf(checkpoint):
    windows, plain = (
        generate(checkpoint, "--logits", "--prompt", prompt)
        for prompt in ("\ufeffok\r\nG", "ok\nG")
    )
    assert windows == plain


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ("Grö", 'U+00F6 "ö", which is not in the training text'),
        ("😁", "U+1F601"),
        ("\x1b", "U+001B"),
        (b"Gr\xfc", "not UTF-8"),
        ("世".encode()[:2], "not UTF-8"),
        (b"\xed\xa0\x80", "not UTF-8"),
    ],
)
def test_c_refuses_a_prompt(checkpoint, prompt, message):
    assert_refused(run(*GENERATE, checkpoint, "--prompt", prompt), message)


@pytest.mark.parametrize(
    "args",
    [
        ["--length", "-1"],
        ["--length"],
        ["--seed", "9" * 20],
        ["--temperature", "nan"],
        ["--temperature", "-1"],
        ["--prompt"],
        ["--top"],
    ],
)
def test_c_refuses_an_option(checkpoint, args):
    result = run(*GENERATE, checkpoint, *args)
    assert (result.returncode, result.stdout) == (2, b"")
    assert args[0] in result.stderr.decode().splitlines()[-1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": "pt"}, "not a checkpoint"),
        ({"heads": "0"}, 'no valid size for "heads"'),
        ({"layers": "3"}, "model.blocks.2"),
        ({"width": "8"}, "layer_norm"),
        ({"vocabulary": ""}, "no vocabulary"),
        ({"vocabulary": "\nab"}, "does not fit its weights"),
    ],
)
def test_c_refuses_wrong_metadata(checkpoint, tmp_path, changes, message):
    save_file(load_file(checkpoint), tmp_path / "wrong", metadata_of(checkpoint) | changes)
    assert_refused(run(*GENERATE, tmp_path / "wrong"), message)


def test_c_refuses_a_missing_or_damaged_file(checkpoint, tmp_path):
    path = tmp_path / "damaged"
    assert_refused(run(*GENERATE, path), "No such file")
    path.write_bytes(checkpoint.read_bytes()[:-1])
    assert_refused(run(*GENERATE, path), str(path))
    tensors = load_file(checkpoint)
    tensors["model.norm.bias"][0] = float("nan")
    save_file(tensors, path, metadata_of(checkpoint))
    assert_refused(run(*GENERATE, path), "not finite")
