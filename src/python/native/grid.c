/* A context's frequencies as the caller gave them. The C library holds them in ascending order. */
#include "binding.h"

#include <string.h>

size_t grid_length(const prt_context *ctx) {
    prt_info info;
    prt_get_info(ctx, &info);
    return info.n_frequencies;
}

void record_grid(context_object *self, PyObject *grid, PyObject *order) {
    PyObject *old_grid = self->grid, *old_order = self->order;
    self->grid = Py_XNewRef(grid);
    self->order = Py_XNewRef(order);
    Py_XDECREF(old_grid);
    Py_XDECREF(old_order);
}

static prt_status set_ascending(prt_context *ctx, const void *f_hz, size_t n) {
    prt_status status;
    UNLESS_BRIEF_WITHOUT_GIL(n, status = prt_set_frequencies(ctx, f_hz, n));
    return status;
}

/* Takes bytes that hold doubles, and leaves the context. */
static PyObject *set_sequence(PyObject *object, PyObject *given) {
    context_object *self = (context_object *)object;
    size_t n = (size_t)PyBytes_Size(given) / sizeof(double);
    prt_status status = set_ascending(self->ctx, PyBytes_AsString(given), n);
    if (status == PRT_OK)
        record_grid(self, given, NULL);
    if (status != PRT_ERROR_FREQUENCY)
        return leave_context(object, status);
    PyObject *order = PyObject_CallMethod(object, "_set_sorted", "O", given);
    if (order)
        record_grid(self, given, order);
    Py_XDECREF(order);
    return leave_with(object, PRT_OK, order ? Py_NewRef(Py_None) : NULL);
}

static bool hold_frequencies(PyObject *self, PyObject *f, Py_buffer *view) {
    if (is_plain_vector(f) && PyArray_IS_C_CONTIGUOUS((PyArrayObject *)f))
        return PyBuffer_FillInfo(view, NULL, PyArray_DATA((PyArrayObject *)f),
                                 PyArray_DIM((PyArrayObject *)f, 0) * (Py_ssize_t)sizeof(double),
                                 true, PyBUF_SIMPLE)
               == 0;
    PyObject *converted = PyObject_CallMethod(self, "_frequency_array", "(O)", f);
    bool held = converted && PyObject_GetBuffer(converted, view, PyBUF_SIMPLE) == 0;
    Py_XDECREF(converted);
    return held;
}

static bool is_recorded(PyObject *grid, const Py_buffer *f) {
    return grid && PyBytes_Check(grid) && PyBytes_Size(grid) == f->len
           && memcmp(PyBytes_AsString(grid), f->buf, (size_t)f->len) == 0;
}

/* Setting the same frequencies again costs only a comparison. */
PyObject *context_set_frequencies(PyObject *self, PyObject *frequencies) {
    Py_buffer f;
    if (!hold_frequencies(self, frequencies, &f))
        return NULL;
    PyObject *result = NULL;
    if (enter_context(self)) {
        if (is_recorded(((context_object *)self)->grid, &f)) {
            result = leave_context(self, PRT_OK);
        } else {
            PyObject *given = PyBytes_FromStringAndSize(f.buf, f.len);
            result = given ? set_sequence(self, given) : leave_with(self, PRT_OK, NULL);
            Py_XDECREF(given);
        }
    }
    PyBuffer_Release(&f);
    return result;
}

/* For `_set_sorted`, whose caller records the grid. */
static PyObject *set_ascending_frequencies(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    Py_buffer f;
    if (!PyArg_ParseTuple(args, "Oy*", &self, &f))
        return NULL;
    prt_context *ctx = enter_context(self);
    PyObject *result =
        ctx ? leave_context(self, set_ascending(ctx, f.buf, (size_t)f.len / sizeof(double))) : NULL;
    PyBuffer_Release(&f);
    return result;
}

static PyObject *set_uniform_grid(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object;
    prt_uniform_grid grid;
    size_t n;
    if (!PyArg_ParseTuple(args, "OdddO&", &object, &grid.delta_f_hz, &grid.f_min_hz, &grid.f_max_hz,
                          to_size, &n)
        || !enter_context(object))
        return NULL;
    context_object *self = (context_object *)object;
    PyObject *given = Py_BuildValue("nddd", n, grid.delta_f_hz, grid.f_min_hz, grid.f_max_hz);
    if (!given)
        return leave_with(object, PRT_OK, NULL);
    prt_status status = PRT_OK;
    if (!self->grid || !PyTuple_Check(self->grid)
        || PyObject_RichCompareBool(self->grid, given, Py_NE))
        UNLESS_BRIEF_WITHOUT_GIL(n, status = prt_set_uniform_grid(self->ctx, &grid, n));
    if (status == PRT_OK)
        record_grid(self, given, NULL);
    Py_DECREF(given);
    return leave_context(object, status);
}

static void scatter(char *row, char *spare, const Py_ssize_t *order, size_t n, size_t size) {
    memcpy(spare, row, n * size);
    for (size_t i = 0; i < n; i++)
        for (size_t part = 0; part < size; part += sizeof(double))
            memcpy(row + (size_t)order[i] * size + part, spare + i * size + part, sizeof(double));
}

static void scatter_rows(const held_output *held, size_t rows, char *spare, const Py_ssize_t *order,
                         size_t n) {
    size_t size = (size_t)held->plus.itemsize;
    for (size_t row = 0; row < rows; row++) {
        size_t offset = row * held->output.stride * size;
        scatter((char *)held->plus.buf + offset, spare, order, n, size);
        if (held->cross.buf)
            scatter((char *)held->cross.buf + offset, spare, order, n, size);
    }
}

bool restore_order(PyObject *order, PyObject *plus, PyObject *cross, Py_ssize_t count) {
    Py_buffer places;
    if (PyObject_GetBuffer(order, &places, PyBUF_SIMPLE) < 0)
        return false;
    size_t n = (size_t)places.len / sizeof(Py_ssize_t);
    size_t rows = count == single_source ? 1 : (size_t)count;
    held_output held;
    char *spare = NULL;
    if (hold_output(&held, plus, cross, count, n)) {
        spare = PyMem_Malloc(n * (size_t)held.plus.itemsize);
        if (spare)
            UNLESS_BRIEF_WITHOUT_GIL(rows * n, scatter_rows(&held, rows, spare, places.buf, n));
        else
            PyErr_NoMemory();
        release_output(&held);
    }
    bool restored = spare != NULL;
    PyMem_Free(spare);
    PyBuffer_Release(&places);
    return restored;
}

static PyObject *restore_order_of_job(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *order, *plus, *cross;
    Py_ssize_t count;
    return PyArg_ParseTuple(args, "OOOn", &order, &plus, &cross, &count)
                   && restore_order(order, plus, cross, count)
               ? Py_NewRef(Py_None)
               : NULL;
}

PyMethodDef grid_functions[] = {
    {"set_ascending_frequencies", set_ascending_frequencies, METH_VARARGS, NULL},
    {"set_uniform_grid", set_uniform_grid, METH_VARARGS, NULL},
    {"restore_order", restore_order_of_job, METH_VARARGS, NULL},
    {0}};
