/* Sets what is integrated out of the likelihood. All checks come before the first change. */
#include "checks.h"
#include "state.h"

#include <math.h>

static prt_status check_distance_room(prt_message *why, const likelihood_state *s, size_t values) {
    return prt_check_room(why, values, "values", "max_distance_values",
                          s->room.max_distance_values);
}

static double total_weight(const prt_distance_prior *prior) {
    double total = 0;
    for (size_t i = 0; i < prior->n; i++)
        total += prior->weight[i];
    return total;
}

static prt_status check_prior(prt_message *why, const likelihood_state *s,
                              const prt_distance_prior *prior) {
    TRY(check_distance_room(why, s, times(2, prior->n)));
    TRY(prt_check_finite(why, "distance_mpc", prior->distance_mpc, prior->n));
    TRY(prt_check_finite(why, "weight", prior->weight, prior->n));
    for (size_t i = 0; i < prior->n; i++)
        if (!(prior->distance_mpc[i] > 1e-100 && prior->weight[i] >= 0))
            return prt_fail(
                why, PRT_ERROR_ARGUMENT,
                "distance %zu is %g with weight %g: it must be positive, and its weight "
                "not negative",
                i, prior->distance_mpc[i], prior->weight[i]);
    if (!isnormal(total_weight(prior)))
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "the weights of the distances add up to %g: the sum must be positive",
                        total_weight(prior));
    return PRT_OK;
}

static size_t coefficient_count(const prt_distance_table *table) {
    return times(table->n_knots[0] - 4, table->n_knots[1] - 4);
}

static prt_status check_knots(prt_message *why, const double *knots, size_t n) {
    TRY(prt_check_finite(why, "knots", knots, n));
    for (size_t i = 1; i < n; i++) {
        bool repeats = i < 4 || i > n - 4;
        if (repeats ? knots[i] != knots[i - 1] : knots[i] <= knots[i - 1])
            return prt_fail(
                why, PRT_ERROR_ARGUMENT,
                "knot %zu is %g, after %g: knots ascend, with each end given four times", i,
                knots[i], knots[i - 1]);
    }
    return PRT_OK;
}

static prt_status check_table(prt_message *why, const likelihood_state *s,
                              const prt_distance_table *table) {
    const size_t *n = table->n_knots;
    if (n[0] < 8 || n[1] < 8 || n[0] > INT32_MAX || n[1] > INT32_MAX)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "n_knots is %zu and %zu: each must be from 8 to 2147483647", n[0], n[1]);
    if (!(table->reference_mpc > 0 && isfinite(table->reference_mpc)))
        return prt_fail(why, PRT_ERROR_ARGUMENT, "reference_mpc is %g: it must be positive",
                        table->reference_mpc);
    TRY(check_distance_room(why, s, n[0] + n[1] + coefficient_count(table)));
    TRY(check_knots(why, table->knots[0], n[0]));
    TRY(check_knots(why, table->knots[1], n[1]));
    return prt_check_finite(why, "coefficients", table->coefficients, coefficient_count(table));
}

static prt_status check(prt_message *why, const likelihood_state *s,
                        const prt_marginalisation *marginalisation) {
    FAIL_IF_NULL(why, marginalisation);
    const prt_marginalisation *m = marginalisation;
    const double *range = m->time_range_s;
    if (m->time && !(range[0] < range[1] && fabs(range[0]) <= 5e8 && fabs(range[1]) <= 5e8))
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "time_range_s is %g to %g: it must ascend, and count from the start of the "
                        "data",
                        range[0], range[1]);
    if (m->distance_prior && m->distance_table)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "give distance_prior or distance_table, not both");
    if (m->distance_prior)
        return check_prior(why, s, m->distance_prior);
    return m->distance_table ? check_table(why, s, m->distance_table) : PRT_OK;
}

/* These two return how many values they stored. */
static size_t store_prior(marginal *m, double *values, const prt_distance_prior *prior) {
    double total = total_weight(prior);
    for (size_t i = 0; i < prior->n; i++) {
        if (prior->weight[i] == 0)
            continue;
        values[2 * m->n_distances] = 1 / prior->distance_mpc[i];
        values[2 * m->n_distances + 1] = log(prior->weight[i]) - log(total);
        m->n_distances++;
    }
    return 2 * m->n_distances;
}

static size_t store_table(marginal *m, double *values, const prt_distance_table *table) {
    size_t used = 0;
    m->reference_mpc = table->reference_mpc;
    for (int axis = 0; axis < 2; axis++) {
        m->n_knots[axis] = table->n_knots[axis];
        memcpy(values + used, table->knots[axis], table->n_knots[axis] * sizeof *values);
        used += table->n_knots[axis];
    }
    memcpy(values + used, table->coefficients, coefficient_count(table) * sizeof *values);
    return used + coefficient_count(table);
}

prt_status prt_set_marginalisation(prt_context *ctx, const prt_marginalisation *marginalisation) {
    likelihood_state *s = NULL;
    TRY(prt_enter_likelihood(ctx, &s));
    TRY(check(&ctx->error, s, marginalisation));

    marginal *m = &s->data.marginal;
    double *values = s->host.distance_values;
    *m = (marginal){
        .phase = marginalisation->phase, .time = marginalisation->time, .values = values};
    memcpy(m->time_range_s, marginalisation->time_range_s, sizeof m->time_range_s);
    size_t used = 0;
    if (marginalisation->distance_prior)
        used = store_prior(m, values, marginalisation->distance_prior);
    if (marginalisation->distance_table)
        used = store_table(m, values, marginalisation->distance_table);
    return prt_mirror(ctx, s->device.distance_values, values, used * sizeof *values);
}
