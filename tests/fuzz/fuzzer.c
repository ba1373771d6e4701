/* libFuzzer's way in, for tools/fuzz. */
#include "tests/fuzz/targets.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = getenv("DUET_FUZZ_TARGET");
    const fuzz_target *target = fuzz_targets;
    while (name && target != fuzz_targets + FUZZ_TARGET_COUNT && strcmp(target->name, name) != 0) target++;
    char *bytes = calloc(size + 1, 1);
    if (!bytes || target == fuzz_targets + FUZZ_TARGET_COUNT) abort();
    target->feed(memcpy(bytes, data, size), size);
    free(bytes);
    return 0;
}
