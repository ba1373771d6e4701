/* Stands in for CUDA's header of this name. */
#ifndef DUET_EMULATED_PIPELINE_PRIMITIVES_H
#define DUET_EMULATED_PIPELINE_PRIMITIVES_H

#include "tests/emulator/threads.h"

#define __pipeline_memcpy_async emulated_copy_begin
#define __pipeline_commit emulated_copies_commit
#define __pipeline_wait_prior emulated_copies_wait

#endif
