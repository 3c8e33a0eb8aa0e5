"""The Python side of what tests/c/device/suite checks."""

import copy
import gc
import io
import pickle
import signal
import threading

import pytest

import c10lite as torch
from devices import FIRST, LAST, TYPE, backend, held


def test_a_device_guard_restores_after_an_exception():
    with pytest.raises(KeyError), backend.device(LAST):  # noqa: PT012
        assert torch.ones(1, device=TYPE).device == LAST
        raise KeyError
    assert backend.current_device() == 0
    with pytest.raises(ValueError, match=f"expected a {TYPE} device, not cpu"):
        backend.device("cpu")
    with pytest.raises(RuntimeError, match="there is no device"), backend.device(15):
        pass


def test_a_device_tells_its_name_and_its_memory():
    properties = backend.get_device_properties(LAST)
    assert backend.get_device_name(LAST) == properties.name != ""
    assert backend.get_device_capability(LAST) == (properties.major, properties.minor)
    assert properties.multi_processor_count > 0
    taken = torch.empty(64 << 20, dtype=torch.uint8, device=LAST)
    free, total = backend.mem_get_info(LAST)
    assert total == properties.total_memory
    assert 0 < free <= total - taken.numel()
    with pytest.raises(RuntimeError, match="there is no device"):
        backend.get_device_name(15)


def test_an_optional_guard_follows_tensors():
    tensors = [torch.ones(1, device=where) for where in (LAST, FIRST, LAST)]
    with backend.device_of(torch.ones(1)) as guard:
        for tensor in tensors:
            guard.reset_device(tensor.device)
            assert backend.current_device() == tensor.get_device()
    assert backend.current_device() == 0


def test_the_current_stream_and_device_belong_to_the_thread():
    stream, seen = backend.Stream(LAST, priority=-1), []

    def look():
        seen.append((backend.current_device(), backend.current_stream(LAST)))

    with backend.stream(stream), backend.stream(None):
        look()
        torch.launch(look).result()
        thread = threading.Thread(target=look)
        thread.start()
        thread.join()
    look()
    assert seen == [(LAST.index, stream)] * 2 + [(0, backend.default_stream(LAST))] * 2
    assert (stream.device, stream.priority) == (LAST, -1)
    assert backend.ExternalStream(stream.native_handle, LAST) == stream


@pytest.mark.parametrize("waits", [True, False])
def test_an_event_orders_two_streams_and_its_absence_shows(waits):
    writer, reader = backend.Stream(), backend.Stream()
    x, y = torch.ones(1, device=TYPE), torch.zeros(1, device=TYPE)
    backend.synchronize()
    with held(writer):
        with writer:
            x.fill_(2)
        event = writer.record_event()
        if waits:
            event.wait(reader)
        with reader:
            y.copy_(x)
        if not waits:
            reader.synchronize()
        assert (event.query(), reader.query()) == (False, not waits)
    backend.synchronize()
    assert (event.query(), event.device, y.item()) == (True, FIRST, 2 if waits else 1)


def test_events_time_the_work_between_them():
    start, end = backend.Event(enable_timing=True), backend.Event(enable_timing=True)
    start.record()
    with held(backend.current_stream()):
        end.record()
        with pytest.raises(RuntimeError, match="is not done yet"):
            start.elapsed_time(end)
    end.synchronize()
    assert start.elapsed_time(end) > 0


def test_ctrl_c_ends_a_wait():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with held(backend.Stream()), pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            backend.synchronize()
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_memory_is_counted_cached_and_given_back():
    gc.collect()  # or what earlier tests left might be freed midway
    backend.empty_cache()
    backend.reset_peak_memory_stats()
    allocated, reserved = backend.memory_allocated(), backend.memory_reserved()
    x = torch.empty(30 << 20, dtype=torch.uint8, device=TYPE)
    assert backend.memory_allocated() == allocated + (30 << 20)
    side = backend.Stream()
    x.record_stream(side)
    with held(side):
        del x
        assert backend.memory_stats()["active_bytes.all.current"] == allocated + (30 << 20)
    assert backend.memory_allocated() == allocated
    assert backend.max_memory_allocated() == allocated + (30 << 20)
    assert backend.memory_reserved() == reserved + (30 << 20)
    backend.empty_cache()
    assert backend.memory_reserved() == reserved
    with pytest.raises(backend.OutOfMemoryError, match=f"requested, with {allocated} allocated"):
        torch.empty(1 << 50, dtype=torch.uint8, device=TYPE)


def test_non_blocking_copies():
    source = torch.tensor([1.0, 2.0], pin_memory=True)
    assert source.is_pinned()
    assert source.pin_memory() is source
    # So that nothing is allocated under the hold, whose flag is pinned too.
    spares = [torch.empty(2, device=TYPE), *(torch.empty(2, pin_memory=True) for _ in range(2))]
    del spares
    with held(backend.current_stream()):
        back = source.to(TYPE, non_blocking=True).to("cpu", non_blocking=True)
        del source
        assert not backend.current_stream().query()
    backend.synchronize()
    assert (back.is_pinned(), back.tolist()) == (True, [1, 2])
    assert backend.host_memory_stats()["allocation.current"] >= 1


def test_mixing_devices_names_both():
    with pytest.raises(RuntimeError, match=f"found {FIRST} and cpu"):
        torch.ones(2, device=FIRST) + torch.ones(2)
    assert (torch.ones(2, device=FIRST) + torch.tensor(2.0)).tolist() == [3, 3]


def test_a_device_tensor_is_printed_stored_and_copied():
    x = torch.arange(6, device=LAST).view(2, 3).T
    file = io.BytesIO()
    torch.save(x, file)
    file.seek(0)
    for other in (copy.deepcopy(x), pickle.loads(pickle.dumps(x)), torch.load(file)):
        assert (other.device, other.tolist()) == (LAST, [[0, 3], [1, 4], [2, 5]])
    assert repr(x[1]) == f"tensor([1, 4], device='{LAST}')"
    with pytest.raises(TypeError, match=r"call \.cpu\(\) first"):
        x.numpy()


def test_dlpack_shares_memory_and_has_the_consumer_wait():
    producer, consumer = backend.Stream(LAST), backend.Stream(LAST)
    x = torch.zeros(2, device=LAST)
    backend.synchronize(LAST)

    class Produced:
        __dlpack_device__ = x.__dlpack_device__

        def __dlpack__(self, **wishes):
            with producer:
                return x.fill_(3).__dlpack__(**wishes)

    with consumer:
        with held(producer):
            y = torch.from_dlpack(Produced())
            assert not consumer.query()
        assert (y.device, y.data_ptr(), y.tolist()) == (LAST, x.data_ptr(), [3, 3])
    assert torch.from_dlpack(x, copy=True).data_ptr() != x.data_ptr()
    assert torch.from_dlpack(x, device="cpu").tolist() == [3, 3]
    default, illegal = (0, 1) if x.__dlpack_device__()[0] == 10 else (1, 0)  # 10 is ROCm
    with pytest.raises(BufferError, match=f"is not None, -1, {default}"):
        x.__dlpack__(stream=illegal)


def test_a_fallback_can_be_wrapped_and_counted():
    log = []

    def logged(x):
        log.append(x.device)
        return torch.library.cpu_fallback(torch.ops.aten.neg_.default, (x,))

    x = torch.tensor([1.0, 2.0], device=LAST)
    torch.library.reset_fallback_counts()
    with torch.library.impl("aten::neg_", TYPE, logged):
        assert x.neg_() is x
    assert (log, x.tolist()) == ([LAST], [-1, -2])
    assert torch.library.fallback_counts() == {"aten::neg_": 1}
    with pytest.raises(RuntimeError, match="gives a view"):
        torch.library.cpu_fallback(torch.ops.aten.t.default, (x,), error_on_views=True)


def test_the_summary_of_memory_has_the_counters():
    x = torch.ones(1000, device="sim")
    header, *lines = map(str.split, torch.sim.memory_summary(x.device).splitlines())
    rows = {name: dict(zip(header, counts, strict=True)) for name, *counts in lines}
    assert rows["reserved_bytes"]["current"] == f"{torch.sim.memory_cached():,}" != "0"
    assert rows["reserved_bytes"]["peak"] == f"{torch.sim.max_memory_cached():,}"
