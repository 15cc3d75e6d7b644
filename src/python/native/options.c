/* The output options of a call for one source, and the arrays that they ask for. */
#include "binding.h"

numpy_objects numpy;

static PyObject *out_key, *dtype_key, *scale_key, *cross_key, *detector_key;

int find_option_objects(void) {
    PyObject *module = PyImport_ImportModule("numpy");
    bool found = module && (numpy.ndarray = PyObject_GetAttrString(module, "ndarray"))
                 && (numpy.empty = PyObject_GetAttrString(module, "empty"))
                 && (numpy.dtype = PyObject_GetAttrString(module, "dtype"))
                 && (numpy.complex128 = PyObject_CallFunction(numpy.dtype, "s", "complex128"))
                 && (numpy.complex64 = PyObject_CallFunction(numpy.dtype, "s", "complex64"))
                 && (out_key = PyUnicode_InternFromString("out"))
                 && (dtype_key = PyUnicode_InternFromString("dtype"))
                 && (scale_key = PyUnicode_InternFromString("scale"))
                 && (cross_key = PyUnicode_InternFromString("cross"))
                 && (detector_key = PyUnicode_InternFromString("detector"));
    Py_XDECREF(module);
    return found ? 0 : -1;
}

static bool read_dtype(PyObject *value, plain_options *options) {
    PyObject *dtype = PyObject_CallFunctionObjArgs(numpy.dtype, value, NULL);
    if (!dtype)
        PyErr_Clear();
    bool known = dtype == numpy.complex128 || dtype == numpy.complex64;
    if (known)
        options->dtype = dtype;
    Py_XDECREF(dtype);
    return known;
}

bool read_plain_option(PyObject *name, PyObject *value, plain_options *options) {
    if (name == out_key) {
        options->out = value == Py_None ? NULL : value;
        return !options->out || (PyTuple_CheckExact(value) && PyTuple_Size(value) == 2);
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
           || (!options->dtype
               && (has_cross(options) || PyTuple_GetItem(options->out, 1) == Py_None));
}

PyObject *pair_for(const plain_options *options, size_t n) {
    if (options->out)
        return Py_NewRef(options->out);
    PyObject *dtype = options->dtype ? options->dtype : numpy.complex128;
    PyObject *length = PyLong_FromSize_t(n), *pair = length ? PyTuple_New(2) : NULL;
    for (int i = 0; pair && i < 2; i++) {
        PyObject *array = i == 0 || has_cross(options)
                              ? PyObject_CallFunctionObjArgs(numpy.empty, length, dtype, NULL)
                              : Py_NewRef(Py_None);
        if (!array || PyTuple_SetItem(pair, i, array) < 0)
            Py_CLEAR(pair);
    }
    Py_XDECREF(length);
    return pair;
}
