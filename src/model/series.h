/* The terms that precession angles, time shifts and every phase have in common. Merging all such
 * contributions into one series per region makes them free per bin. Values are in turns. */
#ifndef PRT_MODEL_SERIES_H
#define PRT_MODEL_SERIES_H

#include "bin.h"

/* The coefficients of w^3, w^2, w, 1, u, ln f and f, where u = 1 / w = f^(1/3). */
typedef struct {
    real w3, w2, w1, constant, u1, log, time;
} series;

PRT_INLINE series straight_line(real constant, real time) {
    series s = {splat(0), splat(0), splat(0), constant, splat(0), splat(0), time};
    return s;
}

PRT_INLINE void series_add(series *s, const series *more) {
    s->w3 += more->w3;
    s->w2 += more->w2;
    s->w1 += more->w1;
    s->constant += more->constant;
    s->u1 += more->u1;
    s->log += more->log;
    s->time += more->time;
}

/* The value without the term in f, which an angle lacks. */
PRT_INLINE real angle_value(const series *s, bin b) {
    return s->constant + s->log * b.log + s->u1 * b.u + b.w * PRT_POLY(b.w, s->w1, s->w2, s->w3);
}

PRT_INLINE real series_value(const series *s, bin b) { return angle_value(s, b) + s->time * b.f; }

/* The derivative with respect to ln f, as is every "rate" in the models. */
PRT_INLINE real series_rate(const series *s, bin b) {
    return s->log + s->time * b.f
           + (s->u1 * b.u - b.w * PRT_POLY(b.w, s->w1, 2 * s->w2, 3 * s->w3)) * (1.0 / 3);
}

#endif
