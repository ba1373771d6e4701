/* Moves a solver's arrays to and from the host, converting precision and units on the way. */
#include "base/memory.h"
#include "lattice/solver.h"
#include "problem/conductors.h"
#include "problem/hydrostatics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static double value_at(const void *values, size_t size, size_t i) {
    return size == sizeof(float) ? ((const float *)values)[i] : ((const double *)values)[i];
}

/* Single precision holds no denormals, here as in the kernels. */
static void set_value(void *values, size_t size, size_t i, double value) {
    if (size == sizeof(float))
        ((float *)values)[i] = fabs(value) < FLT_MIN ? 0 : (float)value;
    else
        ((double *)values)[i] = value;
}

static duet_rect whole_rows(const duet_solver *solver, size_t first_row, size_t rows) {
    return (duet_rect){0, (int32_t)first_row, (int32_t)solver->mesh.lattice.nx, (int32_t)rows};
}

/* The cells where an array means nothing. */
static const uint8_t *solids_of(const duet_solver *solver, int array) {
    const bool is_of_scalar = (array >= DUET_Q && array < DUET_POPULATIONS) ||
                              array == DUET_FIRST_FIELD_ARRAY + DUET_SCALAR ||
                              array == DUET_FIRST_FIELD_ARRAY + DUET_EARLIER_SCALAR;
    return is_of_scalar ? duet_carriers_of(solver->problem)->solid : solver->problem->geometry.solid;
}

duet_status duet_solver_move_rows(duet_solver *solver, int array, size_t first_row, size_t rows, void *values,
                                  duet_transfer way, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    const uint8_t *solid = solids_of(solver, array) + first_row * lattice->nx;
    DUET_TRY(solver->backend->type->move_array(solver->backend, array, whole_rows(solver, first_row, rows),
                                               values, way, err));
    for (size_t i = 0; way == DUET_TO_HOST && i < rows * lattice->nx; i++)
        if (solid[i]) set_value(values, lattice->value_size, i, 0);
    return DUET_OK;
}

static void convert_rows(const duet_solver *solver, const duet_field *field, duet_rect rect,
                         const void *stored, void *values, size_t size) {
    const duet_problem *problem = solver->problem;
    const duet_conversion conversion = field->conversion(problem, field);
    const double *force = problem->spec->flow.acceleration;
    const bool has_weight = force[0] != 0 || force[1] != 0;
    const uint8_t *solid = solids_of(solver, conversion.array) + (size_t)rect.y * problem->geometry.nx;
    for (size_t y = (size_t)rect.y, i = 0; y < (size_t)rect.y + (size_t)rect.height; y++) {
        for (size_t x = 0; x < (size_t)rect.width; x++, i++) {
            const double base =
                conversion.offset + (has_weight ? duet_hydrostatic_in(problem, field, x, y) : 0);
            set_value(values, size, i,
                      solid[i]
                          ? 0
                          : base + conversion.scale * value_at(stored, solver->mesh.lattice.value_size, i));
        }
    }
}

duet_status duet_solver_output_rows(duet_solver *solver, const duet_field *field, duet_interval rows,
                                    void *values, size_t size, duet_error *err) {
    solver = duet_species_solver(solver, field->species);
    const duet_lattice *lattice = &solver->mesh.lattice;
    for (size_t i = 0; field->on_host && i < rows.count * lattice->nx; i++)
        set_value(values, size, i, field->on_host(solver->problem, rows.first * lattice->nx + i));
    if (field->on_host) return DUET_OK;
    const duet_rect rect = whole_rows(solver, rows.first, rows.count);
    void *stored = size == lattice->value_size
                       ? values
                       : duet_allocate(rows.count * lattice->nx, lattice->value_size, "a block of rows", err);
    if (!stored) return DUET_E_MEMORY;
    const duet_status status = solver->backend->type->move_array(
        solver->backend, field->conversion(solver->problem, field).array, rect, stored, DUET_TO_HOST, err);
    if (status == DUET_OK) convert_rows(solver, field, rect, stored, values, size);
    if (stored != values) free(stored);
    return status;
}

duet_status duet_solver_read(duet_solver *solver, int array, duet_rect rect, double *values,
                             duet_error *err) {
    const duet_geometry *geometry = &solver->problem->geometry;
    const size_t size = solver->mesh.lattice.value_size, width = (size_t)rect.width,
                 height = (size_t)rect.height;
    void *stored = duet_allocate(width * height, size, "a block of cells", err);
    if (!stored) return DUET_E_MEMORY;
    const duet_status status =
        solver->backend->type->move_array(solver->backend, array, rect, stored, DUET_TO_HOST, err);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *solid = solids_of(solver, array) + ((size_t)rect.y + y) * geometry->nx + rect.x;
        for (size_t x = 0; x < width; x++)
            values[y * width + x] = solid[x] ? 0 : value_at(stored, size, y * width + x);
    }
    free(stored);
    return status;
}

duet_status duet_solver_read_rows(duet_solver *solver, int array, duet_interval rows, double *values,
                                  duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    for (size_t done = 0, count; done < rows.count; done += count) {
        const size_t y = (rows.first + done) % lattice->ny;
        count = duet_size_min(rows.count - done, lattice->ny - y);
        DUET_TRY(duet_solver_read(solver, array,
                                  (duet_rect){0, (int32_t)y, (int32_t)lattice->nx, (int32_t)count},
                                  values + done * lattice->nx, err));
    }
    return DUET_OK;
}

duet_status duet_solver_write_rows(duet_solver *solver, duet_conversion conversion, size_t first_row,
                                   size_t rows, duet_cells cells, duet_error *err) {
    enum { BLOCK_CELLS = 1 << 20 };
    const duet_lattice *lattice = &solver->mesh.lattice;
    const size_t block_rows = duet_size_min(duet_divide_up(BLOCK_CELLS, lattice->nx), rows);
    void *block = duet_allocate(block_rows * lattice->nx, lattice->value_size, "a block of rows", err);
    duet_status status = block ? DUET_OK : DUET_E_MEMORY;
    for (size_t y = 0; y < rows && status == DUET_OK; y += block_rows) {
        const size_t now = duet_size_min(block_rows, rows - y);
        for (size_t i = 0; (cells.values || y == 0) && i < now * lattice->nx; i++)
            set_value(block, lattice->value_size, i,
                      (duet_cells_at(cells, y * lattice->nx + i) - conversion.offset) / conversion.scale);
        status =
            duet_solver_move_rows(solver, conversion.array, first_row + y, now, block, DUET_FROM_HOST, err);
    }
    free(block);
    return status;
}

duet_status duet_solver_write(duet_solver *solver, duet_conversion conversion, duet_cells cells,
                              duet_error *err) {
    return duet_solver_write_rows(solver, conversion, 0, solver->mesh.lattice.ny, cells, err);
}

duet_status duet_solver_write_and_free(duet_solver *solver, duet_status status, duet_conversion conversion,
                                       const duet_cells *cells, duet_error *err) {
    if (status == DUET_OK) status = duet_solver_write(solver, conversion, *cells, err);
    free(cells->values);
    return status;
}
