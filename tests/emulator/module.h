/* The kernels of one precision, which are a shared library of their own. */
#ifndef DUET_EMULATED_MODULE_H
#define DUET_EMULATED_MODULE_H

#include <stddef.h>

/* What an H100 gives a block. */
enum { EMULATED_SHARED_BYTES = 227 << 10 };

typedef struct {
    size_t value_size;
    unsigned char *(*dynamic_shared)(void);
} emulated_module;

extern const emulated_module emulated_module_32, emulated_module_64;

#endif
