#include "lattice/nonequilibrium.h"

#include "base/memory.h"
#include "problem/conductors.h"
#include "problem/hydrostatics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Arrays of nx ny values. f and g hold one direction at a time. */
enum { F, G, F_SUM, G_SUM, SCALAR_BEFORE, SCALAR_AFTER, RETAINED, ARRAYS };

typedef struct {
    duet_solver *from, *to; /* may be one */
    const duet_field_change *change;
    double f_scale; /* between their lattice units */
    size_t cells;
    double *arrays[ARRAYS];
    duet_error *err;
} transfer;

static duet_status read_array(duet_solver *solver, int array, double *values, duet_error *err) {
    const duet_lattice *lattice = &solver->mesh.lattice;
    if (duet_lattice_has_array(lattice, array))
        return duet_solver_read(solver, array, (duet_rect){0, 0, (int32_t)lattice->nx, (int32_t)lattice->ny},
                                values, err);
    memset(values, 0, lattice->nx * lattice->ny * sizeof *values);
    return DUET_OK;
}

static duet_status write_array(duet_solver *solver, int array, double *values, duet_error *err) {
    if (!duet_lattice_has_array(&solver->mesh.lattice, array)) return DUET_OK;
    return duet_solver_write(solver, (duet_conversion){array, 1, 0}, (duet_cells){.values = values}, err);
}

/* The fluid cell along a direction, or else the cell itself. */
static size_t neighbour(const duet_geometry *geometry, size_t cell, int i) {
    const size_t next = duet_geometry_neighbour(geometry, cell, duet_ex(i), duet_ey(i));
    return next == SIZE_MAX || geometry->solid[next] ? cell : next;
}

/* The share of a cell's flux that still fits: the part of its old differences that the new ones repeat. That
 * is exact for a factor below 1 and for an added constant. Near a moved interface, nothing fits. */
static double retained_share(const duet_geometry *geometry, const duet_field_change *change, size_t cell) {
    double shared = 0, old = 0;
    for (int i = 0; i < DUET_Q; i++) {
        const size_t next = neighbour(geometry, cell, i);
        if (change->field->shapes_interface && change->after[next] != change->before[next]) return 0;
        const double difference = change->before[next] - change->before[cell];
        shared += difference * (change->after[next] - change->after[cell]);
        old += difference * difference;
    }
    return change->field->is_carried && old > 0 ? fmin(fmax(shared / old, 0), 1) : 1;
}

/* After a collision, a population holds the equilibrium of half a link ahead, less a term in tau - 1/2 that
 * is worth one step. This is the change to there of what the field has gained, in lattice units. */
static double gain_half_a_link_ahead(const transfer *t, size_t cell, int i, double unit) {
    const duet_geometry *geometry = &t->to->problem->geometry;
    const size_t ahead = neighbour(geometry, cell, i), behind = neighbour(geometry, cell, duet_opposite(i));
    const double *before = t->change->before, *after = t->change->after;
    return (after[ahead] - after[behind] - t->arrays[RETAINED][cell] * (before[ahead] - before[behind])) /
           (4 * unit);
}

static double resting_weight(const duet_solver *solver, int i) {
    return solver->mesh.lattice
        .coefficients[duet_is_axis(i) ? DUET_SCALAR_WEIGHT : DUET_SCALAR_DIAGONAL_WEIGHT];
}

/* 0 for a part that does not carry over. */
static double scale_of_g(const transfer *t, int i) {
    if (t->to->problem->physics.fluid_count > 1) return 1;
    return resting_weight(t->from, i) > 0 ? resting_weight(t->to, i) / resting_weight(t->from, i) : 0;
}

/* What the changed field is multiplied by in the equilibrium's part of direction i that its gradient acts on.
 */
static double weight_in_equilibrium(const transfer *t, int i) {
    const duet_field *field = t->change ? t->change->field : NULL;
    if (!field || field->shapes_interface) return 0;
    if (field->is_carried) return i ? resting_weight(t->to, i) : 0;
    if (t->to->problem->physics.fluid_count > 1) return 0; /* whose inertia differs from link to link */
    return 3 * duet_weight(i) *
           (field->array == DUET_UX   ? duet_ex(i)
            : field->array == DUET_UY ? duet_ey(i)
                                      : 0);
}

/* A scalar's g holds c times f, with that part of f. The resting values keep each cell's sums. */
static void convert_direction(const transfer *t, int i) {
    double *const *a = t->arrays;
    const duet_field *field = t->change ? t->change->field : NULL;
    const double weight = weight_in_equilibrium(t, i),
                 unit = field ? field->conversion(t->to->problem, field).scale : 1;
    const uint8_t *solid = t->from->problem->geometry.solid;
    const bool has_flow = t->to->stage->steps_f;
    const double g_scale = scale_of_g(t, i);
    for (size_t cell = 0; cell < t->cells; cell++) {
        if (solid[cell]) {
            a[G][cell] *= t->f_scale; /* a conductor's flux in a step */
            continue;
        }
        const double gain = weight != 0 ? weight * gain_half_a_link_ahead(t, cell, i, unit) : 0;
        const double retained = a[RETAINED][cell], flux = a[G][cell] - a[SCALAR_BEFORE][cell] * a[F][cell];
        const double f_gain = field && !field->is_carried ? gain : 0;
        const double f =
            has_flow ? t->f_scale * (field && field->shapes_interface ? retained : 1) * a[F][cell] + f_gain
                     : 0;
        const double g = g_scale * retained * flux + a[SCALAR_AFTER][cell] * f + (gain - f_gain);
        a[F_SUM][cell] -= f_gain;
        a[G_SUM][cell] += (t->from == t->to ? flux : 0) + a[SCALAR_AFTER][cell] * (f - f_gain);
        a[F][cell] = i ? f : f + a[F_SUM][cell];
        a[G][cell] = i ? g : a[G_SUM][cell];
        a[G_SUM][cell] -= g;
    }
}

static duet_status read_scalar(duet_solver *solver, double *values, duet_error *err) {
    return solver->problem->physics.fluid_count == 1
               ? read_array(solver, DUET_FIRST_FIELD_ARRAY + DUET_SCALAR, values, err)
               : DUET_OK;
}

static duet_status subtract_equilibrium(const transfer *t) {
    /* The job reads the neighbours' composition, and only a write renews its copies across seams and cuts. */
    for (int part = 0; part < duet_component_count(t->from->mesh.lattice.variant); part++) {
        DUET_TRY(read_array(t->from, DUET_FIRST_FIELD_ARRAY + DUET_COMPOSITION + part, t->arrays[F], t->err));
        DUET_TRY(
            write_array(t->from, DUET_FIRST_FIELD_ARRAY + DUET_COMPOSITION + part, t->arrays[F], t->err));
    }
    return t->from->backend->type->run_job(t->from->backend, DUET_JOB_SUBTRACT_EQUILIBRIUM, NULL, t->err);
}

static duet_status write_change(const transfer *t) {
    const duet_field *field = t->change->field;
    const duet_conversion conversion = field->conversion(t->to->problem, field);
    const uint8_t *solid = duet_geometry_of_field(t->to->problem, field)->solid;
    const size_t nx = t->to->problem->geometry.nx;
    for (size_t cell = 0; cell < t->cells; cell++)
        t->arrays[F][cell] = solid[cell] ? conversion.offset
                                         : t->change->after[cell] - duet_hydrostatic_in(t->to->problem, field,
                                                                                        cell % nx, cell / nx);
    return duet_solver_write(t->to, conversion, (duet_cells){.values = t->arrays[F]}, t->err);
}

static duet_status carry_over(const transfer *t) {
    double *const *a = t->arrays;
    const duet_geometry *geometry = &t->to->problem->geometry;
    for (size_t cell = 0; cell < t->cells; cell++)
        a[RETAINED][cell] =
            t->change && !geometry->solid[cell] ? retained_share(geometry, t->change, cell) : 1;
    DUET_TRY(read_scalar(t->from, a[SCALAR_BEFORE], t->err));
    DUET_TRY(subtract_equilibrium(t));
    if (t->change && t->from == t->to) DUET_TRY(write_change(t));
    DUET_TRY(read_scalar(t->to, a[SCALAR_AFTER], t->err));
    for (int i = DUET_Q - 1; i >= 0; i--) {
        DUET_TRY(read_array(t->from, i, a[F], t->err));
        DUET_TRY(read_array(t->from, DUET_Q + i, a[G], t->err));
        convert_direction(t, i);
        DUET_TRY(write_array(t->to, i, a[F], t->err));
        DUET_TRY(write_array(t->to, DUET_Q + i, a[G], t->err));
    }
    return t->to->backend->type->run_job(t->to->backend, DUET_JOB_ADD_EQUILIBRIUM, NULL, t->err);
}

static duet_status carry_over_with_memory(transfer t) {
    t.cells = t.to->mesh.lattice.nx * t.to->mesh.lattice.ny;
    double *memory = duet_allocate(t.cells, ARRAYS * sizeof *memory, "the stress and the flux", t.err);
    if (!memory) return DUET_E_MEMORY;
    for (size_t i = 0; i < ARRAYS; i++) t.arrays[i] = memory + i * t.cells;
    const duet_status status = carry_over(&t);
    free(memory);
    return status;
}

duet_status duet_solver_change(duet_solver *solver, const duet_field_change *change, duet_error *err) {
    return carry_over_with_memory((transfer){solver, solver, change, 1, .err = err});
}

duet_status duet_solver_inherit(duet_solver *solver, duet_solver *earlier, const duet_field_change *change,
                                duet_error *err) {
    const duet_physics *now = &solver->problem->physics, *then = &earlier->problem->physics;
    if (solver->mesh.lattice.variant == DUET_FIELDS_ALONE ||
        earlier->mesh.lattice.variant == DUET_FIELDS_ALONE)
        return DUET_OK;
    if (now->flow_kind != then->flow_kind ||
        now->fluids[1].density / now->fluids[0].density != then->fluids[1].density / then->fluids[0].density)
        return DUET_OK; /* its populations meant something else */
    const double f_scale =
        duet_flow_units(earlier->problem).velocity / duet_flow_units(solver->problem).velocity;

    /* A new species has no flux to inherit, but its flow must be the others'. */
    for (const duet_solver *each = solver, *old = earlier; each || old; each = each->next, old = old->next)
        if (!each || !old ||
            strcmp(duet_own_species_name(each->problem->spec), duet_own_species_name(old->problem->spec)) !=
                0)
            return DUET_OK;
    for (; solver; solver = solver->next, earlier = earlier->next) {
        const bool is_of_another =
            change && change->field->is_carried && change->field->species != solver->problem->physics.species;
        DUET_TRY(carry_over_with_memory(
            (transfer){earlier, solver, is_of_another ? NULL : change, f_scale, .err = err}));
    }
    return DUET_OK;
}
