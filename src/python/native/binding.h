/* What the files of the extension module share. A file adds functions to `phenomrt._core` by
 * defining a table, which is declared here and listed in module.c. */
#ifndef PRT_PYTHON_BINDING_H
#define PRT_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

/* module.c fills the table of NumPy's functions. */
#define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
#define NPY_TARGET_VERSION NPY_1_22_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL phenomrt_numpy_api
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include <phenomrt/phenomrt.h>

extern PyMethodDef bilby_functions[], context_functions[], cuda_functions[], dlpack_functions[],
    filter_functions[], grid_functions[], likelihood_functions[], query_functions[],
    result_functions[], row_functions[], setting_functions[], source_functions[], text_functions[],
    trait_functions[], waveform_functions[];

/* Python's tables hold every kind of function under one type. */
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *saved_thread = PyEval_SaveThread();                                         \
        statement;                                                                                 \
        PyEval_RestoreThread(saved_thread);                                                        \
    } while (0)

/* Below this many bins a call is shorter than handing the GIL to another thread and back. */
enum { brief_bins = 2048 };

#define UNLESS_BRIEF_WITHOUT_GIL(bins, statement)                                                  \
    do {                                                                                           \
        PyThreadState *saved_thread = (bins) < brief_bins ? NULL : PyEval_SaveThread();            \
        statement;                                                                                 \
        if (saved_thread)                                                                          \
            PyEval_RestoreThread(saved_thread);                                                    \
    } while (0)

/* module.c */

/* Raises the exception that suits a status other than PRT_OK, and returns NULL. */
PyObject *raise_status(prt_status status, const char *message);

/* context.c */

typedef struct {
    PyObject_HEAD prt_context *ctx; /* NULL once closed */
    PyObject *arena;                /* a capsule that destroys `ctx` when nothing refers to it */
    PyObject *lock, *acquire, *release;
    PyObject *grid; /* the bytes of the caller's frequencies, (n, delta_f, f_min, f_max), or NULL */
    PyObject *order;    /* the caller's index of each sorted frequency, or NULL if they ascended */
    PyObject *recycler; /* see results.c; NULL until it is needed */
} context_object;

int add_context_type(PyObject *module);

/* Takes the context's lock. Raises and returns NULL if `object` is not an open context. */
prt_context *enter_context(PyObject *object);

/* Drops the lock, and keeps any exception that is set. */
void release_context(PyObject *object);

/* Drops the lock. Returns None for PRT_OK; otherwise raises with the context's message. */
PyObject *leave_context(PyObject *object, prt_status status);

/* leave_context(), but with a result, whose reference it takes. */
PyObject *leave_with(PyObject *object, prt_status status, PyObject *result);

/* arguments.c: the `to_` functions are converters for PyArg_ParseTuple's "O&". */

int to_model(PyObject *name, void *model);
int to_size(PyObject *number, void *size);
int to_address(PyObject *number_or_none, void *pointer);

/* Reads a float or an int. For anything else it returns false and raises nothing. */
bool read_plain_number(PyObject *value, double *number);

/* Whether this is NumPy's own kind of array, of native, aligned doubles along one dimension. */
bool is_plain_vector(PyObject *value);

/* The caller's arrays, held until release_output(). */
typedef struct {
    prt_output output;
    Py_buffer plus, cross;
} held_output;

/* As a count of sources: just one, whose results have one dimension. */
enum { single_source = -1 };

/* Checks the arrays' type and shape, and describes them. `cross` may be None. */
bool hold_output(held_output *held, PyObject *plus, PyObject *cross, Py_ssize_t count, size_t n);
void release_output(held_output *held);

/* filter.c, only in a build with FFTW */

int to_filter_limits(PyObject *values, void *result);

/* grid.c */

size_t grid_length(const prt_context *ctx);
void record_grid(context_object *self, PyObject *grid, PyObject *order);
PyObject *context_set_frequencies(PyObject *self, PyObject *frequencies);

/* Moves results from ascending frequency to the caller's order, in place. */
bool restore_order(PyObject *order, PyObject *plus, PyObject *cross, Py_ssize_t count);

/* likelihood.c */

int to_likelihood_limits(PyObject *values, void *result);
int to_detector(PyObject *values, void *result);

/* options.c */

int intern_option_names(void);

/* Zero is each option's default. The references are borrowed. */
typedef struct {
    PyObject *out, *backend; /* only phenomrt.waveform takes the second */
    double scale;
    bool has_dtype, single, no_cross, detector;
} plain_options;

/* These two return false, and raise nothing, for what the Python layer must convert or refuse. */
bool read_plain_option(PyObject *name, PyObject *value, plain_options *options);
bool options_agree(const plain_options *options);

/* The caller's pair of arrays, or a new one. */
PyObject *pair_for(context_object *self, const plain_options *options, size_t n);

/* results.c */

PyObject *new_strain(context_object *self, int dimensions, const npy_intp *shape, bool single);

/* sources.c */

/* A parameter's place is that of its field in prt_source. A set of them has a bit for each. */
enum { source_parameters = sizeof(prt_source) / sizeof(double), both_masses = 3 };
extern const prt_source default_source;

int add_parameter_names(PyObject *module);
int find_parameter(PyObject *name); /* its place, or -1 */
int to_source(PyObject *packed, void *source);
int to_phenomp_source(PyObject *values, void *source);

/* Reads keywords that are a source's parameters as plain numbers, and `options` unless NULL.
 * For anything else it returns false and raises nothing: the Python layer takes those calls. */
bool read_plain_keywords(PyObject *const *values, PyObject *names, prt_source *source,
                         plain_options *options);

/* waveform.c */

PyObject *context_waveform(PyObject *self, PyObject *const *args, Py_ssize_t n_args,
                           PyObject *names);

#endif
