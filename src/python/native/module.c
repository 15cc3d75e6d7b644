/* The module phenomrt._core: its contents and its exceptions. */
#define IMPORTS_NUMPY
#include "binding.h"

static PyMethodDef *const function_tables[] = {
    context_functions, grid_functions,     dlpack_functions,     query_functions, setting_functions,
    source_functions,  waveform_functions, likelihood_functions, bilby_functions, text_functions,
    trait_functions,   result_functions,   row_functions,
#ifdef PHENOMRT_HAS_CUDA
    cuda_functions,
#endif
#ifdef PHENOMRT_HAS_FILTER
    filter_functions,
#endif
};

static PyObject *source_error, *busy_error;

static PyObject *exception_for(prt_status status) {
    switch (status) {
    case PRT_ABOVE_CUTOFF:
    case PRT_SOME_FAILED:
    case PRT_ERROR_PARAMETER:
        return source_error;
    case PRT_ERROR_FREQUENCY:
    case PRT_ERROR_ARGUMENT:
    case PRT_ERROR_LIMIT:
        return PyExc_ValueError;
    case PRT_BUSY:
        return busy_error;
    case PRT_ERROR_RESOURCE:
        return PyExc_MemoryError;
    default:
        return PyExc_RuntimeError;
    }
}

PyObject *raise_status(prt_status status, const char *message) {
    return PyErr_Format(exception_for(status), "%s", message);
}

static int add_exceptions(PyObject *module) {
    source_error = PyErr_NewExceptionWithDoc(
        "phenomrt.SourceError", "A source is invalid, or ends below the lowest frequency.",
        PyExc_ValueError, NULL);
    if (PyModule_AddObjectRef(module, "SourceError", source_error) < 0)
        return -1;
    busy_error = PyErr_NewExceptionWithDoc("phenomrt.BusyError", "No stream is free.",
                                           PyExc_RuntimeError, NULL);
    return PyModule_AddObjectRef(module, "BusyError", busy_error);
}

static int add_constants(PyObject *module) {
#define CONSTANT(name)                                                                             \
    { #name, PRT_##name }
    static const struct {
        const char *name;
        long value;
    } constants[] = {CONSTANT(OK),
                     CONSTANT(ABOVE_CUTOFF),
                     CONSTANT(ERROR_PARAMETER),
                     CONSTANT(CAVEAT_MASS_RATIO),
                     CONSTANT(CAVEAT_SPIN),
                     CONSTANT(CAVEAT_LAMBDA),
                     CONSTANT(CAVEAT_FINAL_SPIN),
                     CONSTANT(CAVEAT_J_OPPOSES_L),
                     CONSTANT(ARENA_ALIGNMENT),
                     {"PREPARED_BYTES", sizeof(prt_prepared)}};
#undef CONSTANT
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return -1;
    return PyModule_AddStringConstant(module, "VERSION", prt_version());
}

static int fill(PyObject *module) {
    for (size_t i = 0; i < sizeof function_tables / sizeof(PyMethodDef *); i++)
        if (PyModule_AddFunctions(module, function_tables[i]) < 0)
            return -1;
    if (add_exceptions(module) < 0 || add_constants(module) < 0 || add_parameter_names(module) < 0
        || add_context_type(module) < 0)
        return -1;
    return intern_option_names();
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "phenomrt._core",
                                     .m_doc = "The C library, as the package uses it.",
                                     .m_size = -1};
    import_array();
    PyObject *module = PyModule_Create(&definition);
    if (module && fill(module) < 0)
        Py_CLEAR(module);
    return module;
}
