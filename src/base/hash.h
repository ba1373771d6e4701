#ifndef DUET_BASE_HASH_H
#define DUET_BASE_HASH_H

#include <stdint.h>

/* Even in [0, 1), and the same on every machine. */
static inline double duet_hashed(uint64_t n) {
    n = (n + 1) * 0x9e3779b97f4a7c15;
    n = (n ^ n >> 32) * 0xd6e8feb86659fd93;
    n = (n ^ n >> 32) * 0xd6e8feb86659fd93;
    return (double)(n >> 11) * 0x1p-53;
}

#endif
