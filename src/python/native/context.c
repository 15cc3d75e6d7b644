/* The base class of phenomrt.Context: the arena's lifetime, and the lock around every call. */
#include "binding.h"

#include <phenomrt/filter.h>
#include <structmember.h>

static PyTypeObject *context_type;
static const char arena_name[] = "phenomrt.arena";

static bool call_and_forget(PyObject *function) {
    PyObject *result = PyObject_CallNoArgs(function);
    Py_XDECREF(result);
    return result != NULL;
}

void release_context(PyObject *object) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    call_and_forget(((context_object *)object)->release);
    PyErr_Restore(type, value, traceback);
}

prt_context *enter_context(PyObject *object) {
    context_object *self = (context_object *)object;
    if (!PyObject_TypeCheck(object, context_type) || !self->release) {
        PyErr_SetString(PyExc_TypeError, "an initialised phenomrt.Context is needed");
        return NULL;
    }
    if (!call_and_forget(self->acquire))
        return NULL;
    if (self->ctx)
        return self->ctx;
    release_context(object);
    PyErr_SetString(PyExc_ValueError, "the context has been closed");
    return NULL;
}

PyObject *leave_with(PyObject *object, prt_status status, PyObject *result) {
    if (result && status != PRT_OK) {
        Py_CLEAR(result);
        raise_status(status, prt_last_error(((context_object *)object)->ctx));
    }
    release_context(object);
    return result;
}

PyObject *leave_context(PyObject *object, prt_status status) {
    return leave_with(object, status, Py_NewRef(Py_None));
}

/* The values are in the order of phenomrt.Config's fields. */
static int to_config(PyObject *values, void *result) {
    prt_config *c = result;
    *c = prt_config_default();
    int backend, isa, lock_memory, wait;
    if (!PyArg_ParseTuple(values, "O&O&iiiiiO&O&pi", to_size, &c->max_frequencies, to_size,
                          &c->max_batch, &c->n_streams, &c->n_threads, &backend, &c->device, &isa,
                          to_size, &c->buffer_rows, to_size, &c->device_rows, &lock_memory, &wait))
        return 0;
    c->backend = (prt_backend)backend;
    c->isa = (prt_isa)isa;
    c->lock_memory = lock_memory;
    c->wait = (prt_wait_mode)wait;
    return 1;
}

static PyObject *default_limits(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    prt_config c = prt_config_default();
    return Py_BuildValue("{snsnsisisnsn}", "max_frequencies", c.max_frequencies, "max_batch",
                         c.max_batch, "n_streams", c.n_streams, "n_threads", c.n_threads,
                         "buffer_rows", c.buffer_rows, "device_rows", c.device_rows);
}

static PyObject *arena_size(PyObject *Py_UNUSED(module), PyObject *values) {
    prt_config config;
    if (!to_config(values, &config))
        return NULL;
    prt_message why;
    config.why = &why;
    prt_arena_bytes size;
    prt_status status = prt_arena_size(&config, &size);
    return status == PRT_OK
               ? Py_BuildValue("KK", (unsigned long long)size.host, (unsigned long long)size.device)
               : raise_status(status, why.text);
}

/* The memoryview itself keeps the memory in place, for as long as the arena refers to it. */
static int to_region(PyObject *memory, void *region) {
    Py_buffer view = {0};
    if (memory != Py_None && PyObject_GetBuffer(memory, &view, PyBUF_WRITABLE) < 0)
        return 0;
    *(prt_region *)region = (prt_region){view.buf, (size_t)view.len};
    PyBuffer_Release(&view);
    return 1;
}

static void destroy_arena(PyObject *arena) {
    prt_context *ctx = PyCapsule_GetPointer(arena, arena_name);
    WITHOUT_GIL(prt_destroy(ctx));
    Py_XDECREF((PyObject *)PyCapsule_GetContext(arena));
}

static prt_context *create(prt_config config, prt_region host, PyObject *registered) {
    prt_region regions[PRT_MAX_REGISTERED];
    prt_message why;
    config.why = &why;
    config.registered = regions;
    config.n_registered = (size_t)PyTuple_Size(registered);
    for (size_t i = 0; i < config.n_registered && i < PRT_MAX_REGISTERED; i++)
        if (!to_region(PyTuple_GetItem(registered, (Py_ssize_t)i), &regions[i]))
            return NULL;
    prt_context *ctx = NULL;
    prt_status status;
    WITHOUT_GIL(status = host.start ? prt_init(&config, host, (prt_region){NULL, 0}, &ctx)
                                    : prt_create(&config, &ctx));
    if (status != PRT_OK)
        raise_status(status, why.text);
    return ctx;
}

static int context_init(PyObject *object, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    context_object *self = (context_object *)object;
    prt_config config;
    prt_region host;
    PyObject *lock, *registered, *filter = Py_None, *likelihood = Py_None;
    if (!PyArg_ParseTuple(args, "O&OO&O!|OO", to_config, &config, &lock, to_region, &host,
                          &PyTuple_Type, &registered, &filter, &likelihood))
        return -1;
    prt_likelihood_limits likelihood_limits;
    if (likelihood != Py_None && !to_likelihood_limits(likelihood, &likelihood_limits))
        return -1;
    config.likelihood = likelihood != Py_None ? &likelihood_limits : NULL;
#ifdef PHENOMRT_HAS_FILTER
    prt_filter_limits filter_limits;
    if (filter != Py_None && !to_filter_limits(filter, &filter_limits))
        return -1;
    config.filter = filter != Py_None ? &filter_limits : NULL;
#endif
    if (self->lock) {
        PyErr_SetString(PyExc_RuntimeError, "a context cannot be initialised twice");
        return -1;
    }
    self->lock = Py_NewRef(lock);
    self->acquire = PyObject_GetAttrString(lock, "acquire");
    self->release = self->acquire ? PyObject_GetAttrString(lock, "release") : NULL;
    prt_context *ctx = self->release ? create(config, host, registered) : NULL;
    self->arena = ctx ? PyCapsule_New(ctx, arena_name, destroy_arena) : NULL;
    if (!self->arena) {
        prt_destroy(ctx);
        return -1;
    }
    self->ctx = ctx;
    return PyCapsule_SetContext(self->arena, Py_NewRef(args));
}

static void context_dealloc(PyObject *object) {
    context_object *self = (context_object *)object;
    record_grid(self, NULL, NULL);
    Py_XDECREF(self->recycler);
    Py_XDECREF(self->arena);
    Py_XDECREF(self->lock);
    Py_XDECREF(self->acquire);
    Py_XDECREF(self->release);
    PyTypeObject *type = Py_TYPE(object);
    (__extension__(freefunc) PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

static PyObject *close_context(PyObject *Py_UNUSED(module), PyObject *object) {
    prt_context *ctx = enter_context(object);
    if (!ctx)
        return NULL;
    /* A view can keep the arena alive, but no job may go on writing. Errors no longer matter. */
    WITHOUT_GIL((void)prt_synchronize(ctx));
    context_object *self = (context_object *)object;
    self->ctx = NULL;
    record_grid(self, NULL, NULL);
    Py_CLEAR(self->recycler);
    Py_CLEAR(self->arena);
    return leave_context(object, PRT_OK);
}

int add_context_type(PyObject *module) {
    static PyMethodDef methods[] = {
        {"waveform", AS_METHOD(context_waveform), METH_FASTCALL | METH_KEYWORDS,
         "waveform($self, model, *, out=None, **parameters)\n--\n\n"
         "Return (h_plus, h_cross) at the context's frequencies.\n\n"
         "The parameters are those of phenomrt.PARAMETERS. Arrays of them give one row per\n"
         "source. phenomrt.Context describes `out` and the other options."},
        {"set_frequencies", context_set_frequencies, METH_O,
         "set_frequencies($self, frequencies, /)\n--\n\n"
         "Copy the frequencies, in Hz and in any order, of the calls that follow."},
        {0}};
    static PyMemberDef members[] = {
        {"lock", T_OBJECT_EX, offsetof(context_object, lock), READONLY,
         "Held during each call. Hold it yourself to keep other threads out between calls."},
        {"_arena", T_OBJECT, offsetof(context_object, arena), READONLY, NULL},
        {"_grid", T_OBJECT, offsetof(context_object, grid), READONLY, NULL},
        {"_order", T_OBJECT, offsetof(context_object, order), READONLY, NULL},
        {0}};
    static PyType_Slot slots[] = {{Py_tp_init, __extension__(void *) context_init},
                                  {Py_tp_dealloc, __extension__(void *) context_dealloc},
                                  {Py_tp_methods, methods},
                                  {Py_tp_members, members},
                                  {0}};
    static PyType_Spec spec = {"phenomrt._core.Context", sizeof(context_object), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    context_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return PyModule_AddObjectRef(module, "Context", (PyObject *)context_type);
}

PyMethodDef context_functions[] = {{"default_limits", default_limits, METH_NOARGS, NULL},
                                   {"arena_size", arena_size, METH_O, NULL},
                                   {"close", close_context, METH_O, NULL},
                                   {0}};
