/* Checks on the arguments of loads. Each explains a failure in `why`, which may be NULL. */
#ifndef PRT_LIKELIHOOD_CHECKS_H
#define PRT_LIKELIHOOD_CHECKS_H

#include "core/message.h"

#include <phenomrt/likelihood.h>

prt_status prt_check_within(prt_message *why, const char *name, double value, double bound);
prt_status prt_check_finite(prt_message *why, const char *name, const double *values, size_t n);

/* One detector's array of n numbers, each made of `parts` doubles. */
prt_status prt_check_array(prt_message *why, const char *name, size_t detector, const void *values,
                           size_t n, size_t parts);

/* Ascending frequencies, at least one. */
prt_status prt_check_nodes(prt_message *why, const char *name, const double *f_hz, size_t n);

/* PRT_ERROR_LIMIT if `needed` of `what` are more than the limit of that name. */
prt_status prt_check_room(prt_message *why, size_t needed, const char *what, const char *limit_name,
                          size_t limit);

prt_status prt_check_detector(prt_message *why, const prt_detector *detector);
prt_status prt_check_network(prt_message *why, const prt_network *network,
                             const prt_likelihood_limits *room);

#endif
