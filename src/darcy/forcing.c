#include "darcy/forcing.h"

#include "base/memory.h"
#include "lattice/boundary_values.h"
#include "problem/hydrostatics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char PURPOSE[] = "the aquifer's forcing";

/* Two profiles of equal rate differ by this much once they are sampled on a coarse lattice. */
static const double TOLERATED_IMBALANCE = 0.01;

/* The end is taken just before it, so that a jump there belongs to the next step. The stages are shifted
 * alike, to give the step the signal's true mean. */
double duet_sample_signal(const duet_value *signal, const double at[2], duet_sampling when) {
    if (!duet_varies_in_time(signal)) return duet_value_at(signal, at[0], at[1], 0);
    const double step = when.to - when.from, g = DUET_STAGE_FRACTION, inside = 1 - 1e-9;
    const double last = duet_value_at(signal, at[0], at[1], when.from + inside * step);
    if (when.kind == DUET_AT_END) return last;
    const double mean = duet_signal_mean(signal, at, when.from + step / 2, inside * step);
    if (when.kind == DUET_STEP_MEAN) return mean;
    const double rise = last - duet_value_at(signal, at[0], at[1], when.from + g * step);
    return mean + (when.kind == DUET_FIRST_STAGE ? -g : 1 - g) * rise;
}

static duet_status take(const duet_value *signal, const double at[2], duet_sampling when, double *value,
                        duet_error *err) {
    *value = duet_sample_signal(signal, at, when);
    return isfinite(*value) ? DUET_OK : duet_undefined_signal(signal, at, when.to, err);
}

duet_status duet_sample_cells(const duet_volumes *volumes, const duet_value *signal, duet_sampling when,
                              double scale, double *values, duet_error *err) {
    const duet_geometry *geometry = &volumes->problem->geometry;
    const duet_dependence dependence = duet_value_dependence(signal);
    double value = NAN;
    for (int y = 0, cell = 0; y < volumes->ny; y++) {
        for (int x = 0; x < volumes->nx; x++, cell++) {
            values[cell] = 0;
            if (geometry->solid[cell]) continue;
            if (isnan(value) || (dependence != DUET_CONSTANT && dependence != DUET_OF_TIME))
                DUET_TRY(take(signal, (const double[]){(x + 0.5) * geometry->dx, (y + 0.5) * geometry->dx},
                              when, &value, err));
            values[cell] = scale * value;
        }
    }
    return DUET_OK;
}

/* By Simpson's rule on a side. */
static duet_status set_outflow(const duet_volumes *v, const duet_opening *opening, duet_sampling when,
                               double *flux, duet_error *err) {
    const duet_value *speed = &opening->condition->velocity[opening->axis];
    const duet_dependence dependence = duet_value_dependence(speed);
    const int reach = opening->side >= 0 && dependence != DUET_CONSTANT && dependence != DUET_OF_TIME;
    const double dx = v->problem->geometry.dx;
    double mean = 0, at[2] = {opening->at[0], opening->at[1]};
    for (int end = -reach; end <= reach; end++) {
        double value;
        at[!opening->axis] = opening->at[!opening->axis] + end * dx / 2;
        DUET_TRY(take(speed, at, when, &value, err));
        mean += !reach ? value : (end ? 1.0 : 4.0) / 6 * value;
    }
    *flux = opening->outward * mean * dx * duet_cells_at(v->thickness, (size_t)opening->cell);
    return DUET_OK;
}

double duet_half_cell_fall(const duet_problem *problem, int axis) {
    return duet_net_acceleration(problem, &problem->scales.hydrostatics, axis) * problem->geometry.dx / 2;
}

typedef struct {
    double uniform[2], buoyancy[2], reference;
    const double *scalar;
} half_cell_force;

static double across_half(const half_cell_force *force, int cell, int axis) {
    return force->uniform[axis] +
           (force->scalar ? force->buoyancy[axis] * (force->scalar[cell] - force->reference) : 0);
}

static duet_status find_falls(const duet_volumes *v, duet_sampling when, const double *scalar, double *fall,
                              duet_error *err) {
    const duet_problem *problem = v->problem;
    const duet_scales *scales = &problem->scales;
    half_cell_force force = {.reference = scales->scalar_reference,
                             .scalar = problem->physics.is_buoyant ? scalar : NULL};
    for (int axis = 0; axis < 2; axis++) {
        force.uniform[axis] = duet_half_cell_fall(problem, axis);
        force.buoyancy[axis] = problem->physics.buoyancy[axis] * problem->geometry.dx / 2;
    }
    const int first = duet_first_opening(v);
    for (int face = 0; face < first; face++)
        fall[face] = v->beyond[face] < 0 ? 0
                                         : across_half(&force, face / 2, face % 2) +
                                               across_half(&force, v->beyond[face], face % 2);
    for (int face = first; face < v->faces; face++) {
        const duet_opening *opening = &v->openings[face - first];
        if (!opening->holds_pressure) {
            DUET_TRY(set_outflow(v, opening, when, &fall[face], err));
            continue;
        }
        double pressure;
        DUET_TRY(take(&opening->condition->pressure, opening->at, when, &pressure, err));
        pressure = pressure - scales->pressure_offset -
                   duet_hydrostatic_on_side(&scales->hydrostatics, opening->condition, opening->at);
        fall[face] = opening->outward * across_half(&force, opening->cell, opening->axis) -
                     pressure / problem->spec->flow.density;
    }
    return DUET_OK;
}

typedef struct {
    double in, out;
    int cell; /* one with a rate */
} balance;

/* The first pass adds a set inflow up. The second scales an outflow, to match the inflows. */
static void balance_rate(const duet_volumes *v, balance *balances, int pass, int cell, double inward,
                         double *rate) {
    if (v->sealed_region[cell] < 0 || *rate == 0) return;
    balance *region = &balances[v->sealed_region[cell]];
    if (pass == 0) {
        *(inward * *rate > 0 ? &region->in : &region->out) += fabs(*rate);
        region->cell = cell;
    } else if (region->out == 0) {
        *rate = 0;
    } else if (inward * *rate < 0) {
        *rate *= region->in / region->out;
    }
}

static void balance_rates(const duet_volumes *v, duet_forcing *forcing, balance *balances, int pass) {
    for (size_t i = 0; i < v->opening_count; i++)
        balance_rate(v, balances, pass, v->openings[i].cell, -1,
                     &forcing->fall[duet_first_opening(v) + (int)i]);
    for (size_t i = 0; i < v->well_count; i++)
        balance_rate(v, balances, pass, (int)v->wells[i].cell, 1, &forcing->wells[i]);
    for (int cell = 0; forcing->recharge && cell < v->cells; cell++)
        balance_rate(v, balances, pass, cell, 1, &forcing->recharge[cell]);
}

static duet_status check_balance(const duet_volumes *v, const balance *region, double time, duet_error *err) {
    const duet_problem *problem = v->problem;
    const double dx = problem->geometry.dx, rounding = 1e-9 * problem->survey.peak_speed * dx;
    if (fabs(region->in - region->out) <= TOLERATED_IMBALANCE * fmax(region->in, region->out) + rounding)
        return DUET_OK;
    const int x = region->cell % v->nx, y = region->cell / v->nx;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s: by t = %g, %g enters the region round x = %g, y = %g and %g leaves it, and nothing takes up the "
        "difference. Give it a side with `head` or `pressure`, or give the aquifer storage and run.time.",
        problem->spec->path, time, region->in * v->mean_thickness, (x + 0.5) * dx, (y + 0.5) * dx,
        region->out * v->mean_thickness);
}

static duet_status balance_sealed_regions(const duet_volumes *v, duet_forcing *forcing, double time,
                                          duet_error *err) {
    balance *balances = duet_allocate((size_t)v->sealed_count, sizeof *balances, PURPOSE, err);
    if (!balances) return DUET_E_MEMORY;
    balance_rates(v, forcing, balances, 0);
    duet_status status = DUET_OK;
    for (int i = 0; i < v->sealed_count && status == DUET_OK; i++)
        status = check_balance(v, &balances[i], time, err);
    balance_rates(v, forcing, balances, 1);
    free(balances);
    return status;
}

/* What does not vary is sampled once, and kept behind the copy that balancing may scale. */
static duet_status find_recharge(const duet_volumes *v, duet_sampling when, duet_forcing *forcing,
                                 duet_error *err) {
    const duet_value *signal = v->problem->physics.aquifer.recharge;
    const size_t cells = (size_t)v->cells;
    const bool is_known = forcing->recharge && !duet_varies_in_time(signal);
    if (!forcing->recharge && !(forcing->recharge = duet_allocate(2 * cells, sizeof(double), PURPOSE, err)))
        return DUET_E_MEMORY;
    const double area = v->problem->geometry.dx * v->problem->geometry.dx;
    if (!is_known)
        DUET_TRY(
            duet_sample_cells(v, signal, when, area / v->mean_thickness, forcing->recharge + cells, err));
    memcpy(forcing->recharge, forcing->recharge + cells, cells * sizeof(double));
    return DUET_OK;
}

duet_status duet_forcing_find(const duet_volumes *volumes, duet_sampling when, const double *scalar,
                              duet_forcing *forcing, duet_error *err) {
    const duet_problem *problem = volumes->problem;
    const duet_value *recharge = problem->physics.aquifer.recharge;
    if (!forcing->fall) forcing->fall = duet_allocate((size_t)volumes->faces, sizeof(double), PURPOSE, err);
    if (!forcing->wells) forcing->wells = duet_allocate(volumes->well_count, sizeof(double), PURPOSE, err);
    if (!forcing->fall || !forcing->wells) return DUET_E_MEMORY;

    DUET_TRY(find_falls(volumes, when, scalar, forcing->fall, err));
    for (size_t i = 0; i < volumes->well_count; i++) {
        const duet_well *well = &problem->spec->wells[volumes->wells[i].well];
        DUET_TRY(take(&well->rate, well->at, when, &forcing->wells[i], err));
        forcing->wells[i] *= volumes->wells[i].weight / volumes->mean_thickness;
    }
    if (recharge) DUET_TRY(find_recharge(volumes, when, forcing, err));
    return volumes->sealed_region ? balance_sealed_regions(volumes, forcing, when.to, err) : DUET_OK;
}

void duet_forcing_free(duet_forcing *forcing) {
    free(forcing->fall);
    free(forcing->wells);
    free(forcing->recharge);
    *forcing = (duet_forcing){0};
}
