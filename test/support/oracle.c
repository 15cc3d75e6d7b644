#include "oracle.h"

#include "backends.h"

#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>
#include <lal/LALSimInspiralWaveformCache.h>
#include <lal/LALSimInspiralWaveformParams.h>

#include <string.h>

static const Approximant approximants[PRT_MODEL_COUNT] = {
    IMRPhenomPv2, IMRPhenomP, IMRPhenomPv2_NRTidal, IMRPhenomPv2_NRTidalv2, IMRPhenomD, TaylorF2};

IMRPhenomP_version_type oracle_version(prt_model model) {
    if (model_has_tides(model))
        return IMRPhenomPv2NRTidal_V;
    return model == PRT_IMRPHENOMP ? IMRPhenomPv1_V : IMRPhenomPv2_V;
}

NRTidal_version_type oracle_tidal_version(prt_model model) {
    if (!model_has_tides(model))
        return NoNRT_V;
    return model == PRT_IMRPHENOMPV2_NRTIDAL ? NRTidal_V : NRTidalv2_V;
}

LALDict *oracle_dictionary(const prt_source *s) {
    LALDict *options = XLALCreateDict();
    if (s->lambda1 != 0 || s->lambda2 != 0) {
        XLALSimInspiralWaveformParamsInsertTidalLambda1(options, s->lambda1);
        XLALSimInspiralWaveformParamsInsertTidalLambda2(options, s->lambda2);
    }
    if (s->quadrupole1 != 0)
        XLALSimInspiralWaveformParamsInsertdQuadMon1(options, s->quadrupole1 - 1);
    if (s->quadrupole2 != 0)
        XLALSimInspiralWaveformParamsInsertdQuadMon2(options, s->quadrupole2 - 1);
    return options;
}

static void take_strain(COMPLEX16FrequencySeries *h[2], double complex *strain, size_t n) {
    for (size_t i = 0; i < 2; i++) {
        if (strain && h[i]) {
            memset(strain + i * n, 0, n * sizeof *strain);
            memcpy(strain + i * n, h[i]->data->data, h[i]->data->length * sizeof *strain);
        }
        XLALDestroyCOMPLEX16FrequencySeries(h[i]);
    }
}

bool oracle_sequence(prt_model model, const prt_source *s, const double *f_hz, size_t n,
                     double complex *strain) {
    REAL8Sequence kept = {(UINT4)n, (double *)f_hz};
    double cutoff_hz = 0.2 / ((s->mass1_msun + s->mass2_msun) * LAL_MTSUN_SI);
    while (model_precesses(model) && model_has_tides(model) && kept.length > 2
           && f_hz[kept.length - 1] >= cutoff_hz)
        kept.length--;
    COMPLEX16FrequencySeries *h[2] = {NULL, NULL};
    LALDict *options = oracle_dictionary(s);
    int result = XLALSimInspiralChooseFDWaveformSequence(
        &h[0], &h[1], s->coa_phase, s->mass1_msun * LAL_MSUN_SI, s->mass2_msun * LAL_MSUN_SI,
        s->spin1[0], s->spin1[1], s->spin1[2], s->spin2[0], s->spin2[1], s->spin2[2], s->f_ref_hz,
        s->distance_mpc * 1e6 * LAL_PC_SI, s->inclination, options, approximants[model], &kept);
    XLALDestroyDict(options);
    XLALClearErrno();
    take_strain(h, strain, n);
    return result == XLAL_SUCCESS;
}

bool oracle_uniform(prt_model model, const prt_source *s, const prt_uniform_grid *grid,
                    double complex **strain, size_t *n) {
    COMPLEX16FrequencySeries *h[2] = {NULL, NULL};
    LALDict *options = oracle_dictionary(s);
    int result = XLALSimInspiralChooseFDWaveform(
        &h[0], &h[1], s->mass1_msun * LAL_MSUN_SI, s->mass2_msun * LAL_MSUN_SI, s->spin1[0],
        s->spin1[1], s->spin1[2], s->spin2[0], s->spin2[1], s->spin2[2],
        s->distance_mpc * 1e6 * LAL_PC_SI, s->inclination, s->coa_phase, 0, 0, 0, grid->delta_f_hz,
        grid->f_min_hz, grid->f_max_hz, s->f_ref_hz, options, approximants[model]);
    XLALDestroyDict(options);
    XLALClearErrno();
    *n = result == XLAL_SUCCESS ? h[0]->data->length : 0;
    if (strain)
        *strain = *n ? must_allocate(2 * *n, sizeof **strain) : NULL;
    take_strain(h, strain ? *strain : NULL, *n);
    return result == XLAL_SUCCESS;
}
