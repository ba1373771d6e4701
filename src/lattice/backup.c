#include "lattice/backup.h"

#include "base/memory.h"
#include "problem/tight_cells.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_CELLS = 1 << 16 };

static const char PURPOSE[] = "a copy of the lattice";

static bool is_state(int array) {
    const int field = array - DUET_FIRST_FIELD_ARRAY;
    return field < DUET_EARLIER_UX || (field >= DUET_HALF_FLUX && field < DUET_HALF_DRAG) ||
           field == DUET_WALL_FLUX || (field >= DUET_HELD_DENSITY && field < DUET_REACTING_AREA);
}

duet_status duet_backup_open(duet_backup *backup, const duet_solver *solver, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    duet_backup_close(backup);
    *backup = (duet_backup){.step = solver->step, .ny = lattice->ny, .value_size = lattice->value_size};
    for (int array = 0; array < DUET_ARRAY_COUNT; array++)
        if (is_state(array) && duet_lattice_has_array(lattice, array))
            backup->arrays[backup->array_count++] = array;
    DUET_TRY(duet_row_store_open(&backup->store, solver->engine.type, backup->array_count * lattice->ny,
                                 lattice->nx * lattice->value_size, err));
    if (!solver->next) return DUET_OK;
    if (!(backup->next = duet_allocate(1, sizeof *backup, PURPOSE, err))) return DUET_E_MEMORY;
    return duet_backup_open(backup->next, solver->next, err);
}

void duet_backup_close(duet_backup *backup) {
    if (backup->next) duet_backup_close(backup->next);
    free(backup->next);
    duet_row_store_close(&backup->store);
    free(backup->links);
    *backup = (duet_backup){0};
}

duet_status duet_backup_move(const duet_backup *backup, size_t index, duet_interval rows, void *values,
                             duet_transfer way, duet_error *err) {
    rows.first += index * backup->ny;
    return duet_row_store_move(&backup->store, rows, values, way, err);
}

static duet_status take_alone(duet_backup *backup, duet_solver *solver, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    backup->reacted_until = solver->reacted_until;
    backup->first_compressed = solver->problem->scales.first_compressed;
    DUET_TRY(duet_list_links(solver, &backup->links, &backup->link_values, err));
    const size_t most = duet_size_min(duet_divide_up((size_t)16 * BLOCK_CELLS, lattice->nx), lattice->ny);
    void *block = duet_allocate(most, backup->store.row_bytes, PURPOSE, err);
    duet_status status = block ? DUET_OK : DUET_E_MEMORY;
    for (size_t i = 0; i < backup->array_count; i++) {
        for (size_t y = 0; y < lattice->ny && status == DUET_OK; y += most) {
            const duet_interval rows = {y, duet_size_min(most, lattice->ny - y)};
            status =
                duet_solver_move_rows(solver, backup->arrays[i], y, rows.count, block, DUET_TO_HOST, err);
            if (status == DUET_OK) status = duet_backup_move(backup, i, rows, block, DUET_FROM_HOST, err);
        }
    }
    free(block);
    return status;
}

duet_status duet_backup_take(duet_backup *backup, duet_solver *solver, duet_error *err) {
    DUET_TRY(duet_backup_open(backup, solver, err));
    for (; solver; solver = solver->next, backup = backup->next) DUET_TRY(take_alone(backup, solver, err));
    return DUET_OK;
}

duet_status duet_backup_set_links(duet_backup *backup, const double *links, size_t count, duet_error *err) {
    if (!(backup->links = duet_allocate(count, sizeof *links, "the links", err))) return DUET_E_MEMORY;
    backup->link_values = count;
    if (count > 0) memcpy(backup->links, links, count * sizeof *links);
    return DUET_OK;
}

void duet_backup_load_links(const duet_backup *backup, duet_solver *solver) {
    for (; solver; solver = solver->next, backup = backup->next)
        duet_restore_links(solver, backup->links, backup->link_values);
}

/* The resting value gives up any density that it held back. */
static void rescale_flow(double *f, const duet_rescaling *by) {
    double ghost = 0, momentum[2] = {0, 0}, scaled[DUET_Q] = {0};
    for (int i = 1; i < DUET_Q; i++) {
        ghost += (duet_is_axis(i) ? -1 : 4) * f[i] / 20;
        momentum[0] += duet_ex(i) * f[i];
        momentum[1] += duet_ey(i) * f[i];
    }
    for (int i = 1; i < DUET_Q; i++) {
        const double even = (f[i] + f[duet_opposite(i)]) / 2, of_ghost = duet_is_axis(i) ? -ghost : ghost,
                     of_momentum = 3 * duet_weight(i) * (duet_ex(i) * momentum[0] + duet_ey(i) * momentum[1]);
        scaled[i] = by->shear * (even - of_ghost) + by->ghost * of_ghost + by->momentum * of_momentum +
                    by->odd * (f[i] - even - of_momentum);
        scaled[0] -= scaled[i];
    }
    memcpy(f, scaled, sizeof scaled);
}

/* The resting value keeps what the cell holds beyond c times its mass. The diagonals carry no diffusion. */
static void rescale_scalar(double *const *values, size_t cell, const double *new_f,
                           const duet_rescaling *by) {
    double *const *g = values + DUET_Q, flux[DUET_Q];
    const double c = values[DUET_FIRST_FIELD_ARRAY + DUET_SCALAR][cell];
    for (int i = 0; i < DUET_Q; i++) flux[i] = g[i][cell] - c * values[i][cell];
    g[0][cell] = flux[0] + c * new_f[0];
    for (int i = 1; i < DUET_Q; i++) {
        const double even = (flux[i] + flux[duet_opposite(i)]) / 2,
                     scaled =
                         by->scalar_even * even + (duet_is_axis(i) ? by->scalar_odd : 1) * (flux[i] - even);
        g[0][cell] += flux[i] - scaled;
        g[i][cell] = c * new_f[i] + scaled;
    }
}

/* `values` has a row of cells for each array. What a tight cell's links hold beyond its equilibrium is
 * pressure. */
static void rescale_cell(double *const *values, size_t cell, bool is_tight, duet_rescaling by) {
    double *const *fields = values + DUET_FIRST_FIELD_ARRAY, f[DUET_Q];
    for (int i = 0; i < DUET_Q; i++) f[i] = values[i][cell] * (is_tight ? by.density : 1);
    if (!is_tight) rescale_flow(f, &by);
    if (values[DUET_Q]) rescale_scalar(values, cell, f, &by);
    for (int i = 0; i < DUET_Q; i++) values[i][cell] = f[i];
    fields[DUET_HELD_DENSITY][cell] = 0;
    fields[DUET_DENSITY][cell] *= by.density;
    fields[DUET_UX][cell] *= by.velocity;
    fields[DUET_UY][cell] *= by.velocity;
    if (fields[DUET_WALL_FLUX]) fields[DUET_WALL_FLUX][cell] *= by.velocity;
    if (fields[DUET_SURFACE_UPTAKE]) fields[DUET_SURFACE_UPTAKE][cell] *= by.velocity;
}

static duet_status load_block(const duet_backup *backup, duet_solver *solver, const duet_rescaling *rescaling,
                              duet_interval rows, double *memory, duet_error *err) {
    const size_t cells = rows.count * solver->mesh.lattice.nx;
    double *values[DUET_ARRAY_COUNT] = {0};
    float *singles = (float *)(memory + backup->array_count * cells);
    for (size_t i = 0; i < backup->array_count; i++) {
        double *own = values[backup->arrays[i]] = memory + i * cells;
        const bool is_single = backup->value_size == sizeof(float);
        DUET_TRY(duet_backup_move(backup, i, rows, is_single ? (void *)singles : own, DUET_TO_HOST, err));
        for (size_t cell = 0; is_single && cell < cells; cell++) own[cell] = singles[cell];
    }
    const double *tightness = solver->mesh.tightness;
    const size_t first_cell = rows.first * solver->mesh.lattice.nx;
#pragma omp parallel for schedule(static) if (backup->ny * solver->mesh.lattice.nx > 1 << 20)
    for (size_t cell = 0; cell < cells; cell++)
        if (rescaling && values[0])
            rescale_cell(values, cell, tightness && tightness[first_cell + cell] > DUET_TIGHT, *rescaling);
    for (const int *array = backup->arrays; array != backup->arrays + backup->array_count; array++)
        if (!rescaling || !rescaling->keeps_populations ||
            (*array >= DUET_FIRST_FIELD_ARRAY && *array != DUET_FIRST_FIELD_ARRAY + DUET_HELD_DENSITY))
            DUET_TRY(duet_solver_write_rows(solver, (duet_conversion){*array, 1, 0}, rows.first, rows.count,
                                            (duet_cells){.values = values[*array]}, err));
    return DUET_OK;
}

duet_status duet_backup_load(const duet_backup *backup, duet_solver *solver, const duet_rescaling *rescaling,
                             duet_error *err) {
    const size_t nx = solver->mesh.lattice.nx,
                 most = duet_size_min(duet_divide_up(BLOCK_CELLS, nx), backup->ny);
    double *memory = duet_allocate(most * nx, (backup->array_count + 1) * sizeof *memory, PURPOSE, err);
    duet_status status = memory ? DUET_OK : DUET_E_MEMORY;
    for (size_t y = 0; y < backup->ny && status == DUET_OK; y += most)
        status = load_block(backup, solver, rescaling,
                            (duet_interval){y, duet_size_min(most, backup->ny - y)}, memory, err);
    free(memory);
    solver->step = backup->step;
    solver->reacted_until = backup->reacted_until;
    if (status != DUET_OK || !solver->next) return status;
    return duet_backup_load(backup->next, solver->next, rescaling ? rescaling + 1 : NULL, err);
}

void duet_rescale_links(duet_backup *backup, duet_rescaling rescaling) {
    for (size_t at = 0; at < backup->link_values; at += DUET_LINK_COLUMNS) {
        backup->links[at + DUET_LINK_VOLUME] *= rescaling.velocity;
        backup->links[at + DUET_LINK_SCALAR] *= rescaling.velocity;
        backup->links[at + DUET_LINK_MOMENTUM] *= rescaling.density;
    }
    if (backup->next) duet_rescale_links(backup->next, rescaling);
}
