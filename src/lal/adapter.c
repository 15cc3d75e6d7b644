#include "core/context.h"
#include "options.h"
#include "os.h"
#include "stand_in.h"

#include <phenomrt/lal.h>
#include <phenomrt/phenomrt.h>

#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>
#include <lal/LALSimIMR.h>
#include <lal/Units.h>

#include <stdlib.h>
#include <string.h>

/* The buffer is a context by another name. */
static prt_context *context_of(prt_lal_buffer *buffer) { return (prt_context *)buffer; }

static int xlal_code(prt_status status) {
    switch (status) {
    case PRT_ABOVE_CUTOFF:
    case PRT_ERROR_PARAMETER:
    case PRT_ERROR_FREQUENCY:
        return XLAL_EDOM;
    case PRT_ERROR_ARGUMENT:
        return XLAL_EINVAL;
    case PRT_ERROR_RESOURCE:
        return XLAL_ENOMEM;
    default:
        return XLAL_EFAILED;
    }
}

prt_lal_buffer *prt_lal_buffer_create(int n_freq_max, int n_streams) {
    XLAL_CHECK_NULL(n_freq_max > 0, XLAL_EINVAL, "n_freq_max is %d: it must be positive",
                    n_freq_max);
    prt_message why = {""};
    prt_config config = prt_config_default();
    config.max_frequencies = (size_t)n_freq_max;
    config.n_streams = n_streams > 0 ? n_streams : 0;
    config.buffer_rows = config.device_rows = 0;
    config.why = &why;
    prt_context *ctx = NULL;
    prt_status status = prt_create(&config, &ctx);
    XLAL_CHECK_NULL(status == PRT_OK, xlal_code(status), "%s", why.text);
    return (prt_lal_buffer *)ctx;
}

void prt_lal_buffer_free(prt_lal_buffer *buffer) { prt_destroy(context_of(buffer)); }

/* As in LALSimulation, only the tidal version of IMRPhenomP reads `tides`. */
static int choose_model(int version, int tides, prt_model *model) {
    if (version == IMRPhenomPv1_V || version == IMRPhenomPv2_V)
        *model = version == IMRPhenomPv1_V ? PRT_IMRPHENOMP : PRT_IMRPHENOMPV2;
    else if (version == IMRPhenomPv2NRTidal_V && (tides == NRTidal_V || tides == NRTidalv2_V))
        *model = tides == NRTidal_V ? PRT_IMRPHENOMPV2_NRTIDAL : PRT_IMRPHENOMPV2_NRTIDALV2;
    else
        XLAL_ERROR(XLAL_EINVAL, "phenomrt has no IMRPhenomP_version %d with NRTidal_version %d",
                   version, tides);
    return XLAL_SUCCESS;
}

static COMPLEX16FrequencySeries *create_series(const char *name, const REAL8Sequence *freqs) {
    const LIGOTimeGPS epoch = LIGOTIMEGPSZERO;
    LALUnit unit;
    XLALUnitMultiply(&unit, &lalStrainUnit, &lalSecondUnit);
    return XLALCreateCOMPLEX16FrequencySeries(name, &epoch, freqs->data[0], 0, &unit,
                                              freqs->length);
}

/* A sampler passes the same frequencies on every call. */
static bool has_grid(const prt_context *ctx, const REAL8Sequence *freqs) {
    const prt_tables *t = &ctx->grid.tables;
    return freqs->data && t->n == freqs->length
           && memcmp(t->f_hz, freqs->data, t->n * sizeof *t->f_hz) == 0;
}

static int compute(prt_context *ctx, prt_model model, const prt_phenomp_source *source,
                   const REAL8Sequence *freqs, COMPLEX16FrequencySeries *h[2]) {
    prt_status status =
        has_grid(ctx, freqs) ? PRT_OK : prt_set_frequencies(ctx, freqs->data, freqs->length);
    XLAL_CHECK(status != PRT_ERROR_LIMIT, XLAL_EBADLEN,
               "there are %u frequencies: raise the buffer's n_freq_max", freqs->length);
    if (status == PRT_OK) {
        h[0] = create_series("hptilde: FD waveform", freqs);
        h[1] = create_series("hctilde: FD waveform", freqs);
        XLAL_CHECK(h[0] && h[1], XLAL_ENOMEM);
        for (int i = 0; i < 2; i++)
            prt_os_expect_writes(h[i]->data->data, freqs->length * sizeof(COMPLEX16));
        status = prt_phenomp_waveform(
            ctx, model, source,
            &(prt_output){.h_plus = h[0]->data->data, .h_cross = h[1]->data->data});
    }
    XLAL_CHECK(status == PRT_OK, xlal_code(status), "%s", prt_last_error(ctx));
    return XLAL_SUCCESS;
}

/* Not inlined, so that a call with a buffer does not carry the room on its stack. */
__attribute__((noinline)) static int compute_without_buffer(prt_model model,
                                                            const prt_phenomp_source *source,
                                                            const REAL8Sequence *freqs,
                                                            COMPLEX16FrequencySeries *h[2]) {
    stand_in_room room;
    prt_context *ctx = prt_lal_stand_in(freqs->length, &room);
    int result = ctx ? compute(ctx, model, source, freqs, h) : XLAL_FAILURE;
    if (ctx != &room.ctx)
        free(ctx);
    return result;
}

int prt_lal_phenomp_frequency_sequence(COMPLEX16FrequencySeries **hptilde,
                                       COMPLEX16FrequencySeries **hctilde,
                                       const REAL8Sequence *freqs, double chi1_l, double chi2_l,
                                       double chip, double thetaJ, double m1_SI, double m2_SI,
                                       double distance, double alpha0, double phic, double f_ref,
                                       int IMRPhenomP_version, int NRTidal_version,
                                       LALDict *extra_params, prt_lal_buffer *buffer) {
    XLAL_CHECK(hptilde && hctilde && freqs, XLAL_EFAULT,
               "hptilde, hctilde and freqs must not be NULL");
    XLAL_CHECK(!*hptilde && !*hctilde, XLAL_EFAULT, "*hptilde and *hctilde must be NULL");
    XLAL_CHECK(freqs->length > 0, XLAL_EDOM, "there are no frequencies");
    XLAL_CHECK(!(m1_SI > 0 && m1_SI < 1e12) && !(m2_SI > 0 && m2_SI < 1e12), XLAL_EDOM,
               "m1_SI and m2_SI are %g and %g: they must be in kg", m1_SI, m2_SI);
    prt_model model = PRT_IMRPHENOMPV2;
    prt_phenomp_source source = {.mass1_msun = m1_SI / LAL_MSUN_SI,
                                 .mass2_msun = m2_SI / LAL_MSUN_SI,
                                 .chi1_l = chi1_l,
                                 .chi2_l = chi2_l,
                                 .chip = chip,
                                 .theta_j = thetaJ,
                                 .alpha0 = alpha0,
                                 .phic = phic,
                                 .distance_mpc = distance / (1e6 * LAL_PC_SI),
                                 .f_ref_hz = f_ref};
    if (choose_model(IMRPhenomP_version, NRTidal_version, &model) != XLAL_SUCCESS
        || prt_lal_read_options(extra_params, &source) != XLAL_SUCCESS)
        return XLAL_FAILURE;

    COMPLEX16FrequencySeries *h[2] = {NULL, NULL};
    int result = buffer ? compute(context_of(buffer), model, &source, freqs, h)
                        : compute_without_buffer(model, &source, freqs, h);
    if (result == XLAL_SUCCESS) {
        *hptilde = h[0];
        *hctilde = h[1];
    } else {
        XLALDestroyCOMPLEX16FrequencySeries(h[0]);
        XLALDestroyCOMPLEX16FrequencySeries(h[1]);
    }
    return result;
}
