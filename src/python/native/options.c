/* The output options of a call for one source, and the arrays that they ask for. */
#include "binding.h"

static PyObject *out_key, *dtype_key, *scale_key, *cross_key, *detector_key, *backend_key;

int intern_option_names(void) {
    bool found = (out_key = PyUnicode_InternFromString("out"))
                 && (dtype_key = PyUnicode_InternFromString("dtype"))
                 && (scale_key = PyUnicode_InternFromString("scale"))
                 && (cross_key = PyUnicode_InternFromString("cross"))
                 && (detector_key = PyUnicode_InternFromString("detector"))
                 && (backend_key = PyUnicode_InternFromString("backend"));
    return found ? 0 : -1;
}

static bool read_dtype(PyObject *value, plain_options *options) {
    PyArray_Descr *dtype = NULL;
    if (!PyArray_DescrConverter(value, &dtype)) {
        PyErr_Clear();
        return false;
    }
    options->single = dtype->type_num == NPY_COMPLEX64;
    options->has_dtype =
        (options->single || dtype->type_num == NPY_COMPLEX128) && PyDataType_ISNOTSWAPPED(dtype);
    Py_DECREF((PyObject *)dtype);
    return options->has_dtype;
}

bool read_plain_option(PyObject *name, PyObject *value, plain_options *options) {
    if (name == out_key) {
        options->out = value == Py_None ? NULL : value;
        return !options->out || (PyTuple_CheckExact(value) && PyTuple_Size(value) == 2);
    }
    if (name == backend_key) {
        options->backend = value;
        return true;
    }
    if (name == dtype_key)
        return value == Py_None || read_dtype(value, options);
    if (name == scale_key)
        return read_plain_number(value, &options->scale) && options->scale != 0;
    if (name == cross_key)
        options->no_cross = value == Py_False;
    if (name == detector_key)
        options->detector = value == Py_True;
    return (name == cross_key || name == detector_key) && PyBool_Check(value);
}

static bool has_cross(const plain_options *options) {
    return !options->no_cross && !options->detector;
}

bool options_agree(const plain_options *options) {
    return !options->out
           || (!options->has_dtype
               && (has_cross(options) || PyTuple_GetItem(options->out, 1) == Py_None));
}

PyObject *pair_for(context_object *self, const plain_options *options, size_t n) {
    if (options->out)
        return Py_NewRef(options->out);
    PyObject *pair = PyTuple_New(2);
    for (int i = 0; pair && i < 2; i++) {
        PyObject *array = i == 0 || has_cross(options)
                              ? new_strain(self, 1, &(npy_intp){(npy_intp)n}, options->single)
                              : Py_NewRef(Py_None);
        if (!array || PyTuple_SetItem(pair, i, array) < 0)
            Py_CLEAR(pair);
    }
    return pair;
}
