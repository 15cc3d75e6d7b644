/* LALSimulation's values for a prt_source. Strain is h+ followed by hx. Each call gets a new
 * dictionary, since LALSimulation writes into it. */
#ifndef PRT_TEST_ORACLE_H
#define PRT_TEST_ORACLE_H

#include "sources.h"

#include <lal/LALDict.h>
#include <lal/LALSimIMR.h>

/* The caller destroys it. */
LALDict *oracle_dictionary(const prt_source *s);

/* ChooseFDWaveformSequence. It is given no frequency above a tidal model's cut-off, where it would
 * corrupt the heap. `strain` may be NULL. Returns false if LALSimulation fails. */
bool oracle_sequence(prt_model model, const prt_source *s, const double *f_hz, size_t n,
                     double complex *strain);

/* ChooseFDWaveform. `strain` may be NULL; if not, the caller frees `*strain`. Returns false if
 * LALSimulation fails. */
bool oracle_uniform(prt_model model, const prt_source *s, const prt_uniform_grid *grid,
                    double complex **strain, size_t *n);

IMRPhenomP_version_type oracle_version(prt_model model);
NRTidal_version_type oracle_tidal_version(prt_model model);

#endif
