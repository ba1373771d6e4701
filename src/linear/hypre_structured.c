#include "linear/hypre_structured.h"

#include "base/memory.h"
#include "linear/hypre_library.h"
#include "linear/room.h"

#include <stdlib.h>

enum { BYTES_PER_CELL = 160 };
enum { RED_BLACK_GAUSS_SEIDEL = 2, FIVE_POINT_COARSE_GRIDS = 1 };

struct duet_structured {
    HYPRE_Int first[3], last[3];
    HYPRE_StructGrid grid;
    HYPRE_StructMatrix matrix;
    HYPRE_StructVector right_side, solution;
    HYPRE_StructSolver gradients, cycle;
};

static void make_grid(duet_structured *solver, duet_grid_layout layout) {
    HYPRE_Int periods[3] = {layout.periodic[0] ? layout.nx : 0, layout.periodic[1] ? layout.ny : 0};
    solver->last[0] = layout.nx - 1;
    solver->last[1] = layout.ny - 1;
    duet_hypre->HYPRE_StructGridCreate(duet_hypre->self, 2, &solver->grid);
    duet_hypre->HYPRE_StructGridSetExtents(solver->grid, solver->first, solver->last);
    duet_hypre->HYPRE_StructGridSetPeriodic(solver->grid, periods);
    duet_hypre->HYPRE_StructGridAssemble(solver->grid);
}

static void make_matrix(duet_structured *solver, const duet_five_point *stencil) {
    HYPRE_Int offsets[][3] = {{0, 0}, {-1, 0}, {0, -1}},
              entries[] = {0, 1, 2}; /* as in a duet_five_point_cell */
    HYPRE_StructStencil shape;
    duet_hypre->HYPRE_StructStencilCreate(2, DUET_COUNT(entries), &shape);
    for (size_t i = 0; i < DUET_COUNT(entries); i++)
        duet_hypre->HYPRE_StructStencilSetElement(shape, entries[i], offsets[i]);
    duet_hypre->HYPRE_StructMatrixCreate(duet_hypre->self, solver->grid, shape, &solver->matrix);
    duet_hypre->HYPRE_StructMatrixSetSymmetric(solver->matrix, 1);
    duet_hypre->HYPRE_StructMatrixInitialize(solver->matrix);
    duet_hypre->HYPRE_StructMatrixSetBoxValues(solver->matrix, solver->first, solver->last,
                                               DUET_COUNT(entries), entries, (double *)stencil->cells);
    duet_hypre->HYPRE_StructMatrixAssemble(solver->matrix);
    duet_hypre->HYPRE_StructStencilDestroy(shape);
}

static HYPRE_StructVector make_vector(HYPRE_StructGrid grid) {
    HYPRE_StructVector vector;
    duet_hypre->HYPRE_StructVectorCreate(duet_hypre->self, grid, &vector);
    duet_hypre->HYPRE_StructVectorInitialize(vector);
    duet_hypre->HYPRE_StructVectorAssemble(vector);
    return vector;
}

static HYPRE_StructSolver make_cycle(void) {
    HYPRE_StructSolver cycle;
    duet_hypre->HYPRE_StructPFMGCreate(duet_hypre->self, &cycle);
    duet_hypre->HYPRE_StructPFMGSetMaxIter(cycle, 1);
    duet_hypre->HYPRE_StructPFMGSetTol(cycle, 0);
    duet_hypre->HYPRE_StructPFMGSetZeroGuess(cycle);
    duet_hypre->HYPRE_StructPFMGSetRelaxType(cycle, RED_BLACK_GAUSS_SEIDEL);
    duet_hypre->HYPRE_StructPFMGSetRAPType(cycle, FIVE_POINT_COARSE_GRIDS);
    return cycle;
}

duet_status duet_structured_open(const duet_five_point *stencil, duet_structured **out, duet_error *err) {
    DUET_TRY(duet_check_room_to_solve(stencil->size, BYTES_PER_CELL, err));
    duet_structured *solver = *out = duet_allocate(1, sizeof *solver, "the equations", err);
    if (!solver) return DUET_E_MEMORY;
    make_grid(solver, stencil->layout);
    make_matrix(solver, stencil);
    solver->right_side = make_vector(solver->grid);
    solver->solution = make_vector(solver->grid);
    solver->cycle = make_cycle();
    duet_hypre->HYPRE_StructPCGCreate(duet_hypre->self, &solver->gradients);
    duet_hypre->HYPRE_StructPCGSetPrecond(solver->gradients, duet_hypre->HYPRE_StructPFMGSolve,
                                          duet_hypre->HYPRE_StructPFMGSetup, solver->cycle);
    duet_hypre->HYPRE_StructPCGSetup(solver->gradients, solver->matrix, solver->right_side, solver->solution);
    return DUET_OK;
}

void duet_structured_free(duet_structured *solver) {
    if (!solver) return;
    duet_hypre->HYPRE_StructPCGDestroy(solver->gradients);
    duet_hypre->HYPRE_StructPFMGDestroy(solver->cycle);
    duet_hypre->HYPRE_StructVectorDestroy(solver->solution);
    duet_hypre->HYPRE_StructVectorDestroy(solver->right_side);
    duet_hypre->HYPRE_StructMatrixDestroy(solver->matrix);
    duet_hypre->HYPRE_StructGridDestroy(solver->grid);
    free(solver);
}

bool duet_structured_solve(duet_structured *solver, double *values, double tolerance, int most_iterations) {
    duet_hypre->HYPRE_StructVectorSetBoxValues(solver->right_side, solver->first, solver->last, values);
    duet_hypre->HYPRE_StructVectorSetConstantValues(solver->solution, 0);
    duet_hypre_set_goal((HYPRE_Solver)solver->gradients, tolerance, most_iterations);
    duet_hypre->HYPRE_StructPCGSolve(solver->gradients, solver->matrix, solver->right_side, solver->solution);
    if (!duet_hypre_has_converged((HYPRE_Solver)solver->gradients)) return false;
    duet_hypre->HYPRE_StructVectorGetBoxValues(solver->solution, solver->first, solver->last, values);
    return true;
}
