/* Reads a LALDict. */
#ifndef PRT_LAL_OPTIONS_H
#define PRT_LAL_OPTIONS_H

#include <phenomrt/source.h>

#include <lal/LALDict.h>

/* Sets the lambdas and quadrupoles, and refuses what the library does not implement. `options` may
 * be NULL. Returns XLAL_SUCCESS, or raises an XLAL error. */
int prt_lal_read_options(LALDict *options, prt_phenomp_source *source);

#endif
