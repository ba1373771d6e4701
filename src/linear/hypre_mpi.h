/* The MPI that hypre needs, even on one process. One thread at a time may call these. */
#ifndef DUET_LINEAR_HYPRE_MPI_H
#define DUET_LINEAR_HYPRE_MPI_H

#include "base/error.h"

#include <mpi.h>

/* Finds MPI among what `library` has loaded, and starts it unless it is running. */
duet_status duet_mpi_start(void *library, MPI_Comm *self, duet_error *err);

/* Whether this thread may call it now. */
duet_status duet_mpi_check(duet_error *err);

/* Ends it, if it was started here. */
void duet_mpi_end(void);

#endif
