#include "message.h"

#include "models.h"

#include <stdarg.h>
#include <stdio.h>

prt_status prt_fail(prt_message *why, prt_status status, const char *format, ...) {
    if (why) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(why->text, sizeof why->text, format, arguments);
        va_end(arguments);
    }
    return status;
}

prt_status prt_check_size(prt_message *why, const char *name, size_t value, size_t low,
                          size_t high) {
    if (value >= low && value <= high)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT, "%s is %zu: it must be from %zu to %zu", name, value,
                    low, high);
}

prt_status prt_report(prt_message *why, fault f, prt_model model, const prt_source *source) {
    if (f.status == PRT_OK)
        return PRT_OK;
    if (f.rule)
        return prt_fail(why, f.status, "%s is %.16g: %s", f.subject, f.value, f.rule);
    return prt_fail(why, f.status,
                    "%s is not defined for masses %g and %g with spins %g and %g along z: %s",
                    prt_model_name(model), source->mass1_msun, source->mass2_msun, source->spin1[2],
                    source->spin2[2], prt_model_row(model)->domain);
}

const char *prt_status_string(prt_status status) {
    switch (status) {
    case PRT_OK:
        return "success";
    case PRT_ABOVE_CUTOFF:
        return "every frequency is above the model's cut-off";
    case PRT_SOME_FAILED:
        return "some sources of the batch failed";
    case PRT_BUSY:
        return "busy";
    case PRT_ERROR_PARAMETER:
        return "invalid source parameter";
    case PRT_ERROR_FREQUENCY:
        return "invalid frequencies";
    case PRT_ERROR_ARGUMENT:
        return "invalid argument";
    case PRT_ERROR_LIMIT:
        return "beyond the context's limits";
    case PRT_ERROR_UNAVAILABLE:
        return "back end not available";
    case PRT_ERROR_RESOURCE:
        return "the system refused a resource";
    case PRT_ERROR_CUDA:
        return "CUDA error";
    case PRT_ERROR_FORKED:
        return "GPU context used after a fork";
    }
    return "unknown status";
}

const char *prt_version(void) { return PRT_VERSION; }
