#ifndef DUET_BASE_CLOCK_H
#define DUET_BASE_CLOCK_H

/* Wall-clock seconds from an arbitrary start; never runs backwards. */
double duet_seconds(void);

#endif
