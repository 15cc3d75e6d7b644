/* New arrays for strain. The C library's heap takes a large block from the system anew each time,
 * and the page faults then last longer than the waveform. So a context keeps the memory of the
 * last pair of large results that were dropped, through an allocator of NumPy's (NEP 49). */
#include "binding.h"

static const size_t least_kept_bytes = (size_t)16 << 20, most_kept_bytes = (size_t)128 << 20;
static const char handler_name[] = "mem_handler";

typedef struct {
    void *start;
    size_t bytes;
} block;

/* It lives as long as the context or any array that it made. The GIL guards it. */
typedef struct {
    PyDataMem_Handler handler;
    PyDataMemAllocator usual;
    block spare[2]; /* the older first */
} recycler;

static bool is_kept(size_t bytes) { return bytes >= least_kept_bytes && bytes <= most_kept_bytes; }

static void release(const recycler *r, block b) {
    if (b.start)
        r->usual.free(r->usual.ctx, b.start, b.bytes);
}

static void *take(void *state, size_t bytes) {
    recycler *r = state;
    for (block *b = r->spare; b < r->spare + 2; b++) {
        void *start = b->start;
        if (start && b->bytes == bytes) {
            b->start = NULL;
            return start;
        }
    }
    return r->usual.malloc(r->usual.ctx, bytes);
}

static void *take_zeroed(void *state, size_t count, size_t size) {
    const recycler *r = state;
    return r->usual.calloc(r->usual.ctx, count, size);
}

static void *resize(void *state, void *start, size_t bytes) {
    const recycler *r = state;
    return r->usual.realloc(r->usual.ctx, start, bytes);
}

static void give_back(void *state, void *start, size_t bytes) {
    recycler *r = state;
    if (!is_kept(bytes)) {
        release(r, (block){start, bytes});
        return;
    }
    if (r->spare[1].start) {
        release(r, r->spare[0]);
        r->spare[0] = r->spare[1];
    }
    r->spare[1] = (block){start, bytes};
}

static void destroy_recycler(PyObject *capsule) {
    recycler *r = PyCapsule_GetPointer(capsule, handler_name);
    release(r, r->spare[0]);
    release(r, r->spare[1]);
    PyMem_Free(r);
}

static PyObject *new_recycler(void) {
    const PyDataMem_Handler *usual = PyCapsule_GetPointer(PyDataMem_DefaultHandler, handler_name);
    recycler *r = PyMem_Malloc(sizeof *r);
    if (!r)
        return PyErr_NoMemory();
    *r = (recycler){.handler = {"phenomrt", 1, {r, take, take_zeroed, resize, give_back}},
                    .usual = usual->allocator};
    PyObject *capsule = PyCapsule_New(r, handler_name, destroy_recycler);
    if (!capsule)
        PyMem_Free(r);
    return capsule;
}

PyObject *new_strain(context_object *self, int dimensions, const npy_intp *shape, bool single) {
    int type = single ? NPY_COMPLEX64 : NPY_COMPLEX128;
    size_t bytes = single ? 2 * sizeof(float) : 2 * sizeof(double);
    for (int i = 0; i < dimensions; i++)
        bytes *= (size_t)shape[i];
    if (!is_kept(bytes))
        return PyArray_SimpleNew(dimensions, shape, type);

    self->recycler = self->recycler ? self->recycler : new_recycler();
    PyObject *callers = self->recycler ? PyDataMem_SetHandler(self->recycler) : NULL;
    if (!callers)
        return NULL;
    PyObject *array = PyArray_SimpleNew(dimensions, shape, type);
    PyObject *ours = PyDataMem_SetHandler(callers);
    Py_DECREF(callers);
    if (!ours)
        Py_CLEAR(array);
    Py_XDECREF(ours);
    return array;
}

/* Takes a context, a shape and a dtype. */
static PyObject *empty_strain(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self, *shape;
    PyArray_Descr *dtype;
    npy_intp lengths[2];
    if (!PyArg_ParseTuple(args, "OO!O!", &self, &PyTuple_Type, &shape, &PyArrayDescr_Type, &dtype)
        || !PyArg_ParseTuple(shape, "n|n", lengths, lengths + 1) || !enter_context(self))
        return NULL;
    return leave_with(self, PRT_OK,
                      new_strain((context_object *)self, (int)PyTuple_Size(shape), lengths,
                                 dtype->type_num == NPY_COMPLEX64));
}

PyMethodDef result_functions[] = {{"empty_strain", empty_strain, METH_VARARGS, NULL}, {0}};
