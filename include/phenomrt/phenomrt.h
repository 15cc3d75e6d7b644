/** @file
 * The C interface of the main library. filter.h, lal.h and device.cuh are included by themselves.
 */
#ifndef PHENOMRT_PHENOMRT_H
#define PHENOMRT_PHENOMRT_H

#include "context.h"
#include "detector.h"
#include "likelihood.h"
#include "pipeline.h"
#include "source.h"
#include "status.h"
#include "waveform.h"

#endif
