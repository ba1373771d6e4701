#include "measure/probes.h"

#include "problem/hydrostatics.h"
#include "problem/sides.h"

#include <math.h>

enum { CORNERS = 4 };

typedef struct {
    int x[CORNERS], y[CORNERS];
    double weight[CORNERS], total; /* bilinear, and 0 for cells that are solid or outside */
} stencil;

static stencil stencil_at(const duet_geometry *geometry, const double at[2]) {
    stencil s = {.total = 0};
    for (int corner = 0; corner < CORNERS; corner++) {
        int cell[2];
        double weight = 1;
        for (int axis = 0; axis < 2; axis++) {
            const int count = (int)duet_cells_along(geometry, axis);
            const double place = at[axis] / geometry->dx - 0.5;
            cell[axis] = (int)floor(place) + (corner >> axis & 1);
            weight *= 1 - fabs(place - cell[axis]);
            if (!geometry->periodic[axis] && (cell[axis] < 0 || cell[axis] >= count)) weight = 0;
            cell[axis] = duet_wrap(cell[axis], count);
        }
        s.x[corner] = cell[0];
        s.y[corner] = cell[1];
        s.weight[corner] = geometry->solid[(size_t)cell[1] * geometry->nx + (size_t)cell[0]] ? 0 : weight;
        s.total += s.weight[corner];
    }
    return s;
}

duet_status duet_check_probes(const duet_problem *problem, duet_error *err) {
    const duet_geometry *geometry = &problem->geometry;
    for (size_t i = 0; i < problem->spec->probe_count; i++) {
        const duet_probe *probe = &problem->spec->probes[i];
        for (int axis = 0; axis < 2; axis++) {
            const double length = (double)duet_cells_along(geometry, axis) * geometry->dx;
            const bool used = probe->kind != (axis ? DUET_SECTION_X : DUET_SECTION_Y);
            if (used && (probe->at[axis] < 0 || probe->at[axis] > length * (1 + 1e-12)))
                return duet_fail(err, DUET_E_INPUT,
                                 "%s: \"%s\" is at %c = %g, outside the domain. Move it to between 0 and %g.",
                                 probe->where, probe->name, "xy"[axis], probe -> at[axis], length);
        }
        if (probe->kind == DUET_POINT && stencil_at(geometry, probe->at).total < 1e-9)
            return duet_fail(err, DUET_E_INPUT,
                             "%s: \"%s\" at (%g, %g) is inside a solid. Move it into the fluid; "
                             "`duet check --picture` draws the geometry.",
                             probe->where, probe->name, probe->at[0], probe->at[1]);
    }
    return DUET_OK;
}

duet_status duet_probe_value(duet_solver *solver, const duet_probe *probe, const duet_field *field,
                             double *value, duet_error *err) {
    const stencil s = stencil_at(&solver->problem->geometry, probe->at);
    const duet_conversion conversion = field->conversion(solver->problem, field);
    const bool in_one_piece = s.x[1] == s.x[0] + 1 && s.y[2] == s.y[0] + 1; /* each read waits for the GPU */
    double cells[CORNERS], sum = 0;
    if (in_one_piece)
        DUET_TRY(duet_solver_read(solver, conversion.array, (duet_rect){s.x[0], s.y[0], 2, 2}, cells, err));
    for (int corner = 0; corner < CORNERS; corner++) {
        if (s.weight[corner] == 0) continue;
        if (!in_one_piece)
            DUET_TRY(duet_solver_read(solver, conversion.array, (duet_rect){s.x[corner], s.y[corner], 1, 1},
                                      &cells[corner], err));
        sum += s.weight[corner] * cells[corner];
    }
    *value = conversion.offset + conversion.scale * sum / s.total;
    if (field->array == DUET_DENSITY)
        *value +=
            duet_hydrostatic_pressure(&solver->problem->scales.hydrostatics, probe->at[0], probe->at[1]);
    return DUET_OK;
}
