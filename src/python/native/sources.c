/* The names of a source's parameters, and sources read from keywords and buffers. */
#include "binding.h"

#include <string.h>

/* In the order of prt_source's fields, which are all doubles. */
static const char *const parameter_names[] = {
    "mass1",       "mass2",      "spin1x",       "spin1y",       "spin1z",
    "spin2x",      "spin2y",     "spin2z",       "distance",     "inclination",
    "coa_phase",   "f_ref",      "lambda1",      "lambda2",      "quadrupole1",
    "quadrupole2", "time_shift", "antenna_plus", "antenna_cross"};

_Static_assert(sizeof parameter_names / sizeof *parameter_names == source_parameters,
               "every field needs a name");

enum { both_patterns = 3 << offsetof(prt_source, antenna_plus) / sizeof(double) };

const prt_source default_source = {.distance_mpc = 1};

/* Interned, like the keywords in Python code, so that comparing addresses usually finds them. */
static PyObject *parameter_keys[source_parameters];

int add_parameter_names(PyObject *module) {
    double values[source_parameters];
    memcpy(values, &default_source, sizeof values);
    PyObject *defaults = PyDict_New();
    for (int i = 0; defaults && i < source_parameters; i++) {
        parameter_keys[i] = PyUnicode_InternFromString(parameter_names[i]);
        PyObject *value = parameter_keys[i] ? PyFloat_FromDouble(values[i]) : NULL;
        if (!value || PyDict_SetItem(defaults, parameter_keys[i], value) < 0)
            Py_CLEAR(defaults);
        Py_XDECREF(value);
    }
    int result = PyModule_AddObjectRef(module, "SOURCE_DEFAULTS", defaults);
    Py_XDECREF(defaults);
    return result;
}

static int find_interned(PyObject *name) {
    for (int i = 0; i < source_parameters; i++)
        if (name == parameter_keys[i])
            return i;
    return -1;
}

int find_parameter(PyObject *name) {
    int place = find_interned(name);
    for (int i = 0; place < 0 && i < source_parameters && PyUnicode_Check(name); i++)
        if (PyUnicode_Compare(name, parameter_keys[i]) == 0)
            place = i;
    return place;
}

bool read_plain_keywords(PyObject *const *values, PyObject *names, prt_source *source,
                         plain_options *options) {
    double fields[source_parameters];
    memcpy(fields, &default_source, sizeof fields);
    unsigned seen = 0;
    for (Py_ssize_t i = 0, n = names ? PyTuple_Size(names) : 0; i < n; i++) {
        PyObject *name = PyTuple_GetItem(names, i), *value = values[i];
        int field = find_interned(name);
        if (field < 0 && options && read_plain_option(name, value, options))
            continue;
        field = field < 0 ? find_parameter(name) : field;
        if (field < 0 || !read_plain_number(value, &fields[field]))
            return false;
        seen |= 1U << field;
    }
    memcpy(source, fields, sizeof fields);
    unsigned needed = both_masses | (options && options->detector ? both_patterns : 0);
    return (seen & (both_masses | both_patterns)) == needed && (!options || options_agree(options));
}

static PyObject *pack_plain_source(PyObject *Py_UNUSED(module), PyObject *const *args,
                                   Py_ssize_t n_args, PyObject *names) {
    prt_source source;
    if (!read_plain_keywords(args + n_args, names, &source, NULL))
        Py_RETURN_NONE;
    return PyBytes_FromStringAndSize((const char *)&source, sizeof source);
}

/* Takes PyCBC's dictionary, whose names are ours as far as the quadrupoles; then those, and the
 * antenna patterns. None is a parameter's default. */
static PyObject *pack_pycbc_source(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *given;
    prt_source source = default_source;
    if (!PyArg_ParseTuple(args, "O!dddd", &PyDict_Type, &given, &source.quadrupole1,
                          &source.quadrupole2, &source.antenna_plus, &source.antenna_cross))
        return NULL;
    double fields[source_parameters];
    memcpy(fields, &source, sizeof fields);
    for (size_t i = 0; i < offsetof(prt_source, quadrupole1) / sizeof(double); i++) {
        PyObject *value = PyDict_GetItem(given, parameter_keys[i]);
        if (!value || value == Py_None)
            continue;
        PyObject *number = PyNumber_Float(value);
        if (!number)
            return NULL;
        fields[i] = PyFloat_AsDouble(number);
        Py_DECREF(number);
    }
    return PyBytes_FromStringAndSize((const char *)fields, sizeof fields);
}

int to_source(PyObject *packed, void *source) {
    Py_buffer view;
    if (PyObject_GetBuffer(packed, &view, PyBUF_SIMPLE) < 0)
        return 0;
    bool single = view.len == sizeof(prt_source);
    if (single)
        memcpy(source, view.buf, sizeof(prt_source));
    else
        PyErr_SetString(PyExc_ValueError, "this call takes one source, not arrays of parameters");
    PyBuffer_Release(&view);
    return single;
}

/* The values are in the order of phenomrt.PhenomPSource's fields. */
int to_phenomp_source(PyObject *values, void *source) {
    prt_phenomp_source *s = source;
    if (!PyTuple_Check(values)) {
        PyErr_SetString(PyExc_TypeError, "the source must be a phenomrt.PhenomPSource");
        return 0;
    }
    return PyArg_ParseTuple(values, "dddddddddddddd", &s->mass1_msun, &s->mass2_msun, &s->chi1_l,
                            &s->chi2_l, &s->chip, &s->theta_j, &s->alpha0, &s->phic,
                            &s->distance_mpc, &s->f_ref_hz, &s->lambda1, &s->lambda2,
                            &s->quadrupole1, &s->quadrupole2);
}

PyMethodDef source_functions[] = {
    {"pack_plain_source", AS_METHOD(pack_plain_source), METH_FASTCALL | METH_KEYWORDS, NULL},
    {"pack_pycbc_source", pack_pycbc_source, METH_VARARGS, NULL},
    {0}};
