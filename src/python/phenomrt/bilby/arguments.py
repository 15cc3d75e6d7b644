"""bilby's `waveform_arguments` and source parameters, in phenomrt's terms."""

import math
from collections.abc import Mapping
from typing import Any

from .. import _core
from ..lal_options import not_implemented, quadrupole_from, read_options

# What bilby's likelihoods and this package put in the arguments. Each form reads what it needs.
_UNDERSTOOD = frozenset(
    {
        "backend",
        "catch_waveform_errors",
        "fiducial",
        "frequencies",
        "frequency_bin_edges",
        "frequency_nodes",
        "frequency_nodes_linear",
        "frequency_nodes_quadratic",
        "linear_indices",
        "maximum_frequency",
        "minimum_frequency",
        "quadratic_indices",
        "reference_frequency",
        "waveform_approximant",
    }
)
_DEFAULT_ORDERS = {
    "pn_amplitude_order": 0,
    "pn_phase_order": -1,
    "pn_spin_order": -1,
    "pn_tidal_order": -1,
}


def quadrupoles_from(arguments: Mapping[str, Any]) -> dict[str, float]:
    """The only options for LALSimulation that phenomrt has. Any other that is set is refused."""
    found: dict[str, float] = {}
    for key, value in arguments.items():
        if key in _UNDERSTOOD or value is None:
            continue
        if key in ("dQuadMon1", "dQuadMon2"):
            found["quadrupole" + key[-1]] = quadrupole_from(value)
        elif key == "lal_waveform_dictionary":
            # bilby overwrites the dictionary's lambdas with the source's.
            found = {k: v for k, v in read_options(value).items() if "lambda" not in k} | found
        elif key not in _DEFAULT_ORDERS or value != _DEFAULT_ORDERS[key]:
            raise not_implemented(key, value)
    return found


def _along_z(magnitude: float, tilt: float) -> bool:
    return magnitude == 0 or tilt == 0 or tilt == math.pi


def spins_from(
    mass_1: float, mass_2: float, f_ref: float, phase: float, *angles: float
) -> tuple[float, ...]:
    """The two spins and the inclination.

    With aligned spins bilby takes theta_jn for the inclination, even where J opposes L.
    """
    theta_jn, _, tilt_1, tilt_2, _, a_1, a_2 = angles
    if _along_z(a_1, tilt_1) and _along_z(a_2, tilt_2):
        return 0.0, 0.0, a_1 * math.cos(tilt_1), 0.0, 0.0, a_2 * math.cos(tilt_2), theta_jn
    return _core.spins_from_angles(mass_1, mass_2, f_ref, phase, *angles)
