"""Threads, pickles and process pools."""

import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import BBH, MASSES, MODEL, F, assert_same, expected

import phenomrt

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")
LONG = np.linspace(20, 600, 30_000)


def test_pickle_keeps_limits_frequencies_and_thresholds(ctx):
    ctx.set_thresholds(MODEL, phenomrt.Thresholds(1, 2, 3, 4))
    ctx.set_frequencies(F[::-1])
    copy = pickle.loads(pickle.dumps(ctx))
    assert (copy.config, copy.thresholds(MODEL)) == (ctx.config, (1, 2, 3, 4))
    assert_same(copy.waveform(MODEL, **BBH), expected()[:, ::-1])
    ctx.set_uniform_grid(1000, 0.5, 30)
    copy = pickle.loads(pickle.dumps(ctx))
    np.testing.assert_array_equal(copy.waveform(MODEL, **BBH), ctx.waveform(MODEL, **BBH))


def test_threads_share_a_context(backend):
    """Each result belongs wholly to one of the grids that the threads keep exchanging."""
    ctx = phenomrt.Context(len(LONG), backend=backend)
    grids = [LONG, LONG[::-1], LONG[:9000], LONG[:9000][::-1]]
    results = []
    for grid in grids:
        ctx.set_frequencies(grid)
        results.append(ctx.waveform(MODEL, **BBH))

    def work(i):
        ctx.set_frequencies(grids[i % 4])
        loose = ctx.waveform(MODEL, **BBH)
        with ctx.lock:
            ctx.set_frequencies(grids[i % 4])
            held = ctx.waveform(MODEL, **BBH)
        return np.array_equal(held, results[i % 4]) and any(
            np.array_equal(loose, r) for r in results
        )

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(200)))


def test_long_calls_release_the_gil():
    """With switching all but off, the other thread can only run while a call has let go."""
    ctx = phenomrt.Context(len(LONG), backend="cpu")
    ctx.set_frequencies(LONG)
    out, gate, ran = ctx.host_buffer(), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        assert any(ctx.waveform(MODEL, out=out, **BBH) and ran for _ in range(20_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def adopt(context):
    global inherited
    inherited = context


def in_worker(mass):
    return inherited.waveform(MODEL, **BBH | {"mass1": mass}), expected(LONG, mass1=mass)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_pools(method):
    """Another thread is using the context, and its worker threads, when the pool starts."""
    ctx = phenomrt.Context(len(LONG), backend="cpu", n_threads=2)
    ctx.set_frequencies(LONG)
    wanted = [expected(LONG, mass1=mass) for mass in MASSES]
    stop = threading.Event()

    def keep_busy():
        while not stop.wait(1e-5):
            ctx.waveform(MODEL, **BBH)

    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        with multiprocessing.get_context(method).Pool(2, adopt, (ctx,)) as pool:
            results = pool.map_async(in_worker, MASSES).get(timeout=120)
            with pytest.raises(phenomrt.SourceError, match="mass1"):
                pool.apply_async(in_worker, (-1,)).get(timeout=120)
    finally:
        stop.set()
        busy.join()
    np.testing.assert_array_equal(results, [[strain, strain] for strain in wanted])


@pytest.mark.gpu
def test_a_gpu_context_is_spawned_and_refuses_a_fork():
    ctx = phenomrt.Context(len(LONG), backend="cuda")
    ctx.set_frequencies(LONG)
    with multiprocessing.get_context("spawn").Pool(1, adopt, (ctx,)) as pool:
        assert_same(*pool.apply_async(in_worker, (36,)).get(timeout=120))
    with (
        multiprocessing.get_context("fork").Pool(1, adopt, (ctx,)) as pool,
        pytest.raises(RuntimeError, match="fork"),
    ):
        pool.apply_async(in_worker, (36,)).get(timeout=120)
