/* A context's description, buffers and thresholds. */
#include "binding.h"

static PyObject *get_info(PyObject *Py_UNUSED(module), PyObject *self) {
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_info info;
    prt_status status = prt_get_info(ctx, &info);
    return leave_with(self, status,
                      Py_BuildValue("sz(nn)ni", prt_isa_name(info.isa),
                                    info.has_gpu ? info.gpu_name : NULL, info.arena.host,
                                    info.arena.device, info.n_frequencies, info.last_backend));
}

/* Returns two addresses: of the host buffer with the index given, or of the device buffer. */
static PyObject *arena_buffer(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    int on_device, index;
    prt_context *ctx =
        PyArg_ParseTuple(args, "Opi", &self, &on_device, &index) ? enter_context(self) : NULL;
    if (!ctx)
        return NULL;
    void *plus = NULL, *cross = NULL;
    prt_status status = on_device ? prt_device_buffer(ctx, &plus, &cross)
                                  : prt_host_buffer(ctx, index, &plus, &cross);
    return leave_with(self, status,
                      Py_BuildValue("NN", PyLong_FromVoidPtr(plus), PyLong_FromVoidPtr(cross)));
}

static PyObject *get_thresholds(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_model model;
    prt_context *ctx =
        PyArg_ParseTuple(args, "OO&", &self, to_model, &model) ? enter_context(self) : NULL;
    if (!ctx)
        return NULL;
    prt_thresholds t = {0};
    prt_status status = prt_get_thresholds(ctx, model, &t);
    return leave_with(
        self, status,
        Py_BuildValue("NNNN", PyLong_FromSize_t(t.pinned), PyLong_FromSize_t(t.ordinary),
                      PyLong_FromSize_t(t.batch_pinned), PyLong_FromSize_t(t.batch_ordinary)));
}

static PyObject *set_thresholds(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_model model;
    prt_thresholds t;
    if (!PyArg_ParseTuple(args, "OO&(O&O&O&O&)", &self, to_model, &model, to_size, &t.pinned,
                          to_size, &t.ordinary, to_size, &t.batch_pinned, to_size,
                          &t.batch_ordinary))
        return NULL;
    prt_context *ctx = enter_context(self);
    return ctx ? leave_context(self, prt_set_thresholds(ctx, model, &t)) : NULL;
}

static PyObject *calibrate(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self;
    prt_region scratch;
    if (!PyArg_ParseTuple(args, "OO&O&", &self, to_address, &scratch.start, to_size,
                          &scratch.bytes))
        return NULL;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_status status;
    WITHOUT_GIL(status = prt_calibrate(ctx, scratch));
    if (grid_length(ctx) == 0)
        record_grid((context_object *)self, NULL, NULL);
    return leave_context(self, status);
}

PyMethodDef setting_functions[] = {{"get_info", get_info, METH_O, NULL},
                                   {"arena_buffer", arena_buffer, METH_VARARGS, NULL},
                                   {"get_thresholds", get_thresholds, METH_VARARGS, NULL},
                                   {"set_thresholds", set_thresholds, METH_VARARGS, NULL},
                                   {"calibrate", calibrate, METH_VARARGS, NULL},
                                   {0}};
