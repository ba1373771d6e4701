/* The number types of the physics. DUET_REAL_BITS picks the precision. A duet_vec holds one value for each of
 * the cells that a back end updates at once: a SIMD vector on a CPU, a single number on a GPU.
 *
 * Every fused multiply-add is written out and contraction is off, so all back ends round alike.
 * duet_reciprocal and duet_root are faster on a GPU than a division and duet_sqrt, but they round alike only
 * for sizes from DUET_TINY to its reciprocal. */
#ifndef DUET_NUMBERS_REAL_H
#define DUET_NUMBERS_REAL_H

#include "kernels/d2q9.h"

#if DUET_REAL_BITS == 32
typedef float duet_real;
#define DUET_MATH(name) name##f
#define DUET_COEFFICIENTS(params) ((params)->coefficients.as_float)
#else
typedef double duet_real;
#define DUET_MATH(name) name
#define DUET_COEFFICIENTS(params) ((params)->coefficients.as_double)
#endif

#define DUET_TINY ((duet_real)1e-30)

#ifdef __CUDACC__
typedef duet_real duet_vec;
DUET_KERNEL_INLINE duet_vec duet_splat(duet_real value) { return value; }
DUET_KERNEL_INLINE duet_vec duet_load(const duet_real *from) { return *from; }
DUET_KERNEL_INLINE void duet_store(duet_real *to, duet_vec value) { *to = value; }
DUET_KERNEL_INLINE duet_vec duet_fma(duet_vec a, duet_vec b, duet_vec c) { return DUET_MATH(fma)(a, b, c); }
DUET_KERNEL_INLINE duet_vec duet_sqrt(duet_vec a) { return DUET_MATH(sqrt)(a); }
DUET_KERNEL_INLINE duet_vec duet_max(duet_vec a, duet_vec b) { return a > b ? a : b; }
DUET_KERNEL_INLINE duet_vec duet_min(duet_vec a, duet_vec b) { return a < b ? a : b; }
DUET_KERNEL_INLINE duet_vec duet_if_above(duet_vec a, duet_real limit, duet_vec value) {
    return a > limit ? value : 0;
}
DUET_KERNEL_INLINE duet_vec duet_select_above(duet_vec a, duet_vec above, duet_vec other) {
    return a > 0 ? above : other;
}
DUET_KERNEL_INLINE duet_vec duet_abs(duet_vec a) { return DUET_MATH(fabs)(a); }
DUET_KERNEL_INLINE bool duet_any_above(duet_vec a, duet_real limit) { return a > limit; }
typedef unsigned duet_wall_lanes;
DUET_KERNEL_INLINE duet_vec duet_choose(duet_wall_lanes walls, int bit, duet_vec set, duet_vec clear) {
    return walls >> bit & 1 ? set : clear;
}
#else
#include "kernels/numbers/simd.h"
#endif

#if defined(__NVCC__) && DUET_REAL_BITS == 32
#include "kernels/numbers/roots.cuh"
#else
DUET_KERNEL_INLINE duet_vec duet_reciprocal(duet_vec a) { return (duet_real)1 / a; }
DUET_KERNEL_INLINE duet_vec duet_root(duet_vec a) { return duet_sqrt(a); }
#endif

/* On a GPU these take half the time of duet_max and duet_min, but may give a zero the other sign. */
#if defined(__NVCC__) && DUET_REAL_BITS == 32
DUET_KERNEL_INLINE duet_vec duet_larger(duet_vec a, duet_vec b) { return fmaxf(a, b); }
DUET_KERNEL_INLINE duet_vec duet_smaller(duet_vec a, duet_vec b) { return fminf(a, b); }
#elif defined(__CUDACC__) /* the emulator takes the other zero, so that its tests show where that matters */
DUET_KERNEL_INLINE duet_vec duet_larger(duet_vec a, duet_vec b) { return a >= b ? a : b; }
DUET_KERNEL_INLINE duet_vec duet_smaller(duet_vec a, duet_vec b) { return a <= b ? a : b; }
#else
DUET_KERNEL_INLINE duet_vec duet_larger(duet_vec a, duet_vec b) { return duet_max(a, b); }
DUET_KERNEL_INLINE duet_vec duet_smaller(duet_vec a, duet_vec b) { return duet_min(a, b); }
#endif

DUET_KERNEL_INLINE duet_real duet_first_lane(duet_vec v) {
    duet_real lanes[sizeof v / sizeof(duet_real)];
    duet_store(lanes, v);
    return lanes[0];
}

/* A constant times a, plus b. */
DUET_KERNEL_INLINE duet_vec duet_scale_add(duet_real constant, duet_vec a, duet_vec b) {
    return duet_fma(duet_splat(constant), a, b);
}

#endif
