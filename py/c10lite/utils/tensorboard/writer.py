"""SummaryWriter, and the event files that it writes."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, Self

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from . import _summaries

__all__ = ["FileWriter", "SummaryWriter"]

_Step = int | None
_Time = float | None


class FileWriter:
    """One event file, which a thread writes in the background."""

    def __init__(
        self, log_dir: Any, max_queue: int = 10, flush_secs: float = 120, filename_suffix: str = ""
    ) -> None:
        self.event_writer = EventFileWriter(str(log_dir), max_queue, flush_secs, filename_suffix)

    def get_logdir(self) -> Any:
        return self.event_writer.get_logdir()

    def add_event(self, event: Any, step: _Step = None, walltime: _Time = None) -> None:
        event.wall_time = time.time() if walltime is None else walltime
        if step is not None:
            event.step = int(step)
        self.event_writer.add_event(event)

    def add_summary(self, summary: Any, global_step: _Step = None, walltime: _Time = None) -> None:
        self.add_event(Event(summary=summary), global_step, walltime)

    def flush(self) -> None:
        self.event_writer.flush()

    def close(self) -> None:
        self.event_writer.close()


def _missing(name: str) -> Callable[..., NoReturn]:
    def refuse(self: object, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(f"c10lite has no SummaryWriter.{name}")

    return refuse


class SummaryWriter:
    """Logs to log_dir, by default a new folder in runs/ whose name ends with `comment`.

    TensorBoard hides the events of earlier files in that folder from purge_step on.
    """

    def __init__(
        self,
        log_dir: Any = None,
        comment: str = "",
        purge_step: _Step = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        filename_suffix: str = "",
    ) -> None:
        name = f"{time.strftime('%b%d_%H-%M-%S')}_{socket.gethostname()}{comment}"
        self.log_dir = log_dir or os.path.join("runs", name)
        self.purge_step = purge_step
        self.max_queue = max_queue
        self.flush_secs = flush_secs
        self.filename_suffix = filename_suffix
        self.default_bins = _summaries.exponential_bins()
        self.file_writer: FileWriter | None = None
        self.all_writers: dict[str, FileWriter] = {}
        self._get_file_writer()

    def _writer_in(self, folder: str) -> FileWriter:
        if folder not in self.all_writers:
            options = (self.max_queue, self.flush_secs, self.filename_suffix)
            self.all_writers[folder] = FileWriter(folder, *options)
        return self.all_writers[folder]

    def _get_file_writer(self) -> FileWriter:
        """After close, it begins a new file."""
        self.file_writer = self._writer_in(str(self.log_dir))
        if self.purge_step is not None:
            restart = Event(session_log=SessionLog(status=SessionLog.START))
            self.file_writer.add_event(restart, self.purge_step)
            self.purge_step = None
        return self.file_writer

    def _add(self, summary: Any, global_step: _Step, walltime: _Time) -> None:
        self._get_file_writer().add_summary(summary, global_step, walltime)

    def get_logdir(self) -> Any:
        return self.log_dir

    def add_scalar(
        self,
        tag: str,
        scalar_value: Any,
        global_step: _Step = None,
        walltime: _Time = None,
        new_style: bool = False,
        double_precision: bool = False,
    ) -> None:
        summary = _summaries.scalar(tag, scalar_value, new_style, double_precision)
        self._add(summary, global_step, walltime)

    def add_scalars(
        self,
        main_tag: str,
        tag_scalar_dict: Mapping[str, Any],
        global_step: _Step = None,
        walltime: _Time = None,
    ) -> None:
        """Several lines in one chart. Each is a run, so it has a folder of its own."""
        for name, value in tag_scalar_dict.items():
            writer = self._writer_in(f"{self.log_dir}/{main_tag.replace('/', '_')}_{name}")
            writer.add_summary(_summaries.scalar(main_tag, value), global_step, walltime)

    def add_tensor(
        self, tag: str, tensor: Any, global_step: _Step = None, walltime: _Time = None
    ) -> None:
        self._add(
            _summaries.for_plugin("tensor", tag, _summaries.as_array(tensor)), global_step, walltime
        )

    def add_text(
        self, tag: str, text_string: str, global_step: _Step = None, walltime: _Time = None
    ) -> None:
        summary = _summaries.for_plugin("text", f"{tag}/text_summary", [text_string.encode()])
        self._add(summary, global_step, walltime)

    def add_histogram(
        self,
        tag: str,
        values: Any,
        global_step: _Step = None,
        bins: Any = "tensorflow",
        walltime: _Time = None,
        max_bins: int | None = None,
    ) -> None:
        """`bins` is "tensorflow" for exponential ones, or what numpy.histogram takes."""
        edges = self.default_bins if isinstance(bins, str) and bins == "tensorflow" else bins
        self._add(_summaries.histogram(tag, values, edges, max_bins), global_step, walltime)

    def add_histogram_raw(
        self,
        tag: str,
        min: float,
        max: float,
        num: int,
        sum: float,
        sum_squares: float,
        bucket_limits: Sequence[float],
        bucket_counts: Sequence[float],
        global_step: _Step = None,
        walltime: _Time = None,
    ) -> None:
        sums = {"min": min, "max": max, "num": num, "sum": sum, "sum_squares": sum_squares}
        summary = _summaries.raw_histogram(tag, bucket_limits, bucket_counts, **sums)
        self._add(summary, global_step, walltime)

    def add_image(
        self,
        tag: str,
        img_tensor: Any,
        global_step: _Step = None,
        walltime: _Time = None,
        dataformats: str = "CHW",
    ) -> None:
        """The values are uint8, or else from 0 to 1."""
        self._add(_summaries.image(tag, img_tensor, dataformats), global_step, walltime)

    def add_images(
        self,
        tag: str,
        img_tensor: Any,
        global_step: _Step = None,
        walltime: _Time = None,
        dataformats: str = "NCHW",
    ) -> None:
        self.add_image(tag, img_tensor, global_step, walltime, dataformats)

    def add_figure(
        self,
        tag: str,
        figure: Any,
        global_step: _Step = None,
        close: bool = True,
        walltime: _Time = None,
    ) -> None:
        """A figure of matplotlib, or a list of them with one size."""
        from matplotlib import pyplot
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        pictures = []
        for one in figure if isinstance(figure, list) else [figure]:
            canvas: Any = FigureCanvasAgg(one)
            canvas.draw()
            pictures.append(np.array(canvas.buffer_rgba())[..., :3])
            if close:
                pyplot.close(one)
        self.add_image(tag, np.stack(pictures), global_step, walltime, "NHWC")

    def add_audio(
        self,
        tag: str,
        snd_tensor: Any,
        global_step: _Step = None,
        sample_rate: int = 44100,
        walltime: _Time = None,
    ) -> None:
        """One channel of values from -1 to 1."""
        self._add(_summaries.audio(tag, snd_tensor, sample_rate), global_step, walltime)

    def add_pr_curve(
        self,
        tag: str,
        labels: Any,
        predictions: Any,
        global_step: _Step = None,
        num_thresholds: int = 127,
        weights: Any = None,
        walltime: _Time = None,
    ) -> None:
        """Precision against recall, for labels of 0 or 1 and predicted probabilities."""
        summary = _summaries.pr_curve(tag, labels, predictions, num_thresholds, weights)
        self._add(summary, global_step, walltime)

    def add_hparams(
        self,
        hparam_dict: Mapping[str, Any],
        metric_dict: Mapping[str, Any],
        hparam_domain_discrete: Mapping[str, Sequence[Any]] | None = None,
        run_name: str | None = None,
        global_step: _Step = None,
    ) -> None:
        """One row for the table of hyperparameters. It is a run, by default named for the time."""
        summaries = _summaries.hparams(hparam_dict, metric_dict, hparam_domain_discrete or {})
        summaries += [_summaries.scalar(tag, value) for tag, value in metric_dict.items()]
        with SummaryWriter(os.path.join(self.log_dir, run_name or str(time.time()))) as run:
            for summary in summaries:
                run._add(summary, global_step, None)

    add_custom_scalars = _missing("add_custom_scalars")
    add_embedding = _missing("add_embedding")
    add_graph = _missing("add_graph, which needs PyTorch's tracer")
    add_image_with_boxes = _missing("add_image_with_boxes")
    add_mesh = _missing("add_mesh")
    add_onnx_graph = _missing("add_onnx_graph")
    add_pr_curve_raw = _missing("add_pr_curve_raw")
    add_video = _missing("add_video")

    def flush(self) -> None:
        for writer in self.all_writers.values():
            writer.flush()

    def close(self) -> None:
        self.file_writer = None
        while self.all_writers:
            self.all_writers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
