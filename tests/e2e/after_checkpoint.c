/* Preloaded, this sends a process the signal AFTER_CHECKPOINT once its first checkpoint is in place. */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
int rename(const char *from, const char *to) {
    static bool has_sent;
    const int status = renameat(AT_FDCWD, from, AT_FDCWD, to);
    const char *name = strrchr(to, '/'), *number = getenv("AFTER_CHECKPOINT");
    if (status != 0 || has_sent || !name || !number || strcmp(name, "/checkpoint.h5") != 0) return status;
    has_sent = true;
    raise((int)strtol(number, NULL, 10));
    return status;
}
