/* This call's arguments differ between CUDA versions, but from C++ the later ones can be left out.
 */
#include "kernels.h"

int prt_capture_of(struct CUstream_st *stream, bool *capturing, unsigned long long *id) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaError_t error = cudaStreamGetCaptureInfo(stream, &status, id);
    *capturing = status != cudaStreamCaptureStatusNone;
    return error;
}
