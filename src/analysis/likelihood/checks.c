#include "checks.h"

#include "sky.h"

prt_status prt_check_within(prt_message *why, const char *name, double value, double bound) {
    if (fabs(value) <= bound)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT, "%s is %g: it must be within %g of 0", name, value,
                    bound);
}

static size_t first_not_finite(const double *values, size_t n) {
    size_t i = 0;
    while (i < n && isfinite(values[i]))
        i++;
    return i;
}

prt_status prt_check_finite(prt_message *why, const char *name, const double *values, size_t n) {
    if (!values)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "%s is NULL", name);
    size_t i = first_not_finite(values, n);
    if (i == n)
        return PRT_OK;
    if (n == 1)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "%s is %g: it must be finite", name, *values);
    return prt_fail(why, PRT_ERROR_ARGUMENT, "%s[%zu] is %g: it must be finite", name, i,
                    values[i]);
}

prt_status prt_check_array(prt_message *why, const char *name, size_t detector, const void *values,
                           size_t n, size_t parts) {
    if (!values)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "%s of detector %zu is NULL", name, detector);
    size_t i = first_not_finite(values, n * parts);
    if (i == n * parts)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT, "%s[%zu] of detector %zu is %g: it must be finite",
                    name, i / parts, detector, ((const double *)values)[i]);
}

prt_status prt_check_nodes(prt_message *why, const char *name, const double *f_hz, size_t n) {
    if (!f_hz || n == 0)
        return prt_fail(why, PRT_ERROR_FREQUENCY, "%s is NULL or empty", name);
    for (size_t i = 0; i < n; i++) {
        if (!is_frequency(f_hz[i]))
            return prt_fail(why, PRT_ERROR_FREQUENCY, "%s[%zu] is %.16g: " PRT_FREQUENCY_RULE, name,
                            i, f_hz[i]);
        if (i > 0 && f_hz[i] < f_hz[i - 1])
            return prt_fail(why, PRT_ERROR_FREQUENCY,
                            "%s[%zu] is %.16g, after %.16g: frequencies must ascend", name, i,
                            f_hz[i], f_hz[i - 1]);
    }
    return PRT_OK;
}

prt_status prt_check_room(prt_message *why, size_t needed, const char *what, const char *limit_name,
                          size_t limit) {
    if (needed <= limit)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_LIMIT, "this needs room for %zu %s: raise %s from %zu", needed,
                    what, limit_name, limit);
}

prt_status prt_check_detector(prt_message *why, const prt_detector *detector) {
    for (int i = 0; i < 3; i++) {
        TRY(prt_check_within(why, "a detector's position_m", detector->position_m[i], 1e15));
        for (int j = 0; j < 3; j++)
            TRY(prt_check_within(why, "a detector's tensor", detector->tensor[i][j], 1e15));
    }
    return PRT_OK;
}

static prt_status check_spline(prt_message *why, const prt_network *network, size_t detector) {
    const double *band = network->calibration_band_hz[detector];
    if (network->calibration_nodes < 4)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "calibration_nodes is %zu: it must be 0 or at least 4",
                        network->calibration_nodes);
    if (is_frequency(band[0]) && is_frequency(band[1]) && log(band[0]) < log(band[1]))
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT,
                    "calibration_band_hz of detector %zu is %g to %g: it must be two ascending "
                    "frequencies",
                    detector, band[0], band[1]);
}

static bool is_blind(const prt_detector *detector) {
    for (int i = 0; i < 9; i++)
        if (detector->tensor[i / 3][i % 3] != 0)
            return false;
    return true;
}

prt_status prt_check_network(prt_message *why, const prt_network *network,
                             const prt_likelihood_limits *room) {
    FAIL_IF_NULL(why, network);
    if (network->n_detectors == 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "n_detectors is 0: it must be at least 1");
    TRY(prt_check_room(why, network->n_detectors, "detectors", "max_detectors",
                       room->max_detectors));
    TRY(prt_check_room(why, network->calibration_nodes, "calibration nodes",
                       "max_calibration_nodes", room->max_calibration_nodes));
    TRY(prt_check_within(why, "start_gps_s", network->start_gps_s, furthest_gps_s));
    TRY(prt_check_finite(why, "gmst", &network->gmst, 1));
    for (size_t d = 0; d < network->n_detectors; d++) {
        TRY(prt_check_detector(why, &network->detectors[d]));
        if (is_blind(&network->detectors[d]))
            return prt_fail(why, PRT_ERROR_ARGUMENT,
                            "the tensor of detector %zu is zero: was it left unset?", d);
        if (network->calibration_nodes > 0)
            TRY(check_spline(why, network, d));
    }
    return PRT_OK;
}
