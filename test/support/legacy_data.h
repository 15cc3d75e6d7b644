/* The regression files of the 2018 GPU port (the ADACS lal_cuda package), in the folder lal_cuda
 * under PHENOMRT_TEST_DATA. */
#ifndef PRT_TEST_LEGACY_DATA_H
#define PRT_TEST_LEGACY_DATA_H

#include "harness.h"

typedef struct {
    prt_phenomp_source source;
    size_t n;
    double *f_hz;
    double complex *strain; /* h+ followed by hx */
} legacy_case;

enum { legacy_cases = 10 };

/* Reads the masses with the given solar mass. Skips the test if there is no data. */
legacy_case read_legacy_case(size_t index, double solar_mass_kg);

#endif
