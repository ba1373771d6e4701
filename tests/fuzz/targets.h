/* Ways to feed any bytes to a reader. Each aborts if the reader breaks a promise, and uses files in the
 * working directory alone. */
#ifndef DUET_FUZZ_TARGETS_H
#define DUET_FUZZ_TARGETS_H

#include <stddef.h>

typedef struct {
    const char *name;
    void (*feed)(const char *bytes, size_t size); /* a NUL follows the bytes */
} fuzz_target;

enum { FUZZ_TARGET_COUNT = 6 };
extern const fuzz_target fuzz_targets[FUZZ_TARGET_COUNT];

#endif
