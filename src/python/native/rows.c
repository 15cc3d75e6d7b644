/* Packs numbers and arrays of parameters into a row for each source. */
#include "binding.h"

#include <string.h>

enum { most_columns = source_parameters + 3, block_rows = 64 };

typedef struct {
    size_t place;
    const char *values;
    npy_intp step;
} column;

typedef struct {
    double common[most_columns]; /* a row, but for the columns that vary */
    column varying[most_columns];
    size_t width, n_varying;
    bool has_array;
    npy_intp count;
} packing;

/* An array of one value serves every row, as a number does. */
static bool read_column(packing *p, size_t place, PyObject *value) {
    if (read_plain_number(value, &p->common[place]))
        return true;
    if (!is_plain_vector(value))
        return false;
    PyArrayObject *array = (PyArrayObject *)value;
    npy_intp length = PyArray_DIM(array, 0);
    p->has_array = true;
    if (length == 1) {
        p->common[place] = *(const double *)PyArray_DATA(array);
        return true;
    }
    if (p->n_varying > 0 && length != p->count)
        return false;
    p->count = length;
    p->varying[p->n_varying++] = (column){place, PyArray_DATA(array), PyArray_STRIDE(array, 0)};
    return true;
}

static bool read_columns(packing *p, PyObject *parameters, PyObject *more) {
    PyObject *name, *value;
    unsigned seen = 0;
    for (Py_ssize_t at = 0; PyDict_Next(parameters, &at, &name, &value);) {
        if (value == Py_None)
            continue;
        int place = find_parameter(name);
        if (place < 0 || (seen >> place & 1) || !read_column(p, (size_t)place, value))
            return false;
        seen |= 1U << place;
    }
    for (Py_ssize_t at = 0; PyDict_Next(more, &at, &name, &value);)
        if (p->width == most_columns || !read_column(p, p->width++, value))
            return false;
    return (seen & both_masses) == both_masses;
}

/* A block of rows stays in the L1 cache while its columns are written in turn. */
static void fill(const packing *p, double *rows) {
    double block[block_rows * most_columns];
    size_t width = p->width, count = (size_t)p->count;
    for (size_t row = 0; row < block_rows && row < count; row++)
        memcpy(block + row * width, p->common, width * sizeof *block);
    for (size_t first = 0; first < count; first += block_rows) {
        size_t n = count - first < block_rows ? count - first : block_rows;
        for (size_t k = 0; k < p->n_varying; k++) {
            const column c = p->varying[k];
            const char *from = c.values + (npy_intp)first * c.step;
#pragma GCC unroll 4
            for (size_t row = 0; row < n; row++, from += c.step)
                block[row * width + c.place] = *(const double *)from;
        }
        memcpy(rows + first * width, block, n * width * sizeof *block);
    }
}

/* Takes a dictionary of a source's parameters, and one of further columns. Returns None unless the
 * values are plain numbers and vectors that fit together: the Python layer converts or refuses the
 * rest. */
static PyObject *pack_plain_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parameters, *more;
    if (!PyArg_ParseTuple(args, "O!O!", &PyDict_Type, &parameters, &PyDict_Type, &more))
        return NULL;
    packing p = {.width = source_parameters, .count = 1};
    memcpy(p.common, &default_source, sizeof default_source);
    if (!read_columns(&p, parameters, more))
        Py_RETURN_NONE;
    const npy_intp shape[] = {p.count, (npy_intp)p.width};
    PyObject *rows = PyArray_SimpleNew(1 + p.has_array, shape + !p.has_array, NPY_DOUBLE);
    if (rows)
        fill(&p, PyArray_DATA((PyArrayObject *)rows));
    return rows;
}

PyMethodDef row_functions[] = {{"pack_plain_rows", pack_plain_rows, METH_VARARGS, NULL}, {0}};
