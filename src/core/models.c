#include "models.h"

#include "message.h"

#include <strings.h>

const model_row *prt_model_row(prt_model model) {
    static const model_row rows[] = {
#define ROW(id, F, name, traits, cost, domain)                                                     \
    [id] = {name, traits, cost, domain, F##_binary, F##_limits, F##_caveats},
        PRT_MODELS(ROW)};
    _Static_assert(sizeof rows / sizeof *rows == PRT_MODEL_COUNT, "a prt_model has no row");
    return (unsigned)model < PRT_MODEL_COUNT ? &rows[model] : NULL;
}

const char *prt_model_name(prt_model model) {
    const model_row *row = prt_model_row(model);
    return row ? row->name : NULL;
}

prt_status prt_check_model(prt_model model, prt_message *why) {
    if ((unsigned)model < PRT_MODEL_COUNT)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT, "model is %d: it must be a prt_model", (int)model);
}

prt_status prt_check_own_parameters(prt_model model, prt_message *why) {
    TRY(prt_check_model(model, why));
    if (prt_model_row(model)->traits & own_parameters)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT, "model is %s: it must be a precessing one",
                    prt_model_name(model));
}

prt_status prt_model_from_name(const char *name, prt_model *model, prt_message *why) {
    FAIL_IF_NULL(why, name);
    FAIL_IF_NULL(why, model);
    for (prt_model each = 0; each < PRT_MODEL_COUNT; each++) {
        if (strcasecmp(name, prt_model_name(each)) == 0) {
            *model = each;
            return PRT_OK;
        }
    }
#define LISTED(id, F, name, ...) " " name
    return prt_fail(why, PRT_ERROR_ARGUMENT,
                    "model is \"%.60s\": it must be one of" PRT_MODELS(LISTED), name);
}

static fault admit_own_parameters(const prt_phenomp_source *p) {
    PRT_REQUIRE(square(p->chi1_l) <= unit_by_rounding, "chi1_l", p->chi1_l,
                "it must be from -1 to 1");
    PRT_REQUIRE(square(p->chi2_l) <= unit_by_rounding, "chi2_l", p->chi2_l,
                "it must be from -1 to 1");
    PRT_REQUIRE(p->chip >= 0 && square(p->chip) <= unit_by_rounding, "chip", p->chip,
                "it must be from 0 to 1");
    PRT_REQUIRE_FINITE("theta_j", p->theta_j);
    PRT_REQUIRE_FINITE("alpha0", p->alpha0);
    PRT_REQUIRE_FINITE("phic", p->phic);
    PRT_REQUIRE(is_frequency(p->f_ref_hz), "f_ref_hz", p->f_ref_hz, PRT_FREQUENCY_RULE);
    return no_fault();
}

prt_status prt_restate_phenomp(prt_model model, const prt_phenomp_source *given, prt_source *source,
                               own_angles *own, prt_message *why) {
    TRY(prt_check_own_parameters(model, why));
    if (!given)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "source is NULL");
    *source = (prt_source){.mass1_msun = given->mass1_msun,
                           .mass2_msun = given->mass2_msun,
                           .spin1 = {0, 0, given->chi1_l},
                           .spin2 = {0, 0, given->chi2_l},
                           .distance_mpc = given->distance_mpc,
                           .inclination = given->theta_j,
                           .coa_phase = given->phic,
                           .f_ref_hz = given->f_ref_hz,
                           .lambda1 = given->lambda1,
                           .lambda2 = given->lambda2,
                           .quadrupole1 = given->quadrupole1,
                           .quadrupole2 = given->quadrupole2};
    *own = (own_angles){smaller(given->chip, 1), given->alpha0};
    return prt_report(why, admit_own_parameters(given), model, source);
}
