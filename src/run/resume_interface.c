#include "run/resume_interface.h"

#include "base/memory.h"
#include "kernels/physics/flow/phase_field_coefficients.h"

#include <stdlib.h>

/* Arrays of nx ny values. */
enum { MOVING, RESTING, CARRIED, ARRAYS };

static duet_status read_array(duet_solver *solver, int array, double *values, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    return duet_solver_read(solver, array, (duet_rect){0, 0, (int32_t)lattice->nx, (int32_t)lattice->ny},
                            values, err);
}

static duet_status convert(duet_solver *solver, size_t cells, double *const *a, duet_error *err) {
    const double light = solver->mesh.lattice.coefficients[DUET_LIGHT_DENSITY];
    DUET_TRY(read_array(solver, DUET_FIRST_FIELD_ARRAY + DUET_COMPOSITION, a[CARRIED], err));
    for (size_t cell = 0; cell < cells; cell++) a[CARRIED][cell] /= light + (1 - light) * a[CARRIED][cell];
    DUET_TRY(read_array(solver, DUET_Q, a[RESTING], err));
    for (int i = 1; i < DUET_Q; i++) {
        DUET_TRY(read_array(solver, DUET_Q + i, a[MOVING], err));
        for (size_t cell = 0; cell < cells; cell++) a[RESTING][cell] += a[MOVING][cell];
        DUET_TRY(read_array(solver, i, a[MOVING], err));
        for (size_t cell = 0; cell < cells; cell++) {
            a[MOVING][cell] *= a[CARRIED][cell];
            a[RESTING][cell] -= a[MOVING][cell];
        }
        DUET_TRY(duet_solver_write(solver, (duet_conversion){DUET_Q + i, 1, 0},
                                   (duet_cells){.values = a[MOVING]}, err));
    }
    return duet_solver_write(solver, (duet_conversion){DUET_Q, 1, 0}, (duet_cells){.values = a[RESTING]},
                             err);
}

duet_status duet_adopt_interface(duet_solver *solver, duet_error *err) {
    const size_t cells = solver->mesh.lattice.nx * solver->mesh.lattice.ny;
    double *memory = duet_allocate(cells, ARRAYS * sizeof *memory, "the earlier interface", err);
    if (!memory) return DUET_E_MEMORY;
    double *const arrays[ARRAYS] = {memory, memory + cells, memory + 2 * cells};
    const duet_status status = convert(solver, cells, arrays, err);
    free(memory);
    return status;
}
