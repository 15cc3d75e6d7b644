/* The per-source work, with a source in each lane. */
#include "loops.h"

enum { source_fields = sizeof(prt_source) / sizeof(double) };
_Static_assert(sizeof(source_lanes) == source_fields * sizeof(real),
               "source_lanes mirrors prt_source");

typedef union {
    source_lanes lanes;
    real field[source_fields];
} transposed_sources;

/* Spare lanes repeat the first source, so that they take no branch of their own. */
static void transpose(const prt_source *sources, size_t count, transposed_sources *to) {
    double fields[source_fields];
    memcpy(fields, &sources[0], sizeof fields);
    for (size_t k = 0; k < source_fields; k++)
        to->field[k] = splat(fields[k]);
    for (size_t lane = 1; lane < count; lane++) {
        memcpy(fields, &sources[lane], sizeof fields);
        for (size_t k = 0; k < source_fields; k++)
            to->field[k][lane] = fields[k];
    }
}

#define DEFINE(id, F, ...)                                                                         \
    static outline set_up_##F(coefficients *c, const source_lanes *s, const own_angles *own,       \
                              const recipe *r) {                                                   \
        return F##_set_up(&c->F, s, own, r->scale, r->tables);                                     \
    }
PRT_MODELS(DEFINE)

static const struct {
    outline (*set_up)(coefficients *, const source_lanes *, const own_angles *, const recipe *);
    size_t size;
} models[] = {
#define ROW(id, F, ...) [id] = {set_up_##F, sizeof(F) / sizeof(real)},
    PRT_MODELS(ROW)};

void PER_ISA(prepare)(const recipe *r, const prt_source *admitted, size_t count,
                      const own_angles *own, prt_prepared *prepared, flat_outline *outlines) {
    transposed_sources sources;
    coefficients c;
    transpose(admitted, count, &sources);
    outline o = models[r->model].set_up(&c, &sources.lanes, own, r);
    size_t size = models[r->model].size;
    for (size_t lane = 0; lane < count; lane++) {
        outlines[lane] = (flat_outline){o.cutoff_hz[lane], o.end_hz[lane], o.loudness[lane]};
        for (size_t k = 0; k < size; k++)
            prepared[lane].coefficients[k] = c.flat[k][lane];
    }
}

void PER_ISA(spread)(prt_model model, const prt_prepared *prepared, coefficients *c) {
    size_t size = models[model].size;
    for (size_t k = 0; k < size; k++)
        c->flat[k] = splat(prepared->coefficients[k]);
}
