"""Results on the GPU, and DLPack."""

import gc
import pickle
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from support import BATCH, BBH, MODEL, F, assert_same, expected, expected_batch

import phenomrt
from phenomrt import _core

gpu = pytest.mark.gpu
CPU, COMPLEX128 = (1, 0), (5, 128)
# Long enough that work on a stream which failed to wait would overtake it.
DELAY_CYCLES = 200_000_000


@pytest.fixture
def ctx():
    with phenomrt.Context(len(F), max_batch=8, device_rows=3, backend="cuda") as context:
        context.set_frequencies(F)
        yield context


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def on_host(pair):
    return [array.numpy() for array in pair]


def test_capsules_agree_with_numpys():
    array = np.arange(12, dtype=complex).reshape(3, 4)
    view = array[1:, 1:3]
    described = _core.read_dlpack(view.__dlpack__())
    assert described == (view.ctypes.data, CPU, COMPLEX128, (2, 2), (4, 1))

    capsule = _core.make_dlpack(array, array.ctypes.data, CPU, COMPLEX128, array.shape)
    producer = SimpleNamespace(__dlpack__=lambda **_: capsule, __dlpack_device__=lambda: CPU)
    taken, alive = np.from_dlpack(producer), weakref.ref(array)
    assert np.shares_memory(taken, array)
    del array, view
    np.testing.assert_array_equal(taken, np.arange(12).reshape(3, 4))
    assert alive() is not None
    del taken
    assert alive() is None


def test_device_calls_need_a_gpu():
    with pytest.raises(RuntimeError, match="needs a GPU"):
        phenomrt.Context(backend="cpu").waveform_device(MODEL, **BBH)


@gpu
def test_results_are_the_callers_own(ctx):
    single, batch = ctx.waveform_device(MODEL, **BBH), ctx.waveform_device(MODEL, **BATCH)
    assert ctx.waveform_device(MODEL, mass1=[], mass2=[])[0].shape == (0, len(F))
    ctx.close()
    assert_same(on_host(single), expected())
    assert_same(on_host(pickle.loads(pickle.dumps(batch))), expected_batch())


@gpu
def test_bad_sources(ctx):
    with pytest.raises(phenomrt.SourceError, match="source 2: mass1"):
        ctx.waveform_device(MODEL, mass1=[30, 1e5, -1], mass2=29)
    with pytest.raises(phenomrt.SourceError, match="cut-off"):
        ctx.waveform_device(MODEL, mass1=1e5, mass2=29)
    statuses = phenomrt.DeviceArray.empty(0, (2,), np.int32)
    ctx.waveform_device(MODEL, mass1=[30, -1], mass2=29, statuses=statuses, wait=False)
    assert list(statuses.numpy()) == [phenomrt.Status.OK, phenomrt.Status.INVALID]


@gpu
def test_device_buffer_and_any_order(ctx):
    for step in 1, -1:
        ctx.set_frequencies(F[::step])
        out = ctx.device_buffer(rows=3)
        ctx.waveform_device(MODEL, out=out, **BATCH)
        assert_same(on_host(out), expected_batch()[..., ::step])
        assert_same(on_host(ctx.waveform_device(MODEL, **BBH)), expected()[:, ::step])


@gpu
def test_prepared_sources(ctx):
    prepared, tables = ctx.prepare_device(MODEL, **BATCH)
    assert prepared.shape[0] == 3 and tables[0] == len(F)
    grid = phenomrt.DeviceArray(ctx, int(tables[1]), 0, F.shape, float)
    np.testing.assert_array_equal(grid.numpy(), F)
    assert len(np.unique(prepared.numpy(), axis=0)) == 3


@gpu
def test_calibration_survives_a_pickle():
    ctx = phenomrt.Context(2048, max_batch=4)
    ctx.calibrate()
    assert pickle.loads(pickle.dumps(ctx)).thresholds(MODEL) == ctx.thresholds(MODEL)
    ctx.set_frequencies(F)
    assert_same(ctx.waveform(MODEL, **BBH), expected())


@gpu
def test_cupy(ctx, cupy):
    plus, cross = ctx.waveform_device(MODEL, **BATCH)
    taken = [cupy.from_dlpack(plus), cupy.from_dlpack(cross)]
    assert taken[0].data.ptr == plus.address
    del plus, cross
    gc.collect()
    assert_same([array.get() for array in taken], expected_batch())

    sources = cupy.asarray(phenomrt.pack_sources(**BATCH))
    block = cupy.zeros((3, 2, len(F)), complex)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        cupy.cuda.Device().synchronize()
        out = block[:, 0], block[:, 1]
        ctx.waveform_device(MODEL, sources=sources, out=out, stream=stream, wait=False)
        assert_same(block.get().swapaxes(0, 1), expected_batch())
    assert_same(ctx.waveform(MODEL, sources=sources), expected_batch())
    assert_same(ctx.waveform(MODEL, sources=sources[0]), expected())
    for unfit in block[:, 0, ::-1], block[:, 0].real.copy(), block[:2, 0]:
        with pytest.raises(ValueError, match="out"):
            ctx.waveform_device(MODEL, out=(unfit, None), **BATCH)


@gpu
def test_torch_reads_after_our_stream(ctx, torch):
    ours, theirs = torch.cuda.Stream(), torch.cuda.Stream()
    with torch.cuda.stream(ours):
        torch.cuda._sleep(DELAY_CYCLES)
    # The second call finds the arena's only staging area still in use.
    ctx.waveform_device(MODEL, out=ctx.device_buffer(), stream=ours, wait=False, mass1=9, mass2=9)
    ctx.waveform_device(MODEL, out=ctx.device_buffer(), stream=ours, wait=False, mass1=8, mass2=9)
    ctx.synchronize()
    with torch.cuda.stream(ours):
        torch.cuda._sleep(DELAY_CYCLES)
    plus, _ = ctx.waveform_device(MODEL, out=ctx.device_buffer(), stream=ours, wait=False, **BBH)
    with torch.cuda.stream(theirs):
        taken = torch.from_dlpack(plus)
        assert taken.data_ptr() == plus.address
        assert_same(taken.cpu().numpy(), expected()[0])


@gpu
def test_we_read_and_write_after_torchs_stream(ctx, torch):
    packed = torch.from_numpy(phenomrt.pack_sources(**BATCH)).cuda()
    sources = torch.zeros_like(packed)
    out = torch.zeros((2, 3, len(F)), dtype=torch.complex128, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY_CYCLES)
        sources.copy_(packed)
        out.fill_(1)
        ctx.waveform_device(MODEL, sources=sources, out=out)
        assert_same(out.cpu().numpy(), expected_batch())


@gpu
def test_jax(ctx):
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    sources = jax.numpy.asarray(phenomrt.pack_sources(**BATCH))
    for dtype, bound in (np.complex128, 1e-10), (np.complex64, 2e-7):
        plus, _ = ctx.waveform_device(MODEL, sources=sources, dtype=dtype, wait=False)
        taken = jax.numpy.from_dlpack(plus)
        assert taken.unsafe_buffer_pointer() == plus.address
        assert_same(taken, expected_batch()[0], bound)
        with pytest.raises(ValueError, match="read-only"):
            ctx.waveform_device(MODEL, out=(taken, None), **BATCH)
