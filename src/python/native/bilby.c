/* One of bilby's dictionaries of parameters to a likelihood, with no Python code on the way. */
#include "binding.h"

#include "bilby_points.h"

#include <math.h>
#include <string.h>

enum { most_values = n_slots + 2 * PRT_MAX_DETECTORS * PRT_MAX_CALIBRATION_NODES };

static PyObject *parameter_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
#define NAME(name) #name " "
    return PyUnicode_FromString(BILBY_PARAMETERS(NAME));
}

/* Packs a bilby_settings into bytes. The frame and the reference detector may be None. */
static PyObject *pack_settings(PyObject *Py_UNUSED(module), PyObject *args) {
    bilby_settings s = {0};
    PyObject *frame = NULL, *reference = NULL;
    if (!PyArg_ParseTuple(args, "O&d(dd)dpppOOO&", to_model, &s.model, &s.f_ref_hz, s.quadrupole,
                          s.quadrupole + 1, &s.start_gps_s, &s.tidal, &s.over_time, &s.jitter,
                          &frame, &reference, to_size, &s.calibration_values))
        return NULL;
    s.has_frame = frame != Py_None;
    s.has_reference = reference != Py_None;
    for (int i = 0; s.has_frame && i < 3; i++)
        if (!PyArg_ParseTuple(PyTuple_GetItem(frame, i), "ddd", s.frame[i], s.frame[i] + 1,
                              s.frame[i] + 2))
            return NULL;
    if (s.has_reference && !to_detector(reference, &s.reference))
        return NULL;
    return PyBytes_FromStringAndSize((const char *)&s, sizeof s);
}

static int to_settings(PyObject *packed, void *settings) {
    const char *bytes = PyBytes_AsString(packed);
    if (bytes)
        memcpy(settings, bytes, sizeof(bilby_settings));
    return bytes != NULL;
}

/* `watched` is a flat tuple of triples: a dictionary, a key, and the value that it had or None; or
 * an array, an address in it, and the bytes that were there. */
static bool is_unchanged(PyObject *watched) {
    for (Py_ssize_t i = 0, n = PyTuple_Size(watched); i < n; i += 3) {
        PyObject *owner = PyTuple_GetItem(watched, i), *place = PyTuple_GetItem(watched, i + 1);
        PyObject *before = PyTuple_GetItem(watched, i + 2);
        if (PyLong_CheckExact(place)) {
            if (memcmp(PyLong_AsVoidPtr(place), PyBytes_AsString(before),
                       (size_t)PyBytes_Size(before))
                != 0)
                return false;
            continue;
        }
        PyObject *now = PyDict_GetItemWithError(owner, place);
        if ((now ? now : Py_None) != before)
            return false;
    }
    return true;
}

static PyObject *unchanged(PyObject *Py_UNUSED(module), PyObject *watched) {
    return PyBool_FromLong(is_unchanged(watched));
}

/* `slots` gives each known key its slot, or None to pass over it. False for any other key, or if
 * the point is not whole. */
static bool read_parameters(PyObject *parameters, PyObject *slots, const bilby_settings *settings,
                            double *values, uint64_t *given) {
    PyObject *key = NULL, *value = NULL;
    size_t calibration_values = 0;
    for (Py_ssize_t at = 0; PyDict_Next(parameters, &at, &key, &value);) {
        PyObject *place = PyDict_GetItemWithError(slots, key);
        if (place == Py_None)
            continue;
        size_t slot = place ? PyLong_AsSize_t(place) : most_values;
        if (slot >= most_values)
            return false;
        values[slot] = PyFloat_AsDouble(value);
        if (values[slot] == -1 && PyErr_Occurred())
            return false;
        if (slot < n_slots)
            *given |= UINT64_C(1) << slot;
        else
            calibration_values++;
    }
    return calibration_values == settings->calibration_values && is_convertible(settings, *given);
}

/* Takes a context, settings, slots, what to watch, and a dictionary. Returns None for the Python
 * layer to take over. A time that ROQ weights do not cover has no likelihood, as in bilby. */
static PyObject *log_ratio(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t n_args) {
    bilby_settings settings;
    double values[most_values], result = 0;
    uint64_t given = 0;
    if (n_args != 5 || !to_settings(args[1], &settings) || !is_unchanged(args[3])
        || !PyDict_Check(args[4])
        || !read_parameters(args[4], args[2], &settings, values, &given)) {
        PyErr_Clear();
        Py_RETURN_NONE;
    }
    prt_point point;
    prt_message why;
    prt_status status = point_from(&settings, values, given, &point, &why);
    if (status != PRT_OK)
        return raise_status(status, why.text);
    prt_context *ctx = enter_context(args[0]);
    if (!ctx)
        return NULL;
    const double *calibration = settings.calibration_values ? values + n_slots : NULL;
    WITHOUT_GIL(status =
                    prt_log_likelihood(ctx, settings.model, &point, calibration, &result, NULL));
    bool uncovered = status == PRT_ERROR_LIMIT && result == -INFINITY;
    return leave_with(args[0], uncovered ? PRT_OK : status, PyFloat_FromDouble(result));
}

static void convert_rows(const bilby_settings *settings, const double *columns, uint64_t given,
                         size_t count, prt_point *points) {
    for (size_t row = 0; row < count; row++) {
        double values[n_slots];
        prt_message why;
        const double *column = columns + row;
        for (int slot = 0; slot < n_slots; slot++) {
            bool present = (given >> slot & 1) != 0;
            values[slot] = present ? *column : 0;
            column += present ? count : 0;
        }
        if (point_from(settings, values, given, &points[row], &why) != PRT_OK)
            points[row].ra = NAN;
    }
}

/* Fills the points from a column for each slot given, unless it returns False: they are not whole.
 * A row that cannot be converted gives an invalid point. */
static PyObject *fill_points(PyObject *Py_UNUSED(module), PyObject *args) {
    bilby_settings settings;
    void *columns = NULL, *points = NULL;
    unsigned long long given = 0;
    size_t count = 0;
    if (!PyArg_ParseTuple(args, "O&O&KO&O&", to_settings, &settings, to_address, &columns, &given,
                          to_size, &count, to_address, &points))
        return NULL;
    if (!is_convertible(&settings, given))
        Py_RETURN_FALSE;
    WITHOUT_GIL(convert_rows(&settings, columns, given, count, points));
    Py_RETURN_TRUE;
}

PyMethodDef bilby_functions[] = {{"bilby_parameter_names", parameter_names, METH_NOARGS, NULL},
                                 {"bilby_settings", pack_settings, METH_VARARGS, NULL},
                                 {"bilby_unchanged", unchanged, METH_O, NULL},
                                 {"bilby_log_ratio", AS_METHOD(log_ratio), METH_FASTCALL, NULL},
                                 {"bilby_points", fill_points, METH_VARARGS, NULL},
                                 {0}};
