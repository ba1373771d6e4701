#include "base/clock.h"

double duet_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct timespec duet_time_after(double seconds) {
    enum { BILLION = 1000000000 };
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const long long nanoseconds = now.tv_nsec + (long long)(seconds * BILLION);
    return (struct timespec){now.tv_sec + nanoseconds / BILLION, nanoseconds % BILLION};
}
