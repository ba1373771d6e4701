/* At a magic parameter of 1/4, a steady scalar obeys the five-point differences exactly, so a wall enters as
 * it would in those: through a conductance D / q for each link along an axis that it cuts at a fraction q
 * (Gibou et al. (2002), J. Comput. Phys. 176, 205). A surface's own resistance is in series with that. */
#include "lattice/wall_exchange.h"

#include <math.h>
#include <stdlib.h>

duet_status duet_exchange_open(const duet_problem *problem, const duet_stage *stage,
                               duet_exchange_setting *out, duet_error *err) {
    *out = (duet_exchange_setting){problem, .units = duet_units_of(problem, stage)};
    DUET_TRY(duet_capacity_cells(problem, &out->capacity, err));
    DUET_TRY(duet_conduction_cells(problem, &out->conduction, err));
    const duet_value *reaction = problem->physics.wall_reaction;
    return reaction && stage->steps_g ? duet_cells_of(problem, reaction, &out->reaction, err) : DUET_OK;
}

void duet_exchange_close(duet_exchange_setting *setting) {
    free(setting->capacity.values);
    free(setting->conduction.values);
    free(setting->reaction.values);
}

duet_status duet_transfer_speed(const duet_condition *condition, const double at[2], double *speed,
                                duet_error *err) {
    *speed = duet_value_at(&condition->transfer, at[0], at[1], 0);
    if (*speed >= 0 && isfinite(*speed)) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT, "%s is %g at (%g, %g), but must be finite and not negative.",
                     condition->transfer.where, *speed, at[0], at[1]);
}

const duet_condition *duet_condition_of_wall(const duet_case *spec, size_t shape) {
    return shape == DUET_ON_SIDE    ? NULL
           : shape == DUET_ON_IMAGE ? &spec->geometry.condition
                                    : &spec->geometry.shapes[shape].condition;
}

duet_status duet_exchange_through(const duet_exchange_setting *setting, duet_wall_link face,
                                  duet_face_exchange *out, duet_error *err) {
    const duet_problem *problem = setting->problem;
    const duet_crossing wall = duet_wall_crossing(&problem->geometry, face);
    const duet_condition *condition = duet_condition_of_wall(problem->spec, wall.shape);
    const size_t cell = duet_geometry_index(&problem->geometry, face.x, face.y);
    double speed = duet_cells_at(setting->reaction, cell);
    *out = (duet_face_exchange){0};
    if (!condition || (condition->scalar_kind == DUET_SCALAR_UNSET && speed == 0)) return DUET_OK;

    const duet_scalar_condition kind =
        condition->scalar_kind == DUET_SCALAR_UNSET ? DUET_SCALAR_REACTION : condition->scalar_kind;
    const double diffusivity = duet_cells_at(setting->conduction, cell) / setting->units.diffusivity;
    const double to_cell = diffusivity / fmax(wall.fraction, DUET_NEAREST_WALL);
    *out = (duet_face_exchange){&condition->scalar,
                                {wall.at[0], wall.at[1]},
                                to_cell,
                                problem->scales.scalar_offset,
                                to_cell,
                                1,
                                kind == DUET_SCALAR_REACTION};
    if (kind == DUET_SCALAR_REACTION) out->offset -= problem->physics.wall_equilibrium;
    if (kind == DUET_SCALAR_FIXED) return DUET_OK;
    const double per_speed = duet_face_area(&problem->geometry, face) * setting->units.dt / setting->units.dx;
    if (kind == DUET_SCALAR_SUPPLY) {
        out->scale = per_speed;
        out->offset = out->conductance = out->fluid_share = 0;
        return DUET_OK;
    }
    if (condition->transfer.given) DUET_TRY(duet_transfer_speed(condition, wall.at, &speed, err));
    out->fluid_share = speed * per_speed / (speed * per_speed + to_cell);
    out->scale = out->conductance = out->fluid_share * to_cell;
    return DUET_OK;
}
