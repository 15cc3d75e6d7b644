"""Waveforms as text, NumPy or HDF5 files."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..files import atomic_path
from .common import progress, require_package

_ROWS_PER_WRITE = 1 << 14
_TEXT_COLUMNS = ("frequency", "plus_real", "plus_imag", "cross_real", "cross_imag")


class Waveforms(NamedTuple):
    """The strain of one source, or a row of it for each source of a table."""

    model: str
    parameters: dict[str, Any]
    frequency: NDArray[np.float64]
    h_plus: NDArray[np.complex128]
    h_cross: NDArray[np.complex128]

    def arrays(self) -> dict[str, Any]:
        return {"frequency": self.frequency, "h_plus": self.h_plus, "h_cross": self.h_cross}


def _print_rows(file: TextIO, w: Waveforms, separator: str) -> None:
    batch, n = w.h_plus.ndim == 2, len(w.frequency)
    names = separator.join(("source",) * batch + _TEXT_COLUMNS)
    if separator == " ":
        common = (f" {k}={v!r}" for k, v in w.parameters.items() if np.ndim(v) == 0)
        names = f"# {w.model}{''.join(common)}\n# {names}"
    print(names, file=file)
    plus, cross = w.h_plus.ravel(), w.h_cross.ravel()
    for start in progress(range(0, plus.size, _ROWS_PER_WRITE), "writing", "block"):
        rows = np.arange(start, min(start + _ROWS_PER_WRITE, plus.size))
        p, c = plus[rows], cross[rows]
        columns = [rows // n] * batch + [w.frequency[rows % n], p.real, p.imag, c.real, c.imag]
        file.write(_core.format_rows(np.column_stack(columns), len(columns), separator))


def _text_writer(separator: str) -> Callable[[Path, Waveforms], None]:
    def write(path: Path, w: Waveforms) -> None:
        with path.open("w", encoding="utf-8") as file:
            _print_rows(file, w, separator)

    return write


def _write_npy(path: Path, w: Waveforms) -> None:
    """Writes the records in blocks, which stay in the cache."""
    arrays = w.arrays()
    records = np.empty(_ROWS_PER_WRITE, [(name, array.dtype) for name, array in arrays.items()])
    header = {"descr": records.dtype.descr, "fortran_order": False, "shape": w.h_plus.shape}
    blocks = np.nditer(
        tuple(arrays.values()), ["external_loop", "buffered"], order="C", buffersize=len(records)
    )
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call, unused-ignore]
        for columns in blocks:
            block = records[: len(columns[0])]
            for name, column in zip(arrays, columns, strict=True):
                block[name] = column
            file.write(block.data)


def _write_npz(path: Path, w: Waveforms) -> None:
    with path.open("wb") as file:
        np.savez(file, model=w.model, **w.arrays(), **w.parameters)


def _write_hdf5(path: Path, w: Waveforms) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        file.attrs["model"] = w.model
        file.update(w.arrays() | w.parameters)


_WRITERS = {
    **dict.fromkeys(("", ".txt", ".dat"), _text_writer(" ")),
    ".csv": _text_writer(","),
    ".tsv": _text_writer("\t"),
    ".npy": _write_npy,
    ".npz": _write_npz,
    **dict.fromkeys((".h5", ".hdf", ".hdf5"), _write_hdf5),
}
SUFFIXES = ", ".join(filter(None, _WRITERS))


def check_format(path: Path) -> None:
    """Raises, before any work is done, if `write_waveforms` has no format for this name."""
    if path.suffix.lower() not in _WRITERS:
        raise ValueError(f"{path}: the name must end in one of {SUFFIXES}")
    if _WRITERS[path.suffix.lower()] is _write_hdf5:
        require_package("h5py", "HDF5")


def write_waveforms(path: Path | None, waveforms: Waveforms) -> None:
    """Writes the format that the name ends in, or text to standard output."""
    if path is None:
        _print_rows(sys.stdout, waveforms, " ")
        return
    with atomic_path(path) as draft:
        _WRITERS[path.suffix.lower()](draft, waveforms)
