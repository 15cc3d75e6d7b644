/* The adapter against the function that it replaces. Its buffer picks its own back end. */
#include "legacy_data.h"
#include "oracle.h"

#include <phenomrt/lal.h>

#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>
#include <lal/LALSimInspiralWaveformParams.h>
#include <lal/Units.h>

typedef struct {
    prt_phenomp_source p;
    REAL8Sequence freqs;
    int version, tides;
} request;

#define ARGUMENTS(h, r)                                                                            \
    &(h)[0], &(h)[1], &(r)->freqs, (r)->p.chi1_l, (r)->p.chi2_l, (r)->p.chip, (r)->p.theta_j,      \
        (r)->p.mass1_msun *LAL_MSUN_SI, (r)->p.mass2_msun *LAL_MSUN_SI,                            \
        (r)->p.distance_mpc * 1e6 * LAL_PC_SI, (r)->p.alpha0, (r)->p.phic, (r)->p.f_ref_hz,        \
        (IMRPhenomP_version_type)(r)->version, (NRTidal_version_type)(r)->tides

static request request_for(prt_model model, size_t n) {
    const prt_source source = default_source(model);
    request r = {.freqs = {(UINT4)n, scratch(n, sizeof(double))},
                 .version = (int)oracle_version(model),
                 .tides = (int)oracle_tidal_version(model)};
    double zeta = 0;
    linear_grid(r.freqs.data, n, 20, 1024);
    assert_ok(NULL, prt_phenomp_from_source(model, &source, &r.p, &zeta, NULL));
    return r;
}

/* `options` goes to the adapter twice, which must leave it alone, and then to LALSimulation. */
static void assert_same_series(const request *r, LALDict *options, prt_lal_buffer *buffer) {
    COMPLEX16FrequencySeries *first[2] = {NULL}, *ours[2] = {NULL}, *theirs[2] = {NULL};
    assert_int_equal(prt_lal_phenomp_frequency_sequence(ARGUMENTS(first, r), options, buffer),
                     XLAL_SUCCESS);
    assert_int_equal(prt_lal_phenomp_frequency_sequence(ARGUMENTS(ours, r), options, buffer),
                     XLAL_SUCCESS);
    assert_int_equal(XLALSimIMRPhenomPFrequencySequence(ARGUMENTS(theirs, r), options),
                     XLAL_SUCCESS);
    if (r->version
        == IMRPhenomPv2_V) { /* it leaves a flag in the dictionary, which must not matter */
        XLALDestroyCOMPLEX16FrequencySeries(ours[0]);
        XLALDestroyCOMPLEX16FrequencySeries(ours[1]);
        ours[0] = ours[1] = NULL;
        assert_int_equal(prt_lal_phenomp_frequency_sequence(ARGUMENTS(ours, r), options, buffer),
                         XLAL_SUCCESS);
    }
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ours[i]->data->length, theirs[i]->data->length);
        assert_at_most(relative_error(ours[i]->data->data, theirs[i]->data->data, r->freqs.length),
                       1e-10);
        assert_at_most(relative_error(ours[i]->data->data, first[i]->data->data, r->freqs.length),
                       0);
        assert_true(ours[i]->f0 == theirs[i]->f0 && ours[i]->deltaF == theirs[i]->deltaF);
        assert_memory_equal(&ours[i]->epoch, &theirs[i]->epoch, sizeof ours[i]->epoch);
        assert_int_equal(XLALUnitCompare(&ours[i]->sampleUnits, &theirs[i]->sampleUnits), 0);
        assert_string_equal(ours[i]->name, theirs[i]->name);
        XLALDestroyCOMPLEX16FrequencySeries(first[i]);
        XLALDestroyCOMPLEX16FrequencySeries(ours[i]);
        XLALDestroyCOMPLEX16FrequencySeries(theirs[i]);
    }
    XLALDestroyDict(options);
}

TEST(every_version_agrees_with_no_buffer_and_with_any_streams) {
    enum { n = 40000 }; /* enough for a GPU to be used, if there is one */
    for (int k = 0; k < 4; k++) {
        prt_lal_buffer *buffer = k ? prt_lal_buffer_create(n, (int[]){0, -1, 1, 8}[k]) : NULL;
        assert_true(k == 0 || buffer);
        for (prt_model model = 0; model_precesses(model); model++) {
            request r = request_for(model, (int)model == k ? n : 100);
            prt_source tides = default_source(model);
            tides.quadrupole2 = model_has_tides(model) && k % 2 ? 5 : 0;
            assert_same_series(&r, oracle_dictionary(&tides), buffer);
        }
        prt_lal_buffer_free(buffer);
    }
}

/* Short grids have their context on the stack, and longer ones on the heap. */
TEST(a_call_without_a_buffer_agrees_at_any_length) {
    for (size_t n = 2; n < 700; n += 7) {
        request r = request_for(PRT_IMRPHENOMPV2, n);
        assert_same_series(&r, NULL, NULL);
    }
}

TEST(a_buffer_notices_frequencies_that_change_in_place) {
    request r = request_for(PRT_IMRPHENOMPV2, 100);
    prt_lal_buffer *buffer = prt_lal_buffer_create(100, 0);
    assert_same_series(&r, NULL, buffer);
    r.freqs.data[1] += 1;
    assert_same_series(&r, NULL, buffer);
    r.freqs.length--;
    assert_same_series(&r, NULL, buffer);
    prt_lal_buffer_free(buffer);
}

TEST(the_clamped_final_spin_is_reproduced) {
    request r = request_for(PRT_IMRPHENOMPV2, 1000);
    r.p.mass1_msun = 50, r.p.mass2_msun = 5, r.p.chi1_l = 0.8, r.p.chip = 0.9;
    assert_same_series(&r, NULL, NULL);
}

TEST(the_2018_inputs_give_todays_values) {
    for (size_t index = 0; index < legacy_cases; index++) {
        legacy_case c = read_legacy_case(index, LAL_MSUN_SI);
        request r = {c.source, {(UINT4)c.n, c.f_hz}, IMRPhenomPv2_V, NoNRT_V};
        assert_same_series(&r, NULL, NULL);

        COMPLEX16FrequencySeries *h[2] = {NULL};
        prt_context *ctx = context_on(c.f_hz, c.n);
        prt_output output = poisoned_output(1, c.n);
        assert_ok(ctx, prt_phenomp_waveform(ctx, PRT_IMRPHENOMPV2, &c.source, &output));
        assert_int_equal(XLALSimIMRPhenomPFrequencySequence(ARGUMENTS(h, &r), NULL), XLAL_SUCCESS);
        for (int i = 0; i < 2; i++) {
            assert_at_most(
                relative_error(i ? output.h_cross : output.h_plus, h[i]->data->data, c.n), 1e-10);
            XLALDestroyCOMPLEX16FrequencySeries(h[i]);
        }
    }
}

static void assert_xlal_error(const request *r, LALDict *options, prt_lal_buffer *buffer,
                              int code) {
    COMPLEX16FrequencySeries *h[2] = {NULL};
    XLALErrorHandlerType *handler = XLALSetSilentErrorHandler();
    XLALClearErrno();
    assert_int_equal(prt_lal_phenomp_frequency_sequence(ARGUMENTS(h, r), options, buffer),
                     XLAL_FAILURE);
    assert_int_equal(XLALGetBaseErrno(), code);
    assert_true(!h[0] && !h[1]);
    XLALClearErrno();
    XLALSetErrorHandler(handler);
    XLALDestroyDict(options);
}

TEST(options_that_are_not_implemented_are_refused) {
    const request r = request_for(PRT_IMRPHENOMPV2, 10);
    LALDict *options[5] = {XLALCreateDict(), XLALCreateDict(), XLALCreateDict(), XLALCreateDict(),
                           XLALCreateDict()};
    XLALSimInspiralWaveformParamsInsertNonGRDChi2(options[0], 0.1);
    XLALSimInspiralWaveformParamsInsertPNSpinOrder(options[1], 4);
    XLALSimInspiralWaveformParamsInsertTidalLambda1(options[2], 300);
    XLALSimInspiralWaveformParamsInsertdQuadMon1(options[3], 3);
    for (int i = 0; i < 4; i++)
        assert_xlal_error(&r, options[i], NULL, i < 2 ? XLAL_EINVAL : XLAL_EDOM);

    XLALSimInspiralWaveformParamsInsertNonGRDChi2(options[4], 0);
    XLALSimInspiralWaveformParamsInsertPNSpinOrder(options[4], -1);
    XLALSimInspiralWaveformParamsInsertPNTidalOrder(options[4], -1);
    XLALSimInspiralWaveformParamsInsertPNPhaseOrder(options[4], -1);
    XLALSimInspiralWaveformParamsInsertPNAmplitudeOrder(options[4], 0);
    XLALSimInspiralWaveformParamsInsertFrameAxis(
        options[4], XLALSimInspiralWaveformParamsLookupFrameAxis(NULL));
    XLALSimInspiralWaveformParamsInsertModesChoice(
        options[4], XLALSimInspiralWaveformParamsLookupModesChoice(NULL));
    XLALSimInspiralWaveformParamsInsertEccentricityFreq(options[4], -1);
    XLALSimInspiralWaveformParamsInsertNonGRLIVLogLambdaEff(options[4], 100);
    XLALSimInspiralWaveformParamsInsertNonGRLIVASign(options[4], 1);
    assert_same_series(&r, options[4], NULL);
}

TEST(bad_calls_raise_an_error_and_make_no_series) {
    const request good = request_for(PRT_IMRPHENOMPV2_NRTIDAL, 10);
    request bad[5] = {good, good, good, good, good};
    bad[0].tides = NRTidalv3_V;
    bad[1].version = IMRPhenomPv3_V;
    bad[2].freqs.length = 0;
    bad[3].p.chip = 1.1;
    bad[4].p.mass1_msun = 1e6;
    for (int i = 0; i < 5; i++)
        assert_xlal_error(&bad[i], NULL, NULL, i < 2 ? XLAL_EINVAL : XLAL_EDOM);
    prt_lal_buffer *small = prt_lal_buffer_create(9, 0);
    assert_xlal_error(&good, NULL, small, XLAL_EBADLEN);
    prt_lal_buffer_free(small);
}
