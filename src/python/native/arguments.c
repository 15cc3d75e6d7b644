/* Python objects as the C library's arguments. */
#include "binding.h"

#include <string.h>

int to_model(PyObject *name, void *model) {
    if (!PyUnicode_Check(name)) {
        PyErr_Format(PyExc_TypeError, "the model is %R: it must be a name, such as '%s'", name,
                     prt_model_name(PRT_IMRPHENOMPV2));
        return 0;
    }
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    if (!text)
        return 0;
    prt_message why;
    prt_status status = prt_model_from_name(text, model, &why);
    if (status != PRT_OK)
        raise_status(status, why.text);
    return status == PRT_OK;
}

int to_size(PyObject *number, void *size) {
    PyObject *integer = PyNumber_Index(number);
    if (!integer)
        return 0;
    *(size_t *)size = PyLong_AsSize_t(integer);
    Py_DECREF(integer);
    if (!PyErr_Occurred())
        return 1;
    PyErr_Clear();
    PyErr_Format(PyExc_ValueError, "%R is not a size: it must be from 0 to %zu", number, SIZE_MAX);
    return 0;
}

int to_address(PyObject *number_or_none, void *pointer) {
    *(void **)pointer = number_or_none == Py_None ? NULL : PyLong_AsVoidPtr(number_or_none);
    return !PyErr_Occurred();
}

bool read_plain_number(PyObject *value, double *number) {
    if (!PyFloat_Check(value) && !PyLong_CheckExact(value))
        return false;
    *number = PyFloat_AsDouble(value);
    if (*number != -1 || !PyErr_Occurred())
        return true;
    PyErr_Clear();
    return false;
}

bool is_plain_vector(PyObject *value) {
    const PyArrayObject *array = (PyArrayObject *)value;
    return PyArray_CheckExact(value) && PyArray_NDIM(array) == 1
           && PyArray_TYPE(array) == NPY_DOUBLE && PyArray_ISBEHAVED_RO(array);
}

static bool refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

static bool check_rows(const Py_buffer *view, Py_ssize_t count, Py_ssize_t n) {
    if (strcmp(view->format, "Zd") != 0 && strcmp(view->format, "Zf") != 0)
        return refuse("out must hold aligned complex128 or complex64, in native byte order");
    if (count == single_source && (view->ndim != 1 || view->shape[0] != n)) {
        PyErr_Format(PyExc_ValueError, "out must have the shape (%zd,)", n);
        return false;
    }
    if (count != single_source
        && (view->ndim != 2 || view->shape[0] != count || view->shape[1] != n)) {
        PyErr_Format(PyExc_ValueError, "out must have the shape (%zd, %zd)", count, n);
        return false;
    }
    if (count != 0 && n > 1 && view->strides[view->ndim - 1] != view->itemsize)
        return refuse("each row of out must be contiguous");
    if (count > 1 && (view->strides[0] <= 0 || view->strides[0] % view->itemsize != 0))
        return refuse("the rows of out must follow one another in memory");
    return true;
}

static bool hold_rows(Py_buffer *view, PyObject *array, Py_ssize_t count, size_t n) {
    if (!PyObject_CheckBuffer(array)) {
        PyErr_Format(PyExc_TypeError, "out must hold arrays in host memory, not %R",
                     Py_TYPE(array));
        return false;
    }
    return PyObject_GetBuffer(array, view, PyBUF_RECORDS) == 0
           && check_rows(view, count, (Py_ssize_t)n);
}

static bool check_alike(const Py_buffer *a, const Py_buffer *b, Py_ssize_t count) {
    return (a->itemsize == b->itemsize && (count <= 1 || a->strides[0] == b->strides[0]))
           || refuse("the two arrays of out must have the same dtype and strides");
}

bool hold_output(held_output *held, PyObject *plus, PyObject *cross, Py_ssize_t count, size_t n) {
    Py_buffer *first = &held->plus, *second = &held->cross;
    first->obj = second->obj = NULL;
    second->buf = NULL;
    if (!hold_rows(first, plus, count, n)
        || (cross != Py_None
            && !(hold_rows(second, cross, count, n) && check_alike(first, second, count)))) {
        release_output(held);
        return false;
    }
    held->output =
        (prt_output){.h_plus = first->buf,
                     .h_cross = second->buf,
                     .precision = first->itemsize == 2 * sizeof(float) ? PRT_SINGLE : PRT_DOUBLE,
                     .stride = count > 1 ? (size_t)(first->strides[0] / first->itemsize) : 0};
    return true;
}

void release_output(held_output *held) {
    PyBuffer_Release(&held->plus);
    PyBuffer_Release(&held->cross);
}
