"""Makes TensorBoard's Summary messages from tensors, arrays and numbers."""

from __future__ import annotations

import io
import wave
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from tensorboard.compat.proto.summary_pb2 import HistogramProto, Summary, SummaryMetadata
from tensorboard.plugins.hparams import api_pb2, metadata, plugin_data_pb2
from tensorboard.plugins.pr_curve import metadata as pr_curve_metadata
from tensorboard.util.tensor_util import make_tensor_proto

from ... import Tensor, bfloat16

_GRID_COLUMNS = 8
_LEAST_COUNT = 1e-7  # keeps 0 / 0 out of precision and recall


def as_array(value: Any) -> Any:
    if isinstance(value, Tensor):
        return (value.float() if value.dtype is bfloat16 else value).numpy(force=True)
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected a tensor, an array or numbers, not {type(value).__name__}")
    return array


def _summary(tag: str, **fields: Any) -> Any:
    return Summary(value=[Summary.Value(tag=tag, **fields)])


def for_plugin(plugin: str, tag: str, array: Any) -> Any:
    about = SummaryMetadata(plugin_data=SummaryMetadata.PluginData(plugin_name=plugin))
    return _summary(tag, tensor=make_tensor_proto(array), metadata=about)


def scalar(tag: str, value: Any, new_style: bool = False, double_precision: bool = False) -> Any:
    array = as_array(value)
    if array.size != 1:
        raise ValueError(f"add_scalar: {tag!r} must be one number, but has the shape {array.shape}")
    if not new_style:
        return _summary(tag, simple_value=float(array.item()))
    return for_plugin("scalars", tag, array.reshape(()).astype("d" if double_precision else "f"))


def exponential_bins() -> list[float]:
    """TensorBoard's usual edges: from 1e-12 to 1e20 in steps of a tenth, on both sides of 0."""
    edges = [1e-12]
    while edges[-1] * 1.1 < 1e20:
        edges.append(edges[-1] * 1.1)
    return [*(-edge for edge in reversed(edges)), 0, *edges]


def raw_histogram(tag: str, limits: Sequence[float], counts: Sequence[float], **sums: Any) -> Any:
    if len(limits) != len(counts):
        raise ValueError(f"a histogram has {len(limits)} limits, but {len(counts)} counts")
    return _summary(tag, histo=HistogramProto(bucket_limit=limits, bucket=counts, **sums))


def histogram(tag: str, values: Any, bins: Any, max_bins: int | None) -> Any:
    data = as_array(values).astype(float).ravel()
    counts, edges = np.histogram(data, bins)
    if not counts.any():
        raise ValueError(f"add_histogram: no value of {tag!r} lies in any bin")
    if max_bins is not None and len(counts) > max_bins:
        starts = np.arange(0, len(counts), len(counts) // max_bins)
        counts, edges = np.add.reduceat(counts, starts), np.append(edges[starts], edges[-1])
    # A bucket has only its right edge, so an empty one in front gives the first its left edge.
    first, last = np.flatnonzero(counts)[[0, -1]]
    limits, buckets = edges[first : last + 2].tolist(), [0, *counts[first : last + 1].tolist()]
    sums = {"num": data.size, "sum": data.sum(), "sum_squares": data @ data}
    return raw_histogram(tag, limits, buckets, min=data.min(), max=data.max(), **sums)


def _grid(array: Any, formats: str) -> Any:
    """One picture in HWC order. Those of a batch are laid out in rows."""
    is_known = len(set(formats)) == len(formats) and {*"HW"} <= {*formats} <= {*"NHWC"}
    if not is_known or array.ndim != len(formats):
        raise ValueError(f"an image of shape {array.shape} does not have the format {formats!r}")
    complete = formats + "".join(letter for letter in "NC" if letter not in formats)
    array = array.reshape(array.shape + (1,) * (4 - array.ndim))
    batch = array.transpose([complete.index(letter) for letter in "NHWC"])
    count, height, width, channels = batch.shape
    if channels > 4 or batch.size == 0:
        raise ValueError(f"an image needs pixels with 1 to 4 channels, not NHWC {batch.shape}")
    columns = min(count, _GRID_COLUMNS)
    cells = np.pad(batch, [(0, -count % columns), (0, 0), (0, 0), (0, 0)])
    rows = cells.reshape(-1, columns, height, width, channels).swapaxes(1, 2)
    picture = rows.reshape(-1, columns * width, channels)
    return picture.repeat(3, axis=2) if channels == 1 else picture


def image(tag: str, values: Any, formats: str) -> Any:
    from PIL import Image  # which tensorboard brings

    pixels = _grid(as_array(values), formats.upper())
    if pixels.dtype != np.uint8:
        pixels = (pixels.astype("f") * 255).clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    sizes = dict(zip(("height", "width", "colorspace"), pixels.shape, strict=True))
    return _summary(tag, image=Summary.Image(encoded_image_string=file.getvalue(), **sizes))


def audio(tag: str, values: Any, sample_rate: int) -> Any:
    samples = np.atleast_1d(as_array(values).squeeze())
    if samples.ndim != 1:
        raise ValueError(f"add_audio: expected one channel, not the shape {samples.shape}")
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, sample_rate, 0, "NONE", ""))
        sound.writeframes((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
    clip = Summary.Audio(
        sample_rate=sample_rate,
        num_channels=1,
        length_frames=len(samples),
        encoded_audio_string=file.getvalue(),
        content_type="audio/wav",
    )
    return _summary(tag, audio=clip)


def pr_curve(tag: str, labels: Any, predictions: Any, thresholds: int, weights: Any) -> Any:
    truth, weights = as_array(labels).astype(float), 1 if weights is None else as_array(weights)
    buckets = np.floor(as_array(predictions) * (thresholds - 1))

    def at_or_above(shares: Any) -> Any:
        counts, _ = np.histogram(buckets, thresholds, (0, thresholds - 1), weights=shares * weights)
        return counts[::-1].cumsum()[::-1]

    hits, false_alarms = at_or_above(truth), at_or_above(1 - truth)
    rejections, misses = false_alarms[0] - false_alarms, hits[0] - hits
    precision = hits / np.maximum(hits + false_alarms, _LEAST_COUNT)
    recall = hits / max(hits[0], _LEAST_COUNT)
    table = np.array([hits, false_alarms, rejections, misses, precision, recall], "f")
    about = pr_curve_metadata.create_summary_metadata("", "", thresholds)
    return _summary(tag, tensor=make_tensor_proto(table), metadata=about)


def _hparams_summary(tag: str, **content: Any) -> Any:
    data = plugin_data_pb2.HParamsPluginData(**content)
    return _summary(tag, metadata=metadata.create_summary_metadata(data))


def hparams(
    values: Mapping[str, Any], metrics: Mapping[str, Any], domains: Mapping[str, Sequence[Any]]
) -> list[Any]:
    """The three summaries of one run: what it has, their values, and that it has ended."""
    experiment = api_pb2.Experiment(metric_infos=[{"name": {"tag": tag}} for tag in metrics])
    start = plugin_data_pb2.SessionStartInfo()
    for name, value in values.items():
        if value is None:
            continue
        if isinstance(value, str):
            kind, start.hparams[name].string_value = api_pb2.DATA_TYPE_STRING, value
        elif isinstance(value, int | float | Tensor | np.number):
            kind, start.hparams[name].number_value = api_pb2.DATA_TYPE_FLOAT64, float(value)
        else:
            raise ValueError(f"add_hparams: {name!r} must be a number, a string or a tensor")
        info = experiment.hparam_infos.add(name=name, type=kind)
        if name in domains:
            info.domain_discrete.extend(
                x if isinstance(x, str) else float(x) for x in domains[name]
            )
    if unknown := domains.keys() - values.keys():
        raise TypeError(f"add_hparams: {sorted(unknown)} have domains but no values")
    end = plugin_data_pb2.SessionEndInfo(status=api_pb2.STATUS_SUCCESS)
    return [
        _hparams_summary(metadata.EXPERIMENT_TAG, experiment=experiment),
        _hparams_summary(metadata.SESSION_START_INFO_TAG, session_start_info=start),
        _hparams_summary(metadata.SESSION_END_INFO_TAG, session_end_info=end),
    ]
