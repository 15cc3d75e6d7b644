"""Tables of sources and lists of frequencies, from the files that users bring."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..files import Table, read_table
from ..files.table import simplify
from ..sources import ANTENNA_PATTERNS, PARAMETERS, model_name

SOURCE_PARAMETERS = tuple(name for name in PARAMETERS if name not in ANTENNA_PATTERNS)

_SOLAR_MASSES = ("msun", "msol", "solar masses", "M\N{SUN}")
_RADIANS = ("rad", "radians")
# Other names for a column, and its unit. A name with any other unit is refused, not converted.
_SPELLINGS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "mass1": (("m1",), _SOLAR_MASSES),
    "mass2": (("m2",), _SOLAR_MASSES),
    "distance": (("luminosity distance",), ("mpc",)),
    "inclination": (("iota",), _RADIANS),
    "coa_phase": (("phase",), _RADIANS),
    "f_ref": (("reference frequency",), ("hz",)),
    "time_shift": ((), ("s",)),
    "frequency": (("f", "freq", "freqs", "frequencies"), ("hz",)),
}
_MODEL_COLUMN = ("model", "approximant")
_ROW_LABELS = ("", "id", "index", "name", "label", "source")


def spellings(name: str) -> list[str]:
    """The headers that a parameter, or "frequency", may have."""
    others, units = _SPELLINGS.get(name, ((), ()))
    return [f"{word} {unit}".strip() for word in (name, *others) for unit in ("", *units)]


class SourceTable(NamedTuple):
    """The parameters that a file gives, and the model if it names one."""

    table: Table
    columns: dict[str, NDArray[np.float64]]
    model: str | None


def _named_model(table: Table) -> str | None:
    column = table.find(*_MODEL_COLUMN)
    first = None
    for row, cell in enumerate([] if column is None else table.text(column)):
        try:
            model = model_name(cell)
        except ValueError as error:
            raise table.error(row, str(error)) from None
        first = first or model
        if model != first:
            raise table.error(row, f"{model} follows {first}: use one file for each model")
    return first


def _is_numeric(table: Table, column: int) -> bool:
    cells = table.text(column)
    return table.has_numbers(column) or all(re.match(r"[-+.]?\d", cell) for cell in cells)


def read_sources(path: Path, ignored: Collection[str] = ()) -> SourceTable:
    """Reads a source from each row. A column of numbers that is no parameter is refused."""
    table = read_table(path, [s for name in SOURCE_PARAMETERS for s in spellings(name)])
    if not table.names:
        raise table.error(None, "no header names the columns, as in: mass1, mass2, spin1z")
    passed_over = set(map(simplify, (*ignored, *_ROW_LABELS)))
    places = {
        name: column
        for name in SOURCE_PARAMETERS
        if (column := table.find(*spellings(name))) is not None
        and simplify(table.names[column]) not in passed_over
    }
    known = {simplify(s) for name in SOURCE_PARAMETERS for s in spellings(name)}
    for column, name in enumerate(table.names):
        if simplify(name) not in known | passed_over and _is_numeric(table, column):
            raise table.error(
                None,
                f"{name!r} is not a parameter in solar masses, Mpc, radians or Hz: "
                "rename it, or list it in --ignore-columns",
            )
    columns = {name: table.numbers(column) for name, column in places.items()}
    named = not passed_over.intersection(_MODEL_COLUMN)
    return SourceTable(table, columns, _named_model(table) if named else None)


def read_frequencies(path: Path) -> tuple[Table, NDArray[np.float64]]:
    """Reads the column headed 'frequency' or, with no such header, the first."""
    names = spellings("frequency")
    table = read_table(path, names)
    if len(table) == 1 and table.width > 1 and not table.names:
        raise table.error(0, "put the frequencies in a column, one on each line")
    if table.titles:
        line, cells, _ = max(table.titles)
        if unit := re.search(r"(?<![a-z])[kmu\N{MICRO SIGN}]hz\b", " ".join(cells), re.IGNORECASE):
            raise ValueError(f"{path}, line {line}: give the frequencies in Hz, not {unit[0]}")
    return table, table.numbers(table.find(*names) or 0)
