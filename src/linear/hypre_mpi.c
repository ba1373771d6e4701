#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT */
#include "linear/hypre_mpi.h"

#include "base/late_library.h"

#include <unistd.h>

#define FUNCTIONS(each)                                                                                      \
    each(MPI_Initialized) each(MPI_Finalized) each(MPI_Finalize) each(MPI_Init_thread)                       \
        each(MPI_Query_thread) each(MPI_Is_thread_main)

static struct { FUNCTIONS(DUET_DECLARE_FUNCTION) } loaded;

static pid_t starter; /* if Duet started MPI. A forked child must not end it. */

static duet_status start_alone(duet_error *err) {
    int threading;
    if (loaded.MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &threading) != MPI_SUCCESS)
        return duet_fail(err, DUET_E_IO,
                         "MPI, which hypre needs, did not start. Repair it, or use larger cells.");
    starter = getpid();
    return DUET_OK;
}

static MPI_Comm find_self(void *library) {
#ifdef OPEN_MPI /* whose handle is the address of an object. A program that links MPI has the copy that      \
                   counts. */
    void *linked = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_self");
    return linked ? linked : dlsym(library, "ompi_mpi_comm_self");
#else
    (void)library;
    return MPI_COMM_SELF;
#endif
}

duet_status duet_mpi_start(void *library, MPI_Comm *self, duet_error *err) {
    bool found = true;
    FUNCTIONS(DUET_LOOK_UP_FUNCTION)
    if (!found || !(*self = find_self(library)))
        return duet_fail(err, DUET_E_IO,
                         "hypre does not use the MPI that Duet was built with. Build both with one.");
    int has_started;
    loaded.MPI_Initialized(&has_started);
    if (!has_started) DUET_TRY(start_alone(err));
    return duet_mpi_check(err);
}

duet_status duet_mpi_check(duet_error *err) {
    int has_ended, threading, is_main;
    loaded.MPI_Finalized(&has_ended);
    if (has_ended)
        return duet_fail(err, DUET_E_INPUT,
                         "a grid this large is solved by hypre, which needs MPI. Call MPI_Finalize later.");
    loaded.MPI_Query_thread(&threading);
    loaded.MPI_Is_thread_main(&is_main);
    if (is_main || threading >= MPI_THREAD_SERIALIZED) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "a grid this large is solved by hypre, but this thread may not call MPI. Start MPI with "
                     "MPI_THREAD_MULTIPLE, or run without it.");
}

void duet_mpi_end(void) {
    if (starter != getpid()) return;
    int has_ended;
    loaded.MPI_Finalized(&has_ended);
    if (!has_ended) loaded.MPI_Finalize();
}
