/** @file
 * The strain inside the caller's own CUDA kernel, so that it can be used without being stored.
 * prt_prepare_device() provides the prepared sources and the tables. */
#ifndef PHENOMRT_DEVICE_CUH
#define PHENOMRT_DEVICE_CUH

#include "pipeline.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/** @cond */
namespace prt_private {
#include "model/strain.h"
#include "model/table.h"
} // namespace prt_private
/** @endcond */

/** One frequency. Load it once and use it for as many sources as possible. */
struct prt_bin {
    prt_private::bin powers; /**< Private. */
};

/** The strain in one bin, as real (x) and imaginary (y) parts. */
struct prt_strain {
    double2 plus;  /**< The plus polarisation. */
    double2 cross; /**< The cross polarisation. */
};

/** Loads bin `index`, which is below `tables.n`. */
static __device__ __forceinline__ prt_bin prt_device_bin(const prt_tables &tables, size_t index) {
    return {prt_private::bin_from_tables(tables.f_hz[index], tables.inverse_cbrt[index],
                                         tables.log[index], tables.inverse_root4[index])};
}

/** @cond */
namespace prt_private {
/* Without the carrier's phase, what is left is right for any detector's |h|. */
PRT_INLINE polarisations strain_in_bin(prt_model model, const prt_prepared &source, bin b,
                                       bool with_phase) {
    polarisations h = {};
    if (b.f >= source.first_hz && b.f <= source.last_hz) {
        switch (model) {
#define PRT_CASE(id, F, ...)                                                                       \
    case id: {                                                                                     \
        const F *c = reinterpret_cast<const F *>(source.coefficients);                             \
        const orbit_angles angles = F##_angles(c, b);                                              \
        const carrier k = sloped(F##_carrier(c, b, no_foresight()), b);                            \
        h = strain_of(with_phase ? wave_of(k) : complex_of(k.amplitude, 0),                        \
                      F##_polarisations(c, phasor(angles.alpha), angles.beta));                    \
        break;                                                                                     \
    }
            PRT_MODELS(PRT_CASE)
#undef PRT_CASE
        default:
            break;
        }
    }
    return h;
}
} // namespace prt_private
/** @endcond */

/** The strain of a source that was prepared for `model`, as prt_waveform_device()
 * stores it. With a constant `model`, only that model's code is compiled. */
static __device__ __forceinline__ prt_strain prt_device_strain(prt_model model,
                                                               const prt_prepared &source,
                                                               const prt_bin &frequency) {
    const auto h = prt_private::strain_in_bin(model, source, frequency.powers, true);
    return {{h.plus.re, h.plus.im}, {h.cross.re, h.cross.im}};
}

#endif
