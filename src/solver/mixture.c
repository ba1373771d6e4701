#include "solver/mixture.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { SMOOTHINGS = 3, INTERFACE_WIDTH = 5 };
static const double WARNED_COUPLING = 4.2, WARNED_NARROW_SHARE = 0.05;

double duet_second_viscosity(const duet_case *spec) {
    return spec->shan_chen.viscosity > 0 ? spec->shan_chen.viscosity : spec->flow.viscosity;
}

void duet_set_mixture_rates(const duet_case *spec, double *rate) {
    const double spans[DUET_FLUIDS] = {3 * spec->flow.viscosity, 3 * duet_second_viscosity(spec)};
    const bool two_rates = spec->flow.collision == DUET_TRT;
    rate[DUET_COUPLING] = spec->shan_chen.coupling;
    rate[DUET_REPULSION] = -spec->shan_chen.coupling / 72;
    rate[DUET_WALL_DENSITY] = spec->shan_chen.adhesion / spec->shan_chen.coupling;
    rate[DUET_SPAN] = spans[0];
    rate[DUET_SPAN_RISE] = spans[1] - spans[0];
    rate[DUET_LEAST_SPAN] = fmin(spans[0], spans[1]);
    rate[DUET_ODD_MAGIC] = two_rates ? spec->flow.magic : 0;
    rate[DUET_ODD_SHARE] = !two_rates;
}

static size_t neighbour_of(const duet_geometry *geometry, size_t cell, int ex, int ey) {
    const size_t next = duet_geometry_index(geometry, (int64_t)(cell % geometry->nx) + ex,
                                            (int64_t)(cell / geometry->nx) + ey);
    return next == SIZE_MAX || geometry->solid[next] ? SIZE_MAX : next;
}

/* A step of diffusion within the fluid, which keeps the total. */
static void smooth(const duet_geometry *geometry, const double *from, double *to) {
    const size_t cells = geometry->nx * geometry->ny;
#pragma omp parallel for schedule(static) if (cells > 1 << 20)
    for (size_t cell = 0; cell < cells; cell++) {
        to[cell] = from[cell];
        for (int i = 1; duet_is_axis(i) && !geometry->solid[cell]; i++) {
            const size_t next = neighbour_of(geometry, cell, duet_ex(i), duet_ey(i));
            if (next != SIZE_MAX) to[cell] += (from[next] - from[cell]) / 6;
        }
    }
}

duet_status duet_initial_density(const duet_problem *problem, int fluid, duet_cells *out, duet_error *err) {
    const size_t cells = problem->geometry.nx * problem->geometry.ny;
    const double dissolved = problem->spec->shan_chen.dissolved;
    const double without = fluid ? dissolved : 1, rise = fluid ? 1 - dissolved : dissolved - 1;
    DUET_TRY(duet_cells_of(problem, &problem->spec->shan_chen.initial, out, err));
    out->uniform = without + rise * out->uniform;
    if (!out->values) return DUET_OK;
    double *spare = duet_allocate(cells, sizeof *spare, "the first densities", err);
    if (!spare) return DUET_E_MEMORY;
    for (int pass = 0; pass < SMOOTHINGS; pass++) {
        double *rough = out->values;
        smooth(&problem->geometry, rough, spare);
        out->values = spare;
        spare = rough;
    }
    free(spare);
    for (size_t cell = 0; cell < cells; cell++) out->values[cell] = without + rise * out->values[cell];
    return DUET_OK;
}

static bool is_narrow(const duet_geometry *geometry, size_t cell, int axis) {
    int width = 1;
    for (int sign = -1; sign <= 1; sign += 2)
        for (size_t at = cell; width < INTERFACE_WIDTH && (at = neighbour_of(geometry, at, axis ? 0 : sign,
                                                                             axis ? sign : 0)) != SIZE_MAX;)
            width++;
    return width < INTERFACE_WIDTH;
}

static void warn_of_throats(const duet_problem *problem, duet_notes *notes) {
    const duet_geometry *geometry = &problem->geometry;
    const size_t cells = geometry->nx * geometry->ny, stride = duet_divide_up(cells, 1 << 20) | 1;
    double fluid = 0, narrow = 0;
    for (size_t cell = 0; cell < cells; cell += stride) {
        if (geometry->solid[cell]) continue;
        fluid++;
        narrow += is_narrow(geometry, cell, 0) || is_narrow(geometry, cell, 1);
    }
    if (narrow > WARNED_NARROW_SHARE * fluid)
        duet_note(notes, DUET_WARNING,
                  "%s: %.0f%% of the fluid lies in gaps narrower than the interface, which is about %d cells "
                  "wide. They "
                  "cannot hold a meniscus. Use more cells%s.",
                  duet_case_where(problem->spec, "geometry"), 100 * narrow / fluid, INTERFACE_WIDTH,
                  problem->spec->geometry.image ? ", by geometry.refine" : "");
}

duet_status duet_check_mixture(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    duet_cells cells;
    const duet_status status = duet_cells_of(problem, &spec->shan_chen.initial, &cells, err);
    const duet_range range =
        status == DUET_OK ? duet_cells_range(&problem->geometry, cells, NULL) : duet_empty_range();
    free(cells.values);
    DUET_TRY(status);
    if (range.low < 0 || range.high > 1)
        return duet_fail(err, DUET_E_INPUT,
                         "%s runs from %g to %g, but is the second fluid's share. Keep it within 0 and 1.",
                         spec->shan_chen.initial.where, range.low, range.high);
    const double coupling = spec->shan_chen.coupling, least = 2 / (1 + spec->shan_chen.dissolved);
    const char *where = duet_case_where(spec, "shan_chen.coupling");
    if (coupling <= least)
        duet_note(notes, DUET_WARNING,
                  "%s: at %g the fluids mix; they separate above %.3g, and well from 2.6. A coupling G that "
                  "was published for "
                  "shifted velocities at a relaxation time of 1 is about 2 G here.",
                  where, coupling, least);
    if (coupling > WARNED_COUPLING)
        duet_note(notes, DUET_WARNING,
                  "%s: above %g the interface is too sharp for the cells, and the run may diverge.", where,
                  WARNED_COUPLING);
    warn_of_throats(problem, notes);
    return DUET_OK;
}
