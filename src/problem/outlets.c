#include "problem/outlets.h"

#include "base/memory.h"
#include "problem/conductors.h"
#include "problem/sides.h"
#include "problem/survey.h"

#include <math.h>
#include <stdlib.h>

/* Two profiles of equal rate differ by this much once they are sampled on a coarse lattice. */
static const double TOLERATED_IMBALANCE = 0.01, HARMLESS_IMBALANCE = 1e-6;

typedef struct {
    bool has_pressure_side;
    double in, out;             /* at the time being looked at */
    double worst_in, worst_out; /* when they differed most */
} balance;

static balance *balance_at(const duet_problem *problem, balance *balances, const duet_edge_cell *edge) {
    return &balances[duet_region_at(&problem->regions, edge->cell[0], edge->cell[1])];
}

/* Simpson's rule, since a cell's three links sample its face at the ends and in the middle. */
static double inward_rate(const duet_problem *problem, const duet_edge_cell *edge, double t) {
    const int axis = duet_side_axis(edge->side);
    double rate = 0, at[2] = {edge->at[0], edge->at[1]};
    for (int end = -1; end <= 1; end++) {
        at[!axis] = edge->at[!axis] + end * problem->geometry.dx / 2;
        rate +=
            (end ? 1.0 : 4.0) / 6 * duet_value_at(&edge->segment->condition.velocity[axis], at[0], at[1], t);
    }
    return duet_side_inward(edge->side) * rate * problem->geometry.dx;
}

/* Returns whether a region without a pressure side has an inlet that varies in time. */
static bool add_rates(const duet_problem *problem, balance *balances, double t) {
    bool varies = false;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);) {
        if (!edge.segment || !duet_forces_flow(&edge.segment->condition, edge.side)) continue;
        balance *region = balance_at(problem, balances, &edge);
        if (region->has_pressure_side) continue;
        const double rate = inward_rate(problem, &edge, t);
        region->in += fmax(rate, 0);
        region->out += fmax(-rate, 0);
        varies |= duet_varies_in_time(&edge.segment->condition.velocity[duet_side_axis(edge.side)]);
    }
    return varies;
}

static void measure_balances(const duet_problem *problem, balance *balances) {
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);)
        if (edge.segment && duet_holds_pressure(&edge.segment->condition))
            balance_at(problem, balances, &edge)->has_pressure_side = true;
    bool varies = true;
    for (int sample = 0; sample < DUET_SAMPLE_TIMES && varies; sample++) {
        varies = add_rates(problem, balances, duet_sample_time(problem, sample));
        for (balance *region = balances; region != balances + problem->regions.count; region++) {
            if (fabs(region->in - region->out) > fabs(region->worst_in - region->worst_out)) {
                region->worst_in = region->in;
                region->worst_out = region->out;
            }
            region->in = region->out = 0;
        }
    }
}

static double imbalance(const balance *region) {
    const double larger = fmax(region->worst_in, region->worst_out);
    return larger > 0 ? fabs(region->worst_in - region->worst_out) / larger : 0;
}

static duet_status refuse(const duet_problem *problem, const duet_segment *segment, const balance *balances,
                          size_t index, duet_error *err) {
    const duet_region *region = &problem->regions.items[index];
    const double dx = problem->geometry.dx;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: the flow has no way %s the region of %zu cells at x = %g to %g, y = %g to %g: %g "
                     "enters and %g leaves. "
                     "Give that region a side with `pressure`, or remove what blocks it; `duet check "
                     "--picture` draws the geometry.",
                     segment->where, balances[index].worst_in > balances[index].worst_out ? "out of" : "into",
                     region->cells, (double)region->from[0] * dx, (double)region->to[0] * dx,
                     (double)region->from[1] * dx, (double)region->to[1] * dx, balances[index].worst_in,
                     balances[index].worst_out);
}

/* Moves on to a cell that some segment covers; past the last, to none. */
static void next_covered_cell(const duet_problem *problem, duet_edge_cell *edge) {
    while (duet_next_edge_cell(problem->spec, &problem->geometry, edge))
        if (edge->segment) return;
    edge->segment = NULL;
}

static bool touches_conductor(const duet_problem *problem, const duet_segment *segment) {
    for (const duet_problem *each = problem; each; each = each->next) {
        for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
             each->conductors && duet_next_edge_cell(problem->spec, duet_carriers_of(each), &edge);)
            if (edge.segment == segment) return !duet_lets_fluid_pass(&segment->condition, edge.side);
    }
    return false;
}

/* Segments and cells run the same way, so `next` passes each cell once. */
static duet_status judge_segment(duet_problem *problem, const duet_segment *segment, duet_edge_cell *next,
                                 const balance *balances, duet_notes *notes, duet_error *err) {
    size_t largest_blocked = SIZE_MAX, open_cells = 0, closed_cells = 0;
    for (; next->segment && next->segment == segment; next_covered_cell(problem, next)) {
        const duet_edge_cell edge = *next;
        const size_t index = duet_region_at(&problem->regions, edge.cell[0], edge.cell[1]);
        const double excess = imbalance(&balances[index]);
        if (excess <= TOLERATED_IMBALANCE || !duet_forces_flow(&segment->condition, edge.side)) {
            if (excess > HARMLESS_IMBALANCE && excess <= TOLERATED_IMBALANCE)
                duet_note(notes, DUET_WARNING,
                          "the set inflow and outflow differ by %.2g%%, so the pressure will drift. "
                          "Let the fluid leave through a side with `pressure`.",
                          100 * excess);
            open_cells++;
            continue;
        }
        if (balances[index].worst_in > 0 && balances[index].worst_out > 0)
            return refuse(problem, segment, balances, index, err);
        problem->closed_regions[index] = true;
        closed_cells++;
        if (largest_blocked == SIZE_MAX ||
            problem->regions.items[index].cells > problem->regions.items[largest_blocked].cells)
            largest_blocked = index;
    }
    if (closed_cells && !open_cells) return refuse(problem, segment, balances, largest_blocked, err);
    if (closed_cells)
        duet_note(notes, DUET_NOTE, "%s: %zu of its %zu cells lead into dead ends, and are closed.",
                  segment->where, closed_cells, closed_cells + open_cells);
    if (!closed_cells && !open_cells &&
        (segment->condition.flow != DUET_WALL || segment->condition.scalar_kind != DUET_SCALAR_UNSET) &&
        !touches_conductor(problem, segment))
        duet_note(notes, DUET_WARNING,
                  "%s touches no fluid cell, so it has no effect. Check `from`, `to` and the geometry.",
                  segment->where);
    return DUET_OK;
}

duet_status duet_check_outlets(duet_problem *problem, duet_notes *notes, duet_error *err) {
    problem->closed_regions = duet_allocate(problem->regions.count, sizeof(bool), "the regions", err);
    balance *balances = duet_allocate(problem->regions.count, sizeof *balances, "the regions", err);
    duet_status status = problem->closed_regions && balances ? DUET_OK : DUET_E_MEMORY;
    const duet_aquifer *aquifer = &problem->physics.aquifer;
    const bool has_other_ways =
        aquifer->storage || aquifer->recharge || problem->spec->well_count > 0; /* see darcy/forcing.c */
    if (status == DUET_OK && !has_other_ways) measure_balances(problem, balances);
    duet_edge_cell next = DUET_BEFORE_FIRST_EDGE_CELL;
    next_covered_cell(problem, &next);
    for (const duet_side *side = problem->spec->sides; side != problem->spec->sides + DUET_SIDES; side++)
        for (size_t i = 0; status == DUET_OK && !side->periodic && i < side->segment_count; i++)
            status = judge_segment(problem, &side->segments[i], &next, balances, notes, err);
    free(balances);
    return status;
}
