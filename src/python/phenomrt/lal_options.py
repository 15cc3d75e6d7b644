"""LALSimulation's dictionary of options, for the interfaces that stand in for it."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any

# The values at which an option changes nothing. Any other option is off at 0.
_NEUTRAL = {"phaseO": (-1,), "spinO": (-1,), "tideO": (-1,), "eccO": (-1,), "ampO": (-1, 0)}


def not_implemented(option: str, value: object) -> ValueError:
    """The exception for an option that would change LALSimulation's result, and not ours."""
    return ValueError(f"phenomrt does not implement the option {option} = {value!r}")


def quadrupole_from(d_quad_mon: float | None) -> float:
    """LALSimulation reads a dQuadMon of 0 as "derive it", and phenomrt a quadrupole of 0."""
    if not d_quad_mon:
        return 0.0
    return sys.float_info.min if d_quad_mon == -1 else 1.0 + float(d_quad_mon)


def _entries(options: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(options, Mapping):
        yield from options.items()
        return
    if type(options).__name__ != "Dict":
        raise TypeError(f"the extra parameters are {options!r}: give a lal.Dict, a dict or None")
    import lal

    cursor = lal.DictIter()
    lal.DictIterInit(cursor, options)
    while entry := lal.DictIterNext(cursor):
        entry.disown()  # LAL's binding would free the entry, which is still the dictionary's
        value = lal.DictEntryGetValue(entry)
        numeric = lal.ValueGetType(value) in (lal.D_TYPE_CODE, lal.I4_TYPE_CODE)
        yield lal.DictEntryGetKey(entry), lal.ValueGetAsREAL8(value) if numeric else "..."


def read_options(options: Any) -> dict[str, float]:
    """The parameters in a lal.Dict, or a dict with its keys, which is not changed."""
    parameters = {}
    for key, value in _entries(options):
        if key in ("lambda1", "lambda2"):
            parameters[key] = value
        elif key in ("dQuadMon1", "dQuadMon2"):
            parameters["quadrupole" + key[-1]] = quadrupole_from(value)
        elif value not in _NEUTRAL.get(key, (0,)):
            raise not_implemented(key, value)
    return parameters
