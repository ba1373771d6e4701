/* What a test can ask of the emulated GPU. */
#ifndef DUET_EMULATOR_H
#define DUET_EMULATOR_H

#include <stdbool.h>
#include <stddef.h>

/* At the start, these two are set from DUET_EMULATED_MULTIPROCESSORS and DUET_EMULATED_FAILURE. */

/* 132 at first. With 9 or fewer, a lattice of 140 x 130 is large enough to march. */
void emulator_set_multiprocessors(int count);

/* "cudaMalloc:3" fails the third call of that function from now, and "any:3" the third of any. A failed
 * allocation leaves the device usable; after any other failure, every call fails until this is called again.
 */
void emulator_plan_failure(const char *plan);

/* Gives a block an H100's shared memory, in place of the oldest supported GPU's. */
void emulator_raise_shared_limit(void);

bool emulator_has_failed(void);

/* Allocations, streams and graphs that have not been released. */
size_t emulator_resources_held(void);

bool emulator_has_run(const void *kernel);
bool emulator_has_shared(const void *kernel); /* among several lattices in one launch */
void emulator_forget_kernels(void);

#endif
