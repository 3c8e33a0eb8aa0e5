"""The examples that run exported models, on small files of the same form as the real ones."""

import subprocess

import numpy as np
import pytest

import c10lite as torch
from program_cases import linear
from pt2_writer import Program
from support import BUILD, random_array
from toolchain import output

CLASSIFY, FINE_TUNE = BUILD / "examples" / "classify", BUILD / "examples" / "fine_tune"
COLOURS = {
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "orange": (0.8, 0.6, 0),
    "teal": (0, 0.6, 0.8),
    "purple": (0.6, 0, 0.8),
}


@pytest.fixture
def classifier(tmp_path):
    """It names the colours that are nearest to an image's mean."""
    p = Program()
    pixels = p.input("pixels", [p.size("height"), p.size("width"), 3], "uint8")
    names = np.array([[*name.encode().ljust(40, b"\0")] for name in COLOURS], np.uint8)
    weight = p.parameter("weight", np.array([*COLOURS.values()], np.float32) * 10)
    mean = p.call(
        "aten.mean.dim", self=p.call("aten.div.Tensor", self=pixels, other=255), dim=[0, 1]
    )
    scores = p.call(
        "aten.softmax.int", self=p.call("aten.linear", input=mean, weight=weight), dim=0
    )
    scores, best = p.call("aten.topk", self=scores, k=5, gives=("tensor", "tensor"))
    names = p.call("aten.index.Tensor", self=p.constant("names", names), indices=[best])
    p.returns((scores.shaped([5]), names.shaped([5, 40], "uint8")))
    return p.save(tmp_path / "colours.pt2")


def write_image(path, colour, width=3, height=2):
    pixel = bytes(int(255 * part) for part in COLOURS[colour])
    path.write_bytes(b"P6\n%d %d\n255\n" % (width, height) + pixel * width * height)
    return path


def failure_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    return result


def test_each_image_gets_its_best_classes(classifier, tmp_path):
    images = {
        write_image(tmp_path / f"{i}.ppm", colour, width=i + 2): colour
        for i, colour in enumerate([*COLOURS] * 3)
    }
    lines = output(CLASSIFY, classifier, *images).splitlines()
    for path, colour in images.items():
        own = [line.split()[-2:] for line in lines if line.startswith(f"{path}:")]
        assert len(own) == 5
        assert own[0][1] == colour
        assert float(own[0][0].rstrip("%")) > 50


@pytest.mark.parametrize(
    "content", [b"", b"P3\n1 1\n255\n0 0 0", b"P6 2 2 255 x", b"P6 -1 2 255 x"]
)
def test_a_bad_image_is_named_and_the_others_are_classified(classifier, tmp_path, content):
    (bad := tmp_path / "bad.ppm").write_bytes(content)
    result = failure_of(CLASSIFY, classifier, bad, write_image(tmp_path / "good.ppm", "red"))
    assert result.stderr.startswith(f"{bad}: ")
    assert result.stderr.endswith("cannot read it as a binary PPM of 8 bits\n")
    assert len(result.stdout.splitlines()) == 5


def test_a_missing_model_is_named(tmp_path):
    absent = tmp_path / "absent.pt2"
    assert "absent.pt2" in failure_of(CLASSIFY, absent, "image.ppm").stderr
    assert "absent.pt2" in failure_of(FINE_TUNE, absent, "data", tmp_path / "weights").stderr


def test_fine_tuning_learns_and_leaves_frozen_weights_and_the_file_alone(tmp_path):
    p = linear(np.zeros((2, 4), np.float32), np.zeros(2, np.float32))
    p.configs["weights"]["fc.bias"]["tensor_meta"]["requires_grad"] = False
    model, data, weights = p.save(tmp_path / "model.pt2"), tmp_path / "data", tmp_path / "weights"
    inputs = torch.from_numpy(random_array((64, 4)))
    labels = (inputs[:, 0] > inputs[:, 1]).long()
    torch.safetensors.save_file({"inputs": inputs, "labels": labels}, data)

    losses = [
        float(line.split()[-1]) for line in output(FINE_TUNE, model, data, weights).splitlines()
    ]
    assert losses[0] == 0.693
    assert losses[-1] < 0.4
    assert model.read_bytes() == p.to_bytes()
    module = torch.export.load(model).module()
    module.load_state_dict(torch.safetensors.load_file(weights))
    assert module.fc.bias.tolist() == [0, 0]
    assert (module(inputs).argmax(1) == labels).sum() >= 58
