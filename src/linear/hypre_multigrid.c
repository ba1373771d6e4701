/* Tries the structured cycle where it may suit, and otherwise takes the algebraic one. */
#include "linear/multigrid.h"

#include "base/memory.h"
#include "linear/hypre_algebraic.h"
#include "linear/hypre_library.h"
#include "linear/hypre_structured.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Across sharper jumps the structured cycle often stalls, and an error hardly shows in the residual. */
static const double SHARPEST_STRUCTURED_JUMP = 1e6;

/* An algebraic solve costs about 90 structured iterations with its set-up, and 40 without. */
enum { MOST_STRUCTURED_ITERATIONS = 90, MOST_TRIAL_ITERATIONS = 40, MOST_ALGEBRAIC_ITERATIONS = 200 };
static const double TRIAL_TOLERANCE = 1e-8;

enum { MOST_CELLS = 1 << 27 }; /* hypre counts a level's entries in ints */

struct duet_multigrid {
    duet_five_point stencil; /* with cells until the algebraic cycle is made */
    bool is_solved_often;
    duet_structured *structured;
    duet_algebraic *algebraic;
};

bool duet_multigrid_is_built(void) { return true; }

/* PFMG coarsens a periodic line only while its length is even. */
static bool halves_to_the_end(int length, bool is_periodic) {
    return !is_periodic || (length > 2 && (length & (length - 1)) == 0);
}

static bool may_be_structured(const duet_five_point *stencil) {
    const duet_grid_layout layout = stencil->layout;
    return halves_to_the_end(layout.nx, layout.periodic[0]) &&
           halves_to_the_end(layout.ny, layout.periodic[1]) &&
           duet_five_point_sharpest_jump(stencil) <= SHARPEST_STRUCTURED_JUMP;
}

static void drop_structured(duet_multigrid *multigrid) {
    duet_structured_free(multigrid->structured);
    multigrid->structured = NULL;
}

static duet_status need_algebraic(duet_multigrid *multigrid, duet_error *err) {
    if (multigrid->algebraic) return DUET_OK;
    DUET_TRY(duet_algebraic_open(&multigrid->stencil, &multigrid->algebraic, err));
    free(multigrid->stencil.cells);
    multigrid->stencil.cells = NULL;
    return DUET_OK;
}

/* Equations that are solved often choose their cycle once, on a source of their own, so that a solve does not
 * depend on earlier ones and a resumed run keeps its bits. */
static duet_status try_structured(duet_multigrid *multigrid, duet_error *err) {
    const duet_five_point *stencil = &multigrid->stencil;
    double *source = duet_allocate((size_t)stencil->size, sizeof *source, "the equations", err);
    if (!source) return DUET_E_MEMORY;
    for (int cell = 0; cell < stencil->size; cell++) source[cell] = stencil->cells[cell].diagonal;
    if (!duet_structured_solve(multigrid->structured, source, TRIAL_TOLERANCE, MOST_TRIAL_ITERATIONS))
        drop_structured(multigrid);
    free(source);
    return DUET_OK;
}

static duet_status make_cycle(duet_multigrid *multigrid, duet_error *err) {
    if (may_be_structured(&multigrid->stencil)) {
        DUET_TRY(duet_structured_open(&multigrid->stencil, &multigrid->structured, err));
        if (multigrid->is_solved_often) DUET_TRY(try_structured(multigrid, err));
    }
    return multigrid->structured ? DUET_OK : need_algebraic(multigrid, err);
}

duet_status duet_multigrid_open(const duet_matrix *matrix, duet_grid_layout layout, bool is_solved_often,
                                duet_multigrid **out, duet_error *err) {
    duet_multigrid *multigrid = *out = duet_allocate(1, sizeof *multigrid, "the equations", err);
    if (!multigrid) return DUET_E_MEMORY;
    if (matrix->size > MOST_CELLS)
        return duet_fail(err, DUET_E_INPUT,
                         "cannot solve for %d x %d cells: the most is %d. Use larger cells.", layout.nx,
                         layout.ny, MOST_CELLS);
    multigrid->is_solved_often = is_solved_often;
    DUET_TRY(duet_five_point_from_matrix(matrix, layout, &multigrid->stencil, err));
    DUET_TRY(duet_hypre_begin_turn(err));
    const duet_status status = make_cycle(multigrid, err);
    duet_hypre_end_turn();
    return status;
}

void duet_multigrid_free(duet_multigrid *multigrid) {
    if (!multigrid) return;
    duet_error ignored; /* once MPI has ended, what hypre holds cannot be freed */
    if ((multigrid->structured || multigrid->algebraic) && duet_hypre_begin_turn(&ignored) == DUET_OK) {
        duet_structured_free(multigrid->structured);
        duet_algebraic_free(multigrid->algebraic);
        duet_hypre_end_turn();
    }
    free(multigrid->stencil.cells);
    free(multigrid);
}

static duet_status iterate(duet_multigrid *multigrid, double *values, double tolerance, duet_error *err) {
    if (multigrid->structured) {
        if (duet_structured_solve(multigrid->structured, values, tolerance, MOST_STRUCTURED_ITERATIONS))
            return DUET_OK;
        if (!multigrid->is_solved_often) drop_structured(multigrid);
    }
    DUET_TRY(need_algebraic(multigrid, err));
    if (duet_algebraic_solve(multigrid->algebraic, values, tolerance, MOST_ALGEBRAIC_ITERATIONS))
        return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "the equations of %d x %d cells did not converge to %g. Lessen the contrast between their "
        "coefficients.",
        multigrid->stencil.layout.nx, multigrid->stencil.layout.ny, tolerance);
}

/* NaN if any is. */
static double largest_size(const double *values, int count) {
    double largest = 0;
    for (int i = 0; i < count && !isnan(largest); i++)
        if (!(fabs(values[i]) <= largest)) largest = fabs(values[i]);
    return largest;
}

static void scale(double *values, int count, double factor) {
    for (int i = 0; i < count; i++) values[i] *= factor;
}

duet_status duet_multigrid_solve(duet_multigrid *multigrid, double *values, double tolerance,
                                 duet_error *err) {
    const int size = multigrid->stencil.size;
    const double largest = largest_size(values, size);
    if (!isfinite(largest))
        return duet_fail(err, DUET_E_INPUT, "a source in the equations is %g. Check the case's values.",
                         largest);
    if (largest == 0) return DUET_OK;
    DUET_TRY(duet_hypre_begin_turn(err));
    /* hypre squares the values, which must then neither overflow nor vanish. A power of two rounds nothing.
     */
    const double unit = ldexp(1, ilogb(fmax(largest, DBL_MIN)));
    scale(values, size, 1 / unit);
    const duet_status status = iterate(multigrid, values, tolerance, err);
    duet_hypre_end_turn();
    scale(values, size, unit);
    return status;
}
