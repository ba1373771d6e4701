/* As it loads and starts, MPI takes its settings from the environment, writes there, and sets signal
 * handlers. In between these calls it sees the settings of a process that works alone, and afterwards the
 * program has its own back. For one thread at a time. */
#ifndef DUET_LINEAR_HYPRE_QUARANTINE_H
#define DUET_LINEAR_HYPRE_QUARANTINE_H

#include "base/error.h"

duet_status duet_quarantine_begin(duet_error *err);
void duet_quarantine_end(void);

#endif
