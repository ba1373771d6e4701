/* A solver asks first: hypre ends the process when memory runs out, and a factorisation finds out late. */
#ifndef DUET_LINEAR_ROOM_H
#define DUET_LINEAR_ROOM_H

#include "base/error.h"

duet_status duet_check_room_to_solve(int cells, size_t bytes_per_cell, duet_error *err);

#endif
