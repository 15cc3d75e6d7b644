/* The little of CUDA's runtime that results on the device need: memory, events and copies. */
#include "binding.h"

#include <cuda_runtime_api.h>

static const char memory_name[] = "phenomrt.device_memory", event_name[] = "phenomrt.event";

/* Evaluates `call` into `error` on a device, and leaves the thread's current device as it was. */
#define ON_DEVICE(device, error, call)                                                             \
    WITHOUT_GIL({                                                                                  \
        int previous = (device);                                                                   \
        (void)cudaGetDevice(&previous);                                                            \
        (error) = cudaSetDevice(device);                                                           \
        if ((error) == cudaSuccess)                                                                \
            (error) = (call);                                                                      \
        if (previous != (device))                                                                  \
            (void)cudaSetDevice(previous);                                                         \
        (void)cudaGetLastError();                                                                  \
    })

static PyObject *raise_cuda(cudaError_t error) {
    return PyErr_Format(error == cudaErrorMemoryAllocation ? PyExc_MemoryError : PyExc_RuntimeError,
                        "CUDA: %s", cudaGetErrorString(error));
}

/* Work on any of a consumer's streams may still be using the memory. */
static cudaError_t drain_and_free(void *memory, bool pinned) {
    (void)cudaDeviceSynchronize();
    return pinned ? cudaFreeHost(memory) : cudaFree(memory);
}

static void free_memory(PyObject *capsule) {
    void *memory = PyCapsule_GetPointer(capsule, memory_name);
    struct cudaPointerAttributes found;
    cudaError_t error = cudaPointerGetAttributes(&found, memory);
    if (error == cudaSuccess)
        ON_DEVICE(found.device, error, drain_and_free(memory, found.type == cudaMemoryTypeHost));
}

/* Returns the memory's owner and its address. It is on the device, or pinned on the host. */
static PyObject *cuda_allocate(PyObject *Py_UNUSED(module), PyObject *args) {
    int device, pinned = false;
    size_t bytes;
    if (!PyArg_ParseTuple(args, "iO&|p", &device, to_size, &bytes, &pinned))
        return NULL;
    void *memory = NULL;
    cudaError_t error;
    ON_DEVICE(device, error,
              (pinned ? cudaMallocHost : cudaMalloc)(&memory, bytes > 0 ? bytes : 1));
    if (error != cudaSuccess)
        return raise_cuda(error);
    return Py_BuildValue("NN", PyCapsule_New(memory, memory_name, free_memory),
                         PyLong_FromVoidPtr(memory));
}

static void destroy_event(PyObject *capsule) {
    (void)cudaEventDestroy(PyCapsule_GetPointer(capsule, event_name));
}

static cudaError_t create_and_record(cudaEvent_t *event, cudaStream_t stream) {
    cudaError_t error = cudaEventCreateWithFlags(event, cudaEventDisableTiming);
    if (error != cudaSuccess)
        return error;
    error = cudaEventRecord(*event, stream);
    if (error != cudaSuccess)
        (void)cudaEventDestroy(*event);
    return error;
}

static PyObject *cuda_record(PyObject *Py_UNUSED(module), PyObject *args) {
    int device;
    void *stream;
    if (!PyArg_ParseTuple(args, "iO&", &device, to_address, &stream))
        return NULL;
    cudaEvent_t event = NULL;
    cudaError_t error;
    ON_DEVICE(device, error, create_and_record(&event, stream));
    return error == cudaSuccess ? PyCapsule_New(event, event_name, destroy_event)
                                : raise_cuda(error);
}

/* Makes a stream, not the host, wait for an event. */
static PyObject *cuda_wait(PyObject *Py_UNUSED(module), PyObject *args) {
    int device;
    void *stream;
    PyObject *capsule;
    if (!PyArg_ParseTuple(args, "iO&O", &device, to_address, &stream, &capsule))
        return NULL;
    cudaEvent_t event = PyCapsule_GetPointer(capsule, event_name);
    if (!event)
        return NULL;
    cudaError_t error;
    ON_DEVICE(device, error, cudaStreamWaitEvent(stream, event, 0));
    return error == cudaSuccess ? Py_NewRef(Py_None) : raise_cuda(error);
}

static PyObject *cuda_synchronize(PyObject *Py_UNUSED(module), PyObject *args) {
    int device;
    void *stream;
    if (!PyArg_ParseTuple(args, "iO&", &device, to_address, &stream))
        return NULL;
    cudaError_t error;
    ON_DEVICE(device, error, cudaStreamSynchronize(stream));
    return error == cudaSuccess ? Py_NewRef(Py_None) : raise_cuda(error);
}

static cudaError_t copy_and_wait(void *to, const void *from, size_t bytes, cudaStream_t stream) {
    cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
    return error == cudaSuccess ? cudaStreamSynchronize(stream) : error;
}

/* Copies in either direction, after the stream's work, and waits for the copy. */
static PyObject *cuda_copy(PyObject *Py_UNUSED(module), PyObject *args) {
    int device;
    void *stream, *to, *from;
    size_t bytes;
    if (!PyArg_ParseTuple(args, "iO&O&O&O&", &device, to_address, &stream, to_address, &to,
                          to_address, &from, to_size, &bytes))
        return NULL;
    cudaError_t error;
    ON_DEVICE(device, error, copy_and_wait(to, from, bytes, stream));
    return error == cudaSuccess ? Py_NewRef(Py_None) : raise_cuda(error);
}

PyMethodDef cuda_functions[] = {{"cuda_allocate", cuda_allocate, METH_VARARGS, NULL},
                                {"cuda_record", cuda_record, METH_VARARGS, NULL},
                                {"cuda_wait", cuda_wait, METH_VARARGS, NULL},
                                {"cuda_synchronize", cuda_synchronize, METH_VARARGS, NULL},
                                {"cuda_copy", cuda_copy, METH_VARARGS, NULL},
                                {0}};
