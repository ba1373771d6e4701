#include "solver/mixture.h"

#include "base/memory.h"
#include "solver/shan_chen.h"

#include <math.h>

static const double WARNED_NARROW_SHARE = 0.05;

double duet_fluid_density(const duet_case *spec, int fluid) {
    return fluid && spec->second_fluid.density > 0 ? spec->second_fluid.density : spec->flow.density;
}

double duet_fluid_viscosity(const duet_case *spec, int fluid) {
    const double second = spec->has_shan_chen ? spec->shan_chen.viscosity : spec->second_fluid.viscosity;
    return fluid && second > 0 ? second : spec->flow.viscosity;
}

double duet_dynamic_viscosity(const duet_case *spec, int fluid) {
    return duet_fluid_density(spec, fluid) * duet_fluid_viscosity(spec, fluid);
}

double duet_least_viscosity(const duet_case *spec) {
    return fmin(duet_fluid_viscosity(spec, 0), duet_fluid_viscosity(spec, 1));
}

double duet_buoyant_weight(const duet_case *spec) {
    return fabs(duet_fluid_density(spec, 1) - duet_fluid_density(spec, 0)) *
           hypot(spec->flow.acceleration[0], spec->flow.acceleration[1]);
}

int duet_carried_fluid(const duet_case *spec) {
    return duet_fluid_density(spec, 1) >= duet_fluid_density(spec, 0);
}

const duet_value *duet_initial_phase(const duet_case *spec) {
    return spec->has_shan_chen ? &spec->shan_chen.initial : &spec->second_fluid.initial;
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

static void warn_of_throats(const duet_problem *problem, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const duet_geometry *geometry = &problem->geometry;
    const size_t cells = geometry->nx * geometry->ny, stride = duet_divide_up(cells, 1 << 20) | 1;
    const int interface = spec->has_shan_chen ? DUET_SHAN_CHEN_WIDTH : (int)lround(spec->second_fluid.width);
    double fluid = 0, narrow = 0;
    for (size_t cell = 0; cell < cells; cell += stride) {
        if (geometry->solid[cell]) continue;
        fluid++;
        narrow += is_narrow(geometry, cell, 0, interface) || is_narrow(geometry, cell, 1, interface);
    }
    if (narrow > WARNED_NARROW_SHARE * fluid)
        duet_note(notes, DUET_WARNING,
                  "%s: %.0f%% of the fluid lies in gaps narrower than the interface, which is about %d cells "
                  "wide. They cannot hold a meniscus. Use more cells%s.",
                  duet_case_where(spec, "geometry"), 100 * narrow / fluid, interface,
                  spec->geometry.image ? ", by geometry.refine" : "");
}

duet_status duet_check_mixture(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_range range = problem->survey.first_phases;
    if (range.low < 0 || range.high > 1)
        return duet_fail(err, DUET_E_INPUT,
                         "%s runs from %g to %g, but is the second fluid's share. Keep it within 0 and 1.",
                         duet_initial_phase(spec)->where, range.low, range.high);
    if (spec->has_shan_chen) duet_warn_of_coupling(spec, notes);
    warn_of_throats(problem, notes);
    return DUET_OK;
}
