/* BLAS lets a program supply its own handler for illegal arguments. The one in Debian's static GSL
 * is the only part of it that cannot go into a shared library. */
#include "binding.h"

void cblas_xerbla(int position, const char *routine, const char *format, ...);

void cblas_xerbla(int position, const char *routine, const char *Py_UNUSED(format), ...) {
    char message[128];
    PyOS_snprintf(message, sizeof message, "phenomrt gave %s an illegal argument %d", routine,
                  position);
    Py_FatalError(message);
}
