/* The calls that compute strain. */
#include "binding.h"

/* Computes `source`, or `own` if that is NULL, leaves the context and returns the pair. */
static PyObject *fill_and_leave(PyObject *self, prt_model model, const prt_source *source,
                                const prt_phenomp_source *own, const plain_options *options) {
    prt_context *ctx = ((context_object *)self)->ctx;
    size_t n = grid_length(ctx);
    PyObject *pair = pair_for((context_object *)self, options, n),
             *order = ((context_object *)self)->order;
    if (!pair)
        return leave_with(self, PRT_OK, NULL);
    PyObject *plus = PyTuple_GetItem(pair, 0), *cross = PyTuple_GetItem(pair, 1);
    held_output held;
    if (!hold_output(&held, plus, cross, single_source, n)) {
        Py_DECREF(pair);
        return leave_with(self, PRT_OK, NULL);
    }
    held.output.scale = options->scale;
    held.output.detector = options->detector;
    prt_status status;
    UNLESS_BRIEF_WITHOUT_GIL(n, status = source
                                             ? prt_waveform_into(ctx, model, source, &held.output)
                                             : prt_phenomp_waveform(ctx, model, own, &held.output));
    release_output(&held);
    if (status == PRT_OK && order && !restore_order(order, plus, cross, single_source))
        Py_CLEAR(pair);
    return leave_with(self, status, pair);
}

static PyObject *forward_to_python(PyObject *owner, PyObject *const *args, Py_ssize_t n_args,
                                   PyObject *names) {
    PyObject *method = PyObject_GetAttrString(owner, "_general_waveform");
    PyObject *positional = method ? PyTuple_New(n_args) : NULL;
    PyObject *keywords = positional ? PyDict_New() : NULL;
    for (Py_ssize_t i = 0; keywords && i < n_args; i++)
        PyTuple_SetItem(positional, i, Py_NewRef(args[i]));
    for (Py_ssize_t i = 0; keywords && names && i < PyTuple_Size(names); i++)
        if (PyDict_SetItem(keywords, PyTuple_GetItem(names, i), args[n_args + i]) < 0)
            Py_CLEAR(keywords);
    PyObject *result = keywords ? PyObject_Call(method, positional, keywords) : NULL;
    Py_XDECREF(keywords);
    Py_XDECREF(positional);
    Py_XDECREF(method);
    return result;
}

/* One source in plain numbers never runs a line of Python. */
PyObject *context_waveform(PyObject *self, PyObject *const *args, Py_ssize_t n_args,
                           PyObject *names) {
    if (n_args > 1)
        return PyErr_Format(
            PyExc_TypeError,
            "waveform takes the model, then keywords: the frequencies go to set_frequencies");
    prt_source source;
    plain_options options = {0};
    if (n_args != 1 || !((context_object *)self)->grid
        || !read_plain_keywords(args + 1, names, &source, &options) || options.backend)
        return forward_to_python(self, args, n_args, names);
    prt_model model;
    return to_model(args[0], &model) && enter_context(self)
               ? fill_and_leave(self, model, &source, NULL, &options)
               : NULL;
}

/* phenomrt.waveform. Collecting its keywords in a Python function would take as long as a short
 * waveform does. shared.py gives the module the two functions that this calls. */
static PyObject *shared_waveform(PyObject *module, PyObject *const *args, Py_ssize_t n_args,
                                 PyObject *names) {
    prt_source source;
    plain_options options = {0};
    if (n_args != 2 || !read_plain_keywords(args + 2, names, &source, &options))
        return forward_to_python(module, args, n_args, names);
    PyObject *context_on = PyObject_GetAttrString(module, "_context_on");
    PyObject *self = context_on
                         ? PyObject_CallFunctionObjArgs(context_on, args[1], options.backend, NULL)
                         : NULL;
    Py_XDECREF(context_on);
    prt_model model;
    PyObject *pair = self && to_model(args[0], &model) && enter_context(self)
                         ? fill_and_leave(self, model, &source, NULL, &options)
                         : NULL;
    Py_XDECREF(self);
    return pair;
}

/* One packed source into new arrays. */
static PyObject *packed_waveform(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_model model;
    prt_source source;
    int cross, single, detector;
    if (!PyArg_ParseTuple(args, "OO&O&ppp", &self, to_model, &model, to_source, &source, &cross,
                          &single, &detector)
        || !enter_context(self))
        return NULL;
    plain_options options = {.single = single, .no_cross = !cross, .detector = detector};
    return fill_and_leave(self, model, &source, NULL, &options);
}

/* Without a pair of arrays and a scale, it makes new arrays. */
static PyObject *phenomp_waveform(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self, *plus = NULL, *cross = NULL;
    prt_model model;
    prt_phenomp_source own;
    plain_options options = {0};
    if (!PyArg_ParseTuple(args, "OO&O&|OOd", &self, to_model, &model, to_phenomp_source, &own,
                          &plus, &cross, &options.scale)
        || (cross && !(options.out = PyTuple_Pack(2, plus, cross))))
        return NULL;
    PyObject *pair = enter_context(self) ? fill_and_leave(self, model, NULL, &own, &options) : NULL;
    Py_XDECREF(options.out);
    return pair;
}

static prt_status dispatch(prt_context *ctx, prt_model model, const prt_source *sources,
                           Py_ssize_t count, const prt_output *output, prt_status *statuses,
                           prt_ticket *ticket) {
    if (count == single_source)
        return ticket ? prt_submit(ctx, model, sources, output, ticket)
                      : prt_waveform_into(ctx, model, sources, output);
    return ticket ? prt_submit_batch(ctx, model, sources, (size_t)count, output, statuses, ticket)
                  : prt_waveform_batch(ctx, model, sources, (size_t)count, output, statuses);
}

/* Returns a ticket if asked to submit, and 0 otherwise. The caller has checked the sizes of what
 * it passes by address, and keeps every array alive until the job is collected. */
static PyObject *run(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self, *plus, *cross;
    prt_model model;
    void *sources, *statuses;
    Py_ssize_t count;
    double scale;
    int detector, submit;
    if (!PyArg_ParseTuple(args, "OO&O&nOOdpO&p", &self, to_model, &model, to_address, &sources,
                          &count, &plus, &cross, &scale, &detector, to_address, &statuses, &submit))
        return NULL;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    held_output held;
    if (!hold_output(&held, plus, cross, count, grid_length(ctx))) {
        release_context(self);
        return NULL;
    }
    held.output.scale = scale;
    held.output.detector = detector;
    prt_ticket ticket = 0;
    prt_status status;
    WITHOUT_GIL(status = dispatch(ctx, model, sources, count, &held.output, statuses,
                                  submit ? &ticket : NULL));
    release_output(&held);
    return leave_with(self, status, PyLong_FromUnsignedLongLong(ticket));
}

/* Returns whether the job has ended. */
static PyObject *collect(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    unsigned long long ticket;
    int wait;
    prt_context *ctx =
        PyArg_ParseTuple(args, "OKp", &self, &ticket, &wait) ? enter_context(self) : NULL;
    if (!ctx)
        return NULL;
    prt_status status;
    WITHOUT_GIL(status = wait ? prt_wait(ctx, ticket) : prt_poll(ctx, ticket));
    return leave_with(self, status == PRT_BUSY ? PRT_OK : status,
                      PyBool_FromLong(status != PRT_BUSY));
}

static PyObject *synchronize(PyObject *Py_UNUSED(module), PyObject *self) {
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_status status;
    WITHOUT_GIL(status = prt_synchronize(ctx));
    return leave_context(self, status);
}

static PyObject *waveform_device(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_model model;
    prt_output output = {0};
    void *sources, *statuses, *stream;
    size_t count;
    int single, detector;
    if (!PyArg_ParseTuple(args, "OO&O&O&O&O&pO&dpO&O&", &self, to_model, &model, to_address,
                          &sources, to_size, &count, to_address, &output.h_plus, to_address,
                          &output.h_cross, &single, to_size, &output.stride, &output.scale,
                          &detector, to_address, &statuses, to_address, &stream))
        return NULL;
    output.precision = single ? PRT_SINGLE : PRT_DOUBLE;
    output.detector = detector;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_status status;
    WITHOUT_GIL(status =
                    prt_waveform_device(ctx, model, sources, count, &output, statuses, stream));
    return leave_context(self, status);
}

/* Returns the bytes of a prt_tables. */
static PyObject *prepare_device(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_model model;
    void *sources, *prepared, *statuses, *stream;
    size_t count;
    if (!PyArg_ParseTuple(args, "OO&O&O&O&O&O&", &self, to_model, &model, to_address, &sources,
                          to_size, &count, to_address, &prepared, to_address, &statuses, to_address,
                          &stream))
        return NULL;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_tables tables = {0};
    prt_status status;
    WITHOUT_GIL(status = prt_prepare_device(ctx, model, sources, count, prepared, &tables, statuses,
                                            stream));
    return leave_with(self, status,
                      PyBytes_FromStringAndSize((const char *)&tables, sizeof tables));
}

/* NumPy's own ways to an array's address take a microsecond or two. */
static PyObject *address_of(PyObject *Py_UNUSED(module), PyObject *array) {
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_SIMPLE) < 0)
        return NULL;
    PyObject *address = PyLong_FromVoidPtr(view.buf);
    PyBuffer_Release(&view);
    return address;
}

PyMethodDef waveform_functions[] = {
    {"waveform", AS_METHOD(shared_waveform), METH_FASTCALL | METH_KEYWORDS,
     "waveform($module, model, frequencies, *, backend='cpu', **parameters)\n--\n\n"
     "(h_plus, h_cross) at frequencies in Hz, with the keywords of `Context.waveform`."},
    {"phenomp_waveform", phenomp_waveform, METH_VARARGS, NULL},
    {"packed_waveform", packed_waveform, METH_VARARGS, NULL},
    {"run", run, METH_VARARGS, NULL},
    {"collect", collect, METH_VARARGS, NULL},
    {"synchronize", synchronize, METH_O, NULL},
    {"waveform_device", waveform_device, METH_VARARGS, NULL},
    {"prepare_device", prepare_device, METH_VARARGS, NULL},
    {"address_of", address_of, METH_O, NULL},
    {0}};
