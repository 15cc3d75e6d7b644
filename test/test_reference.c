/* Stored values: LALSimulation's in reference/vectors.csv, and those of the 2018 GPU port. */
#include "legacy_data.h"

#include <stdio.h>

enum { bins = 20 };

typedef struct {
    prt_model model;
    prt_source source;
    double f_hz[bins];
    double complex strain[2 * bins];
} vector;

static double next_number(char **fields) { return strtod(strsep(fields, ","), NULL); }

static double complex next_complex(char **fields) {
    double re = next_number(fields);
    return re + I * next_number(fields);
}

static bool read_vector(FILE *file, vector *v) {
    for (size_t i = 0; i < bins; i++) {
        char line[512], *fields = line;
        if (!fgets(line, sizeof line, file))
            return false;
        v->f_hz[i] = next_number(&fields);
        v->strain[i] = next_complex(&fields);
        v->strain[bins + i] = next_complex(&fields);
        if (i > 0)
            continue;
        double values[sizeof v->source / sizeof(double)] = {0}; /* in the order of prt_source */
        assert_ok(NULL, prt_model_from_name(strsep(&fields, ","), &v->model, NULL));
        for (size_t k = 0; fields; k++)
            values[k] = next_number(&fields);
        memcpy(&v->source, values, sizeof values);
    }
    return true;
}

static void assert_matches(const double complex *found, const vector *v) {
    assert_at_most(relative_error(found, v->strain, 2 * bins), 1e-10);
    for (size_t i = 0; i < COUNT(v->strain); i++) {
        assert_true((found[i] == 0) == (v->strain[i] == 0));
        assert_at_most(cabs(found[i] - v->strain[i]),
                       2e-9 * cabs(v->strain[i]) + 1e-15 * cabs(v->strain[0]));
    }
}

TEST(every_model_gives_the_reference_vectors) {
    char header[512];
    FILE *file = fopen(VECTORS_FILE, "r");
    assert_non_null(file);
    assert_non_null(fgets(header, sizeof header, file));
    prt_context *ctx = open_context(suite_config());
    int cases[PRT_MODEL_COUNT] = {0};
    for (vector v; read_vector(file, &v); cases[v.model]++) {
        assert_ok(ctx, prt_set_frequencies(ctx, v.f_hz, bins));
        assert_matches(strain_of_source(ctx, v.model, &v.source), &v);
        prt_output row = poisoned_output(1, bins);
        assert_ok(ctx, prt_waveform_batch(ctx, v.model, &v.source, 1, &row, NULL));
        assert_matches(row.h_plus, &v);
    }
    assert_int_equal(fclose(file), 0);
    FOR_EACH_MODEL(model) { assert_int_equal(cases[model], 6); }
}

/* The least-squares delay of `stored` behind `found`, starting from that in the first bin. */
static double fit_delay(const legacy_case *c, const double complex *found) {
    double delay = -carg(c->strain[1] / found[1] * found[0] / c->strain[0])
                   / (2 * M_PI * (c->f_hz[1] - c->f_hz[0]));
    double moment = 0, weight = 0;
    for (size_t i = 0; i < c->n; i++) {
        double omega = 2 * M_PI * c->f_hz[i];
        double complex overlap = c->strain[i] * conj(found[i]) * cexp(I * omega * delay);
        moment += cabs(overlap) * omega * carg(overlap);
        weight += cabs(overlap) * omega * omega;
    }
    return delay - moment / weight;
}

/* They were made with another solar mass, and with a time shift that LALSimulation has changed. */
TEST(the_2018_outputs_agree_but_for_a_time_shift) {
    for (size_t index = 0; index < legacy_cases; index++) {
        legacy_case c = read_legacy_case(index, 1.9885469549614615e30);
        prt_context *ctx = context_on(c.f_hz, c.n);
        prt_output output = poisoned_output(1, c.n);
        assert_ok(ctx, prt_phenomp_waveform(ctx, PRT_IMRPHENOMPV2, &c.source, &output));
        double complex *found = output.h_plus;
        double delay = fit_delay(&c, found);
        for (size_t i = 0; i < 2 * c.n; i++)
            found[i] *= cexp(-2 * M_PI * I * c.f_hz[i % c.n] * delay);
        double error = relative_error(found, c.strain, 2 * c.n);
        print_message("case %zu: shift %.2f ms, error %.1e\n", index, 1e3 * delay, error);
        assert_at_most(error, 1e-5);
    }
}
