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

/* In units of a link's d steps: after so many, a conductor is within about 1% of the range. Up to the second,
 * it neither lags nor rings. */
static const double RESOLVING_LAGS = 100, CALM_LAG = 1;

/* Of a run's time, which must be resolved for the sake of its series; and of a signal's range. */
static const double FIRST_SHARE = 0.05, JUMP = 0.1;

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

static bool sets_level(const duet_condition *condition) {
    return condition->scalar_kind != DUET_SCALAR_UNSET && condition->scalar_kind != DUET_SCALAR_SUPPLY;
}

/* Otherwise the steady level follows from what the cells held at the start. */
static bool walls_set_level(const duet_case *spec) {
    bool found = sets_level(&spec->geometry.condition);
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        found |= sets_level(&spec->geometry.shapes[i].condition);
    for (const duet_side *side = spec->sides; side != spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; i < side->segment_count; i++) found |= sets_level(&side->segments[i].condition);
    return found;
}

static duet_status take_stock(const duet_problem *problem, const uint32_t *owners, duet_error *err) {
    duet_conductors *found = problem->conductors;
    found->conductivities = found->capacities = duet_empty_range();
    found->slowness = 1;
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
        found->slowness = fmax(found->slowness, found->capacity[cell] / fmin(found->conductivity[cell], 1));
        found->carriers.fluid_cells++;
    }
    if (found->carriers.fluid_cells == problem->geometry.fluid_cells)
        found->conductivities = found->capacities = (duet_range){1, 1};
    return DUET_OK;
}

static duet_status find_for(duet_problem *problem, bool keeps_storage, duet_error *err) {
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    duet_conductors *found = problem->conductors = duet_allocate(1, sizeof *found, PURPOSE, err);
    if (!found) return DUET_E_MEMORY;
    found->carriers = problem->geometry;
    found->skips_storage =
        !keeps_storage && !duet_follows_time(problem->spec) && walls_set_level(problem->spec);
    found->carriers.solid = duet_allocate(cells, sizeof *found->carriers.solid, PURPOSE, err);
    found->conductivity = duet_allocate(cells, 3 * sizeof(double), PURPOSE, err);
    if (!found->carriers.solid || !found->conductivity) return DUET_E_MEMORY;
    found->capacity = found->conductivity + cells;
    found->source = found->capacity + cells;
    uint32_t *owners = duet_allocate(cells, sizeof *owners, PURPOSE, err);
    duet_status status =
        owners ? duet_find_owners(&problem->geometry, owners, &found->thin_cells, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = sample_materials(problem, owners, err);
    if (status == DUET_OK) status = take_stock(problem, owners, err);
    free(owners);
    return status;
}

duet_status duet_find_conductors(duet_problem *problem, bool keeps_storage, duet_error *err) {
    for (duet_problem *each = problem; each; each = each->next)
        if (each->physics.solids_conduct) DUET_TRY(find_for(each, keeps_storage, err));
    return DUET_OK;
}

/* A link takes about d steps to follow its ends. This is that d for each unit of the time step. */
static double lag_per_dt(const duet_problem *species) {
    const duet_conductors *found = species->conductors;
    if (!found || found->skips_storage) return 0;
    return species->survey.diffusivities.high * found->conductivities.high /
           (DUET_LINK_SHARE * found->capacities.low * species->geometry.dx * species->geometry.dx);
}

/* The time in which a signal could cross its range; 0 if it jumps. */
static double rise_time_of(const duet_signal *signal) {
    const double spacing = duet_range_width(signal->times) / DUET_SIGNAL_SAMPLES,
                 width = duet_range_width(signal->range);
    double steepest = 0, last = NAN;
    duet_range seen = duet_empty_range();
    for (int sample = 0; sample <= DUET_SIGNAL_SAMPLES; sample++) {
        const double value = duet_signal_at(signal, signal->times.low + sample * spacing);
        steepest = fmax(steepest, fabs(value - last));
        if (isfinite(last = value)) duet_range_add(&seen, value);
    }
    if (width == 0) return INFINITY;
    return steepest > JUMP * width || duet_range_width(seen) < (1 - JUMP) * width
               ? 0
               : spacing * width / steepest;
}

double duet_dt_for_conductors(const duet_problem *species) {
    const double lag = lag_per_dt(species);
    double time = fmin(duet_time_to_first_result(species), FIRST_SHARE * duet_known_duration(species));
    if (lag == 0 || time == 0) return INFINITY;
    const duet_signals *signals = &species->survey.signals;
    for (const duet_signal *signal = signals->items; signal != signals->items + signals->count; signal++)
        if (signal->is_scalar) time = fmin(time, rise_time_of(signal));
    return fmax(sqrt(time / (RESOLVING_LAGS * lag)), CALM_LAG / lag);
}

double duet_steps_of_lag(const duet_problem *problem, double dt) {
    double d = 0;
    for (const duet_problem *each = problem; each; each = each->next) d = fmax(d, lag_per_dt(each) * dt);
    return d > CALM_LAG ? RESOLVING_LAGS / 2 * d : 0;
}
