/** @file
 * Result codes, messages and the version. */
#ifndef PHENOMRT_STATUS_H
#define PHENOMRT_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

/** What a call, or one source of a batch, came to. */
typedef enum prt_status {
    PRT_OK = 0,            /**< Success. */
    PRT_ABOVE_CUTOFF,      /**< Every frequency is above the model's cut-off; the strain is zero. */
    PRT_SOME_FAILED,       /**< The batch ran, and some source's own status is not ::PRT_OK. */
    PRT_BUSY,              /**< Not finished yet, or no stream is free. Nothing was changed. */
    PRT_ERROR_PARAMETER,   /**< A source parameter is invalid; the strain is zero. */
    PRT_ERROR_FREQUENCY,   /**< The frequencies are invalid, or none have been set. */
    PRT_ERROR_ARGUMENT,    /**< Some other argument is invalid. */
    PRT_ERROR_LIMIT,       /**< The call exceeds a limit in ::prt_config; the message names it. */
    PRT_ERROR_UNAVAILABLE, /**< This build or machine lacks the GPU or instruction set. */
    PRT_ERROR_RESOURCE,    /**< The system refused memory, a lock or a thread at init. */
    PRT_ERROR_CUDA,        /**< CUDA reported an error. The context can still be destroyed. */
    PRT_ERROR_FORKED       /**< A context with a GPU was used in a forked child. */
} prt_status;

/** Room for the reason of a failure, for calls that have no context to keep it in. */
typedef struct prt_message {
    char text[256]; /**< One line, which names the parameter, its value and the rule. */
} prt_message;

/** A short fixed description of a status. */
const char *prt_status_string(prt_status status);

/** The library's version, as "major.minor.patch". */
const char *prt_version(void);

#ifdef __cplusplus
}
#endif

#endif
