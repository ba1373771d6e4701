/* Compiles one unchanged .cu file for the host. One file of each library also names it as EMULATED_MODULE. */
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <math.h>

#define __CUDACC__
#define __CUDA_ARCH__ 750
#define __host__
#define __device__
#define __global__
#define __constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__
/* The one storage class that also goes with `extern`. It also gathers all shared memory in one segment of the
 * library, where the runtime finds it. */
#define __shared__ thread_local

#pragma GCC visibility push(default)
#include "kernels/cuda/kernels.h"
extern "C" {
#include "tests/emulator/module.h"
#include "tests/emulator/threads.h"
}
#pragma GCC visibility pop

#define threadIdx emulated_place.thread
static constexpr auto &blockIdx = emulated_place.block; /* a batch makes a macro of `block` */
#define blockDim emulated_place.block_size
#define gridDim emulated_place.grid_size
#define __syncthreads emulated_barrier

using std::max;
using std::min;

template <typename T> static inline T shuffle(T value, int offset) {
    static_assert(sizeof value <= sizeof(uint64_t));
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    bits = emulated_shuffle(bits, offset);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool any_lane(bool value) {
    for (int offset = 1; offset < 32; offset *= 2) value |= shuffle(value, offset) | shuffle(value, -offset);
    return value;
}

/* Threads take turns only at barriers and shuffles. */
static inline int atomicAdd(int *count, int more) { return (*count += more) - more; }

#define __any_sync(mask, value) any_lane(value)
#define __shfl_up_sync(mask, value, distance) shuffle(value, -(distance))
#define __shfl_down_sync(mask, value, distance) shuffle(value, distance)

#include EMULATED_SOURCE

#ifdef EMULATED_MODULE
alignas(16) thread_local duet_real planes[EMULATED_SHARED_BYTES / sizeof(duet_real)];

const emulated_module EMULATED_MODULE = {sizeof(duet_real), [] { return (unsigned char *)planes; }};
#endif
