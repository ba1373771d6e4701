/* The D2Q9 lattice. Directions: 0 rest, 1 E, 2 N, 3 W, 4 S, 5 NE, 6 NW, 7 SW, 8 SE. */
#ifndef DUET_KERNELS_D2Q9_H
#define DUET_KERNELS_D2Q9_H

#include <stdbool.h>

#ifdef __CUDACC__
#define DUET_INLINE static __host__ __device__ __forceinline__
#define DUET_KERNEL_INLINE static __device__ __forceinline__
#define DUET_KERNEL_RARE static __device__ __noinline__
#define DUET_KERNEL_SELDOM DUET_KERNEL_INLINE /* a call would cost a march its registers */
#define DUET_UNROLL _Pragma("unroll")
#define DUET_UNROLL_LEAN _Pragma("unroll 3") /* in rare code, whose registers its callers must spare */
#else
#ifdef __SANITIZE_ADDRESS__ /* instrumenting every inlined copy takes minutes */
#define DUET_INLINE static inline
#else
#define DUET_INLINE static inline __attribute__((always_inline))
#endif
#define DUET_KERNEL_INLINE DUET_INLINE
#define DUET_KERNEL_RARE static __attribute__((noinline, unused))
#define DUET_KERNEL_SELDOM DUET_KERNEL_RARE
#define DUET_UNROLL _Pragma("GCC unroll 27")
#define DUET_UNROLL_LEAN DUET_UNROLL
#endif

/* The populations are f and g, which stream. A third set of nine values may be stepped, and does not. */
enum { DUET_Q = 9, DUET_PAIRS = 4, DUET_POPULATIONS = 2 * DUET_Q, DUET_MOST_STEPPED = 3 * DUET_Q };

/* Bit tables, so that a direction known only at run time costs no memory access. */
DUET_INLINE int duet_ex(int i) { return (0x122 >> i & 1) - (0x0c8 >> i & 1); }
DUET_INLINE int duet_ey(int i) { return (0x064 >> i & 1) - (0x190 >> i & 1); }
DUET_INLINE int duet_opposite(int i) { return (int)(0x658721430 >> 4 * i & 15); }
DUET_INLINE int duet_direction(int ex, int ey) { return (int)(0x526103847 >> 4 * (3 * ey + ex + 4) & 15); }

/* One direction of each opposite pair: E, N, NE, NW. */
DUET_INLINE int duet_forward(int pair) { return 0x6521 >> 4 * pair & 15; }

DUET_INLINE bool duet_is_axis(int i) { return i >= 1 && i <= 4; }
DUET_INLINE double duet_weight(int i) { return i == 0 ? 4.0 / 9 : duet_is_axis(i) ? 1.0 / 9 : 1.0 / 36; }
DUET_INLINE bool duet_bounces(unsigned walls, int i) { return i != 0 && (walls >> (i - 1) & 1); }

/* v modulo n, for any v. */
DUET_INLINE int duet_wrap(int v, int n) { return v >= 0 && v < n ? v : (v % n + n) % n; }

#endif
