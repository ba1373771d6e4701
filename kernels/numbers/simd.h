/* duet_vec for the instruction set that this file is compiled for. Included through real.h. */
#ifndef DUET_NUMBERS_SIMD_H
#define DUET_NUMBERS_SIMD_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(DUET_AVX512)
#define DUET_VECTOR_BYTES 64
#define DUET_INTRINSIC_WIDTH _mm512_
#elif defined(DUET_AVX2)
#define DUET_VECTOR_BYTES 32
#define DUET_INTRINSIC_WIDTH _mm256_
#else
#define DUET_VECTOR_BYTES 16
#endif

enum { DUET_LANES = DUET_VECTOR_BYTES / sizeof(duet_real) };
typedef duet_real duet_vec __attribute__((vector_size(DUET_VECTOR_BYTES)));
typedef duet_real duet_unaligned_vec __attribute__((vector_size(DUET_VECTOR_BYTES), aligned(1)));

DUET_INLINE duet_vec duet_splat(duet_real value) { return value - (duet_vec){0}; }
DUET_INLINE duet_vec duet_load(const duet_real *from) { return *(const duet_unaligned_vec *)from; }
DUET_INLINE void duet_store(duet_real *to, duet_vec value) { *(duet_unaligned_vec *)to = value; }

/* 0 in the other lanes. */
DUET_INLINE duet_vec duet_if_above(duet_vec a, duet_real limit, duet_vec value) {
    return (duet_vec)((a > limit) & (__typeof__(a > limit))value);
}

/* By whether `a` is above 0. */
DUET_INLINE duet_vec duet_select_above(duet_vec a, duet_vec above, duet_vec other) {
    typedef __typeof__(a > 0) bits;
    return (duet_vec)(((a > 0) & (bits)above) | (~(a > 0) & (bits)other));
}

DUET_INLINE duet_vec duet_abs(duet_vec a) {
    typedef __typeof__(a > 0) bits;
    return (duet_vec)((bits)a & ~(bits)duet_splat((duet_real)-0.0));
}

#ifdef DUET_INTRINSIC_WIDTH
#include <immintrin.h>

#define DUET_PASTE(width, name, type) width##name##type
#define DUET_EXPAND_AND_PASTE(width, name, type) DUET_PASTE(width, name, type)
#if DUET_REAL_BITS == 32
#define DUET_INTRINSIC(name) DUET_EXPAND_AND_PASTE(DUET_INTRINSIC_WIDTH, name, _ps)
#else
#define DUET_INTRINSIC(name) DUET_EXPAND_AND_PASTE(DUET_INTRINSIC_WIDTH, name, _pd)
#endif

DUET_INLINE duet_vec duet_fma(duet_vec a, duet_vec b, duet_vec c) { return DUET_INTRINSIC(fmadd)(a, b, c); }
DUET_INLINE duet_vec duet_sqrt(duet_vec a) { return DUET_INTRINSIC(sqrt)(a); }
DUET_INLINE duet_vec duet_max(duet_vec a, duet_vec b) { return DUET_INTRINSIC(max)(a, b); }
DUET_INLINE duet_vec duet_min(duet_vec a, duet_vec b) { return DUET_INTRINSIC(min)(a, b); }

/* A store that bypasses the cache. Other threads see it after the fence. */
DUET_INLINE void duet_stream(duet_real *to, duet_vec value) { DUET_INTRINSIC(stream)(to, value); }
DUET_INLINE void duet_stream_fence(void) { _mm_sfence(); }
#else
/* Without the instruction each lane is a library call, and inlining those only slows the build. */
#ifdef FP_FAST_FMA
#define DUET_LANE_BY_LANE DUET_INLINE
#else
#define DUET_LANE_BY_LANE DUET_KERNEL_RARE
#endif

DUET_LANE_BY_LANE duet_vec duet_fma(duet_vec a, duet_vec b, duet_vec c) {
    for (int lane = 0; lane < DUET_LANES; lane++) c[lane] = DUET_MATH(fma)(a[lane], b[lane], c[lane]);
    return c;
}

DUET_INLINE duet_vec duet_sqrt(duet_vec a) {
    for (int lane = 0; lane < DUET_LANES; lane++) a[lane] = DUET_MATH(sqrt)(a[lane]);
    return a;
}

DUET_INLINE duet_vec duet_max(duet_vec a, duet_vec b) {
    for (int lane = 0; lane < DUET_LANES; lane++) a[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return a;
}

DUET_INLINE duet_vec duet_min(duet_vec a, duet_vec b) {
    for (int lane = 0; lane < DUET_LANES; lane++) a[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return a;
}

DUET_INLINE void duet_stream(duet_real *to, duet_vec value) { duet_store(to, value); }
DUET_INLINE void duet_stream_fence(void) {}
#endif

DUET_INLINE bool duet_any_above(duet_vec a, duet_real limit) {
#if defined(DUET_AVX512) && DUET_REAL_BITS == 32
    return _mm512_cmplt_ps_mask(duet_splat(limit), a);
#elif defined(DUET_AVX512)
    return _mm512_cmplt_pd_mask(duet_splat(limit), a);
#elif defined(DUET_AVX2)
    return DUET_INTRINSIC(movemask)((duet_vec)(a > limit));
#else
    bool any = false;
    for (int lane = 0; lane < DUET_LANES; lane++) any |= a[lane] > limit;
    return any;
#endif
}

/* duet_choose takes `set` in the lanes whose wall byte has the bit, and `clear` in the others. */
#if defined(DUET_AVX512)
typedef __m128i duet_wall_lanes;
DUET_INLINE duet_wall_lanes duet_load_walls(const uint8_t *walls) {
    return _mm_loadu_si128((const __m128i *)walls);
}
DUET_INLINE duet_vec duet_choose(duet_wall_lanes walls, int bit, duet_vec set, duet_vec clear) {
    return DUET_INTRINSIC(mask_blend)(_mm_test_epi8_mask(walls, _mm_set1_epi8((char)(1 << bit))), clear, set);
}
#elif defined(DUET_AVX2)
typedef __m256i duet_wall_lanes;
DUET_INLINE duet_wall_lanes duet_load_walls(const uint8_t *walls) {
    const __m128i bytes = _mm_loadl_epi64((const __m128i *)walls);
    return DUET_REAL_BITS == 32 ? _mm256_cvtepu8_epi32(bytes) : _mm256_cvtepu8_epi64(bytes);
}
DUET_INLINE duet_vec duet_choose(duet_wall_lanes walls, int bit, duet_vec set, duet_vec clear) {
    const __m256i sign =
        DUET_REAL_BITS == 32 ? _mm256_slli_epi32(walls, 31 - bit) : _mm256_slli_epi64(walls, 63 - bit);
    return DUET_INTRINSIC(blendv)(clear, set, (duet_vec)sign);
}
#else
typedef const uint8_t *duet_wall_lanes;
DUET_INLINE duet_wall_lanes duet_load_walls(const uint8_t *walls) { return walls; }
DUET_LANE_BY_LANE duet_vec duet_choose(duet_wall_lanes walls, int bit, duet_vec set, duet_vec clear) {
    for (int lane = 0; lane < DUET_LANES; lane++)
        clear[lane] = walls[lane] >> bit & 1 ? set[lane] : clear[lane];
    return clear;
}
#endif

#endif
