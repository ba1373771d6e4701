/* What this processor offers, and its floating-point mode. */
#ifndef DUET_CPU_MACHINE_H
#define DUET_CPU_MACHINE_H

#include "base/error.h"
#include "kernels/cpu/kernels.h"

typedef struct {
    const char *name;
    const duet_cpu_kernels *single_kernels, *double_kernels;
    const char *caveat; /* or NULL */
} duet_instruction_set;

/* `name` NULL picks the best. Refuses one that this processor lacks. */
duet_status duet_instruction_set_find(const char *name, duet_instruction_set *out, duet_error *err);

size_t duet_private_cache_bytes(void);
size_t duet_shared_cache_bytes(void);

/* Zeroed pages, huge where the system allows. NULL on failure. */
void *duet_pages_take(size_t bytes);
void duet_pages_release(void *pages, size_t bytes);

/* Single precision flushes denormals to zero and double precision keeps them, as on a GPU. These set that
 * rule for the calling thread, and put back the mode that it had. */
uint64_t duet_denormals_enter(size_t value_size);
void duet_denormals_leave(uint64_t earlier_mode);

#endif
