#include "legacy_data.h"

#include <stdio.h>

static const char *const names[legacy_cases] = {
    "default",       "alpha0_2pt5", "chi1_0pt15", "chip_0pt5",   "distance_2500pt0",
    "fhigh_1024pt0", "flow_10pt0",  "m1_10pt0",   "n_freq_4500", "phic_0pt1"};

static FILE *open_file(const char *kind, size_t index) {
    char path[4096];
    const char *folder = getenv("PHENOMRT_TEST_DATA");
    if (!folder)
        SKIP("PHENOMRT_TEST_DATA is not set");
    (void)snprintf(path, sizeof path, "%s/lal_cuda/%s.dat.%s", folder, kind, names[index]);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    return file;
}

static void *read_items(FILE *file, size_t count, size_t size) {
    void *items = scratch(count, size);
    assert_int_equal(fread(items, size, count, file), count);
    return items;
}

legacy_case read_legacy_case(size_t index, double solar_mass_kg) {
    FILE *inputs = open_file("inputs", index), *outputs = open_file("outputs", index);
    const double *p = read_items(inputs, 10, sizeof *p);
    const int32_t *version_and_n = read_items(inputs, 2, sizeof *version_and_n);
    assert_int_equal(version_and_n[0], 1);
    assert_int_equal(version_and_n[1], *(int32_t *)read_items(outputs, 1, sizeof(int32_t)));
    legacy_case c = {.source = {.chi1_l = p[0],
                                .chi2_l = p[1],
                                .chip = p[2],
                                .theta_j = p[3],
                                .mass1_msun = p[4] / solar_mass_kg,
                                .mass2_msun = p[5] / solar_mass_kg,
                                .distance_mpc = p[6] / 3.085677581491367279e22,
                                .alpha0 = p[7],
                                .phic = p[8],
                                .f_ref_hz = p[9]},
                     .n = (size_t)version_and_n[1]};
    c.f_hz = read_items(inputs, c.n, sizeof *c.f_hz);
    c.strain = read_items(outputs, 2 * c.n, sizeof *c.strain);
    assert_int_equal(fclose(inputs) | fclose(outputs), 0);
    return c;
}
