"""The options that every waveform call shares."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from .dlpack import DEFAULT_STREAM, Borrowed, borrow, is_on_gpu
from .sources import ANTENNA_PATTERNS, check_packed_shape, pack_rows, real_array

STRAIN_TYPES = (np.dtype(np.complex128), np.dtype(np.complex64))


def strain_type(dtype: DTypeLike) -> np.dtype[Any]:
    """The dtype, which must be one that strain is stored in."""
    if np.dtype(dtype) not in STRAIN_TYPES:
        raise ValueError(f"dtype is {np.dtype(dtype)}: it must be complex128 or complex64")
    return np.dtype(dtype)


class Output:
    """Where strain goes, and in what form."""

    def __init__(
        self,
        out: Any = None,
        dtype: DTypeLike | None = None,
        scale: float = 1.0,
        cross: bool = True,
    ) -> None:
        if out is not None and not (hasattr(out, "__len__") and len(out) == 2):
            raise TypeError("out must be a pair: (h_plus, h_cross), or (h_plus, None)")
        if out is not None and not cross and out[1] is not None:
            raise ValueError("this call has one result, so out must be (array, None)")
        if scale == 0:
            raise ValueError("scale must not be 0")
        self.scale = scale
        self._out, self._cross = out, cross
        self._dtype = None if dtype is None else strain_type(dtype)

    def arrays(self, make: Any, shape: tuple[int, ...]) -> tuple[Any, Any]:
        """The caller's arrays, or new ones from `make(shape, dtype)`."""
        if self._out is not None:
            plus, cross = self._out
            if self._dtype is not None and self._dtype.itemsize != plus.dtype.itemsize:
                raise ValueError(f"dtype is {self._dtype}, but out holds {plus.dtype}")
            return plus, cross
        dtype = STRAIN_TYPES[0] if self._dtype is None else self._dtype
        return make(shape, dtype), make(shape, dtype) if self._cross else None


class Sources:
    """One source or a batch, packed, in host or GPU memory."""

    def __init__(self, packed: Any, parameters: dict[str, Any], stream: int) -> None:
        self._rows: NDArray[np.float64] | Borrowed
        if packed is None:
            self._rows = pack_rows(parameters)
        elif parameters:
            raise TypeError(f"give sources or parameters ({', '.join(parameters)}), not both")
        elif is_on_gpu(packed):
            self._rows = borrow("sources", packed, stream)
        else:
            self._rows = np.require(real_array("sources", packed), np.float64, ("C", "A"))
        rows = self._rows
        check_packed_shape(rows.shape)
        if isinstance(rows, Borrowed) and (
            rows.dtype != np.float64 or rows.stride != rows.shape[-1]
        ):
            raise ValueError("sources on the GPU must be contiguous float64")
        self.address = rows.address if isinstance(rows, Borrowed) else _core.address_of(rows)
        self.shape: tuple[int, ...] = rows.shape[:-1]
        self.count = self.shape[0] if self.shape else 1
        self.on_gpu = isinstance(rows, Borrowed)

    def on_host(self) -> NDArray[np.float64]:
        """The rows, copied from the GPU if that is where they are."""
        return self._rows.download() if isinstance(self._rows, Borrowed) else self._rows


class Request:
    """The arguments of a waveform call. `Context` describes them."""

    def __init__(
        self,
        model: str,
        stream: int = DEFAULT_STREAM,
        /,
        *,
        sources: Any = None,
        out: Any = None,
        dtype: DTypeLike | None = None,
        scale: float = 1.0,
        cross: bool = True,
        detector: bool = False,
        statuses: Any = None,
        **parameters: Any,
    ) -> None:
        if sources is None and any(
            (parameters.get(name) is None) == bool(detector) for name in ANTENNA_PATTERNS
        ):
            raise TypeError("antenna_plus, antenna_cross and detector=True go together")
        self.model, self.detector, self.statuses = model, detector, statuses
        self.sources = Sources(sources, parameters, stream)
        self.output = Output(out, dtype, scale, cross and not detector)
        if statuses is not None and not self.sources.shape:
            raise TypeError("statuses is for batches: give arrays of parameters")

    def check_count(self, max_batch: int) -> None:
        """Refuses too large a batch before memory is taken for its results."""
        if self.sources.count > max_batch:
            raise ValueError(
                f"the batch has {self.sources.count} sources: raise max_batch from {max_batch}"
            )
