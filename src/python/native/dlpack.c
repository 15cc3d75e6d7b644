/* Reading and making DLPack's "dltensor" capsules, which every version of the protocol accepts. */
#include "binding.h"

#include <stdlib.h>

static const char capsule_name[] = "dltensor";

/* The layout of DLPack's DLManagedTensor. */
typedef struct managed_tensor {
    void *data;
    int32_t device_type, device_id, ndim;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* strides count elements; NULL means compact rows */
    uint64_t byte_offset;
    void *owner;
    void (*deleter)(struct managed_tensor *);
} managed_tensor;

typedef struct {
    managed_tensor tensor;
    int64_t shape[2], strides[2];
} exported_tensor;

/* A consumer may call this from any thread, and after Python has shut down. */
static void delete_tensor(managed_tensor *tensor) {
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF((PyObject *)tensor->owner);
        PyGILState_Release(state);
    }
    free(tensor);
}

/* A consumer that takes the tensor renames the capsule. */
static void delete_if_unused(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, capsule_name))
        delete_tensor(PyCapsule_GetPointer(capsule, capsule_name));
}

/* Exports a compact array of one or two dimensions, and keeps its owner alive. */
static PyObject *make_dlpack(PyObject *Py_UNUSED(module), PyObject *args) {
    managed_tensor t = {.lanes = 1, .deleter = delete_tensor};
    PyObject *owner, *shape;
    long long first, second = 1;
    if (!PyArg_ParseTuple(args, "OO&(ii)(bb)O!", &owner, to_address, &t.data, &t.device_type,
                          &t.device_id, &t.type_code, &t.bits, &PyTuple_Type, &shape)
        || !PyArg_ParseTuple(shape, "L|L", &first, &second))
        return NULL;
    exported_tensor *exported = malloc(sizeof *exported);
    if (!exported)
        return PyErr_NoMemory();
    t.ndim = (int32_t)PyTuple_Size(shape);
    t.shape = exported->shape;
    t.strides = exported->strides;
    t.owner = Py_NewRef(owner);
    *exported = (exported_tensor){t, {first, second}, {second, 1}};
    PyObject *capsule = PyCapsule_New(exported, capsule_name, delete_if_unused);
    if (!capsule)
        delete_tensor(&exported->tensor);
    return capsule;
}

static PyObject *tuple_of(const int64_t *values, int32_t n) {
    if (!values && n > 0)
        Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(n);
    for (int32_t i = 0; tuple && i < n; i++) {
        PyObject *value = PyLong_FromLongLong(values[i]);
        if (!value || PyTuple_SetItem(tuple, i, value) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* Returns (address, device, type, shape, strides), which hold for as long as the capsule lives. */
static PyObject *read_dlpack(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const managed_tensor *t = PyCapsule_GetPointer(capsule, capsule_name);
    if (!t)
        return NULL;
    return Py_BuildValue("N(ii)(ii)NN",
                         PyLong_FromUnsignedLongLong((uintptr_t)t->data + t->byte_offset),
                         t->device_type, t->device_id, t->type_code, t->bits * t->lanes,
                         tuple_of(t->shape, t->ndim), tuple_of(t->strides, t->ndim));
}

PyMethodDef dlpack_functions[] = {{"make_dlpack", make_dlpack, METH_VARARGS, NULL},
                                  {"read_dlpack", read_dlpack, METH_O, NULL},
                                  {0}};
