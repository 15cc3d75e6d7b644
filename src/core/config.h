/* From a configuration to the context that it asks for. */
#ifndef PRT_CORE_CONFIG_H
#define PRT_CORE_CONFIG_H

#include "context.h"

/* Checks `config`, and fills in a draft of its context: options, back ends and sizes. Only with
 * `probe` is the machine examined; without it, any GPU that may be used is assumed to exist. */
prt_status prt_draft_context(const prt_config *config, bool probe, prt_context *draft);

#endif
