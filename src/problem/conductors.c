#include "problem/conductors.h"

#include "base/memory.h"
#include "geometry/owners.h"
#include "kernels/d2q9.h"
#include "problem/sides.h"
#include "problem/survey.h"

#include <math.h>
#include <stdlib.h>

static const char PURPOSE[] = "the conducting solids";

/* Beyond these ratios, single precision cannot hold a link's rate. */
static const double LEAST_RATIO = 1e-6, MOST_RATIO = 1e6;

void duet_release_conductors(duet_conductors *conductors) {
    if (!conductors) return;
    free(conductors->carriers.solid);
    free(conductors->conductivity);
    free(conductors);
}

static const duet_condition *condition_of(const duet_case *spec, uint32_t owner) {
    return owner == DUET_IMAGE_OWNER ? &spec->geometry.condition : &spec->geometry.shapes[owner].condition;
}

/* NULL if that solid does not conduct. */
static const duet_material *material_of(const duet_problem *problem, uint32_t owner) {
    const duet_condition *condition = condition_of(problem->spec, owner);
    if (condition->material.is_given) return &condition->material;
    return condition->scalar_kind == DUET_SCALAR_UNSET ? problem->physics.usual_material : NULL;
}

/* A field is sampled in the cells of its own material alone. */
static duet_status sample_field(const duet_problem *problem, const uint32_t *owners,
                                const duet_material *material, const duet_value *field, double *values,
                                duet_error *err) {
    duet_geometry own = problem->geometry;
    const size_t cells = own.nx * own.ny;
    own.solid = duet_allocate(cells, sizeof *own.solid, PURPOSE, err);
    double *sampled = duet_allocate(cells, sizeof *sampled, PURPOSE, err);
    duet_status status = own.solid && sampled ? DUET_OK : DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells && status == DUET_OK; cell++)
        own.solid[cell] = !problem->geometry.solid[cell] || material_of(problem, owners[cell]) != material;
    if (status == DUET_OK) status = duet_field_sample(field, &own, false, sampled, err);
    for (size_t cell = 0; cell < cells && status == DUET_OK; cell++)
        if (!own.solid[cell]) values[cell] = sampled[cell];
    free(own.solid);
    free(sampled);
    return status;
}

static duet_status sample_fields(const duet_problem *problem, const uint32_t *owners,
                                 const duet_material *material, duet_error *err) {
    const duet_conductors *found = problem->conductors;
    const duet_value *fields[] = {&material->conductivity, &material->capacity, &material->source};
    double *values[] = {found->conductivity, found->capacity, found->source};
    for (size_t i = 0; i < DUET_COUNT(fields); i++)
        if (fields[i]->kind != DUET_VALUE_NUMBER)
            DUET_TRY(sample_field(problem, owners, material, fields[i], values[i], err));
    return DUET_OK;
}

static duet_status sample_materials(const duet_problem *problem, const uint32_t *owners, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_conductors *found = problem->conductors;
    for (size_t cell = 0; cell < problem->geometry.nx * problem->geometry.ny; cell++) {
        const duet_material *own = problem->geometry.solid[cell] ? material_of(problem, owners[cell]) : NULL;
        if (!own) continue;
        found->conductivity[cell] = own->conductivity.number;
        found->capacity[cell] = own->capacity.number;
        found->source[cell] = own->source.number;
    }
    if (problem->physics.usual_material)
        DUET_TRY(sample_fields(problem, owners, problem->physics.usual_material, err));
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        if (spec->geometry.shapes[i].condition.material.is_given)
            DUET_TRY(sample_fields(problem, owners, &spec->geometry.shapes[i].condition.material, err));
    return DUET_OK;
}

static duet_status check_ratio(const duet_value *field, double ratio, duet_error *err) {
    if (ratio >= LEAST_RATIO && ratio <= MOST_RATIO) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT, "%s is %g in a solid. It is a ratio to the fluid's, from %g to %g.",
                     field->where, ratio, LEAST_RATIO, MOST_RATIO);
}

static duet_status check_contacts(const duet_problem *problem, const uint32_t *owners, size_t cell,
                                  duet_error *err) {
    for (int i = 1; duet_is_axis(i); i++) {
        const size_t next = duet_geometry_neighbour(&problem->geometry, cell, duet_ex(i), duet_ey(i));
        if (next == SIZE_MAX || !problem->geometry.solid[next]) continue;
        const duet_condition *other = condition_of(problem->spec, owners[next]);
        if (other->scalar_kind != DUET_SCALAR_UNSET)
            return duet_fail(
                err, DUET_E_INPUT,
                "%s: this acts on the fluid alone, but its solid touches one that conducts. Give "
                "it solid = { conductivity = ...; source = ...; } instead, or put the condition on "
                "a side.",
                other->scalar.where ? other->scalar.where : other->transfer.where);
    }
    return DUET_OK;
}

/* Otherwise the steady level follows from what the cells held at the start. */
static bool sides_set_level(const duet_case *spec) {
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (const duet_segment *part = side->segments; part != side->segments + side->segment_count; part++)
            if (part->condition.scalar_kind != DUET_SCALAR_UNSET &&
                part->condition.scalar_kind != DUET_SCALAR_SUPPLY)
                return true;
    return false;
}

static duet_status take_stock(const duet_problem *problem, const uint32_t *owners, duet_error *err) {
    duet_conductors *found = problem->conductors;
    found->conductivities = found->capacities = duet_empty_range();
    found->skips_storage = !duet_follows_time(problem->spec) && sides_set_level(problem->spec);
    for (size_t cell = 0; cell < problem->geometry.nx * problem->geometry.ny; cell++) {
        if (!problem->geometry.solid[cell]) continue;
        const duet_material *material = material_of(problem, owners[cell]);
        found->carriers.solid[cell] = !material;
        if (!material) continue;
        DUET_TRY(check_ratio(&material->conductivity, found->conductivity[cell], err));
        DUET_TRY(check_ratio(&material->capacity, found->capacity[cell], err));
        DUET_TRY(check_contacts(problem, owners, cell, err));
        if (found->skips_storage) found->capacity[cell] = fmin(found->conductivity[cell], 1);
        duet_range_add(&found->conductivities, found->conductivity[cell]);
        duet_range_add(&found->capacities, found->capacity[cell]);
        found->carriers.fluid_cells++;
    }
    if (found->carriers.fluid_cells == problem->geometry.fluid_cells)
        found->conductivities = found->capacities = (duet_range){1, 1};
    return DUET_OK;
}

static duet_status find_for(duet_problem *problem, duet_error *err) {
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    duet_conductors *found = problem->conductors = duet_allocate(1, sizeof *found, PURPOSE, err);
    if (!found) return DUET_E_MEMORY;
    found->carriers = problem->geometry;
    found->carriers.solid = duet_allocate(cells, sizeof *found->carriers.solid, PURPOSE, err);
    found->conductivity = duet_allocate(cells, 3 * sizeof(double), PURPOSE, err);
    if (!found->carriers.solid || !found->conductivity) return DUET_E_MEMORY;
    found->capacity = found->conductivity + cells;
    found->source = found->capacity + cells;
    uint32_t *owners = duet_allocate(cells, sizeof *owners, PURPOSE, err);
    duet_status status = owners ? duet_find_owners(&problem->geometry, owners, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = sample_materials(problem, owners, err);
    if (status == DUET_OK) status = take_stock(problem, owners, err);
    free(owners);
    return status;
}

duet_status duet_find_conductors(duet_problem *problem, duet_error *err) {
    for (duet_problem *each = problem; each; each = each->next)
        if (each->physics.solids_conduct) DUET_TRY(find_for(each, err));
    return DUET_OK;
}

/* A link takes about d steps to follow its ends. This leaves 100 d of them before the first result, which is
 * then within about 1% of the range. */
double duet_dt_for_conductors(const duet_problem *species) {
    const duet_conductors *found = species->conductors;
    if (!found || found->skips_storage) return INFINITY;
    const double diffusivity =
                     species->survey.diffusivities.high * found->conductivities.high / found->capacities.low,
                 time = duet_time_to_first_result(species);
    return time > 0 ? 0.035 * species->geometry.dx * sqrt(time / diffusivity) : INFINITY;
}
