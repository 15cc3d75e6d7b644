"""Write vectors.csv: a few sources per model, with the strain that LALSimulation 6.2 gives.

Each row is one frequency of one case. A case's rows are consecutive, and only its first row holds
the model and the parameters.
"""

import csv
from pathlib import Path

import lal
import lalsimulation as ls
import numpy as np

MODELS = [
    "IMRPhenomPv2",
    "IMRPhenomP",
    "IMRPhenomPv2_NRTidal",
    "IMRPhenomPv2_NRTidalv2",
    "IMRPhenomD",
    "TaylorF2",
]
SPINS = ["spin1x", "spin1y", "spin1z", "spin2x", "spin2y", "spin2z"]
PARAMETERS = [
    "mass1",
    "mass2",
    *SPINS,
    "distance",
    "inclination",
    "coa_phase",
    "f_ref",
    "lambda1",
    "lambda2",
]
STRAIN = ["frequency", "plus_real", "plus_imag", "cross_real", "cross_imag"]
CASES_PER_MODEL = 6
BINS = 20


def draw(rng, model, case):
    """Round numbers keep the file small. The first case has the default reference frequency."""
    tidal = "Tidal" in model or model == "TaylorF2"
    precessing = model.startswith("IMRPhenomP")
    masses = rng.uniform(1.1, 2.5, 2) if tidal else np.exp(rng.uniform(np.log(5), np.log(85), 2))
    spins = rng.uniform(-0.5, 0.5, (2, 3)) * [precessing, precessing, 1] + 0.0
    view = [rng.uniform(40, 2000), rng.uniform(0, np.pi), rng.uniform(0, 2 * np.pi)]
    f_ref = rng.uniform(10, 100) if case else 0
    values = [*masses, *spins.flat, *view, f_ref, *(tidal * rng.uniform(0, 3000, 2))]
    return dict(zip(PARAMETERS, np.round(values, 3).tolist(), strict=True))


def frequencies(p):
    """From 20 Hz through every region of the model, and past its end where it has one."""
    cutoff = 0.2 / ((p["mass1"] + p["mass2"]) * lal.MTSUN_SI)
    top = 0.25 * cutoff if p["lambda1"] else 1.05 * cutoff
    low = np.geomspace(20, top / 4, BINS // 2, endpoint=False)
    return np.round(np.concatenate([low, np.linspace(top / 4, top, BINS // 2)]), 2)


def strain(model, p, f):
    grid = lal.CreateREAL8Vector(len(f))
    grid.data = f
    options = lal.CreateDict()
    ls.SimInspiralWaveformParamsInsertTidalLambda1(options, p["lambda1"])
    ls.SimInspiralWaveformParamsInsertTidalLambda2(options, p["lambda2"])
    series = ls.SimInspiralChooseFDWaveformSequence(
        p["coa_phase"],
        p["mass1"] * lal.MSUN_SI,
        p["mass2"] * lal.MSUN_SI,
        *(p[name] for name in SPINS),
        p["f_ref"],
        p["distance"] * 1e6 * lal.PC_SI,
        p["inclination"],
        options,
        getattr(ls, model),
        grid,
    )
    return [h.data.data for h in series]


def main():
    if not ls.__version__.startswith("6.2."):
        raise SystemExit(f"this is LALSimulation {ls.__version__}; the reference is 6.2")
    rng = np.random.default_rng(2016)
    with (Path(__file__).parent / "vectors.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow([*STRAIN, "model", *PARAMETERS])
        for model in MODELS:
            for case in range(CASES_PER_MODEL):
                p = draw(rng, model, case)
                f = frequencies(p)
                for i, (hp, hc) in enumerate(zip(*strain(model, p, f), strict=True)):
                    values = [f"{x + 0.0:.14g}" for x in (f[i], hp.real, hp.imag, hc.real, hc.imag)]
                    table.writerow(values + ([] if i else [model, *p.values()]))


if __name__ == "__main__":
    main()
