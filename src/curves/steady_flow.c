#include "curves/steady_flow.h"

#include "base/memory.h"
#include "curves/flood.h"
#include "models/common/one_fluid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LOOKS_A_WINDOW = 32, WINDOW_GROWTH = 1.5;

/* Of a relative permeability: its change from one window to the next, and what passes for none. */
static const double TOLERANCE = 0.005, WARNED_CHANGE = 0.02, AT_REST = 0.002;
static const double LEAST_SWEPT_SHARE = 0.5;

/* Fluid that is cut off yet moves may be on its way to a trap, so a window must carry it this many pores far.
 */
static const double PORES_TO_TRAVEL = 2;

/* A flow that still wanders is given up after the first and either of the others. */
static const double FEWEST_WINDOWS = 5, MOST_WINDOWS = 14, MOST_PORE_VOLUMES = 10;

/* Momentum spreads across a pore, and menisci find their shape, which a floor and a roof slow down. */
double duet_first_window(const duet_rig *rig) {
    const duet_problem *problem = rig->simulation->problem;
    const double width = problem->survey.pore_width,
                 thicker = fmax(duet_dynamic_viscosity(problem, 0), duet_dynamic_viscosity(problem, 1));
    const double depth = problem->physics.displacement.depth, aspect = depth > 0 ? width / depth : 0;
    return width * width / (4 * duet_least_viscosity(problem) * (1 + aspect * aspect)) +
           (20 + aspect * aspect) * thicker * width / rig->replica->specimen->displacement.surface_tension;
}

/* NaN if a single fluid did not settle. */
static double flux_alone(const duet_problem *problem, int fluid) {
    const double permeability = duet_one_fluid_box_permeability(problem);
    return permeability > 0
               ? permeability * problem->spec->flow.acceleration[0] / duet_fluid_viscosity(problem, fluid)
               : NAN;
}

static bool take_cell(void *context, size_t cell) {
    bool *is_left = context;
    const bool takes = is_left[cell];
    is_left[cell] = false;
    return takes;
}

static bool holds(const duet_geometry *geometry, const double *phase, size_t cell, int fluid) {
    return !geometry->solid[cell] && (phase[cell] > 0.5) == fluid;
}

static duet_status joins_ends(const duet_geometry *geometry, const double *phase, int fluid, bool *joins,
                              duet_error *err) {
    const size_t cells = geometry->nx * geometry->ny;
    bool *is_left = duet_allocate(cells, sizeof *is_left, "a fluid's paths", err);
    const duet_flood flood = {geometry->nx, geometry->ny,
                              duet_allocate(cells, sizeof(uint32_t), "a fluid's paths", err), take_cell,
                              is_left};
    const duet_status status = is_left && flood.queue ? DUET_OK : DUET_E_MEMORY;
    *joins = false;
    if (status == DUET_OK) {
        for (size_t cell = 0; cell < cells; cell++) is_left[cell] = holds(geometry, phase, cell, fluid);
        duet_flood_from_column(&flood, 0);
        for (size_t cell = geometry->nx - 1; cell < cells; cell += geometry->nx)
            *joins |= holds(geometry, phase, cell, fluid) && !is_left[cell];
    }
    free(flood.queue);
    free(is_left);
    return status;
}

/* Replaces the phase by the present one. The volume that has changed places is in cells. */
static duet_status read_anew(const duet_rig *rig, double *phase, double *saturation, double *moved,
                             duet_error *err) {
    const size_t cells = rig->replica->geometry.nx * rig->replica->geometry.ny;
    double *present = duet_allocate(cells, sizeof *present, "the phase", err);
    duet_rig_reading now = {0};
    const duet_status status = present ? duet_rig_read(rig, present, &now, err) : DUET_E_MEMORY;
    *saturation = now.saturation;
    *moved = 0;
    for (size_t cell = 0; status == DUET_OK && cell < cells; cell++) {
        *moved += fabs(present[cell] - phase[cell]) / 2;
        phase[cell] = present[cell];
    }
    free(present);
    return status;
}

/* A fluid that is cut off passes no more through a cross-section than its menisci sweep. Any other flux is
 * what diffuses through those, and that fluid is trapped. `phase` is of the look before. */
static duet_status find_trapped(const duet_rig *rig, double interval, double *phase, duet_curve_row *row,
                                bool *drifts, duet_error *err) {
    const duet_geometry *geometry = &rig->replica->geometry;
    const duet_problem *problem = rig->simulation->problem;
    double moved;
    DUET_TRY(read_anew(rig, phase, &row->values[DUET_CURVE_SATURATION], &moved, err));
    *drifts = false;
    for (int fluid = 0; fluid < 2; fluid++) {
        bool joins;
        DUET_TRY(joins_ends(geometry, phase, fluid, &joins, err));
        double *permeability = &row->values[DUET_CURVE_PERMEABILITY + fluid];
        const double passed =
            fabs(*permeability) * flux_alone(problem, fluid) * interval / geometry->dx * (double)geometry->ny;
        if (!joins && (fabs(*permeability) < AT_REST || moved < LEAST_SWEPT_SHARE * passed))
            *permeability = 0;
        *drifts |= !joins && fabs(*permeability) > 0;
    }
    return DUET_OK;
}

/* NaN does not count. */
static double change_of(const duet_window_memory *memory) {
    double change = memory->windows > 1 ? 0 : INFINITY;
    for (int i = DUET_CURVE_PERMEABILITY; i < DUET_CURVE_COLUMNS; i++)
        change = fmax(change, fabs(memory->means[i] - memory->earlier[i]));
    return change;
}

static bool is_over(const duet_rig *rig, const duet_window_memory *memory, double time, bool drifts) {
    const duet_geometry *geometry = &rig->replica->geometry;
    const double filling = duet_pore_volume_time(rig), passing = filling *
                                                                 rig->simulation->problem->survey.pore_width /
                                                                 ((double)geometry->nx * geometry->dx);
    if (drifts && LOOKS_A_WINDOW * memory->interval < PORES_TO_TRAVEL * passing) return false;
    return change_of(memory) <= TOLERANCE ||
           (memory->windows >= FEWEST_WINDOWS &&
            (memory->windows >= MOST_WINDOWS || time >= MOST_PORE_VOLUMES * filling));
}

static duet_status end_window(const duet_rig *rig, duet_window_memory *memory, double time, double *phase,
                              duet_course *course, bool *ends, duet_error *err) {
    duet_curve_row row = {.branch = DUET_DRAINAGE};
    bool drifts;
    memory->windows++;
    memcpy(row.values, memory->means, sizeof row.values);
    DUET_TRY(find_trapped(rig, memory->interval, phase, &row, &drifts, err));
    *ends = is_over(rig, memory, time, drifts);
    row.doubt = change_of(memory);
    memcpy(memory->earlier, memory->means, sizeof memory->earlier);
    memset(memory->means, 0, sizeof memory->means);
    memory->looks = 0;
    memory->interval *= WINDOW_GROWTH;
    return *ends ? duet_course_add(course, row, err) : DUET_OK;
}

/* While the menisci settle, they move the sample's two halves in opposite ways. So the fluxes are the drive's
 * from the start, where a plain run would have to withhold its relative permeabilities. */
static duet_status add_look(const duet_rig *rig, duet_window_memory *memory, duet_error *err) {
    static const char *const fluxes[] = {"mean_ux0", "mean_ux1"};
    const duet_problem *problem = rig->simulation->problem;
    double value;
    DUET_TRY(duet_simulation_quantity(rig->simulation, duet_curve_columns[DUET_CURVE_PRESSURE], &value, err));
    memory->means[DUET_CURVE_PRESSURE] += value / LOOKS_A_WINDOW;
    for (int fluid = 0; fluid < 2; fluid++) {
        DUET_TRY(duet_simulation_quantity(rig->simulation, fluxes[fluid], &value, err));
        memory->means[DUET_CURVE_PERMEABILITY + fluid] += value / flux_alone(problem, fluid) / LOOKS_A_WINDOW;
    }
    memory->looks++;
    return DUET_OK;
}

duet_status duet_look_at_steady_flow(const duet_rig *rig, duet_window_memory *memory, double time,
                                     double *phase, duet_course *course, duet_look *out, duet_error *err) {
    bool ends = false;
    if (time == 0)
        memory->interval = duet_first_window(rig) / LOOKS_A_WINDOW;
    else
        DUET_TRY(add_look(rig, memory, err));
    if (memory->looks == LOOKS_A_WINDOW - 1) DUET_TRY(duet_rig_read(rig, phase, &(duet_rig_reading){0}, err));
    if (memory->looks == LOOKS_A_WINDOW) DUET_TRY(end_window(rig, memory, time, phase, course, &ends, err));
    *out = (duet_look){ends ? INFINITY : time + memory->interval, memory->windows / (memory->windows + 2)};
    return DUET_OK;
}

void duet_warn_of_wandering(const duet_course *course, duet_notes *notes) {
    for (const duet_curve_row *row = course->rows; row != course->rows + course->count; row++)
        if (row->doubt > WARNED_CHANGE)
            duet_note(notes, DUET_WARNING,
                      "at a saturation of %.3g the flow does not settle: the last two averages of a relative "
                      "permeability differ by %.2g. "
                      "A larger sample evens that out.",
                      row->values[DUET_CURVE_SATURATION], row->doubt);
}
