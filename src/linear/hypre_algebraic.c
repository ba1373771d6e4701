#include "linear/hypre_algebraic.h"

#include "base/memory.h"
#include "linear/hypre_library.h"
#include "linear/room.h"

#include <stdlib.h>

enum { BYTES_PER_CELL = 450, MOST_LEVELS = 40 };
enum { RUGE_STUEBEN_COARSENING = 1, CLASSICAL_INTERPOLATION = 0 };
enum { FORWARD_GAUSS_SEIDEL = 3, BACKWARD_GAUSS_SEIDEL = 4, ON_THE_WAY_DOWN = 1, ON_THE_WAY_UP = 2 };

/* hypre fills an object through one handle, and solves with it through another. */
typedef struct {
    HYPRE_IJVector entries;
    void *object;
} vector;

struct duet_algebraic {
    int size;
    HYPRE_IJMatrix entries;
    void *matrix;
    vector right_side, solution;
    HYPRE_Solver gradients, cycle;
};

/* With exact lengths, hypre writes the rows in place. */
static duet_status reserve_rows(HYPRE_IJMatrix entries, const duet_five_point *stencil, duet_error *err) {
    HYPRE_Int *lengths = duet_allocate(2 * (size_t)stencil->size, sizeof *lengths, "the equations", err);
    if (!lengths) return DUET_E_MEMORY;
    int columns[DUET_LONGEST_ROW];
    double values[DUET_LONGEST_ROW];
    for (int cell = 0; cell < stencil->size; cell++)
        lengths[cell] = duet_five_point_row(stencil, cell, columns, values);
    const HYPRE_Int *none_on_other_ranks = lengths + stencil->size;
    duet_hypre->HYPRE_IJMatrixSetDiagOffdSizes(entries, lengths, none_on_other_ranks);
    duet_hypre->HYPRE_IJMatrixInitialize(entries);
    free(lengths);
    return DUET_OK;
}

static void set_row(HYPRE_IJMatrix entries, const duet_five_point *stencil, int cell) {
    int neighbours[DUET_LONGEST_ROW];
    double values[DUET_LONGEST_ROW];
    HYPRE_Int length = duet_five_point_row(stencil, cell, neighbours, values);
    HYPRE_BigInt row = cell, columns[DUET_LONGEST_ROW];
    for (int i = 0; i < length; i++) columns[i] = neighbours[i];
    duet_hypre->HYPRE_IJMatrixSetValues(entries, 1, &length, &row, columns, values);
}

static duet_status make_matrix(duet_algebraic *solver, const duet_five_point *stencil, duet_error *err) {
    const int last = stencil->size - 1;
    duet_hypre->HYPRE_IJMatrixCreate(duet_hypre->self, 0, last, 0, last, &solver->entries);
    duet_hypre->HYPRE_IJMatrixSetObjectType(solver->entries, HYPRE_PARCSR);
    DUET_TRY(reserve_rows(solver->entries, stencil, err));
    for (int cell = 0; cell <= last; cell++) set_row(solver->entries, stencil, cell);
    duet_hypre->HYPRE_IJMatrixAssemble(solver->entries);
    duet_hypre->HYPRE_IJMatrixGetObject(solver->entries, &solver->matrix);
    return DUET_OK;
}

static vector make_vector(int size) {
    vector made;
    duet_hypre->HYPRE_IJVectorCreate(duet_hypre->self, 0, size - 1, &made.entries);
    duet_hypre->HYPRE_IJVectorSetObjectType(made.entries, HYPRE_PARCSR);
    duet_hypre->HYPRE_IJVectorInitialize(made.entries);
    duet_hypre->HYPRE_IJVectorAssemble(made.entries);
    duet_hypre->HYPRE_IJVectorGetObject(made.entries, &made.object);
    return made;
}

static HYPRE_Solver make_cycle(void) {
    HYPRE_Solver cycle;
    duet_hypre->HYPRE_BoomerAMGCreate(&cycle);
    duet_hypre->HYPRE_BoomerAMGSetMaxIter(cycle, 1);
    duet_hypre->HYPRE_BoomerAMGSetTol(cycle, 0);
    duet_hypre->HYPRE_BoomerAMGSetMaxLevels(cycle, MOST_LEVELS);
    duet_hypre->HYPRE_BoomerAMGSetCoarsenType(cycle, RUGE_STUEBEN_COARSENING);
    duet_hypre->HYPRE_BoomerAMGSetInterpType(cycle, CLASSICAL_INTERPOLATION);
    duet_hypre->HYPRE_BoomerAMGSetCycleRelaxType(cycle, FORWARD_GAUSS_SEIDEL, ON_THE_WAY_DOWN);
    duet_hypre->HYPRE_BoomerAMGSetCycleRelaxType(cycle, BACKWARD_GAUSS_SEIDEL, ON_THE_WAY_UP);
    return cycle;
}

duet_status duet_algebraic_open(const duet_five_point *stencil, duet_algebraic **out, duet_error *err) {
    DUET_TRY(duet_check_room_to_solve(stencil->size, BYTES_PER_CELL, err));
    duet_algebraic *solver = duet_allocate(1, sizeof *solver, "the equations", err);
    if (!solver) return DUET_E_MEMORY;
    if (make_matrix(solver, stencil, err) != DUET_OK) {
        duet_hypre->HYPRE_IJMatrixDestroy(solver->entries);
        free(solver);
        return DUET_E_MEMORY;
    }
    solver->size = stencil->size;
    solver->right_side = make_vector(solver->size);
    solver->solution = make_vector(solver->size);
    solver->cycle = make_cycle();
    duet_hypre->HYPRE_ParCSRPCGCreate(duet_hypre->self, &solver->gradients);
    duet_hypre->HYPRE_ParCSRPCGSetPrecond(solver->gradients, duet_hypre->HYPRE_BoomerAMGSolve,
                                          duet_hypre->HYPRE_BoomerAMGSetup, solver->cycle);
    duet_hypre->HYPRE_ParCSRPCGSetup(solver->gradients, solver->matrix, solver->right_side.object,
                                     solver->solution.object);
    *out = solver;
    return DUET_OK;
}

void duet_algebraic_free(duet_algebraic *solver) {
    if (!solver) return;
    duet_hypre->HYPRE_ParCSRPCGDestroy(solver->gradients);
    duet_hypre->HYPRE_BoomerAMGDestroy(solver->cycle);
    duet_hypre->HYPRE_IJVectorDestroy(solver->solution.entries);
    duet_hypre->HYPRE_IJVectorDestroy(solver->right_side.entries);
    duet_hypre->HYPRE_IJMatrixDestroy(solver->entries);
    free(solver);
}

bool duet_algebraic_solve(duet_algebraic *solver, double *values, double tolerance, int most_iterations) {
    duet_hypre->HYPRE_IJVectorSetValues(solver->right_side.entries, solver->size, NULL, values);
    duet_hypre->HYPRE_ParVectorSetConstantValues(solver->solution.object, 0);
    duet_hypre_set_goal(solver->gradients, tolerance, most_iterations);
    duet_hypre->HYPRE_ParCSRPCGSolve(solver->gradients, solver->matrix, solver->right_side.object,
                                     solver->solution.object);
    if (!duet_hypre_has_converged(solver->gradients)) return false;
    duet_hypre->HYPRE_IJVectorGetValues(solver->solution.entries, solver->size, NULL, values);
    return true;
}
