#include "kernels/cpu/machine.h"

#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

#ifdef __x86_64__
#include <xmmintrin.h>

static const uint64_t FLUSH_BITS = 0x8040; /* results, and operands */
static uint64_t float_mode(void) { return _mm_getcsr(); }
void duet_denormals_leave(uint64_t earlier_mode) { _mm_setcsr((unsigned)earlier_mode); }
#elif defined(__aarch64__)
static const uint64_t FLUSH_BITS = 1 << 24;
static uint64_t float_mode(void) { return __builtin_aarch64_get_fpcr(); }
void duet_denormals_leave(uint64_t earlier_mode) { __builtin_aarch64_set_fpcr((unsigned)earlier_mode); }
#else
#error "Duet does not know how to flush denormals on this processor"
#endif

uint64_t duet_denormals_enter(size_t value_size) {
    const uint64_t earlier_mode = float_mode();
    duet_denormals_leave(value_size == sizeof(float) ? earlier_mode | FLUSH_BITS
                                                     : earlier_mode & ~FLUSH_BITS);
    return earlier_mode;
}

duet_status duet_instruction_set_find(const char *name, duet_instruction_set *out, duet_error *err) {
    duet_instruction_set usable[3];
    size_t count = 0;
    const char *caveat = NULL;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        usable[count++] =
            (duet_instruction_set){"avx512", &duet_kernels_avx512_32, &duet_kernels_avx512_64, NULL};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = (duet_instruction_set){"avx2", &duet_kernels_avx2_32, &duet_kernels_avx2_64, NULL};
    if (!__builtin_cpu_supports("fma"))
        caveat = "this processor has no fused multiply-add, so results are right but come very slowly";
#endif
    usable[count++] =
        (duet_instruction_set){"portable", &duet_kernels_portable_32, &duet_kernels_portable_64, caveat};
    for (size_t i = 0; i < count; i++) {
        *out = usable[i];
        if (!name || strcmp(name, out->name) == 0) return DUET_OK;
    }
    return duet_fail(err, DUET_E_INPUT,
                     "this processor does not have the instruction set \"%s\". Of avx512, avx2 and portable, "
                     "its best is %s.",
                     name, usable[0].name);
}

static size_t cache_bytes(int level, size_t if_unknown) {
    const long bytes = sysconf(level);
    return bytes > 0 ? (size_t)bytes : if_unknown;
}

size_t duet_private_cache_bytes(void) { return cache_bytes(_SC_LEVEL2_CACHE_SIZE, 1 << 20); }

/* Capped, since a large figure is a sum over chiplets or is shared with other machines' work. */
size_t duet_shared_cache_bytes(void) {
    const size_t bytes = cache_bytes(_SC_LEVEL3_CACHE_SIZE, 8 << 20), cap = 32 << 20;
    return bytes < cap ? bytes : cap;
}

/* Whole huge pages: on small ones, a row's many streams overflow the address translation cache. */
void *duet_pages_take(size_t bytes) {
    const size_t whole = duet_round_up(bytes, HUGE_PAGE);
    char *mapped = mmap(NULL, whole + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    const size_t before = -(uintptr_t)mapped % HUGE_PAGE;
    if (before) munmap(mapped, before);
    munmap(mapped + before + whole, HUGE_PAGE - before);
    madvise(mapped + before, whole, MADV_HUGEPAGE); /* only a hint */
    return mapped + before;
}

void duet_pages_release(void *pages, size_t bytes) {
    if (pages) munmap(pages, duet_round_up(bytes, HUGE_PAGE));
}
