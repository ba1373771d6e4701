/* Each round corrects the fluxes by the change of the potentials, and does not take them from the potentials
 * anew. So they balance to their own rounding, whatever the contrast. */
#include "darcy/flow.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char PURPOSE[] = "the aquifer's flow";

/* Of the sum of the fluxes: what the cells may lack in all, and what Forchheimer's term may still change. */
static const double IMBALANCE = 1e-9, INERTIAL_CHANGE = 1e-7;
/* Of a solve. The later rounds aim only so far past what is still lacking. */
static const double FINEST_TOLERANCE = 1e-10, COARSEST_TOLERANCE = 1e-3, PAST_THE_GOAL = 0.01;
static const double NO_FLUX = 1e-100; /* a recovery stops here, long before it would underflow */

enum { MOST_ROUNDS = 4, MOST_INERTIAL_ROUNDS = 100, INERTIAL_SWEEPS = 8, MOST_KEPT_CELLS = 1 << 21 };

duet_status duet_darcy_flow_open(const duet_problem *problem, bool is_solved_often, duet_darcy_flow *flow,
                                 duet_error *err) {
    *flow = (duet_darcy_flow){.is_solved_often = is_solved_often};
    DUET_TRY(duet_volumes_build(problem, &flow->volumes, err));
    const size_t cells = (size_t)flow->volumes.cells, faces = (size_t)flow->volumes.faces;
    flow->potential = duet_allocate(cells, sizeof(double), PURPOSE, err);
    flow->excess = duet_allocate(cells, sizeof(double), PURPOSE, err);
    flow->flux = duet_allocate(faces, sizeof(double), PURPOSE, err);
    flow->cell_fluxes = duet_allocate(faces, sizeof(double), PURPOSE, err);
    if (flow->volumes.inertia && !(flow->conductance = duet_allocate(faces, sizeof(double), PURPOSE, err)))
        return DUET_E_MEMORY;
    return flow->potential && flow->excess && flow->flux && flow->cell_fluxes ? DUET_OK : DUET_E_MEMORY;
}

void duet_darcy_flow_close(duet_darcy_flow *flow) {
    duet_volumes_free(&flow->volumes);
    duet_forcing_free(&flow->forcing);
    for (int i = 0; i < DUET_KEPT_MATRICES; i++) duet_darcy_matrix_free(&flow->kept[i]);
    free(flow->potential);
    free(flow->flux);
    free(flow->excess);
    free(flow->conductance);
    free(flow->cell_fluxes);
}

static double drop_along(const duet_volumes *v, const double *potential, int face) {
    return potential[duet_cell_of_face(v, face)] - (v->beyond[face] >= 0 ? potential[v->beyond[face]] : 0);
}

/* One step of Newton's method on each face, with the flux across it held. Returns the sum of the changes. */
static double follow_forchheimer(duet_darcy_flow *flow) {
    const duet_volumes *v = &flow->volumes;
    duet_cell_fluxes(v, flow->flux, flow->cell_fluxes);
    double changes = 0;
    for (int face = 0; face < v->faces; face++) {
        if (v->conductance[face] == 0) continue;
        const int cells[2] = {duet_cell_of_face(v, face), v->beyond[face]};
        const double flux = flow->flux[face];
        double resistance = 1 / v->conductance[face], stiffening = 0;
        for (int end = 0; end < 2 && cells[end] >= 0; end++) {
            const double across = flow->cell_fluxes[2 * cells[end] + !duet_axis_of_face(v, face)],
                         size = sqrt(flux * flux + across * across);
            resistance += v->inertia[cells[end]] * size;
            stiffening += size > 0 ? v->inertia[cells[end]] * flux * flux / size : 0;
        }
        flow->conductance[face] = 1 / (resistance + stiffening);
        const double change = flow->conductance[face] * (drop_along(v, flow->potential, face) +
                                                         flow->forcing.fall[face] - resistance * flux);
        flow->flux[face] += change;
        changes += fabs(change);
    }
    return changes;
}

/* From the flux that a face would have with none across it, which is a quadratic's root. */
static void find_inertial_fluxes(duet_darcy_flow *flow) {
    const duet_volumes *v = &flow->volumes;
    for (int face = 0; face < v->faces; face++) {
        const double inertia =
            v->inertia[duet_cell_of_face(v, face)] + (v->beyond[face] >= 0 ? v->inertia[v->beyond[face]] : 0);
        flow->flux[face] *= 2 / (1 + sqrt(1 + 4 * inertia * v->conductance[face] * fabs(flow->flux[face])));
    }
    for (int sweep = 0; sweep < INERTIAL_SWEEPS; sweep++) follow_forchheimer(flow);
}

void duet_find_fluxes(duet_darcy_flow *flow) {
    const duet_volumes *v = &flow->volumes;
    const double *fall = flow->forcing.fall;
    for (int face = 0; face < v->faces; face++)
        flow->flux[face] = v->conductance[face] > 0
                               ? v->conductance[face] * (drop_along(v, flow->potential, face) + fall[face])
                               : fall[face];
    if (v->inertia) find_inertial_fluxes(flow);
}

/* Sums of sizes. */
typedef struct {
    double excess, fluxes, held; /* the last of what storage holds, at its rate */
} imbalance;

static imbalance find_excess(duet_darcy_flow *flow, double storage_rate, const double *earlier) {
    const duet_volumes *v = &flow->volumes;
    const duet_forcing *forcing = &flow->forcing;
    double *excess = flow->excess;
    imbalance sums = {0, 0, 0};
    for (int cell = 0; cell < v->cells; cell++) {
        const double stored =
            v->storage ? storage_rate * v->storage[cell] * (flow->potential[cell] - earlier[cell]) : 0;
        excess[cell] = (forcing->recharge ? forcing->recharge[cell] : 0) - stored;
        sums.fluxes += fabs(stored);
        sums.held += v->storage ? storage_rate * v->storage[cell] * fabs(earlier[cell]) : 0;
    }
    for (size_t i = 0; i < v->well_count; i++) excess[v->wells[i].cell] += forcing->wells[i];
    for (int face = 0; face < v->faces; face++) {
        excess[duet_cell_of_face(v, face)] -= flow->flux[face];
        if (v->beyond[face] >= 0) excess[v->beyond[face]] += flow->flux[face];
        sums.fluxes += fabs(flow->flux[face]);
    }
    for (int cell = 0; cell < v->cells; cell++) sums.excess += fabs(excess[cell]);
    return sums;
}

/* Puts it first among those kept, of which a large aquifer has fewer. */
static duet_status choose_matrix(duet_darcy_flow *flow, double storage_rate, duet_error *err) {
    const duet_volumes *v = &flow->volumes;
    duet_darcy_matrix *kept = flow->kept;
    if (v->inertia) return duet_darcy_matrix_build(v, flow->conductance, storage_rate, false, kept, err);
    const size_t most = duet_size_min(2 + MOST_KEPT_CELLS / (size_t)v->cells, DUET_KEPT_MATRICES);
    size_t i = 0;
    while (i + 1 < most && kept[i].equations && kept[i].storage_rate != storage_rate) i++;
    const duet_darcy_matrix found = kept[i];
    memmove(kept + 1, kept, i * sizeof *kept);
    kept[0] = found;
    if (found.equations && found.storage_rate == storage_rate) return DUET_OK;
    return duet_darcy_matrix_build(v, v->conductance, storage_rate, flow->is_solved_often, kept, err);
}

static duet_status carry_excess_off(duet_darcy_flow *flow, double storage_rate, double tolerance,
                                    duet_error *err) {
    const duet_volumes *v = &flow->volumes;
    const double *conductance = v->inertia ? flow->conductance : v->conductance;
    double *change = flow->excess;
    DUET_TRY(choose_matrix(flow, storage_rate, err));
    const double per_scale = 1 / flow->kept->scale;
    for (int cell = 0; cell < v->cells; cell++) change[cell] *= per_scale;
    DUET_TRY(duet_equations_solve(flow->kept->equations, change, tolerance, err));
    for (int cell = 0; cell < v->cells; cell++) flow->potential[cell] += change[cell];
    for (int face = 0; face < v->faces; face++)
        flow->flux[face] += conductance[face] * drop_along(v, change, face);
    return DUET_OK;
}

/* Each keeps the mean that it started with. */
static duet_status level_sealed_regions(duet_darcy_flow *flow, duet_error *err) {
    const duet_volumes *v = &flow->volumes;
    const double level = v->problem->scales.first_pressure / v->problem->spec->flow.density;
    double(*sums)[2] = duet_allocate((size_t)v->sealed_count, sizeof *sums, PURPOSE, err);
    if (!sums) return DUET_E_MEMORY;
    for (int cell = 0; cell < v->cells; cell++) {
        if (v->sealed_region[cell] < 0) continue;
        sums[v->sealed_region[cell]][0] += flow->potential[cell];
        sums[v->sealed_region[cell]][1]++;
    }
    for (int cell = 0; cell < v->cells; cell++)
        if (v->sealed_region[cell] >= 0)
            flow->potential[cell] +=
                level - sums[v->sealed_region[cell]][0] / sums[v->sealed_region[cell]][1];
    free(sums);
    return DUET_OK;
}

/* Still water has no fluxes to measure against, but only the rounding of those that it started with, and of
 * its storage. */
duet_status duet_balance_flow(duet_darcy_flow *flow, double storage_rate, const double *earlier,
                              duet_error *err) {
    const duet_volumes *v = &flow->volumes;
    duet_find_fluxes(flow);
    double rounding = 0;
    for (int round = 0;; round++) {
        const double changes = v->inertia && round > 0 ? follow_forchheimer(flow) : 0;
        const imbalance sums = find_excess(flow, storage_rate, earlier);
        if (round == 0)
            rounding = 1e-20 * (sums.fluxes + sums.excess) + 4 * DBL_EPSILON * sums.held + NO_FLUX;
        const double share = v->inertia ? INERTIAL_CHANGE : IMBALANCE;
        if (sums.excess + changes <= share * sums.fluxes + rounding && (round > 0 || sums.excess <= NO_FLUX))
            break;
        if (round == (v->inertia ? MOST_INERTIAL_ROUNDS : MOST_ROUNDS) &&
            sums.excess <= 1e3 * (share * sums.fluxes + rounding))
            break;
        if (round == MOST_INERTIAL_ROUNDS || !isfinite(sums.excess))
            return duet_fail(
                err, DUET_E_INPUT,
                "%s: the flow cannot be balanced, since the aquifer's coefficients differ too much. Make its "
                "tightest parts solid.",
                v->problem->spec->path);
        const double enough = round == 0 ? 0 : PAST_THE_GOAL * IMBALANCE * sums.fluxes / sums.excess;
        DUET_TRY(carry_excess_off(flow, storage_rate,
                                  fmin(fmax(enough, FINEST_TOLERANCE), COARSEST_TOLERANCE), err));
    }
    return v->sealed_region ? level_sealed_regions(flow, err) : DUET_OK;
}
