#ifndef DUET_BASE_CLOCK_H
#define DUET_BASE_CLOCK_H

#include <time.h>

/* Wall-clock seconds from an arbitrary start; never runs backwards. */
double duet_seconds(void);

/* The time of day so long from now, as pthread_cond_timedwait takes it. */
struct timespec duet_time_after(double seconds);

#endif
