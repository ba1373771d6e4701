#include "models/common/two_fluids.h"

#include "base/memory.h"
#include "problem/advice.h"
#include "problem/estimate.h"

#include <math.h>
#include <stdlib.h>

static const double WARNED_NARROW_SHARE = 0.05;

void duet_declare_two_fluids(duet_physics *physics, duet_fluid second) {
    if (second.density > 0) physics->fluids[1].density = second.density;
    if (second.viscosity > 0) physics->fluids[1].viscosity = second.viscosity;
    physics->fluid_count = 2;

    physics->stages[0] = &duet_one_fluid_stage;
    physics->stages[1] = &duet_coupled_stage;
    physics->stage_count = 2;
}

duet_status duet_survey_phase(duet_problem *problem, const duet_value *initial, duet_error *err) {
    duet_cells cells;
    const duet_status status = duet_cells_of(problem, initial, &cells, err);
    if (status == DUET_OK)
        problem->survey.first_phases =
            duet_cells_range(&problem->geometry, cells, &problem->survey.mean_phase);
    free(cells.values);
    return status;
}

/* Between solids or walls. A gap that goes round a periodic side has no end. */
static bool is_narrow(const duet_geometry *geometry, size_t cell, int axis, int interface) {
    int width = 1;
    for (int sign = -1; sign <= 1; sign += 2) {
        int64_t at[2] = {(int64_t)(cell % geometry->nx), (int64_t)(cell / geometry->nx)};
        for (at[axis] += sign;
             width < interface && duet_geometry_cell(geometry, at[0], at[1]) == DUET_CELL_FLUID;
             at[axis] += sign)
            width++;
    }
    return width < interface;
}

static double narrow_share(const duet_geometry *geometry, int interface) {
    const size_t cells = geometry->nx * geometry->ny, stride = duet_divide_up(cells, 1 << 20) | 1;
    double fluid = 0, narrow = 0;
    for (size_t cell = 0; cell < cells; cell += stride) {
        if (geometry->solid[cell]) continue;
        fluid++;
        narrow += is_narrow(geometry, cell, 0, interface) || is_narrow(geometry, cell, 1, interface);
    }
    return narrow / fmax(fluid, 1);
}

static void warn_of_throats(const duet_problem *problem, int interface, duet_notes *notes) {
    const double share = narrow_share(&problem->geometry, interface);
    if (share <= WARNED_NARROW_SHARE) return;
    int factor = 2;
    while (narrow_share(&problem->geometry, (interface + factor - 1) / factor) > WARNED_NARROW_SHARE)
        factor++;
    duet_note(notes, DUET_WARNING,
              "%s: %.0f%% of the fluid lies in gaps narrower than the interface, which is about %d cells "
              "wide. They cannot hold a meniscus. %s.",
              duet_case_where(problem->spec, "geometry"), 100 * share, interface,
              duet_finer(problem, factor).text);
}

duet_status duet_check_two_fluids(const duet_problem *problem, const duet_value *initial, int interface,
                                  duet_notes *notes, duet_error *err) {
    const duet_range range = problem->survey.first_phases;
    if (range.low < 0 || range.high > 1)
        return duet_fail(err, DUET_E_INPUT,
                         "%s runs from %g to %g, but is the second fluid's share. Keep it within 0 and 1.",
                         initial->where, range.low, range.high);
    if (range.high == 0 && initial->kind != DUET_VALUE_NUMBER &&
        !duet_given_values(&problem->given, "phase") && !duet_feeds(problem, 1))
        duet_note(notes, DUET_WARNING,
                  "%s is 0 in every fluid cell, and no side brings the second fluid in. x and y are in %s.",
                  initial->where, problem->spec->si ? "metres" : "cells");
    warn_of_throats(problem, interface, notes);
    return DUET_OK;
}

/* Drops trade fluid by diffusion. */
double duet_drop_settling_steps(const duet_problem *problem, const duet_stage *stage) {
    (void)stage;
    const double length = problem->survey.settling_length / problem->geometry.dx;
    return 100 * length * length;
}
