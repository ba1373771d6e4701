/* The first phase: second_fluid.initial or a given one, with the profile of an interface. */
#include "models/phase_field/phase_field.h"

#include "models/common/smoothing.h"
#include "problem/sides.h"

#include <math.h>

static bool is_sharp(const duet_geometry *geometry, const double *phase) {
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        if (!geometry->solid[cell] && phase[cell] != 0 && phase[cell] != 1) return false;
    return true;
}

/* A closed case records the carried fluid's amount. A rebuilt one keeps all of that, even where it passes 1.
 */
static void take_out_compression(const duet_problem *problem, const duet_field *field, double *phase) {
    const duet_field *pressure_field = duet_field_named(&problem->physics, "pressure");
    const double *pressure = duet_given_values(&problem->given, pressure_field->name);
    const duet_conversion to_pressure = pressure_field->conversion(problem, pressure_field),
                          to_phase = field->conversion(problem, field);
    const bool compressed = pressure && duet_is_closed(problem->spec);
    for (size_t cell = 0; cell < problem->geometry.nx * problem->geometry.ny; cell++) {
        const double density = compressed ? 1 + (pressure[cell] - to_pressure.offset) / to_pressure.scale : 1;
        phase[cell] = to_phase.offset + (phase[cell] - to_phase.offset) / density;
        if (!problem->start.is_rebuilt) phase[cell] = fmin(fmax(phase[cell], 0), 1);
    }
}

/* An error function is within 0.01 of the profile. A cell's mean adds the variance of its width. */
static duet_status smooth(const duet_problem *problem, double *phase, duet_error *err) {
    const double width = duet_phase_field_of(problem->spec)->width;
    const duet_edge_profile profile = {width, duet_flat_profile(width).variance + 1.0 / 12};
    return duet_smooth_edges(&problem->geometry, profile, phase, err);
}

duet_status duet_share_of_case(const duet_problem *problem, duet_cells *out, duet_error *err) {
    DUET_TRY(duet_cells_of(problem, &duet_phase_field_of(problem->spec)->initial, out, err));
    return out->values ? smooth(problem, out->values, err) : DUET_OK;
}

duet_status duet_initial_share(const duet_problem *problem, const duet_field *field, duet_cells *out,
                               duet_error *err) {
    const duet_phase_field_settings *second = duet_phase_field_of(problem->spec);
    DUET_TRY(duet_initial_cells(problem, field->name, &second->initial, out, err));
    if (!out->values) return DUET_OK;
    if (!duet_given_values(&problem->given, field->name) || is_sharp(&problem->geometry, out->values))
        return smooth(problem, out->values, err);
    take_out_compression(problem, field, out->values);
    return DUET_OK;
}
