#include "base/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *duet_allocate(size_t count, size_t size, const char *purpose, duet_error *err) {
    const size_t bytes = duet_size_product(count, size);
    void *memory = bytes <= PTRDIFF_MAX ? calloc(1, duet_size_max(bytes, 1)) : NULL;
    if (!memory) duet_error_set(err, "no memory for %s (%.3g bytes)", purpose, (double)count * (double)size);
    return memory;
}

void *duet_grow(void *items, size_t count, size_t *capacity, size_t size, duet_error *err) {
    if (count >= *capacity) {
        const size_t larger = duet_size_max(16, duet_size_product(count, 2));
        const size_t bytes = duet_size_product(larger, size);
        items = bytes <= PTRDIFF_MAX ? realloc(items, bytes) : NULL;
        if (!items) {
            duet_error_set(err, "no memory for a list of %zu items", larger);
            return NULL;
        }
        *capacity = larger;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

/* The number after `label` at the start of a line, or SIZE_MAX. */
static size_t read_labelled(const char *path, const char *label) {
    FILE *file = fopen(path, "r");
    if (!file) return SIZE_MAX;
    size_t value = SIZE_MAX;
    char line[256];
    while (value == SIZE_MAX && fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0) continue;
        char *start = line + strlen(label), *end;
        const unsigned long long number = strtoull(start, &end, 10);
        if (end != start) value = number;
    }
    fclose(file);
    return value;
}

/* The least limit from a group up to the root. Shortens `group` on the way. */
static size_t least_limit(const char *mount, const char *controller, char *group, const char *name) {
    size_t least = SIZE_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s%s%s/%s", mount, controller, group, name) < (int)sizeof path)
            least = duet_size_min(least, read_labelled(path, ""));
    }
    return least;
}

/* A line is "0::GROUP" in version 2, and "NUMBER:memory:GROUP" in version 1. */
size_t duet_control_group_limit(const char *membership, const char *mount) {
    FILE *file = fopen(membership, "r");
    if (!file) return SIZE_MAX;
    size_t least = SIZE_MAX;
    for (char line[PATH_MAX], *found; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "0::", 3) == 0)
            least = duet_size_min(least, least_limit(mount, "", line + 3, "memory.max"));
        else if ((found = strstr(line, ":memory:")))
            least = duet_size_min(
                least, least_limit(mount, "/memory", found + strlen(":memory:"), "memory.limit_in_bytes"));
    }
    fclose(file);
    return least;
}

size_t duet_memory_available(void) {
    const size_t machine = duet_size_product(read_labelled("/proc/meminfo", "MemAvailable:"), 1024);
    return duet_size_min(machine, duet_control_group_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}
