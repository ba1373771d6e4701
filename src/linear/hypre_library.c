#include "linear/hypre_library.h"

#include "linear/hypre_mpi.h"
#include "linear/hypre_quarantine.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static duet_hypre_calls loaded;
static bool is_ready;
static int callers_threads;

const duet_hypre_calls *const duet_hypre = &loaded;

static void end_mpi_unless_in_use(void) {
    if (pthread_mutex_trylock(&turn) != 0) return;
    duet_mpi_end();
    pthread_mutex_unlock(&turn);
}

static duet_status load(duet_error *err) {
    void *library = dlopen(DUET_HYPRE_LIBRARY, RTLD_LAZY);
    bool found = library;
    DUET_HYPRE_FUNCTIONS(DUET_LOOK_UP_FUNCTION)
    if (!found)
        return duet_fail(err, DUET_E_IO,
                         "a grid this large is solved by hypre (%s). Install it, or use larger cells.",
                         dlerror());
    DUET_TRY(duet_mpi_start(library, &loaded.self, err));
    loaded.HYPRE_Initialize();
    atexit(end_mpi_unless_in_use);
    is_ready = true;
    return DUET_OK;
}

static duet_status load_in_quarantine(duet_error *err) {
    DUET_TRY(duet_quarantine_begin(err));
    const duet_status status = load(err);
    duet_quarantine_end();
    return status;
}

duet_status duet_hypre_begin_turn(duet_error *err) {
    pthread_mutex_lock(&turn);
    const duet_status status = is_ready ? duet_mpi_check(err) : load_in_quarantine(err);
    if (status != DUET_OK) {
        pthread_mutex_unlock(&turn);
        return status;
    }
    /* In a hypre that was built with OpenMP, sums and smoothing depend on the number of threads. */
    callers_threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return DUET_OK;
}

void duet_hypre_end_turn(void) {
    omp_set_num_threads(callers_threads);
    pthread_mutex_unlock(&turn);
}

void duet_hypre_set_goal(HYPRE_Solver gradients, double tolerance, int most_iterations) {
    loaded.HYPRE_PCGSetTwoNorm(gradients, 1);
    loaded.HYPRE_PCGSetTol(gradients, tolerance);
    loaded.HYPRE_PCGSetMaxIter(gradients, most_iterations);
}

bool duet_hypre_has_converged(HYPRE_Solver gradients) {
    HYPRE_Int converged = 0;
    loaded.HYPRE_PCGGetConverged(gradients, &converged);
    loaded.HYPRE_ClearAllErrors();
    return converged;
}
