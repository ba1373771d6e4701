/* Double precision in a kernel of either: one cell on a GPU, and as many as fill a register on a CPU. */
#ifndef DUET_NUMBERS_WIDE_H
#define DUET_NUMBERS_WIDE_H

#include "kernels/numbers/real.h"

#ifdef __CUDACC__

typedef double duet_wide;
enum { DUET_WIDE_LANES = 1 };

DUET_KERNEL_INLINE duet_wide duet_widen(double value) { return value; }
DUET_KERNEL_INLINE duet_wide duet_load_wide(const duet_real *from) { return *from; }
DUET_KERNEL_INLINE void duet_store_wide(duet_real *to, duet_wide value) { *to = (duet_real)value; }
DUET_KERNEL_INLINE bool duet_any_wide(duet_wide a) { return a > 0; }
DUET_KERNEL_INLINE duet_wide duet_where(duet_wide a, duet_wide above, duet_wide other) {
    return a > 0 ? above : other;
}

#else

typedef double duet_wide __attribute__((vector_size(DUET_VECTOR_BYTES)));
enum { DUET_WIDE_LANES = DUET_VECTOR_BYTES / sizeof(double) };
typedef duet_real duet_narrow __attribute__((vector_size(DUET_WIDE_LANES * sizeof(duet_real)), aligned(1)));

DUET_INLINE duet_wide duet_widen(double value) { return value - (duet_wide){0}; }
DUET_INLINE duet_wide duet_load_wide(const duet_real *from) {
    return __builtin_convertvector(*(const duet_narrow *)from, duet_wide);
}
DUET_INLINE void duet_store_wide(duet_real *to, duet_wide value) {
    *(duet_narrow *)to = __builtin_convertvector(value, duet_narrow);
}

/* Whether any lane is above 0. */
DUET_INLINE bool duet_any_wide(duet_wide a) {
#if defined(DUET_AVX512)
    return _mm512_cmp_pd_mask(a, duet_widen(0), _CMP_GT_OQ);
#elif defined(DUET_AVX2)
    return _mm256_movemask_pd((duet_wide)(a > 0));
#else
    return a[0] > 0 || a[1] > 0;
#endif
}

/* By whether `a` is above 0, which NaN is not. */
DUET_INLINE duet_wide duet_where(duet_wide a, duet_wide above, duet_wide other) {
    typedef __typeof__(a > 0) bits;
    return (duet_wide)(((a > 0) & (bits)above) | (~(a > 0) & (bits)other));
}

#endif

DUET_KERNEL_INLINE duet_wide duet_positive(duet_wide a) { return duet_where(a, a, duet_widen(0)); }
DUET_KERNEL_INLINE duet_wide duet_magnitude(duet_wide a) { return duet_where(a, a, -a); }

/* Each gives `b` if either is NaN. */
DUET_KERNEL_INLINE duet_wide duet_greater(duet_wide a, duet_wide b) { return duet_where(a - b, a, b); }
DUET_KERNEL_INLINE duet_wide duet_lesser(duet_wide a, duet_wide b) { return duet_where(b - a, a, b); }

#endif
