/* What the parts of the emulated runtime share. */
#ifndef DUET_EMULATED_DEVICE_H
#define DUET_EMULATED_DEVICE_H

#include <cuda_runtime_api.h>
#include <stdatomic.h>

/* All ones: NaN in either precision. */
enum { EMULATED_POISON = 0xff };

extern atomic_size_t emulated_resources;
extern size_t emulated_shared_limit;

/* Counts a call, and says whether it is to fail. */
cudaError_t emulated_call(const char *function);

#define EMULATED_CALL()                                                                                      \
    do {                                                                                                     \
        const cudaError_t planned = emulated_call(__func__);                                                 \
        if (planned != cudaSuccess) return planned;                                                          \
    } while (0)

/* For what a GPU would refuse or leave undefined. That is a bug in Duet, so the program ends. */
_Noreturn void emulated_misuse(const char *what);

#define EMULATED_REQUIRE(condition, what) ((condition) ? (void)0 : emulated_misuse(what))

#endif
