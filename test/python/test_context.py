import gc
import mmap
import pickle
import resource
import subprocess
import sys
import weakref
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support import BATCH, BBH, MASSES, MODEL, F, assert_same, expected, expected_batch

import phenomrt
from phenomrt.cli import reference


def test_reference_vectors(ctx):
    cases = list(reference.shipped_cases())
    assert {case.model for case in cases} == set(phenomrt.MODELS)
    for case in cases:
        ctx.set_frequencies(case.frequencies)
        strain = ctx.waveform(case.model, **case.source)
        assert_same(strain, case.strain, reference.tolerance(case.source))


def test_import_loads_no_optional_package_and_no_gpu_driver():
    script = (
        "import sys, phenomrt, phenomrt.bilby, phenomrt.lalsimulation, phenomrt.cli.waveform\n"
        "print(*{'lal', 'bilby', 'matplotlib', 'h5py', 'tqdm'} & set(sys.modules), end='')\n"
        "assert 'libcuda' not in open('/proc/self/maps').read()"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == ""


def test_results_are_the_callers_own(ctx):
    first = ctx.waveform(MODEL, **BBH)
    ctx.waveform(MODEL, mass1=10, mass2=10)
    ctx.close()
    assert all(h.flags.owndata and h.flags.writeable for h in first)
    assert_same(first, expected())


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


@pytest.mark.parametrize("masses", [36.0, np.array([36.0, 30.0])])
def test_large_results_take_the_memory_of_dropped_ones_only(masses):
    f = np.linspace(20, 600, 2_200_000)
    with phenomrt.Context(len(f), max_batch=2, backend="cpu") as ctx:
        ctx.set_frequencies(f)
        call = partial(ctx.waveform, "IMRPhenomD", mass1=masses)
        part = call(mass2=20)[0][..., :100]
        before = part.copy()
        dropped = {h.ctypes.data for h in call(mass2=21)}
        faults = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        plus, cross = call(mass2=22)
        assert resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - faults < 10
        assert {plus.ctypes.data, cross.ctypes.data} == dropped
    assert np.array_equal(part, before)
    head = plus.ravel()[:100].copy()
    plus.resize(plus.size + 1000, refcheck=False)
    assert np.array_equal(plus[:100], head)
    assert not plus[-1000:].any()


def test_a_context_keeps_one_pair_of_dropped_results_until_it_closes():
    f, empty = np.linspace(20, 600, 2_200_000), resident_bytes()
    with phenomrt.Context(len(f), backend="cpu") as ctx:
        ctx.set_frequencies(f)
        before = resident_bytes()
        results = [ctx.waveform("IMRPhenomD", mass1=36, mass2=29) for _ in range(3)]
        size = results[0][0].nbytes
        del results
        assert resident_bytes() - before < 2.5 * size
    assert resident_bytes() - empty < size


def test_columns_of_any_layout_pack_alike(rng):
    table = rng.uniform(1, 2, (131, 2))
    rows = np.tile(phenomrt.pack_sources(mass1=1, mass2=1, spin1z=0.5), (len(table), 1))
    rows[:, :2] = table
    unaligned = np.frombuffer(b"x" + table[:, 0].tobytes(), offset=1)
    backwards = table[::-1, 0].copy()[::-1]
    for mass1 in table[:, 0], backwards, unaligned, table[:, 0].astype(">f8"), list(table[:, 0]):
        for spin in 0.5, np.array([0.5]), np.broadcast_to(0.5, len(table)):
            packed = phenomrt.pack_sources(mass1=mass1, mass2=table[:, 1], spin1z=spin, f_ref=None)
            assert np.array_equal(packed, rows)
    for count in 0, 1:
        for mass1 in np.ones(count), [1] * count:
            assert phenomrt.pack_sources(mass1=mass1, mass2=np.ones(1)).shape == rows[:count].shape


@pytest.mark.parametrize("number", [int, np.float32, np.int64, np.array, np.float64])
def test_any_kind_of_number(ctx, number):
    assert_same(ctx.waveform("imrphenompv2", **BBH | {"mass1": number(36)}), expected())


def test_astropy_quantities_are_converted():
    from astropy import units

    given = {"distance": 2 * units.Gpc, "inclination": 30 * units.deg, "mass2": 29 * units.Msun}
    found = phenomrt.waveform(MODEL, [0.02, 0.05] * units.kHz, mass1=36, **given)
    plain = {"distance": 2000, "inclination": np.pi / 6, "mass2": 29}
    np.testing.assert_allclose(found, phenomrt.waveform(MODEL, [20, 50], mass1=36, **plain), 1e-12)
    with pytest.raises(ValueError, match="mass1 has the wrong kind of unit"):
        phenomrt.waveform(MODEL, [20], mass1=36 * units.s, mass2=29)


def test_none_and_built_keywords(ctx):
    built = {"".join(list(key)): value for key, value in BBH.items()}
    assert_same(ctx.waveform(MODEL, **built), expected())
    assert_same(ctx.waveform(MODEL, lambda1=None, **BBH), expected())


@pytest.mark.parametrize("pair", [tuple, list, np.asarray])
@pytest.mark.parametrize(("dtype", "bound"), [(np.complex128, 1e-10), (np.complex64, 2e-7)])
def test_out(ctx, pair, dtype, bound):
    out = np.full((2, len(F)), np.nan, dtype)
    result = ctx.waveform(MODEL, out=pair(out), **BBH)
    assert np.shares_memory(result[1], out[1])
    assert_same(out, expected(), bound)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("plus", "message"),
    [
        (np.zeros(len(F) - 1, complex), r"shape \(300,\)"),
        (np.zeros((1, len(F)), complex), r"shape \(300,\)"),
        (np.zeros(len(F)), "complex128"),
        (np.zeros(len(F), ">c16"), "byte order"),
        (np.zeros(len(F), np.complex64), "same dtype"),
        (np.zeros(2 * len(F), complex)[::2], "contiguous"),
        (read_only(np.zeros(len(F), complex)), "read-only"),
    ],
)
def test_unfit_out_is_refused_untouched(ctx, plus, message):
    cross = np.zeros(len(F), complex)
    with pytest.raises(ValueError, match=message):
        ctx.waveform(MODEL, out=(plus, cross), **BBH)
    assert not plus.any() and not cross.any()


def test_output_options(ctx):
    plus, cross = expected()
    scaled, nothing = ctx.waveform(MODEL, scale=1e20, cross=False, dtype="complex64", **BBH)
    assert nothing is None and scaled.dtype == np.complex64
    assert_same(scaled, 1e20 * plus, 2e-7)
    seen, _ = ctx.waveform(
        MODEL, detector=True, antenna_plus=0.3, antenna_cross=-0.7, time_shift=0.1, **BBH
    )
    assert_same(seen, (0.3 * plus - 0.7 * cross) * np.exp(-2j * np.pi * F * 0.1))


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"mass1": -1}, phenomrt.SourceError, "mass1"),
        ({"mass1": 7e31}, ValueError, "kg"),
        ({"mass1": 1e5}, ValueError, "cut-off"),
        ({"spin1z": np.nan}, ValueError, "spin1"),
        ({"lambda1": 300}, ValueError, "no tides"),
        ({"mass1": [30, -1]}, ValueError, "source 1: mass1"),
        ({"mass1": [1e5, 30, -1]}, ValueError, "source 2: mass1"),
        ({"mass1": [30] * 9}, ValueError, "max_batch"),
        ({"mass1": [30, 31], "mass2": [1, 2, 3]}, ValueError, "mass2 has 3"),
        ({"mass1": np.ma.array([30, 31], mask=[0, 1])}, ValueError, "masked"),
        ({"mass1": 30 + 1j}, TypeError, "mass1 must be real"),
        ({"mass1": "30"}, TypeError, "mass1 must be real"),
        ({"mass2": None}, TypeError, "needs mass1 and mass2"),
        ({"spin1": 0.3}, TypeError, "no parameter 'spin1'"),
        ({"antenna_plus": 1}, TypeError, "detector"),
        ({"detector": True, "antenna_plus": 1}, TypeError, "antenna_cross"),
        ({"out": ([0] * len(F), None)}, TypeError, "out must hold arrays"),
        ({"out": tuple(np.zeros((2, len(F)), complex)), "cross": False}, ValueError, "one result"),
        ({"out": (np.zeros(len(F), complex), None), "dtype": "c8"}, ValueError, "out holds"),
        ({"scale": 0}, ValueError, "scale"),
        ({"dtype": float}, ValueError, "dtype"),
    ],
)
def test_bad_arguments(ctx, changes, error, message):
    with pytest.raises(error, match=message):
        ctx.waveform(MODEL, **BBH | changes)
    assert_same(ctx.waveform(MODEL, **BBH), expected())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backend": "gpu"}, "auto, cpu, cuda"),
        ({"max_frequencies": -1}, "max_frequencies is -1"),
        ({"n_streams": 33}, "n_streams is 33"),
    ],
)
def test_bad_configuration(options, message):
    with pytest.raises(ValueError, match=message):
        phenomrt.Context(**options)


def test_batches(ctx):
    assert_same(ctx.waveform(MODEL, **BATCH), expected_batch())
    assert_same(ctx.waveform(MODEL, sources=phenomrt.pack_sources(**BATCH)), expected_batch())
    assert ctx.waveform(MODEL, mass1=[], mass2=[])[0].shape == (0, len(F))
    assert_same(phenomrt.waveform(MODEL, F, **BATCH), expected_batch())


def test_batch_into_interleaved_rows(ctx):
    block = np.zeros((len(MASSES), 2, len(F) + 5), complex)
    ctx.waveform(MODEL, out=(block[:, 0, :-5], block[:, 1, :-5]), **BATCH)
    assert_same(block[..., :-5].swapaxes(0, 1), expected_batch())
    assert not block[..., -5:].any()


def test_statuses(ctx):
    statuses = np.empty(3, np.int32)
    plus, _ = ctx.waveform(MODEL, statuses=statuses, **BBH | {"mass1": [-1, 36, 1e5]})
    Status = phenomrt.Status
    assert list(statuses) == [Status.INVALID, Status.OK, Status.ABOVE_CUTOFF]
    assert_same(plus, np.outer([0, 1, 0], expected()[0]))
    assert not ctx.waveform(MODEL, mass1=[1e5], mass2=29)[0].any()


def test_frequencies_in_any_order(ctx, rng):
    f = np.concatenate([[0], F, F[:3]])
    order = rng.permutation(len(f))
    ascending = np.sort(f)
    ctx.set_frequencies(ascending[order])
    np.testing.assert_array_equal(ctx.frequencies, ascending[order])
    assert_same(ctx.waveform(MODEL, **BBH | {"f_ref": 0}), expected(ascending)[:, order])
    assert_same(ctx.waveform(MODEL, **BATCH), expected_batch(ascending)[..., order])
    job = ctx.submit(MODEL, **BBH)
    ctx.set_frequencies(F)
    assert_same(job.result(), expected(ascending)[:, order])
    assert_same(ctx.waveform(MODEL, **BBH), expected())


@pytest.mark.parametrize(("dtype", "bound"), [(np.complex128, 1e-10), (np.complex64, 2e-7)])
def test_options_on_frequencies_in_any_order(ctx, rng, dtype, bound):
    order = rng.permutation(len(F))
    ctx.set_frequencies(F[order])
    plus, nothing = ctx.waveform(MODEL, dtype=dtype, scale=-2, cross=False, **BBH)
    assert nothing is None and plus.dtype == dtype
    assert_same(plus, -2 * expected()[0, order], bound)
    block = np.zeros((len(MASSES), 2, len(F) + 5), dtype)
    ctx.waveform(MODEL, out=(block[:, 0, :-5], block[:, 1, :-5]), **BATCH)
    assert_same(block[..., :-5].swapaxes(0, 1), expected_batch()[..., order], bound)
    assert not block[..., -5:].any()


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.float32,
        np.int64,
        np.ma.array,
        lambda f: f.astype(">f8"),
        lambda f: f.repeat(2)[::2],
    ],
)
def test_any_kind_of_frequencies(ctx, form):
    f = np.arange(20.0, 90.0)
    ctx.set_frequencies(form(f))
    np.testing.assert_array_equal(ctx.frequencies, f)
    assert_same(ctx.waveform(MODEL, **BBH), expected(f))


def test_one_line_call_takes_every_form(backend):
    call = pickle.loads(pickle.dumps(phenomrt.waveform))
    assert_same(call(MODEL, F, backend=backend, **BBH), expected())
    assert_same(call(frequencies=F, model=MODEL, **BBH), expected())
    with pytest.raises(ValueError, match="backend"):
        call(MODEL, F, backend="abacus", **BBH)
    with pytest.raises(TypeError, match="no parameter 'backend'"):
        phenomrt.shared.context_on(F).waveform(MODEL, backend="cpu", **BBH)


def test_one_line_call_grows_for_a_batch():
    masses = np.tile(MASSES, 700)
    strain = phenomrt.waveform(MODEL, F[::-1], **BBH | {"mass1": masses})
    assert_same(strain, np.tile(expected_batch(), (700, 1))[..., ::-1])


def test_frequencies_in_the_place_of_a_parameter(ctx):
    with pytest.raises(TypeError, match="set_frequencies"):
        ctx.waveform(MODEL, F, **BBH)


def test_frequencies_changed_in_place_are_noticed(ctx):
    f = F.copy()
    ctx.set_frequencies(f)
    f[7] += 1
    ctx.set_frequencies(f)
    assert_same(ctx.waveform(MODEL, **BBH)[0][7:8], expected(f[7:8])[0])


@pytest.mark.parametrize(
    ("f", "message"),
    [
        ([], "no frequencies"),
        ([30, np.nan, 20], "frequency 1 is nan"),
        ([30, 20, -1], "frequency 2 is -1"),
        ([[20, 30]], "one dimension"),
        (np.ones(5000), "max_frequencies"),
    ],
)
def test_bad_frequencies_keep_the_grid(ctx, f, message):
    with pytest.raises(ValueError, match=message):
        ctx.set_frequencies(f)
    assert_same(ctx.waveform(MODEL, **BBH), expected())


def test_uniform_grid(ctx):
    n = phenomrt.uniform_length(MODEL, 0.25, 20, 300, **BBH)
    ctx.set_uniform_grid(n, 0.25, 20, 300)
    f = ctx.frequencies
    assert n == 2049
    assert_same(ctx.waveform(MODEL, **BBH), expected(f) * ((f >= 20) & (f < 300)))


def test_no_frequencies_and_closed():
    ctx = phenomrt.Context(backend="cpu")
    with pytest.raises(ValueError, match="call set_frequencies"):
        ctx.waveform(MODEL, **BBH)
    ctx.set_frequencies(F)
    ctx.close()
    ctx.close()
    for call in (
        lambda: ctx.waveform(MODEL, **BBH),
        lambda: ctx.waveform(MODEL, **BATCH | {"mass1": [36]}),
        lambda: ctx.set_frequencies(F),
        ctx.host_buffer,
    ):
        with pytest.raises(ValueError, match="closed"):
            call()


def test_host_buffer_outlives_the_context(ctx):
    with pytest.raises(ValueError, match="buffer_rows"):
        ctx.host_buffer(rows=100)
    out = ctx.host_buffer(1, rows=3)
    ctx.waveform(MODEL, out=out, **BATCH)
    ctx.close()
    gc.collect()
    assert_same(out, expected_batch())


def test_jobs(ctx):
    single = ctx.submit(MODEL, out=ctx.host_buffer(0), **BBH)
    batch = ctx.submit(MODEL, out=ctx.host_buffer(1, rows=3), **BATCH)
    with pytest.raises(phenomrt.BusyError, match="n_streams"):
        ctx.submit(MODEL, **BBH)
    ctx.synchronize()
    assert single.done()
    assert_same(single.result(), expected())
    assert_same(batch.result(), expected_batch())
    for _ in range(5):  # a job that is dropped frees its stream
        ctx.submit(MODEL, **BBH)
    for mass in -1, [30, -1]:
        job = ctx.submit(MODEL, mass1=mass, mass2=29)
        with pytest.raises(phenomrt.SourceError, match="mass1"):
            job.result()


def test_callers_memory(backend):
    options = {"max_frequencies": len(F), "backend": backend}
    memory = mmap.mmap(-1, phenomrt.arena_size(**options).host)
    out = np.zeros((2, len(F)), complex)
    with phenomrt.Context(memory=memory, registered=[out], **options) as ctx:
        ctx.set_frequencies(F)
        ctx.waveform(MODEL, out=out, **BBH)
        assert ctx.info.last_backend == backend
        assert F.tobytes() in bytes(memory)
        with pytest.raises(BufferError):
            memory.close()
    memory.close()
    assert_same(out, expected())


def test_one_array_registered_by_itself(backend):
    plus = np.zeros(len(F), complex)
    with phenomrt.Context(registered=plus, backend=backend) as ctx:
        ctx.set_frequencies(F)
        ctx.waveform(MODEL, out=(plus, None), **BBH)
    assert_same(plus, expected()[0])


def test_calls_keep_no_references(ctx):
    out, mass = ctx.host_buffer(), float(BBH["mass1"])
    single, own = np.dtype(np.complex64), phenomrt.phenomp_from_source(MODEL, **BBH)[0]

    def counts_after_calls():
        for _ in range(20):
            ctx.waveform(MODEL, mass1=mass, mass2=29, out=out)
            ctx.waveform(MODEL, mass1=mass, mass2=29, out=out, scale=2)
            for f in F[::-1], F:
                ctx.set_frequencies(f)
                ctx.waveform(MODEL, mass1=mass, mass2=29, dtype=single, cross=False)
                ctx.phenomp_waveform(MODEL, own, out=out)
            for changes in {"mass2": -1, "out": out}, {"mass2": 29, "out": (out[0], F)}:
                with suppress(ValueError):
                    ctx.waveform(MODEL, mass1=mass, **changes)
        gc.collect()
        return [sys.getrefcount(thing) for thing in (ctx, out, out[0], mass, F, single, own)]

    assert counts_after_calls() == counts_after_calls()
    result = weakref.ref(ctx.waveform(MODEL, **BBH)[0])
    assert result() is None


def test_own_parameters(ctx):
    own, zeta = phenomrt.phenomp_from_source(MODEL, **BBH)
    cos, sin = np.cos(2 * zeta), np.sin(2 * zeta)
    assert_same([[cos, sin], [-sin, cos]] @ np.array(ctx.phenomp_waveform(MODEL, own)), expected())
    assert phenomrt.caveats(MODEL, own._replace(mass1=900)) == phenomrt.Caveat.MASS_RATIO


def test_queries():
    assert phenomrt.end_frequency(MODEL, **BBH) == pytest.approx(0.2 / 65 / 4.925490947641267e-06)
    assert 157 < phenomrt.duration_bound(20, mass1=1.4, mass2=1.4) < 200
    assert not phenomrt.caveats(MODEL, **BBH)
    with pytest.raises(ValueError, match="one source"):
        phenomrt.end_frequency(MODEL, **BATCH)
    with pytest.raises(ValueError, match="IMRPhenomX"):
        phenomrt.end_frequency("IMRPhenomX", **BBH)
