/* Numbers as text. Python's own formatting takes more than twice as long as the C library's. */
#include "binding.h"

#include <locale.h>
#include <stdio.h>

/* "-1.2345678901234567e-308", and the character that follows it. */
enum { widest_cell = 25 };

static Py_ssize_t print_cells(char *text, const double *values, size_t n, size_t width,
                              char separator, locale_t plain) {
    locale_t callers = uselocale(plain);
    char *end = text;
    for (size_t i = 0; i < n; i++) {
        end += snprintf(end, widest_cell, "%.17g", values[i]);
        *end++ = (char)((i + 1) % width ? separator : '\n');
    }
    uselocale(callers);
    return end - text;
}

/* Takes contiguous doubles, the number in a row, which is positive, and an ASCII separator. */
static PyObject *format_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer values;
    size_t width;
    int separator;
    if (!PyArg_ParseTuple(args, "y*O&C", &values, to_size, &width, &separator))
        return NULL;
    size_t n = (size_t)values.len / sizeof(double);
    char *text = PyMem_Calloc(n, widest_cell);
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    PyObject *result = text && plain ? PyUnicode_FromStringAndSize(
                           text, print_cells(text, values.buf, n, width, (char)separator, plain))
                                     : PyErr_NoMemory();
    if (plain)
        freelocale(plain);
    PyMem_Free(text);
    PyBuffer_Release(&values);
    return result;
}

PyMethodDef text_functions[] = {{"format_rows", format_rows, METH_VARARGS, NULL}, {0}};
