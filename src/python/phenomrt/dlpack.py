"""Arrays in GPU memory, passed to and from other libraries by DLPack."""

from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

# DLPack's codes for device types and kinds of number, and its name for CUDA's default stream.
CUDA, CUDA_MANAGED = 2, 13
_TYPE_CODES = {"i": 0, "f": 2, "c": 5}
DEFAULT_STREAM = 1
_NO_SYNCHRONISATION = -1


def _dlpack_type(dtype: np.dtype[Any]) -> tuple[int, int]:
    return _TYPE_CODES[dtype.kind], 8 * dtype.itemsize


_TYPES = frozenset(map(np.dtype, ("int32", "float64", "complex64", "complex128")))
_DTYPES = {_dlpack_type(dtype): dtype for dtype in _TYPES}


def stream_handle(stream: Any) -> int:
    """The `cudaStream_t` of a CuPy or PyTorch stream, or of a number that is one already."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream)) or DEFAULT_STREAM
    if not isinstance(handle, int) or handle < 0:
        raise TypeError(f"stream is {stream!r}: it must be a CUDA stream or its handle")
    return handle


def is_on_gpu(array: Any) -> bool:
    """Whether this is some library's array in GPU memory."""
    locate = getattr(array, "__dlpack_device__", None)
    return locate is not None and locate()[0] in (CUDA, CUDA_MANAGED)


class DeviceArray:
    """An array on the GPU. `from_dlpack` of CuPy, PyTorch or JAX takes it without a copy."""

    def __init__(
        self, owner: object, address: int, device: int, shape: tuple[int, ...], dtype: DTypeLike
    ) -> None:
        self.address, self.device, self.shape, self.dtype = address, device, shape, np.dtype(dtype)
        self._owner = owner
        self._written: object = None

    @classmethod
    def empty(cls, device: int, shape: tuple[int, ...], dtype: DTypeLike) -> Self:
        """A new array, which is freed when no library refers to it any more."""
        owner, address = _core.cuda_allocate(device, prod(shape) * np.dtype(dtype).itemsize)
        return cls(owner, address, device, shape, dtype)

    @classmethod
    def from_numpy(cls, device: int, array: NDArray[Any]) -> Self:
        """A copy of a host array."""
        result = cls.empty(device, array.shape, array.dtype)
        borrow("the array", result, DEFAULT_STREAM).upload(array)
        return result

    def numpy(self) -> NDArray[Any]:
        """A copy in host memory."""
        return borrow("the array", self, DEFAULT_STREAM).download()

    def written_on(self, stream: int) -> None:
        """Makes later readers wait for the work that is now on this stream."""
        self._written = _core.cuda_record(self.device, stream)

    def read_on(self, stream: int) -> None:
        """Makes this stream wait for the work that writes the array."""
        if self._written is not None:
            _core.cuda_wait(self.device, stream, self._written)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        if copy or (dl_device is not None and tuple(dl_device) != device):
            raise BufferError("a DeviceArray is only shared in place: its numpy() makes a copy")
        if stream != _NO_SYNCHRONISATION:
            self.read_on(stream or DEFAULT_STREAM)
        return _core.make_dlpack(self, self.address, device, _dlpack_type(self.dtype), self.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_numpy, (self.device, self.numpy())

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"


class Borrowed(NamedTuple):
    """Some library's GPU array of contiguous rows, ready for use on a stream."""

    owner: object
    address: int
    device: int
    stream: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    stride: int

    def _copy(self, host: NDArray[Any], to_device: bool) -> None:
        compact = self.stride == self.shape[-1]
        for i, part in enumerate([host] if compact else host):
            here = _core.address_of(part)
            there = self.address + i * self.stride * self.dtype.itemsize
            ends = (there, here) if to_device else (here, there)
            _core.cuda_copy(self.device, self.stream, *ends, part.nbytes)

    def download(self) -> NDArray[Any]:
        """Waits for the stream, and returns a copy."""
        host = np.empty(self.shape, self.dtype)
        self._copy(host, to_device=False)
        return host

    def upload(self, host: NDArray[Any]) -> None:
        """Overwrites the array, and waits until that is done."""
        self._copy(np.ascontiguousarray(host, self.dtype).reshape(self.shape), to_device=True)


def borrow(name: str, array: Any, stream: int) -> Borrowed:
    """Describes an array, whose library makes `stream` wait for its pending work."""
    if type(array) is DeviceArray and array.dtype in _TYPES and 0 < len(array.shape) < 3:
        array.read_on(stream)
        shape = array.shape
        return Borrowed(array, array.address, array.device, stream, array.dtype, shape, shape[-1])
    if not is_on_gpu(array):
        raise TypeError(f"{name} must be an array on the GPU, with DLPack support")
    capsule = array.__dlpack__(stream=stream)
    address, (_, device), dlpack_type, shape, strides = _core.read_dlpack(capsule)
    if dlpack_type not in _DTYPES or len(shape) not in (1, 2):
        raise ValueError(f"{name} cannot have the dtype {array.dtype} and the shape {shape}")
    stride = shape[-1]
    if strides and prod(shape) > 0:
        stride = strides[0] if len(shape) == 2 and shape[0] > 1 else stride
        if (shape[-1] > 1 and strides[-1] != 1) or stride < shape[-1]:
            raise ValueError(f"{name} must have contiguous rows that follow one another")
    return Borrowed(capsule, address, device, stream, _DTYPES[dlpack_type], shape, stride)


def borrow_to_write(name: str, array: Any, stream: int, shape: tuple[int, ...]) -> Borrowed:
    """`borrow` for an array that is to receive a result of this shape."""
    borrowed = borrow(name, array, stream)
    if borrowed.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}")
    # The capsule has no read-only flag, but JAX says so here.
    if getattr(array, "__cuda_array_interface__", {}).get("data", (0, False))[1]:
        raise ValueError(f"{name} is read-only: leave it out, and pass the result to from_dlpack")
    return borrowed
