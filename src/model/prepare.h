/* The per-source work of any model: F_set_up() for each row of the table. */
#ifndef PRT_MODEL_PREPARE_H
#define PRT_MODEL_PREPARE_H

#include "table.h"

/* With these, a source's inclination and phase are read as the model's own theta_j and phic. */
typedef struct own_angles {
    double chip, alpha0;
} own_angles;

/* What the core needs to know about a prepared source, whatever its model. */
typedef struct {
    real cutoff_hz, end_hz;
    real loudness; /* the size of the output at 1 Hz, to leading order; -1 if it is not defined */
} outline;

PRT_INLINE void adopt_own_angles(binary *b, const own_angles *own) {
    b->chip = splat(own->chip);
    b->alpha0 = turns_of(splat(own->alpha0));
}

PRT_INLINE outline outline_of(const binary *b, limits l) {
    real gain = larger(absolute(b->antenna_plus) + absolute(b->antenna_cross), splat(1));
    outline o = {l.cutoff_hz, l.end_hz, PRT_IF(l.defined, absolute(b->amplitude) * gain, -1)};
    return o;
}

#define PRT_DEFINE_SET_UP(id, F, ...)                                                              \
    PRT_INLINE binary F##_binary(const source_lanes *s, const own_angles *own, double scale) {     \
        binary b = binary_of(s, scale);                                                            \
        if (own)                                                                                   \
            adopt_own_angles(&b, own);                                                             \
        else                                                                                       \
            F##_orient(&b, s);                                                                     \
        return b;                                                                                  \
    }                                                                                              \
    PRT_INLINE outline F##_set_up(F *c, const source_lanes *s, const own_angles *own,              \
                                  double scale, const model_tables *tables) {                      \
        binary b = F##_binary(s, own, scale);                                                      \
        F##_prepare(c, &b, tables);                                                                \
        return outline_of(&b, F##_limits(&b));                                                     \
    }
PRT_MODELS(PRT_DEFINE_SET_UP)
#undef PRT_DEFINE_SET_UP

#endif
