import gzip
import json
import os
import threading

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite.profiler import profile


def test_the_table_has_counts_times_shapes_and_bytes():
    x = torch.ones(8, 16)
    with profile() as prof:
        for _ in range(3):
            F.normalize(x)
        x[0].exp()
    x.neg()
    rows = {row.key: row for row in prof.key_averages()}
    counts = {key.removeprefix("aten::"): row.count for key, row in rows.items()}
    assert counts == {"normalize": 3, "norm": 3, "clamp": 3, "div": 3, "select": 1, "exp": 1}
    outer, div = rows["aten::normalize"], rows["aten::div"]
    assert (div.input_shapes, div.cpu_memory_usage) == ("[[8, 16], [8, 1]]", 3 * 512)
    assert (outer.cpu_memory_usage, outer.self_cpu_memory_usage) == (3 * (512 + 64), 0)
    assert 0 <= outer.self_cpu_time_total <= outer.cpu_time_total - div.cpu_time_total

    header, *lines = prof.table(sort_by="cpu_memory_usage", row_limit=2).splitlines()
    assert header.split() == ["Op", "Calls", "Self", "ms", "Total", "ms", "Bytes", "Shapes"]
    assert [line.split()[:2] for line in lines] == [["aten::normalize", "3"], ["aten::div", "3"]]
    assert [event.name for event in prof.events()][:2] == ["aten::normalize", "aten::norm"]


def test_the_trace_has_a_row_per_thread_and_keeps_names_as_text(tmp_path):
    x = torch.ones(2)
    with profile() as prof, torch.ThreadPool(1, 'a"b\\é\n') as pool:
        x.neg()
        worker = pool.submit(torch.propagate_state(lambda: (x.exp(), threading.get_native_id())[1]))
        pool.submit(x.abs)
    path = tmp_path / "a tracé.json"
    prof.export_chrome_trace(path)
    events = json.loads(path.read_text(encoding="utf-8"))["traceEvents"]
    calls = {event["name"]: event["tid"] for event in events if event["ph"] == "X"}
    assert calls == {"aten::neg": threading.get_native_id(), "aten::exp": worker.result()}
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    assert names[worker.result()] == 'a"b\\é\n-0'
    assert os.listdir(tmp_path) == [path.name]


def test_a_failed_export_names_the_path(tmp_path):
    with profile() as prof, pytest.raises(RuntimeError, match="still in progress"):
        prof.table()
    with pytest.raises(FileNotFoundError, match=r"missing/trace\.json"):
        prof.export_chrome_trace(tmp_path / "missing" / "trace.json")
    with pytest.raises(OSError, match="Is a directory"):
        prof.export_chrome_trace(tmp_path)


def test_threads_profile_independently_and_an_inner_profile_takes_over():
    def profiled(op):
        with profile() as prof:
            op(x)
        return [event.name for event in prof.events()]

    x = torch.ones(1)
    with profile() as outer:
        assert torch.launch(profiled, torch.neg).result() == ["aten::neg"]
        assert profiled(torch.exp) == ["aten::exp"]
        with pytest.raises(IndexError, match="select: index 3"):
            x.select(0, 3)
    assert [event.name for event in outer.events()] == ["aten::select"]


def test_nothing_is_left_on_the_path_of_an_op_afterwards():
    x = torch.ones(1)
    with profile():
        assert "1. Profiler: fallback" in torch.dispatch.explain("neg", x)
    with torch.dispatch.include_keys("Profiler"):
        assert "1. CPU" in torch.dispatch.explain("neg", x)


def test_a_block_of_ones_own_has_a_row():
    x = torch.ones(4)

    @torch.autograd.profiler.record_function("inner")
    def negate():
        return -x

    negate()
    with torch.profiler.profile() as profile, torch.profiler.record_function("outer"):
        negate(), negate()
    rows = {row.key: row for row in profile.key_averages()}
    assert {key: row.count for key, row in rows.items()} == {"outer": 1, "inner": 2, "aten::neg": 2}
    assert rows["outer"].cpu_time_total >= rows["inner"].cpu_time_total
    assert rows["outer"].cpu_memory_usage == rows["aten::neg"].cpu_memory_usage > 0
    assert rows["outer"].self_cpu_memory_usage == 0


@pytest.mark.parametrize(
    ("options", "actions"),
    [
        ({}, "0123012301"),
        ({"repeat": 1}, "0123000000"),
        ({"skip_first": 2}, "0001230123"),
        ({"skip_first": 2, "skip_first_wait": 1, "repeat": 2}, "0012301230"),
    ],
)
def test_a_schedule_gives_each_step_its_action(options, actions):
    schedule = torch.profiler.schedule(wait=1, warmup=1, active=2, **options)
    assert "".join(str(schedule(step).value) for step in range(10)) == actions


@pytest.mark.parametrize(
    ("wait", "expected"),
    [
        (1, {3: ["[[1]]", "[[2]]"], 6: ["[[4]]", "[[5]]"], 8: ["[[7]]"]}),
        (0, {n + 2: [f"[[{n}]]", f"[[{n + 1}]]"] for n in (0, 2, 4)} | {8: []}),
    ],
)
def test_each_cycle_is_reported_with_its_own_steps(wait, expected):
    def report(prof):
        cycles[prof.step_num] = [event.input_shapes for event in prof.events()]

    cycles, inputs = {}, [torch.ones(n) for n in range(8)]
    schedule = torch.profiler.schedule(wait=wait, warmup=0, active=2)
    with profile(schedule=schedule, on_trace_ready=report) as prof:
        for x in inputs:
            x.neg()
            prof.step()
    assert cycles == expected
    assert "1. CPU" in torch.dispatch.explain("neg", x)


def test_the_last_cycle_stays_and_an_error_of_the_handler_ends_the_profile():
    x, schedule = torch.ones(1), torch.profiler.schedule(wait=0, warmup=1, active=1, repeat=1)
    with profile(schedule=schedule) as prof:
        for op in (torch.neg, torch.exp, torch.abs):
            op(x)
            prof.step()
    assert [row.key for row in prof.key_averages()] == ["aten::exp"]
    with (
        pytest.raises(ZeroDivisionError),
        profile(schedule=schedule, on_trace_ready=lambda _: 1 / 0) as prof,
    ):
        prof.step(), prof.step()
    assert "1. CPU" in torch.dispatch.explain("neg", x)


@pytest.mark.parametrize("use_gzip", [False, True])
def test_the_handler_for_tensorboard_writes_a_trace(tmp_path, use_gzip):
    x = torch.ones(1)
    handler = torch.profiler.tensorboard_trace_handler(tmp_path / "log", "worker", use_gzip)
    with profile(on_trace_ready=handler):
        x.neg()
    (path,) = (tmp_path / "log").glob("worker.*.pt.trace.json" + ".gz" * use_gzip)
    text = gzip.decompress(path.read_bytes()) if use_gzip else path.read_bytes()
    assert "aten::neg" in [event["name"] for event in json.loads(text)["traceEvents"]]


def test_a_gpu_can_be_asked_for_only_where_there_is_none(monkeypatch):
    x, activities = torch.ones(1), list(torch.profiler.ProfilerActivity)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.warns(UserWarning, match="stacks"):
        prof = profile(activities=activities, with_stack=True)
    with prof:
        x.neg()
    assert "aten::neg" in prof.key_averages(group_by_stack_n=5).table("self_cuda_time_total")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with pytest.raises(NotImplementedError, match="CUDA"):
        torch.autograd.profiler.profile(use_cuda=True)


def test_the_older_profile_has_a_switch():
    x = torch.ones(1)
    older = torch.autograd.profiler.profile
    with older(use_cuda=False) as prof, older(False, use_cuda=True):
        x.neg()
    (event,) = prof.function_events
    assert prof.self_cpu_time_total == event.cpu_time
    assert "aten::neg" in str(prof)
