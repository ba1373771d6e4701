#include "lattice/wall_numbers.h"

#include "base/memory.h"
#include "lattice/wall_force.h"
#include "problem/conductors.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_CELLS = 1 << 18, LEAST_SHARED_CELLS = 1 << 16 };

/* `values` holds that many rows of each array in turn. */
static duet_status fill_rows(const duet_solver *solver, const duet_wall_arrays *arrays, size_t first_row,
                             size_t rows, double *values, duet_error *err) {
    const duet_geometry *geometry =
        arrays->has_conductors ? duet_carriers_of(solver->problem) : &solver->problem->geometry;
    const size_t nx = geometry->nx;
    duet_status status = DUET_OK;
#pragma omp parallel for schedule(dynamic) if (arrays->is_thread_safe && rows * nx > LEAST_SHARED_CELLS)
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < (size_t)arrays->count; i++)
            memset(values + (i * rows + row) * nx, 0, nx * sizeof *values);
        for (size_t x = 0, cell = (first_row + row) * nx; x < nx && status == DUET_OK; x++, cell++) {
            const unsigned walls = solver->mesh.lattice.walls[cell];
            if (!walls || geometry->solid[cell]) continue;
            double found[DUET_MOST_WALL_NUMBERS] = {0};
            const duet_status finding = arrays->find(arrays->context, x, first_row + row, walls, found, err);
            if (finding != DUET_OK) status = finding;
            for (size_t i = 0; i < (size_t)arrays->count; i++) values[(i * rows + row) * nx + x] = found[i];
        }
    }
    return status;
}

duet_status duet_solver_write_walls(duet_solver *solver, const duet_wall_arrays *arrays, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const size_t block_rows = duet_size_min(duet_divide_up(BLOCK_CELLS, lattice->nx), lattice->ny);
    double *values =
        duet_allocate(block_rows * lattice->nx, (size_t)arrays->count * sizeof *values, "the walls", err);
    duet_status status = values ? DUET_OK : DUET_E_MEMORY;
    for (size_t y = 0; y < lattice->ny && status == DUET_OK; y += block_rows) {
        const size_t rows = duet_size_min(block_rows, lattice->ny - y);
        status = fill_rows(solver, arrays, y, rows, values, err);
        for (int i = 0; i < arrays->count && status == DUET_OK; i++) {
            const duet_conversion array = {DUET_FIRST_FIELD_ARRAY + (int)arrays->first + i, 1, 0};
            if (duet_lattice_has_array(lattice, array.array))
                status = duet_solver_write_rows(
                    solver, array, y, rows, (duet_cells){.values = values + (size_t)i * rows * lattice->nx},
                    err);
        }
    }
    free(values);
    return status;
}

static duet_status find_force(const void *context, size_t x, size_t y, unsigned walls, double *values,
                              duet_error *err) {
    (void)walls, (void)err;
    const duet_solver *solver = context;
    const duet_wall_force force =
        duet_wall_force_at(&solver->problem->geometry, solver->mesh.lattice.walls, x, y);
    for (int i = 1; i < DUET_Q; i++) {
        double *held_back = values + (duet_is_axis(i) ? 0 : 2);
        held_back[0] -= duet_ex(i) * force.of_link[i];
        held_back[1] -= duet_ey(i) * force.of_link[i];
    }
    return DUET_OK;
}

static duet_status find_exchange(const void *context, size_t x, size_t y, unsigned walls, double *values,
                                 duet_error *err) {
    const duet_exchange_setting *setting = context;
    double conductance = 0, supply = 0, in_fluid = 0, reacting = 0;
    bool has_set_flux = false;
    for (int i = 1; duet_is_axis(i); i++) {
        duet_face_exchange face = {0};
        if (duet_bounces(walls, i))
            DUET_TRY(duet_exchange_through(setting, duet_way_to_wall((duet_link_place){(int)x, (int)y, i}),
                                           &face, err));
        if (!face.signal) continue;
        if (!duet_varies_in_time(face.signal))
            supply += face.scale * (duet_value_at(face.signal, face.at[0], face.at[1], 0) - face.offset);
        if (!isfinite(supply)) return duet_undefined_signal(face.signal, face.at, 0, err);
        conductance += face.conductance;
        in_fluid += face.conductance * face.fluid_share;
        reacting += face.reacts ? face.conductance : 0;
        has_set_flux |= face.conductance == 0 && face.scale != 0;
    }
    const duet_problem *problem = setting->problem;
    const double capacity = duet_cells_at(setting->capacity, y * problem->geometry.nx + x);
    values[0] = conductance / (capacity + conductance);
    values[1] = -supply * capacity / (capacity + conductance);
    if (conductance == 0) return DUET_OK;
    values[2] = has_set_flux ? 0 : in_fluid / conductance; /* dispersion must leave that flux as it is */
    values[3] = reacting / conductance;
    return DUET_OK;
}

static bool is_plain(const duet_condition *condition) {
    return condition->scalar.kind == DUET_VALUE_NUMBER && condition->transfer.kind == DUET_VALUE_NUMBER;
}

static duet_status write_exchange(duet_solver *solver, duet_error *err) {
    const duet_case *spec = solver->problem->spec;
    duet_exchange_setting setting;
    duet_wall_arrays arrays = {DUET_WALL_RATE, DUET_WALL_FLUX - DUET_WALL_RATE, find_exchange, &setting,
                               .is_thread_safe = is_plain(&spec->geometry.condition)};
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        arrays.is_thread_safe &= is_plain(&spec->geometry.shapes[i].condition);
    duet_status status = duet_exchange_open(solver->problem, solver->stage, &setting, err);
    if (status == DUET_OK) status = duet_solver_write_walls(solver, &arrays, err);
    duet_exchange_close(&setting);
    return status;
}

duet_status duet_write_wall_numbers(duet_solver *solver, duet_error *err) {
    const unsigned kinds = solver->mesh.lattice.wall_kinds;
    if (kinds & DUET_CURVED_WALLS)
        DUET_TRY(duet_solver_write_walls(solver,
                                         &(duet_wall_arrays){DUET_WALL_FORCE, DUET_WALL_FORCE_PARTS,
                                                             find_force, solver, .is_thread_safe = true},
                                         err));
    return kinds & DUET_EXCHANGING_WALLS ? write_exchange(solver, err) : DUET_OK;
}
