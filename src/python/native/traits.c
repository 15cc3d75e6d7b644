/* What the table of models says of each, so that no Python guesses it from a name. */
#include "binding.h"

#include "core/models.h"

static PyObject *model_traits(PyObject *Py_UNUSED(module), PyObject *name) {
    prt_model model;
    if (!to_model(name, &model))
        return NULL;
    unsigned traits = prt_model_row(model)->traits;
    return Py_BuildValue("NNN", PyBool_FromLong(traits & precessing),
                         PyBool_FromLong(traits & tidal), PyBool_FromLong(traits & f_ref_optional));
}

PyMethodDef trait_functions[] = {{"model_traits", model_traits, METH_O, NULL}, {0}};
