/* Carriers that are defined piece by piece. A region is a range of frequencies in which the same
 * pieces hold. The CPU has a loop for each, which tests no join; a GPU thread tests its frequency.
 */
#ifndef PRT_MODEL_REGIONS_H
#define PRT_MODEL_REGIONS_H

#include "bin.h"

enum { any_region = -1 };

typedef struct {
    int index;
    real end_hz; /* the first frequency that it does not hold */
} frequency_region;

/* What the CPU's loop knows before it comes to a bin. */
typedef struct {
    int region; /* a constant */
    /* A division on which much else waits, done one turn early by the model's F_head_start(). */
    split_angle head_start;
} foresight;

PRT_INLINE foresight no_foresight(void) {
    foresight none = {any_region, {splat(0), splat(0)}};
    return none;
}

/* The early piece holds below the first join, or else the late one from the second on. */
typedef struct {
    real first_hz, second_hz;
} joins;

enum { early_piece, middle_piece, late_piece, piece_count };

/* The piece that holds at a frequency, for one source in every lane. */
PRT_INLINE frequency_region piece_at(const joins *j, real f) {
    frequency_region early = {early_piece, j->first_hz}, middle = {middle_piece, j->second_hz},
                     late = {late_piece, splat(INFINITY)};
    return somewhere(f < j->first_hz) ? early : somewhere(f < j->second_hz) ? middle : late;
}

/* Evaluates `below` or `above` only if some lane needs it. */
#define PRT_JOINED(f, below, join_hz, above)                                                       \
    (PRT_LANES == 1 ? ((somewhere((f) < (join_hz))) ? (below) : (above))                           \
                    : blend((f) < (join_hz), somewhere((f) < (join_hz)) ? (below) : splat(0),      \
                            somewhere((f) >= (join_hz)) ? (above) : splat(0)))

/* One of three pieces: the one that is given, or with any_region the one that holds at f. */
#define PRT_PIECEWISE(piece, joins, f, early, middle, late)                                        \
    ((piece) == early_piece    ? (early)                                                           \
     : (piece) == middle_piece ? (middle)                                                          \
     : (piece) == late_piece                                                                       \
         ? (late)                                                                                  \
         : PRT_JOINED(f, early, (joins).first_hz, PRT_JOINED(f, middle, (joins).second_hz, late)))

/* The functions that do not differ among models with one formula for all frequencies. */
#define PRT_DEFINE_ONE_REGION(F)                                                                   \
    enum { F##_regions = 1 };                                                                      \
    PRT_INLINE frequency_region F##_region(const F *c, real f) {                                   \
        (void)c, (void)f;                                                                          \
        frequency_region all = {0, splat(INFINITY)};                                               \
        return all;                                                                                \
    }                                                                                              \
    PRT_INLINE split_angle F##_head_start(const F *c, bin b) {                                     \
        (void)c, (void)b;                                                                          \
        return no_foresight().head_start;                                                          \
    }

#endif
