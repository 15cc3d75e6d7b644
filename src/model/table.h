/* The table of models. Every back end and every sink is generated from it.
 *
 * A row's second entry, F, names the type that holds a source's coefficients (reals only), and
 * these functions:
 *   F_orient(binary *, source)            turns an aligned view of the source into the model's own
 *   F_prepare(F *, binary, tables)        once per source
 *   F_carrier(F, bin, foresight), F_angles(F, bin), F_polarisations(F, alpha, beta)    once per bin
 *   F_regions, F_region(F, f), F_head_start(F, bin)    for the CPU's loops; see regions.h
 *   F_limits(binary), F_caveats(binary)
 * After the name and the traits come the rough cost of a bin in nanoseconds with AVX-512, for the
 * choice of back end, and what to tell the user where F_limits says that it is not defined. */
#ifndef PRT_MODEL_TABLE_H
#define PRT_MODEL_TABLE_H

#include "nrtidal.h"
#include "phenom_d.h"
#include "phenom_p.h"
#include "phenom_pv2.h"
#include "taylor_f2.h"

enum model_trait {
    precessing = 1,     /* takes in-plane spins; otherwise its polarisations are constant */
    tidal = 2,          /* takes lambdas and quadrupoles */
    cuts_sequences = 4, /* is zero above its cut-off on any grid, not just on a uniform one */
    unpadded = 8,       /* on a uniform grid, fills from f_min to f_max inclusive, and ends there */
    f_ref_optional = 16,   /* gives f_ref = 0 a meaning of its own */
    shifted_by_epoch = 32, /* on a uniform grid, is shifted in time by the series' epoch */
    own_parameters = 64,   /* also takes a prt_phenomp_source */
    twisted = precessing | cuts_sequences | own_parameters,
    inspiral_only = unpadded | f_ref_optional | shifted_by_epoch
};

/* clang-format off */
#define PRT_MODELS(X)                                                                              \
    X(PRT_IMRPHENOMPV2, phenom_pv2, "IMRPhenomPv2", twisted, 5, "")                                \
    X(PRT_IMRPHENOMP, phenom_p, "IMRPhenomP", twisted, 8, PRT_PHENOM_P_DOMAIN)                     \
    X(PRT_IMRPHENOMPV2_NRTIDAL, nrtidal, "IMRPhenomPv2_NRTidal", twisted | tidal, 5, "")           \
    X(PRT_IMRPHENOMPV2_NRTIDALV2, nrtidal_v2, "IMRPhenomPv2_NRTidalv2", twisted | tidal, 6, "")    \
    X(PRT_IMRPHENOMD, phenom_d, "IMRPhenomD", 0, 2.8, "")                                          \
    X(PRT_TAYLORF2, taylor_f2, "TaylorF2", tidal | inspiral_only, 1.8, "")
/* clang-format on */

#endif
