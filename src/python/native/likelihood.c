/* Detectors and likelihoods. Arrays come as addresses: likelihood.py checks and holds them. */
#include "binding.h"

#include <string.h>

int to_likelihood_limits(PyObject *values, void *result) {
    prt_likelihood_limits *l = result;
    *l = prt_likelihood_limits_default();
    PyObject *gpu_work = NULL;
    return PyArg_ParseTuple(values, "O&O&O&O&O&O&O&O", to_size, &l->max_detectors, to_size,
                            &l->max_nodes, to_size, &l->max_calibration_nodes, to_size,
                            &l->max_bases, to_size, &l->max_roq_weights, to_size,
                            &l->max_distance_values, to_size, &l->max_time_bins, &gpu_work)
           && (gpu_work == Py_None || to_size(gpu_work, &l->gpu_work));
}

/* A tuple with an address for each detector. */
static int to_addresses(PyObject *numbers, void *result) {
    void *addresses[PRT_MAX_DETECTORS] = {0};
    for (Py_ssize_t d = 0; d < PyTuple_Size(numbers) && d < PRT_MAX_DETECTORS; d++)
        if (!to_address(PyTuple_GetItem(numbers, d), &addresses[d]))
            return 0;
    memcpy(result, addresses, sizeof addresses);
    return !PyErr_Occurred();
}

int to_detector(PyObject *values, void *result) {
    prt_detector *d = result;
    double *p = d->position_m, (*t)[3] = d->tensor;
    return PyArg_ParseTuple(values, "(ddd)((ddd)(ddd)(ddd))", p, p + 1, p + 2, t[0], t[0] + 1,
                            t[0] + 2, t[1], t[1] + 1, t[1] + 2, t[2], t[2] + 1, t[2] + 2);
}

/* The detectors, the start, the sidereal time or None, the splines' nodes, and their bands. */
static int to_network(PyObject *values, void *result) {
    prt_network *network = result;
    PyObject *detectors = NULL, *gmst = NULL, *bands = NULL;
    *network = (prt_network){0};
    if (!PyArg_ParseTuple(values, "O!dOO&O!", &PyTuple_Type, &detectors, &network->start_gps_s,
                          &gmst, to_size, &network->calibration_nodes, &PyTuple_Type, &bands))
        return 0;
    network->n_detectors = (size_t)PyTuple_Size(detectors);
    for (Py_ssize_t d = 0; d < PyTuple_Size(detectors) && d < PRT_MAX_DETECTORS; d++) {
        double *band = network->calibration_band_hz[d];
        if (!to_detector(PyTuple_GetItem(detectors, d), &network->detectors[d])
            || (d < PyTuple_Size(bands)
                && !PyArg_ParseTuple(PyTuple_GetItem(bands, d), "dd", band, band + 1)))
            return 0;
    }
    network->use_gmst = gmst != Py_None;
    network->gmst = network->use_gmst ? PyFloat_AsDouble(gmst) : 0;
    return !PyErr_Occurred();
}

static PyObject *detector_or_error(prt_status status, const prt_detector *d,
                                   const prt_message *why) {
    if (status != PRT_OK)
        return raise_status(status, why->text);
    const double *p = d->position_m, (*t)[3] = d->tensor;
    return Py_BuildValue("(ddd)((ddd)(ddd)(ddd))", p[0], p[1], p[2], t[0][0], t[0][1], t[0][2],
                         t[1][0], t[1][1], t[1][2], t[2][0], t[2][1], t[2][2]);
}

static PyObject *detector_from_name(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *name = NULL;
    prt_detector detector;
    prt_message why;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    return detector_or_error(prt_detector_from_name(name, &detector, &why), &detector, &why);
}

static PyObject *detector_from_site(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_site s;
    prt_detector detector;
    prt_message why;
    if (!PyArg_ParseTuple(args, "ddd(dd)(dd)", &s.latitude, &s.longitude, &s.elevation_m, s.azimuth,
                          s.azimuth + 1, s.tilt, s.tilt + 1))
        return NULL;
    return detector_or_error(prt_detector_from_site(&s, &detector, &why), &detector, &why);
}

static PyObject *sidereal_time(PyObject *Py_UNUSED(module), PyObject *args) {
    double gps_s = 0, offset_s = 0, gmst = 0;
    prt_message why;
    if (!PyArg_ParseTuple(args, "dd", &gps_s, &offset_s))
        return NULL;
    prt_status status = prt_sidereal_time(gps_s, offset_s, &gmst, &why);
    return status == PRT_OK ? PyFloat_FromDouble(gmst) : raise_status(status, why.text);
}

static PyObject *detector_response(PyObject *Py_UNUSED(module), PyObject *args) {
    prt_detector detector;
    double ra = 0, dec = 0, psi = 0, gmst = 0;
    prt_response r;
    prt_message why;
    if (!PyArg_ParseTuple(args, "O&dddd", to_detector, &detector, &ra, &dec, &psi, &gmst))
        return NULL;
    prt_status status = prt_detector_response(&detector, ra, dec, psi, gmst, &r, &why);
    return status == PRT_OK ? Py_BuildValue("ddd", r.plus, r.cross, r.delay_s)
                            : raise_status(status, why.text);
}

/* The end of a function whose arguments have been parsed: runs `call` on `self`'s context. */
#define RETURN_FROM_CONTEXT(call)                                                                  \
    prt_context *ctx = enter_context(self);                                                        \
    if (!ctx)                                                                                      \
        return NULL;                                                                               \
    prt_status status = PRT_OK;                                                                    \
    WITHOUT_GIL(status = (call));                                                                  \
    return leave_context(self, status)

static PyObject *load_grid(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self = NULL;
    prt_network network;
    prt_grid_data d;
    if (!PyArg_ParseTuple(args, "OO&dddO&O&O&", &self, to_network, &network, &d.grid.delta_f_hz,
                          &d.grid.f_min_hz, &d.grid.f_max_hz, to_size, &d.n, to_addresses, d.strain,
                          to_addresses, d.psd))
        return NULL;
    RETURN_FROM_CONTEXT(prt_load_grid(ctx, &network, &d));
}

static PyObject *load_multiband(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self = NULL;
    prt_network network;
    prt_multiband_data d;
    if (!PyArg_ParseTuple(args, "OO&O&O&O&O&", &self, to_network, &network, to_size, &d.n,
                          to_address, &d.f_hz, to_addresses, d.linear, to_addresses, d.quadratic))
        return NULL;
    RETURN_FROM_CONTEXT(prt_load_multiband(ctx, &network, &d));
}

static PyObject *load_binned(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self = NULL;
    prt_network network;
    prt_binned_data d;
    if (!PyArg_ParseTuple(args, "OO&O&O&O&O&O&O&O&", &self, to_network, &network, to_size,
                          &d.n_bins, to_address, &d.edges_hz, to_addresses, d.fiducial,
                          to_addresses, d.a0, to_addresses, d.a1, to_addresses, d.b0, to_addresses,
                          d.b1))
        return NULL;
    RETURN_FROM_CONTEXT(prt_load_binned(ctx, &network, &d));
}

static PyObject *load_bases(PyObject *self, const prt_network *network, const prt_roq_data *data) {
    RETURN_FROM_CONTEXT(prt_load_roq(ctx, network, data));
}

/* The linear bases come first in the tuple of bases. */
static PyObject *load_roq(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self = NULL, *given = NULL;
    prt_network network;
    prt_roq_data d;
    if (!PyArg_ParseTuple(args, "OO&O!O&O&dd", &self, to_network, &network, &PyTuple_Type, &given,
                          to_size, &d.n_linear, to_size, &d.n_times, &d.first_time_s,
                          &d.time_step_s))
        return NULL;
    size_t count = (size_t)PyTuple_Size(given), read = 0;
    prt_roq_basis *bases = PyMem_Calloc(count, sizeof *bases);
    if (!bases)
        return PyErr_NoMemory();
    for (prt_roq_basis *b = bases; read < count; b++, read++)
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, (Py_ssize_t)read), "O&O&O&(dd)", to_size,
                              &b->n, to_address, &b->f_hz, to_addresses, b->weights,
                              b->chirp_mass_msun, b->chirp_mass_msun + 1))
            break;
    d.linear = bases;
    d.quadratic = bases + d.n_linear;
    d.n_quadratic = count - d.n_linear;
    PyObject *result = read == count ? load_bases(self, &network, &d) : NULL;
    PyMem_Free(bases);
    return result;
}

/* The prior, the table and the range of times are each a tuple or None. */
static PyObject *set_marginalisation(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self = NULL, *prior = NULL, *table = NULL, *times = NULL;
    int phase = 0;
    if (!PyArg_ParseTuple(args, "OpOOO", &self, &phase, &prior, &table, &times))
        return NULL;
    prt_distance_prior p;
    prt_distance_table t;
    prt_marginalisation m = {.phase = phase,
                             .distance_prior = prior == Py_None ? NULL : &p,
                             .distance_table = table == Py_None ? NULL : &t,
                             .time = times != Py_None};
    if ((m.distance_prior
         && !PyArg_ParseTuple(prior, "O&O&O&", to_size, &p.n, to_address, &p.distance_mpc,
                              to_address, &p.weight))
        || (m.distance_table
            && !PyArg_ParseTuple(table, "dO&O&O&O&O&", &t.reference_mpc, to_size, t.n_knots,
                                 to_size, t.n_knots + 1, to_address, t.knots, to_address,
                                 t.knots + 1, to_address, &t.coefficients))
        || (m.time && !PyArg_ParseTuple(times, "dd", m.time_range_s, m.time_range_s + 1)))
        return NULL;
    RETURN_FROM_CONTEXT(prt_set_marginalisation(ctx, &m));
}

/* Returns the message about the first point that failed, or None. */
static PyObject *log_likelihoods(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self = NULL;
    prt_model model;
    size_t count = 0;
    void *points = NULL, *calibration = NULL, *ratios = NULL, *overlaps = NULL, *statuses = NULL;
    if (!PyArg_ParseTuple(args, "OO&O&O&O&O&O&O&", &self, to_model, &model, to_address, &points,
                          to_size, &count, to_address, &calibration, to_address, &ratios,
                          to_address, &overlaps, to_address, &statuses))
        return NULL;
    prt_context *ctx = enter_context(self);
    if (!ctx)
        return NULL;
    prt_status status = PRT_OK;
    WITHOUT_GIL(status = prt_log_likelihood_batch(ctx, model, points, count, calibration, ratios,
                                                  overlaps, statuses));
    if (status == PRT_SOME_FAILED)
        return leave_with(self, PRT_OK, PyUnicode_FromString(prt_last_error(ctx)));
    return leave_context(self, status);
}

/* Takes the context, the model, ra, dec and psi, and a source's keywords. Returns None unless they
 * are one valid point in plain numbers: the Python layer takes the other calls. */
static PyObject *plain_log_ratio(PyObject *Py_UNUSED(module), PyObject *const *args,
                                 Py_ssize_t n_args, PyObject *names) {
    prt_point point;
    if (n_args != 5 || !read_plain_number(args[2], &point.ra)
        || !read_plain_number(args[3], &point.dec) || !read_plain_number(args[4], &point.psi)
        || !read_plain_keywords(args + n_args, names, &point.source, NULL))
        Py_RETURN_NONE;
    prt_model model;
    prt_context *ctx = to_model(args[1], &model) ? enter_context(args[0]) : NULL;
    if (!ctx)
        return NULL;
    double ratio = 0;
    prt_status status = PRT_OK;
    WITHOUT_GIL(status = prt_log_likelihood(ctx, model, &point, NULL, &ratio, NULL));
    return leave_with(args[0], PRT_OK,
                      status == PRT_OK ? PyFloat_FromDouble(ratio) : Py_NewRef(Py_None));
}

PyMethodDef likelihood_functions[] = {
    {"detector_from_name", detector_from_name, METH_VARARGS, NULL},
    {"detector_from_site", detector_from_site, METH_VARARGS, NULL},
    {"sidereal_time", sidereal_time, METH_VARARGS, NULL},
    {"detector_response", detector_response, METH_VARARGS, NULL},
    {"load_grid", load_grid, METH_VARARGS, NULL},
    {"load_multiband", load_multiband, METH_VARARGS, NULL},
    {"load_binned", load_binned, METH_VARARGS, NULL},
    {"load_roq", load_roq, METH_VARARGS, NULL},
    {"set_marginalisation", set_marginalisation, METH_VARARGS, NULL},
    {"log_likelihoods", log_likelihoods, METH_VARARGS, NULL},
    {"plain_log_ratio", AS_METHOD(plain_log_ratio), METH_FASTCALL | METH_KEYWORDS, NULL},
    {0}};
