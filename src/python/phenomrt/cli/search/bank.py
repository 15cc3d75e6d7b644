"""Banks of templates: from a table, from PyCBC's HDF5, or the built-in one."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import SourceError, _core, pack_sources
from ...sources import model_name
from ..inputs import SOURCE_PARAMETERS, read_sources

DEFAULT_MODEL = "IMRPhenomD"
HDF5_SUFFIXES = (".h5", ".hdf", ".hdf5")
# What PyCBC's banks hold beside the parameters. Every template starts at --f-min.
_BOOKKEEPING = (
    *("f_lower", "f_final", "template_duration", "template_hash", "template_id", "tempid"),
    *("mchirp", "mtotal", "eta", "chi_eff", "tau0", "tau3"),
)


class Bank(NamedTuple):
    """The model, the parameters that were given, and what names a template in a message."""

    model: str
    columns: dict[str, NDArray[np.float64]]
    error: Callable[[int, str], ValueError]

    def rows(self) -> NDArray[np.float64]:
        return pack_sources(**self.columns)

    def longest_duration(self, f_min: float) -> float:
        """Also checks every template, before any is filtered."""
        longest = 0.0
        for index, row in enumerate(self.rows()):
            try:
                _core.end_frequency(self.model, row)
                longest = max(longest, _core.duration_bound(row, f_min))
            except SourceError as error:
                raise self.error(index, f"for {self.model}, {error}") from None
        return longest


def _numbered(origin: object) -> Callable[[int, str], ValueError]:
    return lambda index, message: ValueError(f"{origin}, template {index}: {message}")


def black_hole_bank(model: str | None) -> Bank:
    """Masses from 10 to 100 solar masses without spin, along lines of constant mass ratio."""
    pairs = []
    for ratio in np.geomspace(1, 10, 20):
        light, last = 10.0, 100 / ratio
        while light < last:
            pairs.append((ratio * light, light))
            # A step shortens the chirp from 20 Hz by 40 ms, unless that is over 4% in mass.
            chirp_mass = light * ratio**0.6 / (1 + ratio) ** 0.2
            light *= 1 + min(0.6 * 0.04 / (219 * chirp_mass ** (-5 / 3)), 0.04)
        pairs.append((100, last))
    columns = dict(zip(("mass1", "mass2"), np.round(pairs, 3).T, strict=True))
    return Bank(model or DEFAULT_MODEL, columns, _numbered("the built-in bank"))


def _named_model(path: Path, dataset: Any) -> str:
    names = sorted(set(np.ravel(dataset.asstr()[()])))
    try:
        (model,) = map(model_name, names)
    except ValueError:
        raise ValueError(
            f"{path} asks for {', '.join(names)}: choose one of our models with --model"
        ) from None
    return model


def _read_hdf5(path: Path, model: str | None, ignored: Collection[str]) -> Bank:
    import h5py

    columns = {}
    with h5py.File(path) as file:
        for name, dataset in file.items():
            if name in ignored or not isinstance(dataset, h5py.Dataset):
                continue
            if name == "approximant":
                model = model or _named_model(path, dataset)
            elif name in SOURCE_PARAMETERS:
                if dataset.ndim != 1 or dataset.dtype.kind not in "fiu":
                    raise ValueError(f"{path}: {name} must hold one number for each template")
                columns[name] = dataset[()].astype(float)
            elif dataset.dtype.kind in "fiu" and np.any(dataset[()]):
                raise ValueError(
                    f"{path}: {name!r} is not a parameter: list it in --ignore-columns"
                )
    if len({len(column) for column in columns.values()}) > 1:
        raise ValueError(f"{path}: its datasets differ in length")
    return Bank(model or DEFAULT_MODEL, columns, _numbered(path))


def is_hdf5(path: Path) -> bool:
    """Judges by name or content. A pipe is taken for text, since looking would consume it."""
    import h5py

    path.stat()
    if not (path.suffix.lower() in HDF5_SUFFIXES or (path.is_file() and h5py.is_hdf5(path))):
        return False
    try:
        h5py.File(path).close()
    except OSError as error:
        raise ValueError(f"{path} cannot be read as HDF5: {error}") from None
    return True


def read_bank(path: Path, model: str | None, ignored: Collection[str]) -> Bank:
    """Reads either format. A `model` takes the place of any that the file names."""
    ignored = (*ignored, *_BOOKKEEPING, *(("approximant", "model") if model else ()))
    if is_hdf5(path):
        bank = _read_hdf5(path, model, ignored)
    else:
        table, columns, named = read_sources(path, ignored)
        bank = Bank(model or named or DEFAULT_MODEL, columns, table.error)
    for name in "mass1", "mass2":
        if not len(bank.columns.get(name, ())):
            raise ValueError(f"{path} has no values of {name}")
    if np.any(bank.columns.get("time_shift", 0)):
        raise ValueError(f"{path}: a template has no time_shift, since the search finds the time")
    return bank
