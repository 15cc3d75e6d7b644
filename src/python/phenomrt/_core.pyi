from threading import RLock
from typing import Any

from numpy.typing import NDArray

_Array = NDArray[Any]
_Packed = bytes | _Array
_Own = tuple[float, ...]
_Pair = tuple[int, int]
_Shape = tuple[int, ...]

VERSION: str
OK: int
ABOVE_CUTOFF: int
ERROR_PARAMETER: int
CAVEAT_MASS_RATIO: int
CAVEAT_SPIN: int
CAVEAT_LAMBDA: int
CAVEAT_FINAL_SPIN: int
CAVEAT_J_OPPOSES_L: int
ARENA_ALIGNMENT: int
PREPARED_BYTES: int
SOURCE_DEFAULTS: dict[str, float]

class SourceError(ValueError): ...
class BusyError(RuntimeError): ...

# context.c
class Context:
    _reordered: bool
    @property
    def lock(self) -> RLock: ...
    @property
    def _arena(self) -> object: ...
    def __init__(
        self,
        config: tuple[int, ...],
        lock: RLock,
        memory: memoryview | None,
        registered: tuple[memoryview, ...],
        filter_limits: tuple[int, int, int, int] | None = None,
        /,
    ) -> None: ...
    def waveform(self, model: str, /, **arguments: Any) -> tuple[_Array, _Array | Any]: ...

def default_limits() -> dict[str, int]: ...
def arena_size(config: tuple[int, ...], /) -> _Pair: ...
def close(ctx: Context, /) -> None: ...

# settings.c
def set_frequencies(ctx: Context, f: _Array, /) -> None: ...
def set_uniform_grid(ctx: Context, df: float, f_min: float, f_max: float, n: int, /) -> None: ...
def get_info(ctx: Context, /) -> tuple[str, str | None, _Pair, int, int]: ...
def arena_buffer(ctx: Context, on_device: bool, index: int, /) -> _Pair: ...
def get_thresholds(ctx: Context, model: str, /) -> tuple[int, int, int, int]: ...
def set_thresholds(ctx: Context, model: str, thresholds: tuple[int, int, int, int], /) -> None: ...
def calibrate(ctx: Context, scratch: int, size: int, /) -> None: ...

# sources.c
def pack_plain_source(**parameters: Any) -> bytes | None: ...

# waveform.c
def phenomp_waveform(
    ctx: Context, model: str, source: _Own, plus: _Array, cross: _Array | None, scale: float, /
) -> None: ...
def run(
    ctx: Context,
    model: str,
    sources: int,
    count: int,
    plus: _Array,
    cross: _Array | None,
    scale: float,
    detector: bool,
    statuses: int | None,
    submit: bool,
    /,
) -> int: ...
def collect(ctx: Context, ticket: int, wait: bool, /) -> bool: ...
def synchronize(ctx: Context, /) -> None: ...
def waveform_device(
    ctx: Context,
    model: str,
    sources: int,
    count: int,
    plus: int,
    cross: int | None,
    single_precision: bool,
    stride: int,
    scale: float,
    detector: bool,
    statuses: int | None,
    stream: int,
    /,
) -> None: ...
def prepare_device(
    ctx: Context,
    model: str,
    sources: int,
    count: int,
    prepared: int,
    statuses: int | None,
    stream: int,
    /,
) -> bytes: ...
def address_of(array: _Packed, /) -> int: ...

# queries.c
def model_name(index: int, /) -> str | None: ...
def model_index(name: str, /) -> int: ...
def describe_isa(index: int, /) -> tuple[str | None, bool]: ...
def count_gpus() -> tuple[int, str]: ...
def spins_from_angles(*masses_f_ref_phase_and_angles: float) -> tuple[float, ...]: ...
def phenomp_from_source(model: str, source: _Packed, /) -> tuple[_Own, float]: ...
def end_frequency(model: str, source: _Packed, /) -> float: ...
def duration_bound(source: _Packed, f_min: float, /) -> float: ...
def uniform_length(
    model: str, source: _Packed, df: float, f_min: float, f_max: float, /
) -> int: ...
def caveats(model: str, source: _Packed | _Own, /) -> int: ...

# dlpack.c
def make_dlpack(
    owner: object, address: int, device: _Pair, dtype: _Pair, shape: _Shape, /
) -> object: ...
def read_dlpack(capsule: object, /) -> tuple[int, _Pair, _Pair, _Shape, _Shape | None]: ...

# filter.c, only in a build with FFTW
def filter_set_data(ctx: Context, data: int | None, psd: int | None, /) -> None: ...
def filter_run(
    ctx: Context,
    model: str,
    templates: int | None,
    count: int,
    first_slot: int,
    rule: tuple[float, int, int, int] = ...,
    output: tuple[int | None, ...] = ...,
    /,
) -> tuple[int, str | None]: ...

# cuda_runtime.c, only in a build with CUDA
def cuda_allocate(device: int, size: int, /) -> tuple[object, int]: ...
def cuda_record(device: int, stream: int, /) -> object: ...
def cuda_wait(device: int, stream: int, event: object, /) -> None: ...
def cuda_synchronize(device: int, stream: int, /) -> None: ...
def cuda_copy(device: int, stream: int, to: int, source: int, size: int, /) -> None: ...
