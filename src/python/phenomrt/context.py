"""The context: one arena, sized once, from which every waveform is computed."""

from collections.abc import Iterable
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, device
from .config import BACKENDS, ArenaBytes, Config, Info, Thresholds
from .dlpack import DeviceArray, stream_handle
from .grid import frequency_array, set_sorted
from .jobs import Job, Strain
from .locks import fork_safe_lock
from .request import STRAIN_TYPES, Output, Request, strain_type
from .sources import MODELS, PhenomPSource, model_name, pack_sources

_FREQUENCY_BYTES = np.dtype(np.float64).itemsize
_LARGEST_HEAP_BLOCK = (32 << 20) - (16 << 10)


def _keep_results_mapped(bins: int) -> None:
    """Frees one block, never touched, of the size of a pair of results.

    glibc hands freed memory back to the system from twice the largest block freed so far, which a
    pair of equal arrays just reaches. Each call would then spend longer on page faults than on the
    waveform.
    """
    np.empty(min(2 * bins * STRAIN_TYPES[0].itemsize, _LARGEST_HEAP_BLOCK), np.uint8)


def _host_view(
    owner: object, address: int, shape: tuple[int, ...], dtype: DTypeLike
) -> NDArray[Any]:
    layout = {
        "version": 3,
        "shape": shape,
        "typestr": np.dtype(dtype).str,
        "data": (address, False),
    }
    return np.asarray(SimpleNamespace(owner=owner, __array_interface__=layout))


class Context(_core.Context):
    """Computes waveforms within fixed limits, which are the keywords of `Config`.

    `memory` is a page-aligned buffer to hold the host arena. `registered` is arrays to pin, so that
    the GPU writes straight into them.

    `waveform`, `submit` and `waveform_device` take a model's name, `PARAMETERS` and these options:

        out        a pair of complex arrays to fill; the second may be None
        dtype      of new arrays: complex128, or complex64
        scale      multiplies the strain
        cross      False returns None for h_cross
        detector   True returns (antenna_plus h_plus + antenna_cross h_cross, None)
        sources    the result of `pack_sources`, here or on the GPU, in place of parameters
        statuses   an int32 array for each source's `Status`; an invalid one then raises nothing

    Calls from several threads take turns. A pickled context keeps its limits, frequencies and
    thresholds, and has an arena of its own.
    """

    # The extension module calls these.
    _frequency_array = staticmethod(frequency_array)
    _set_sorted = set_sorted

    def __init__(
        self,
        max_frequencies: int = Config.max_frequencies,
        *,
        memory: Any = None,
        registered: Iterable[Any] = (),
        **options: Any,
    ) -> None:
        self.config = Config(max_frequencies, **options)
        self._thresholds: dict[str, Thresholds] = {}
        if isinstance(registered, np.ndarray):
            registered = [registered]
        views = tuple(memoryview(array) for array in registered)
        host = None if memory is None else memoryview(memory)
        super().__init__(self.config.numbers(), fork_safe_lock(), host, views)
        _keep_results_mapped(int(max_frequencies) * int(self.config.max_batch))

    def close(self) -> None:
        """Waits for the GPU and releases the arena, once no view of its buffers is left."""
        with self.lock:
            if self._arena is not None:
                _core.close(self)
                vars(self).pop("_pinned_statuses", None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock:
            grid = self._grid if self.info.n_frequencies else None
            return _restore, (type(self), self.config, grid, dict(self._thresholds))

    def __repr__(self) -> str:
        changed = (f"{k}={v!r}" for k, v in vars(self.config).items() if v != getattr(Config, k))
        return f"{type(self).__name__}({', '.join(changed)})"

    @property
    def info(self) -> Info:
        """The instruction set, GPU and memory in use, and where the latest call ran."""
        isa, gpu, arena, n, last = _core.get_info(self)
        return Info(isa, gpu, ArenaBytes(*arena), n, BACKENDS[last] if last else None)

    @property
    def n_frequencies(self) -> int:
        """The length of a waveform."""
        grid = self._grid
        return grid[0] if isinstance(grid, tuple) else len(grid or b"") // _FREQUENCY_BYTES

    @property
    def frequencies(self) -> NDArray[np.float64]:
        """A copy of the frequencies, in Hz."""
        grid = self._grid
        if isinstance(grid, tuple):
            return np.arange(grid[0], dtype=np.float64) * grid[1]
        return np.frombuffer(grid or b"").copy()

    def set_uniform_grid(
        self, n: int, delta_f: float, f_lower: float, f_final: float = 0.0
    ) -> None:
        """Sets `n` frequencies from 0 Hz, with zeros in the bins that LALSimulation leaves empty.

        An `f_final` of 0 means the model's cut-off. `uniform_length` gives LALSimulation's `n`.
        """
        _core.set_uniform_grid(self, delta_f, f_lower, f_final, n)

    def _set_grid(self, grid: bytes | tuple[int, float, float, float] | None) -> None:
        """Takes another context's `_grid`."""
        if isinstance(grid, tuple):
            self.set_uniform_grid(*grid)
        elif grid is not None:
            self.set_frequencies(np.frombuffer(grid))

    def _general_waveform(self, model: str, **arguments: Any) -> Strain:
        """Takes the calls of `waveform` that are more than one source in plain numbers."""
        return Job(self, Request(model, **arguments), submit=False).result()

    def phenomp_waveform(
        self,
        model: str,
        source: PhenomPSource,
        *,
        out: Any = None,
        dtype: DTypeLike | None = None,
        scale: float = 1.0,
        cross: bool = True,
    ) -> Strain:
        """`waveform` for one source in a precessing model's own parameters."""
        output = Output(out, dtype, scale, cross)
        with self.lock:
            strain = output.arrays(partial(_core.empty_strain, self), (self._require_length(),))
            return _core.phenomp_waveform(self, model, source, *strain, scale)

    def submit(self, model: str, /, **arguments: Any) -> Job:
        """Starts `waveform` on a free stream, or raises `BusyError` if none is free.

        It returns early only if the GPU writes into a host buffer or a registered array.
        """
        return Job(self, Request(model, **arguments), submit=True)

    def synchronize(self) -> None:
        """Waits for all the work that this context has put on the GPU."""
        _core.synchronize(self)

    def waveform_device(
        self, model: str, /, *, stream: Any = None, wait: bool = True, **arguments: Any
    ) -> tuple[Any, Any]:
        """`waveform` into GPU memory: into `out`, from CuPy or PyTorch, or as new `DeviceArray`s.

        The work goes on `stream`, after what the arguments' libraries have pending. With
        `wait=False` the call returns at once, and only `statuses`, on the GPU, or a row of zeros
        tells of an invalid source.
        """
        if not wait and stream is None and arguments.get("out") is not None:
            raise TypeError("with wait=False, name the stream on which out will be read")
        with self.lock:
            handle = stream_handle(stream)
            return device.waveform(
                self, self._device_request(model, handle, arguments), handle, wait
            )

    def prepare_device(
        self,
        model: str,
        /,
        *,
        stream: Any = None,
        wait: bool = True,
        statuses: Any = None,
        sources: Any = None,
        **parameters: Any,
    ) -> tuple[DeviceArray, NDArray[np.uint64]]:
        """The `prt_prepared` sources and the `prt_tables` that a kernel on device.cuh takes."""
        if parameters and sources is not None:
            raise TypeError("give sources or parameters, not both")
        packed = pack_sources(**parameters) if sources is None else sources
        with self.lock:
            handle = stream_handle(stream)
            request = self._device_request(model, handle, {"sources": packed, "statuses": statuses})
            return device.prepare(self, request, handle, wait)

    def host_buffer(
        self, index: int = 0, *, rows: int | None = None, dtype: DTypeLike = np.complex128
    ) -> Strain:
        """Views of one of the arena's host buffers, pinned if there is a GPU, to pass as `out`.

        They are shaped for the present frequencies, and for `rows` sources if that is given.
        """
        with self.lock:
            shape = self._buffer_shape(rows, dtype, "buffer_rows")
            plus, cross = (
                _host_view(self._arena, address, shape, dtype)
                for address in _core.arena_buffer(self, False, index)
            )
            return plus, cross

    def device_buffer(
        self, *, rows: int | None = None, dtype: DTypeLike = np.complex128
    ) -> tuple[DeviceArray, DeviceArray]:
        """`host_buffer` for the arena's buffer on the GPU."""
        with self.lock:
            shape = self._buffer_shape(rows, dtype, "device_rows")
            plus, cross = (
                DeviceArray(self._arena, address, self.config.device, shape, dtype)
                for address in _core.arena_buffer(self, True, 0)
            )
            return plus, cross

    def thresholds(self, model: str) -> Thresholds:
        """The work from which the automatic back end uses the GPU for this model."""
        return Thresholds(*_core.get_thresholds(self, model))

    def set_thresholds(self, model: str, thresholds: Thresholds) -> None:
        """Sets a model's thresholds; 0 means always the GPU."""
        with self.lock:
            _core.set_thresholds(self, model, thresholds)
            self._thresholds[model_name(model)] = thresholds

    def calibrate(self) -> None:
        """Times both back ends and sets the thresholds. Call it before setting frequencies."""
        self._require_gpu()
        bins = self.config.max_frequencies * max(self.config.buffer_rows, 1)
        scratch = np.zeros((2, bins), np.complex128)
        with self.lock:
            _core.calibrate(self, _core.address_of(scratch), scratch.nbytes)
            self._thresholds = {model: self.thresholds(model) for model in MODELS}

    def _require_length(self) -> int:
        if self._grid is None:
            self.synchronize()  # which raises if the reason is that the context is closed
            raise ValueError("there are no frequencies yet: call set_frequencies")
        return self.n_frequencies

    @cached_property
    def _has_gpu(self) -> bool:
        return self.info.gpu is not None

    def _require_gpu(self) -> None:
        if not self._has_gpu:
            raise RuntimeError("this call needs a GPU, and the context has none")

    def _device_request(self, model: str, stream: int, arguments: dict[str, Any]) -> Request:
        self._require_gpu()
        _core.get_thresholds(self, model)  # raises in a forked child, before any call into CUDA
        request = Request(model, stream, **arguments)
        request.check_count(self.config.max_batch)
        return request

    @cached_property
    def _pinned_statuses(self) -> NDArray[np.int32]:
        count, dtype = self.config.max_batch, np.dtype(np.int32)
        owner, address = _core.cuda_allocate(self.config.device, count * dtype.itemsize, True)
        return _host_view(owner, address, (count,), dtype)

    def _buffer_shape(self, rows: int | None, dtype: DTypeLike, limit: str) -> tuple[int, ...]:
        n, count = self._require_length(), 1 if rows is None else rows
        capacity = getattr(self.config, limit) * self.config.max_frequencies
        if not 0 <= count * n * strain_type(dtype).itemsize <= capacity * STRAIN_TYPES[0].itemsize:
            raise ValueError(f"the buffer cannot hold {count} x {n} bins: raise {limit}")
        return (n,) if rows is None else (rows, n)


def _restore(
    kind: type[Context], config: Config, grid: Any, thresholds: dict[str, Thresholds]
) -> Context:
    ctx = kind(**vars(config))
    ctx._set_grid(grid)
    for model, values in thresholds.items():
        ctx.set_thresholds(model, values)
    return ctx
