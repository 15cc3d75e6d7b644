/* The conversions and queries that need no context. */
#include "binding.h"

static PyObject *model_name(PyObject *Py_UNUSED(module), PyObject *args) {
    int model;
    return PyArg_ParseTuple(args, "i", &model)
               ? Py_BuildValue("z", prt_model_name((prt_model)model))
               : NULL;
}

static PyObject *model_index(PyObject *Py_UNUSED(module), PyObject *name) {
    prt_model model;
    return to_model(name, &model) ? PyLong_FromLong(model) : NULL;
}

/* Returns the name, or None past the last one, and whether it can be used. */
static PyObject *describe_isa(PyObject *Py_UNUSED(module), PyObject *args) {
    int isa;
    if (!PyArg_ParseTuple(args, "i", &isa))
        return NULL;
    return Py_BuildValue("zN", prt_isa_name((prt_isa)isa),
                         PyBool_FromLong(prt_isa_available((prt_isa)isa)));
}

/* Returns the count, and the reason if it is 0. */
static PyObject *count_gpus(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    prt_message why = {""};
    int count;
    WITHOUT_GIL(count = prt_gpu_count(&why));
    return Py_BuildValue("is", count, why.text);
}

static PyObject *spins_from_angles(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_source s = {0};
    prt_spin_angles a;
    if (!PyArg_ParseTuple(args, "ddddddddddd", &s.mass1_msun, &s.mass2_msun, &s.f_ref_hz,
                          &s.coa_phase, &a.theta_jn, &a.phi_jl, &a.tilt1, &a.tilt2, &a.phi_12,
                          &a.a1, &a.a2))
        return NULL;
    prt_message why;
    prt_status status = prt_set_spins(&s, &a, &why);
    if (status != PRT_OK)
        return raise_status(status, why.text);
    return Py_BuildValue("ddddddd", s.spin1[0], s.spin1[1], s.spin1[2], s.spin2[0], s.spin2[1],
                         s.spin2[2], s.inclination);
}

static PyObject *phenomp_from_source(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_model model;
    prt_source source;
    if (!PyArg_ParseTuple(args, "O&O&", to_model, &model, to_source, &source))
        return NULL;
    prt_phenomp_source s;
    double zeta;
    prt_message why;
    prt_status status = prt_phenomp_from_source(model, &source, &s, &zeta, &why);
    if (status != PRT_OK)
        return raise_status(status, why.text);
    return Py_BuildValue("(dddddddddddddd)d", s.mass1_msun, s.mass2_msun, s.chi1_l, s.chi2_l,
                         s.chip, s.theta_j, s.alpha0, s.phic, s.distance_mpc, s.f_ref_hz, s.lambda1,
                         s.lambda2, s.quadrupole1, s.quadrupole2, zeta);
}

static PyObject *end_frequency(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_model model;
    prt_source source;
    if (!PyArg_ParseTuple(args, "O&O&", to_model, &model, to_source, &source))
        return NULL;
    double f_hz;
    prt_message why;
    prt_status status = prt_end_frequency(model, &source, &f_hz, &why);
    return status == PRT_OK ? PyFloat_FromDouble(f_hz) : raise_status(status, why.text);
}

static PyObject *duration_bound(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_source source;
    double f_min_hz, seconds;
    if (!PyArg_ParseTuple(args, "O&d", to_source, &source, &f_min_hz))
        return NULL;
    prt_message why;
    prt_status status = prt_duration_bound(&source, f_min_hz, &seconds, &why);
    return status == PRT_OK ? PyFloat_FromDouble(seconds) : raise_status(status, why.text);
}

static PyObject *uniform_length(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_model model;
    prt_source source;
    prt_uniform_grid grid;
    if (!PyArg_ParseTuple(args, "O&O&ddd", to_model, &model, to_source, &source, &grid.delta_f_hz,
                          &grid.f_min_hz, &grid.f_max_hz))
        return NULL;
    size_t n;
    prt_message why;
    prt_status status = prt_uniform_length(model, &source, &grid, &n, &why);
    return status == PRT_OK ? PyLong_FromSize_t(n) : raise_status(status, why.text);
}

/* The source is packed, or is a tuple of a precessing model's own parameters. */
static PyObject *caveats(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_model model;
    PyObject *given;
    prt_source source;
    prt_phenomp_source own;
    if (!PyArg_ParseTuple(args, "O&O", to_model, &model, &given)
        || !(PyTuple_Check(given) ? to_phenomp_source(given, &own) : to_source(given, &source)))
        return NULL;
    unsigned found;
    prt_message why;
    prt_status status = PyTuple_Check(given) ? prt_phenomp_caveats(model, &own, &found, &why)
                                             : prt_caveats(model, &source, &found, &why);
    return status == PRT_OK ? PyLong_FromUnsignedLong(found) : raise_status(status, why.text);
}

PyMethodDef query_functions[] = {{"model_name", model_name, METH_VARARGS, NULL},
                                 {"model_index", model_index, METH_O, NULL},
                                 {"describe_isa", describe_isa, METH_VARARGS, NULL},
                                 {"count_gpus", count_gpus, METH_NOARGS, NULL},
                                 {"spins_from_angles", spins_from_angles, METH_VARARGS, NULL},
                                 {"phenomp_from_source", phenomp_from_source, METH_VARARGS, NULL},
                                 {"end_frequency", end_frequency, METH_VARARGS, NULL},
                                 {"duration_bound", duration_bound, METH_VARARGS, NULL},
                                 {"uniform_length", uniform_length, METH_VARARGS, NULL},
                                 {"caveats", caveats, METH_VARARGS, NULL},
                                 {0}};
