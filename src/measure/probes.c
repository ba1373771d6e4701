#include "measure/probes.h"

#include "problem/conductors.h"
#include "problem/hydrostatics.h"
#include "problem/points.h"
#include "problem/sides.h"
#include "problem/wall_growth.h"

#include <math.h>

static duet_status check_place(const duet_geometry *geometry, const duet_probe *probe, duet_error *err) {
    for (int axis = 0; axis < 2; axis++) {
        const double length = (double)duet_cells_along(geometry, axis) * geometry->dx;
        const bool used = probe->kind != (axis ? DUET_SECTION_X : DUET_SECTION_Y);
        if (used && (probe->at[axis] < 0 || probe->at[axis] > length * (1 + 1e-12)))
            return duet_fail(err, DUET_E_INPUT,
                             "%s: \"%s\" is at %c = %g, outside the domain. Move it to between 0 and %g.",
                             probe->where, probe->name, "xy"[axis], probe -> at[axis], length);
    }
    if (probe->kind == DUET_POINT && duet_stencil_at(geometry, probe->at).total < 1e-9)
        return duet_fail(err, DUET_E_INPUT,
                         "%s: \"%s\" at (%g, %g) is inside a solid. Move it into the fluid; "
                         "`duet check --picture` draws the geometry.",
                         probe->where, probe->name, probe->at[0], probe->at[1]);
    return DUET_OK;
}

duet_status duet_check_probes(const duet_problem *problem, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_geometry *geometry = duet_first_geometry(problem);
    for (const duet_problem *each = problem; each; each = each->next)
        if (each->conductors) geometry = duet_carriers_of(each);
    for (size_t i = 0; i < spec->probe_count; i++) DUET_TRY(check_place(geometry, &spec->probes[i], err));
    for (const duet_well *well = spec->wells; well != spec->wells + spec->well_count; well++)
        DUET_TRY(check_place(&problem->geometry,
                             &(duet_probe){well->where, well->name, DUET_POINT, {well->at[0], well->at[1]}},
                             err));
    return DUET_OK;
}

duet_status duet_probe_value(duet_solver *solver, const duet_probe *probe, const duet_field *field,
                             double *value, duet_error *err) {
    solver = duet_species_solver(solver, field->species);
    const duet_stencil s = duet_stencil_at(duet_geometry_of_field(solver->problem, field), probe->at);
    const duet_conversion conversion = field->conversion(solver->problem, field);
    const bool in_one_piece = s.x[1] == s.x[0] + 1 && s.y[2] == s.y[0] + 1; /* each read waits for the GPU */
    double cells[DUET_CORNERS], sum = 0;
    if (in_one_piece)
        DUET_TRY(duet_solver_read(solver, conversion.array, (duet_rect){s.x[0], s.y[0], 2, 2}, cells, err));
    for (int corner = 0; corner < DUET_CORNERS; corner++) {
        if (s.weight[corner] == 0) continue;
        if (!in_one_piece)
            DUET_TRY(duet_solver_read(solver, conversion.array, (duet_rect){s.x[corner], s.y[corner], 1, 1},
                                      &cells[corner], err));
        sum += s.weight[corner] * cells[corner];
    }
    *value = conversion.offset + conversion.scale * sum / s.total;
    if (field->unstored) *value += field->unstored(solver->problem, probe->at[0], probe->at[1]);
    return DUET_OK;
}
