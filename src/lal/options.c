#include "options.h"

#include <lal/LALSimInspiralWaveformParams.h>
#include <lal/LALValue.h>
#include <lal/XLALError.h>

#include <float.h>
#include <stdbool.h>
#include <string.h>

/* Whether an option is at a value that changes nothing. Those not named here are off at 0. */
static bool is_neutral(const char *key, double value) {
    static const struct {
        const char *key;
        INT4 (*look_up)(LALDict *);
    } defaults[] = {{"phaseO", XLALSimInspiralWaveformParamsLookupPNPhaseOrder},
                    {"spinO", XLALSimInspiralWaveformParamsLookupPNSpinOrder},
                    {"tideO", XLALSimInspiralWaveformParamsLookupPNTidalOrder},
                    {"eccO", XLALSimInspiralWaveformParamsLookupPNEccentricityOrder},
                    {"axis", XLALSimInspiralWaveformParamsLookupFrameAxis},
                    {"modes", XLALSimInspiralWaveformParamsLookupModesChoice}};
    /* LALSimulation leaves the spin order of 7, which is all of them, in a dictionary that it has
     * used. Its default amplitude order is -1 and bilby's is 0; these models read neither. */
    static const struct {
        const char *key;
        double value;
    } others[] = {
        {"spinO", 7},     {"phaseO", 7}, {"ampO", -1}, {"f_ecc", -1}, {"log10lambda_eff", 100},
        {"LIV_A_sign", 1}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(key, others[i].key) == 0 && value == others[i].value)
            return true;
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        if (strcmp(key, defaults[i].key) == 0)
            return value == defaults[i].look_up(NULL);
    return value == 0;
}

/* LALSimulation reads a dQuadMon of 0 as "derive it", and the library a quadrupole of 0. */
static double quadrupole_from(double excess) {
    if (excess == 0)
        return PRT_QUADRUPOLE_FROM_LAMBDA;
    return excess == -1 ? DBL_MIN : 1 + excess;
}

static int read_option(const char *key, const LALValue *entry, prt_phenomp_source *source) {
    LALTYPECODE type = XLALValueGetType(entry);
    if (type != LAL_D_TYPE_CODE && type != LAL_I4_TYPE_CODE)
        XLAL_ERROR(XLAL_EINVAL, "phenomrt does not implement the option %s", key);
    double value = XLALValueGetAsREAL8(entry);
    if (strcmp(key, "lambda1") == 0)
        source->lambda1 = value;
    else if (strcmp(key, "lambda2") == 0)
        source->lambda2 = value;
    else if (strcmp(key, "dQuadMon1") == 0)
        source->quadrupole1 = quadrupole_from(value);
    else if (strcmp(key, "dQuadMon2") == 0)
        source->quadrupole2 = quadrupole_from(value);
    else if (!is_neutral(key, value))
        XLAL_ERROR(XLAL_EINVAL, "phenomrt does not implement the option %s = %g", key, value);
    return XLAL_SUCCESS;
}

int prt_lal_read_options(LALDict *options, prt_phenomp_source *source) {
    if (!options)
        return XLAL_SUCCESS;
    LALDictIter iterator;
    XLALDictIterInit(&iterator, options);
    for (LALDictEntry *entry = XLALDictIterNext(&iterator); entry;
         entry = XLALDictIterNext(&iterator))
        if (read_option(XLALDictEntryGetKey(entry), XLALDictEntryGetValue(entry), source)
            != XLAL_SUCCESS)
            return XLAL_FAILURE;
    return XLAL_SUCCESS;
}
