"""The C interface and the LALSuite adapter, beside LALSimulation called from C."""

import ctypes
from contextlib import contextmanager
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from functools import cache, partial

import numpy as np
from cases import KEPT_FILTER, MADE_FILTER, Cell, Peer
from inputs import ANTENNA, ARRIVAL, SEGMENTS, SKY, THRESHOLD, WINDOW
from limits import filter_work, likelihood_work, strain_work
from process import C_MODULE

import phenomrt


class Request(ctypes.Structure):
    """`request` in calls.c."""

    _fields_ = (
        *[("feature", c_char_p), ("model", c_int), ("gpu", c_bool)],
        *[("count", c_size_t), ("batch", c_size_t), ("sources", c_void_p), ("points", c_void_p)],
        *[("n", c_size_t), ("f_hz", c_void_p), ("uniform", c_double * 3)],
        *[("noise", c_void_p), ("psd", c_void_p)],
        *[("threshold", c_double), ("begin", c_size_t), ("end", c_size_t), ("window", c_size_t)],
    )


@cache
def _module(build):
    path = build / C_MODULE
    if not path.exists():
        raise ModuleNotFoundError(name=f"{path}, which needs LALSimulation and FFTW")
    module = ctypes.CDLL(str(path))
    module.open_job.restype = c_void_p
    module.run_job.argtypes = module.close_job.argtypes = (c_void_p,)
    return module


@contextmanager
def _job(s, feature, batch=1):
    """The `call` and `count` of one of the features in calls.c."""
    module, count = _module(s.build), max(batch, len(s.sources))
    columns = s.columns(count)
    sources = phenomrt.pack_sources(**columns, **ANTENNA)
    arriving = phenomrt.pack_sources(**columns, time_shift=ARRIVAL)
    points = np.column_stack([arriving, np.tile(list(SKY.values()), (count, 1))])
    request = Request(
        feature.encode(), phenomrt.MODELS.index(s.model), s.gpu, count, batch, sources.ctypes.data,
        points.ctypes.data, s.n, s.f.ctypes.data, s.uniform, s.noise.ctypes.data,
        s.psd.ctypes.data, THRESHOLD, window=WINDOW,
    )  # fmt: skip
    if feature == "device":
        sources = s.on_device(count)
        request.sources = sources.address
    job = module.open_job(ctypes.byref(request))
    try:
        yield partial(module.run_job, job), count
    finally:
        module.close_job(job)


def _rows(s):
    """Each cell's interface, feature, name in calls.c, peers' jobs and work."""
    if s.input in SEGMENTS:
        yield "C", "filter", "filter", MADE_FILTER, filter_work(s)
        yield "C", "filter, kept", "kept filter", KEPT_FILTER, filter_work(s, kept=True)
        return
    single, batch = ("LAL sequence", "single"), ("LAL sequence", "single", "batch")
    yield "C", "single", "ordinary", single, strain_work(s)
    for feature in "new grid", "complex64", "scale", "no cross", "detector":
        yield "C", feature, feature, single, strain_work(s, feature)
    if s.is_even:
        jobs = "LAL uniform", "single"
        yield "C", "uniform grid", "uniform grid", jobs, strain_work(s, uniform=True)
    rows = strain_work(s, batch=s.host_batch)
    yield "C", "batch", "ordinary", batch, rows
    if s.gpu:
        yield "C", "pinned", "pinned", single, strain_work(s)
        yield "C", "pinned batch", "pinned", batch, rows
        work = strain_work(s, batch=s.device_batch, on_device=True)
        yield "C", "batch", "device", (*batch, "device batch"), work
    for form in s.forms:
        jobs = "LAL uniform" if form == "plain" else "LAL sequence", "likelihood"
        yield "C", f"likelihood, {form}", form, jobs, likelihood_work(s, form, s.likelihood_batch)
    if s.precesses:
        for name in ("buffer",) if s.gpu else ("buffer", "no buffer"):
            yield "adapter", name, name, ("LAL IMRPhenomP", "single"), strain_work(s)
    if s.model == phenomrt.MODELS[0]:
        yield "C", "init", "init", (), None


def cases(s):
    rows = list(_rows(s))
    for interface, feature, name, jobs, work in rows:
        with _job(s, name, work.batch if work else 1) as timed:
            yield Cell(interface, feature, *timed, jobs, work)
    needed = {job for *_, jobs, _ in rows for job in jobs if job.startswith("LAL")}
    for job in () if s.gpu else needed:
        with _job(s, job) as timed:
            yield Peer("LALSimulation", job, *timed)
