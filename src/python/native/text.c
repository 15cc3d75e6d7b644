/* Numbers as text, exactly as "%.17g" gives them, and several times as fast where they are strain.
 */
#include "binding.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* "-1.2345678901234567e-308", and the character that follows it. */
enum { widest_cell = 25 };

enum { n_digits = 17 };

/* Up to 1e115, with at most four roundings, which cost the result under 0.03 of its last digit. */
static long double power_of_ten(int exponent) {
    long double power = 1;
    for (; exponent >= 27; exponent -= 27)
        power *= 1e27L; /* the largest that 64 bits hold exactly */
    long double rest = 1, square = 10;
    for (; exponent; exponent /= 2) {
        rest *= exponent % 2 ? square : 1;
        square *= square;
    }
    return power * rest;
}

/* Prints a number from 1e-99 to 1e-4, and returns its end. Returns NULL for any other, and where
 * the spare digits cannot settle the rounding. */
static char *print_small(char *text, double value) {
    double size = fabs(value);
    if (LDBL_MANT_DIG < 64 || !(size > 2e-99 && size < 9e-5))
        return NULL;
    int decade = -(int)floor(log10(size));
    long double scaled = size * power_of_ten(decade + n_digits - 1);
    long long digits = llrintl(scaled);
    if (!(scaled > 1e16L + 1 && scaled < 1e17L - 1 && fabsl(scaled - (long double)digits) < 0.46L))
        return NULL;
    if (value < 0)
        *text++ = '-';
    for (int i = n_digits; i > 1; i--, digits /= 10)
        text[i] = (char)('0' + digits % 10);
    text[0] = (char)('0' + digits);
    text[1] = '.';
    char *end = text + n_digits + 1;
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    const char exponent[] = {'e', '-', (char)('0' + decade / 10), (char)('0' + decade % 10)};
    memcpy(end, exponent, sizeof exponent);
    return end + sizeof exponent;
}

static Py_ssize_t print_cells(char *text, const double *values, size_t n, size_t width,
                              char separator, locale_t plain) {
    locale_t callers = uselocale(plain);
    char *end = text;
    for (size_t i = 0; i < n; i++) {
        char *small = print_small(end, values[i]);
        end = small ? small : end + snprintf(end, widest_cell, "%.17g", values[i]);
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
