/* Error messages. Each function returns the status that it is given, and accepts a NULL `why`. */
#ifndef PRT_CORE_MESSAGE_H
#define PRT_CORE_MESSAGE_H

#include "recipe.h"

__attribute__((format(printf, 3, 4), cold)) prt_status prt_fail(prt_message *why, prt_status status,
                                                                const char *format, ...);

prt_status prt_check_size(prt_message *why, const char *name, size_t value, size_t low,
                          size_t high);

/* Explains a source's fault, if it has one. */
prt_status prt_report(prt_message *why, fault f, prt_model model, const prt_source *source);

#define FAIL_IF_NULL(why, pointer)                                                                 \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            prt_fail(why, PRT_ERROR_ARGUMENT, #pointer " is NULL");                                \
            return PRT_ERROR_ARGUMENT;                                                             \
        }                                                                                          \
    } while (0)

/* Passes on any status but PRT_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        prt_status status_ = (call);                                                               \
        if (status_ != PRT_OK)                                                                     \
            return status_;                                                                        \
    } while (0)

#endif
