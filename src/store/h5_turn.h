/* Lets a sweep's threads write whole files in turn. HDF5 would otherwise hand its own lock from thread to
 * thread at every call, which costs more than most calls do. */
#ifndef DUET_STORE_H5_TURN_H
#define DUET_STORE_H5_TURN_H

#include <stdbool.h>

/* Takes or gives up the turn, and returns whether this thread had it before. */
bool duet_h5_hold_turn(bool wanted);

#endif
