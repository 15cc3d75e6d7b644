/* The table of models at run time, with the scalar physics that queries use. */
#ifndef PRT_CORE_MODELS_H
#define PRT_CORE_MODELS_H

#include "admit.h"

typedef struct {
    const char *name;
    unsigned traits;
    double cost;
    const char *domain;
    binary (*binary_of)(const source_lanes *, const own_angles *, double scale);
    limits (*limits_of)(const binary *);
    caveat_masks (*caveats_of)(const binary *);
} model_row;

/* NULL if there is no such model. */
const model_row *prt_model_row(prt_model model);

prt_status prt_check_model(prt_model model, prt_message *why);
prt_status prt_check_own_parameters(prt_model model, prt_message *why);

/* Checks what only a precessing model's own parameters have, and restates them as a source. */
prt_status prt_restate_phenomp(prt_model model, const prt_phenomp_source *given, prt_source *source,
                               own_angles *own, prt_message *why);

/* Builds the models' tables. `scratch` holds model_scratch_doubles. */
enum { model_scratch_doubles = 2 * ringdown_nodes };
void prt_build_model_tables(model_tables *tables, double *scratch);

#endif
