/* A copy that goes past the cache. memcpy reads the destination first, unless it is very large. */
#include "core/sizes.h"
#include "loops.h"

void PER_ISA(copy)(void *to, const void *from, size_t bytes) {
    const size_t ahead = 32 * (size_t)line_bytes;
    size_t done = at_most(-(uintptr_t)to % line_bytes, bytes);
    memcpy(to, from, done);
    for (; done + line_bytes <= bytes; done += line_bytes) {
        prefetch_at(from, done + ahead);
        for (size_t at = done; at < done + line_bytes; at += sizeof(real))
            stream_real((double *)((char *)to + at),
                        load_real((const double *)((const char *)from + at)));
    }
    memcpy((char *)to + done, (const char *)from + done, bytes - done);
    stream_fence();
}
