"""Print the polynomial coefficients in elementary.h, lowest order first (needs mpmath)."""

from collections.abc import Callable

import mpmath as mp

mp.mp.dps = 50


def show(name: str, function: Callable[[mp.mpf], mp.mpf], ends: list[float], terms: int) -> None:
    """Interpolate at Chebyshev nodes, which is within a small factor of the minimax fit."""
    coefficients, error = mp.chebyfit(function, ends, terms, error=True)
    print(f"{name} (fit error {float(error):.1e}):")
    print("   ", ", ".join(repr(float(c)) for c in reversed(coefficients)))


def odd(function: Callable[[mp.mpf], mp.mpf]) -> Callable[[mp.mpf], mp.mpf]:
    """Turn an odd function of r into function(r) / r as a function of r squared."""
    return lambda square: function(mp.sqrt(square)) / mp.sqrt(square)


TINY = 1e-30
show("sqrt(2) sin(pi r) / r", odd(lambda r: mp.sqrt(2) * mp.sinpi(r)), [TINY, 0.25], 8)
show("sqrt(2) cos(pi r)", lambda square: mp.sqrt(2) * mp.cospi(mp.sqrt(square)), [0, 0.25], 8)
show("atan(r) / (2 pi r)", odd(lambda r: mp.atan(r) / (2 * mp.pi)), [TINY, 0.1716], 10)
show("2 atanh(r) / r", odd(lambda r: 2 * mp.atanh(r)), [TINY, 0.0295], 8)
show("2^r", lambda r: 2**r, [-0.5, 0.5], 11)
