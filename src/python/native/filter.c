/* The matched filter. The Python layer has checked the sizes of what it passes by address. */
#include "binding.h"

#include <phenomrt/filter.h>

int to_filter_limits(PyObject *values, void *result) {
    prt_filter_limits *limits = result;
    *limits = prt_filter_limits_default();
    return PyArg_ParseTuple(values, "O&O&O&O&", to_size, &limits->n_samples, to_size,
                            &limits->max_windows, to_size, &limits->max_kept, to_size,
                            &limits->gpu_group);
}

static int to_rule(PyObject *values, void *result) {
    prt_peak_rule *rule = result;
    return PyArg_ParseTuple(values, "dO&O&O&", &rule->threshold, to_size, &rule->begin, to_size,
                            &rule->end, to_size, &rule->window);
}

static int to_output(PyObject *values, void *result) {
    prt_filter_output *o = result;
    return PyArg_ParseTuple(values, "O&O&O&O&O&", to_address, &o->peaks, to_size, &o->max_peaks,
                            to_address, &o->series, to_address, &o->sigma, to_address,
                            &o->statuses);
}

static PyObject *filter_set_data(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    void *data, *psd;
    if (!PyArg_ParseTuple(args, "OO&O&", &self, to_address, &data, to_address, &psd))
        return NULL;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_status status;
    WITHOUT_GIL(status = prt_filter_set_data(ctx, data, psd));
    return leave_context(self, status);
}

/* Returns the count, and the reason why some template failed or None. */
static PyObject *leave_with_failure(PyObject *self, prt_status status, size_t count) {
    bool failed = status == PRT_SOME_FAILED;
    const char *reason = failed ? prt_last_error(((context_object *)self)->ctx) : NULL;
    return leave_with(self, failed ? PRT_OK : status,
                      Py_BuildValue("nz", (Py_ssize_t)count, reason));
}

/* With no output it keeps the templates, and with no templates it filters with kept ones. */
static PyObject *filter_run(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_model model;
    void *templates;
    size_t count, first_slot;
    prt_peak_rule rule;
    prt_filter_output output = {0};
    if (!PyArg_ParseTuple(args, "OO&O&O&O&|O&O&", &self, to_model, &model, to_address, &templates,
                          to_size, &count, to_size, &first_slot, to_rule, &rule, to_output,
                          &output))
        return NULL;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_status status;
    if (!output.statuses)
        WITHOUT_GIL(status = prt_filter_keep(ctx, model, templates, count, first_slot, NULL));
    else if (templates)
        WITHOUT_GIL(status = prt_filter(ctx, model, templates, count, &rule, &output));
    else
        WITHOUT_GIL(status = prt_filter_kept(ctx, first_slot, count, &rule, &output));
    return leave_with_failure(self, status, output.n_peaks);
}

PyMethodDef filter_functions[] = {{"filter_set_data", filter_set_data, METH_VARARGS, NULL},
                                  {"filter_run", filter_run, METH_VARARGS, NULL},
                                  {0}};
