"""Calls that are started. Each test would hang, or fail, if a start waited for the other ranks."""

from ranks import finish, layouts, run_ranks, start_ranks


@layouts(2, "ab")
def test_collectives_go_on_in_their_order_while_the_caller_does_something_else(layout, tmp_path):
    program = f"""
    from pathlib import Path
    join()
    started = Path({str(tmp_path)!r}, "started")
    while rank == 1 and not started.exists():
        time.sleep(0.01)
    x, parts = torch.full((300_001,), rank + 1.0), [torch.empty(300_001) for _ in range(2)]
    works = [dist.all_reduce(x, async_op=True) for _ in range(3)]
    works.append(dist.all_gather(parts, x, async_op=True))
    if rank == 0:
        assert not any(work.is_completed() for work in works)
        with pytest.raises(TimeoutError, match="goes on"):
            works[0].wait(timedelta(milliseconds=20))
        started.touch()
        while not works[-1].is_completed():  # with no wait, which might be what runs them
            time.sleep(0.01)
    dist.barrier()
    assert all(work.is_completed() for work in works)
    assert all((part == 12).all() for part in parts)
    """
    run_ranks(program, layout)


@layouts(3, "aab")
def test_messages_in_a_ring_may_all_start_with_the_send(layout):
    program = """
    join()
    after, before = (rank + 1) % 3, (rank - 1) % 3
    sent = [torch.full((count,), rank) for count in (400_001, 0, 2)]
    received = [torch.empty_like(x) for x in sent * 2]
    calls = [dist.P2POp(dist.isend, x, peer) for peer in (after, before) for x in sent]
    calls += [dist.P2POp(dist.irecv, x, before if i < 3 else after) for i, x in enumerate(received)]
    works = dist.batch_isend_irecv(calls)
    dist.all_reduce(total := torch.ones(300_001))
    assert all(work.wait() for work in works) and (total == 3).all()
    assert all((x == (before if i < 3 else after)).all() for i, x in enumerate(received))
    """
    run_ranks(program, layout)


@layouts(3, "abc")
def test_a_message_does_not_wait_for_one_with_another_rank(layout):
    program = """
    join()
    x, y = torch.full((200_000,), rank), torch.full((200_000,), rank)
    if rank == 0:  # rank 1 takes part only once rank 2 has
        works = [dist.isend(x, 1), dist.irecv(y, 1), dist.isend(x, 2), dist.irecv(x.clone(), 2)]
        with pytest.raises(RuntimeError, match="from any rank cannot overlap"):
            dist.recv(x)
    if rank == 2:
        dist.recv(x, 0)
        dist.send(y, 0)
    dist.barrier()
    if rank == 1:
        assert dist.irecv(x).source_rank() == 0
        dist.send(y, 0)
    assert rank or all(work.wait() for work in works)
    assert not x.any() and (y == max(rank, 1)).all()
    """
    run_ranks(program, layout)


@layouts(2, "ab")
def test_a_call_that_nobody_waits_for_ends_before_the_process_does(layout):
    program = """
    join()
    if rank == 0:
        dist.all_reduce(torch.ones(300_001), async_op=True)
    else:
        time.sleep(0.3)
        dist.all_reduce(x := torch.ones(300_001))
        assert (x == 2).all()
    """
    run_ranks(program, layout)


def test_the_wait_raises_what_the_call_has():
    program = """
    join(3600)
    with pytest.raises(RuntimeError, match="bad argument" if rank else "more than one element"):
        dist.all_reduce(torch.ones(1 + 2 * rank).expand(3), async_op=True).wait()
    if rank == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    with pytest.raises(RuntimeError, match="rank 1 died"):
        works = [dist.all_reduce(torch.ones(3), async_op=True), dist.irecv(torch.ones(3), 1)]
        works[1].wait()
    """
    [(status, output), _] = finish(start_ranks(program, range(2), 2))
    assert status == 0, output


def test_a_started_call_times_out_and_ctrl_c_ends_a_wait_behind_it():
    program = """
    join(3600)
    hasty = dist.new_group(timeout=timedelta(seconds=3))
    if rank == 1:
        time.sleep(3600)
    with pytest.raises(TimeoutError, match="rank 1 did not arrive within 3 s"):
        dist.barrier(hasty, async_op=True).wait()
    work = dist.barrier(async_op=True)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for wait in (work.wait, dist.barrier):
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            wait()
    """
    first, stalled = start_ranks(program, range(2), 2)
    try:
        [(status, output)] = finish([first])
    finally:
        stalled.kill()
        finish([stalled])
    assert status == 0, output


def test_a_future_has_the_results_or_the_error():
    program = """
    join()
    x, parts = torch.full((2,), rank + 1.0, device="sim"), [torch.empty(2) for _ in range(2)]
    future = dist.all_reduce(x, async_op=True).get_future()
    assert future.then(lambda done: done.value()[0] / 2).wait().tolist() == [1.5, 1.5]
    work = dist.all_gather(parts, torch.full((2,), float(rank)), async_op=True)
    parts.clear()
    assert [part.tolist() for part in work.get_future().wait()] == [[0, 0], [1, 1]]
    with pytest.raises(RuntimeError, match="disagree"):
        dist.all_reduce(torch.ones(rank), async_op=True).get_future().wait()
    """
    run_ranks(program, 2)
