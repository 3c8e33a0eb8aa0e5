"""The events that SummaryWriter writes, read back beside those of PyTorch's."""

import io

import numpy as np
import pytest
import torch.utils.tensorboard
from PIL import Image
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData
from tensorboard.util.tensor_util import make_ndarray

import c10lite.utils.tensorboard

NOISE = np.random.default_rng(0).random((10, 3, 4, 5), np.float32)
CALLS = [
    "add_scalar('loss/train', x[0, 0, 0, :1].requires_grad_(), 3, 5.0)",
    "add_scalar('a', 0.1, new_style=True, double_precision=True)",
    "add_scalars('m/x', {'p': 1, 'q': x.max()}, 2)",
    "add_tensor('a', x[0, 0])",
    "add_text('a', 'é *b*', 1)",
    "add_histogram('a', x - 0.5, 1)",
    "add_histogram('a', x, bins=11, max_bins=4)",
    "add_histogram_raw('a', 0, 1, 3, 2, 2, [0.5, 1], [1, 2])",
    "add_image('a', x[0] * 2 - 0.5)",
    "add_image('a', (x[0, 0] * 255).byte(), dataformats='HW')",
    "add_images('a', x)",
    "add_images('a', x[:2, :, :, :1].numpy(), dataformats='NHWC')",
    "add_audio('a', x.view(1, -1), sample_rate=8000)",
    "add_pr_curve('a', x[0].flatten() > 0.5, x[1].flatten(), num_thresholds=9)",
    "add_hparams({'r': 0.1, 's': 'x', 'b': True, 'n': None}, {'m': 1}, {'s': ['x', 'y']}, 'run')",
]


def content_of(value):
    plugin = value.metadata.plugin_data
    if plugin.plugin_name == "hparams":
        return HParamsPluginData.FromString(plugin.content)
    if value.HasField("image"):
        pixels = np.asarray(Image.open(io.BytesIO(value.image.encoded_image_string)))
        return pixels.tolist(), value.image.height, value.image.width, value.image.colorspace
    if value.HasField("tensor"):
        return plugin, value.tensor.dtype, make_ndarray(value.tensor).tolist()
    return value


def events_of(library, call, folder):
    with library.utils.tensorboard.SummaryWriter(folder) as writer:
        eval(f"writer.{call}", {"writer": writer, "x": library.tensor(NOISE)})
    return [
        (path.parent.relative_to(folder), event.step, value.tag, content_of(value))
        for path in sorted(folder.rglob("events.*"))
        for event in LegacyEventFileLoader(str(path)).Load()
        for value in event.summary.value
    ]


@pytest.mark.parametrize("call", CALLS)
def test_the_events_are_pytorchs(call, tmp_path):
    expected = events_of(torch, call, tmp_path / "theirs")
    assert expected
    assert events_of(c10lite, call, tmp_path / "ours") == expected


def test_a_closed_writer_begins_a_new_file_and_a_graph_is_refused(tmp_path):
    writer = c10lite.utils.tensorboard.SummaryWriter(tmp_path, purge_step=4)
    writer.close()
    (first,) = tmp_path.iterdir()
    assert [x.step for x in LegacyEventFileLoader(str(first)).Load() if x.session_log.status] == [4]
    with writer:
        writer.add_scalar("a", 1)
        with pytest.raises(NotImplementedError, match="add_graph"):
            writer.add_graph(c10lite.nn.ReLU())
    assert len(list(tmp_path.iterdir())) == 2
