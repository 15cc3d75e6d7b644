/** @file
 * Models, source parameters, and the conversions and queries that need no context.
 *
 * A function with a `why` argument explains a failure there; it may be NULL. No answer depends on a
 * source's distance, which may be left at 0. */
#ifndef PHENOMRT_SOURCE_H
#define PHENOMRT_SOURCE_H

#include "status.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The waveform models. Each reproduces the LALSimulation model of the same name. */
typedef enum prt_model {
    PRT_IMRPHENOMPV2,           /**< Precessing black holes. */
    PRT_IMRPHENOMP,             /**< Its first version, built on IMRPhenomC. */
    PRT_IMRPHENOMPV2_NRTIDAL,   /**< Precessing neutron stars. */
    PRT_IMRPHENOMPV2_NRTIDALV2, /**< Precessing neutron stars, with the second tidal fit. */
    PRT_IMRPHENOMD,             /**< Black holes with aligned spins. */
    PRT_TAYLORF2,               /**< Post-Newtonian inspiral with aligned spins and tides. */
    PRT_MODEL_COUNT             /**< The number of models. */
} prt_model;

/** As a quadrupole, asks for the value that the body's tidal deformability implies. */
#define PRT_QUADRUPOLE_FROM_LAMBDA 0.0

/** A compact binary. Either body may be the heavier. Zero is a valid default for everything but
 * the masses and the distance. Angles are in radians. Spins are given at `f_ref_hz`, with z along
 * the orbital angular momentum and x from body 2 to body 1. */
typedef struct prt_source {
    double mass1_msun;    /**< Detector-frame mass, from 1e-6 to 1e10 solar masses. */
    double mass2_msun;    /**< The same for body 2. */
    double spin1[3];      /**< Dimensionless spin, of magnitude up to 1. */
    double spin2[3];      /**< The same for body 2. */
    double distance_mpc;  /**< Luminosity distance, above 0 and up to 1e9 Mpc. */
    double inclination;   /**< Angle from the orbital angular momentum to the line of sight. */
    double coa_phase;     /**< Orbital reference phase: LALSimulation's `phiRef`. */
    double f_ref_hz;      /**< Reference frequency. 0 means the lowest frequency of the grid; for
                               TaylorF2 it means that no reference phase is subtracted. */
    double lambda1;       /**< Tidal deformability, from 0 to 1e9; tidal models only. */
    double lambda2;       /**< The same for body 2. */
    double quadrupole1;   /**< Spin-induced quadrupole, 1 for a black hole (LALSimulation's
                               1 + dQuadMon), or ::PRT_QUADRUPOLE_FROM_LAMBDA; tidal models only. */
    double quadrupole2;   /**< The same for body 2. */
    double time_shift_s;  /**< Delays the signal: multiplies the strain by exp(-2 pi i f t). */
    double antenna_plus;  /**< A detector's F+, used with prt_output::detector. */
    double antenna_cross; /**< A detector's Fx, used with prt_output::detector. */
} prt_source;

/** The precessing models' own parameters, as XLALSimIMRPhenomPFrequencySequence takes them. */
typedef struct prt_phenomp_source {
    double mass1_msun;   /**< As in ::prt_source. */
    double mass2_msun;   /**< As in ::prt_source. */
    double chi1_l;       /**< Spin of body 1 along the orbital angular momentum, from -1 to 1. */
    double chi2_l;       /**< The same for body 2. */
    double chip;         /**< Effective in-plane spin, from 0 to 1. */
    double theta_j;      /**< Angle from the total angular momentum to the line of sight. */
    double alpha0;       /**< Precession angle at `f_ref_hz`. */
    double phic;         /**< Orbital phase. */
    double distance_mpc; /**< As in ::prt_source. */
    double f_ref_hz;     /**< Reference frequency, which has no default here. */
    double lambda1;      /**< As in ::prt_source. */
    double lambda2;      /**< As in ::prt_source. */
    double quadrupole1;  /**< As in ::prt_source. */
    double quadrupole2;  /**< As in ::prt_source. */
} prt_phenomp_source;

/** Spins and orientation in the angles that parameter estimation samples. */
typedef struct prt_spin_angles {
    double theta_jn; /**< Angle from the total angular momentum J to the line of sight. */
    double phi_jl;   /**< Azimuth of the orbital angular momentum L about J. */
    double tilt1;    /**< Angle from L to spin 1. */
    double tilt2;    /**< Angle from L to spin 2. */
    double phi_12;   /**< Azimuth of spin 2 less that of spin 1, about L. */
    double a1;       /**< Magnitude of spin 1, from 0 to 1. */
    double a2;       /**< Magnitude of spin 2, from 0 to 1. */
} prt_spin_angles;

/** A uniform grid from 0 Hz, filled by the rules of LALSimulation's ChooseFDWaveform. */
typedef struct prt_uniform_grid {
    double delta_f_hz; /**< The spacing. */
    double f_min_hz;   /**< Where the signal starts. */
    double f_max_hz;   /**< Where it ends; 0 means at the model's cut-off. */
} prt_uniform_grid;

/** Reasons to trust a waveform less, though it is computed. prt_caveats() gives a sum of them. */
typedef enum prt_caveat {
    PRT_CAVEAT_MASS_RATIO = 1,  /**< The mass ratio is beyond the model's calibration. */
    PRT_CAVEAT_SPIN = 2,        /**< A spin is beyond the calibration, or above 1 in magnitude. */
    PRT_CAVEAT_LAMBDA = 4,      /**< A tidal deformability is beyond the calibration. */
    PRT_CAVEAT_FINAL_SPIN = 8,  /**< The remnant's spin was clamped to 1: a spurious peak. */
    PRT_CAVEAT_J_OPPOSES_L = 16 /**< The total angular momentum opposes the orbit's. */
} prt_caveat;

/** LALSimulation's name for a model, or NULL if there is no such model. */
const char *prt_model_name(prt_model model);

/** Finds a model by its name, in any letter case. */
prt_status prt_model_from_name(const char *name, prt_model *model, prt_message *why);

/** Sets the spins and inclination of `source` from `angles` and from its masses, `f_ref_hz` and
 * `coa_phase`, as SimInspiralTransformPrecessingNewInitialConditions does. A tilt of exactly 0 or
 * pi leaves no in-plane spin. */
prt_status prt_set_spins(prt_source *source, const prt_spin_angles *angles, prt_message *why);

/** Converts a source to a precessing model's own parameters. The source's polarisations are
 * cos(2 zeta) h+ + sin(2 zeta) hx and cos(2 zeta) hx - sin(2 zeta) h+ of the converted one's. */
prt_status prt_phenomp_from_source(prt_model model, const prt_source *source,
                                   prt_phenomp_source *converted, double *zeta, prt_message *why);

/** The frequency at which the signal ends: the cut-off, or the end of a tidal model's taper. */
prt_status prt_end_frequency(prt_model model, const prt_source *source, double *f_end_hz,
                             prt_message *why);

/** An upper bound on the time from `f_min_hz` until the ringdown has died away, in any model. */
prt_status prt_duration_bound(const prt_source *source, double f_min_hz, double *seconds,
                              prt_message *why);

/** The number of bins that LALSimulation returns for this source on this grid. */
prt_status prt_uniform_length(prt_model model, const prt_source *source,
                              const prt_uniform_grid *grid, size_t *n, prt_message *why);

/** Sets `caveats` to the sum of each ::prt_caveat that applies. ::PRT_CAVEAT_J_OPPOSES_L depends
 * on `f_ref_hz`, and is left out when that is 0. */
prt_status prt_caveats(prt_model model, const prt_source *source, unsigned *caveats,
                       prt_message *why);

/** prt_caveats() for a precessing model's own parameters. */
prt_status prt_phenomp_caveats(prt_model model, const prt_phenomp_source *source, unsigned *caveats,
                               prt_message *why);

#ifdef __cplusplus
}
#endif

#endif
