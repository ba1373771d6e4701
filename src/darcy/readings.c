/* What is read of a Darcy flow at one time. */
#include "darcy/state.h"

#include "case/head.h"
#include "problem/hydrostatics.h"
#include "problem/sides.h"
#include "problem/units.h"

#include <math.h>
#include <string.h>

/* In cells. Summing Forchheimer's loss outwards from a well in one cell gives that of a radius of 0.286,
 * against Peaceman's 0.1985. */
static const double INERTIAL_CORE = 0.206;

/* Of the interval: 0 at its start, and 1 from its end on. */
static double share_passed(const duet_solver *solver) {
    const duet_interval_state *interval = solver->problem->seepage->interval;
    const double share = (duet_solver_time(solver) - interval->from) / interval->length;
    return share < 1e-6 ? 0 : share > 1 - 1e-6 ? 1 : share;
}

/* Just before the present step, or just after the start. */
static duet_sampling at_present(const duet_solver *solver) {
    const double time = duet_solver_time(solver), dt = solver->problem->scales.frozen_dt;
    return (duet_sampling){DUET_AT_END, time - dt, solver->step > 0 ? time : time + 2e-9 * dt};
}

static duet_status solve_now(duet_solver *solver, duet_error *err) {
    duet_seepage *seepage = solver->problem->seepage;
    duet_darcy_flow *flow = &seepage->flow;
    if (seepage->is_solved) return DUET_OK;
    const double time = duet_solver_time(solver), share = share_passed(solver);
    const size_t cells = (size_t)flow->volumes.cells;
    DUET_TRY(duet_read_buoyant_scalar(solver, err));

    DUET_TRY(duet_forcing_find(&flow->volumes, at_present(solver), seepage->scalar, &flow->forcing, err));
    for (size_t cell = 0; cell < cells; cell++)
        flow->potential[cell] = !seepage->end ? 0 : (share == 0 ? seepage->start : seepage->end)[cell];
    if (!flow->volumes.storage) {
        DUET_TRY(duet_balance_flow(flow, 0, NULL, err));
        seepage->is_solved = !seepage->varies;
        return DUET_OK;
    }
    const duet_storage_step step = {seepage->interval->from, seepage->interval->length, seepage->start,
                                    seepage->scalar};
    if ((share > 0 && share < 1) || (seepage->scalar && solver->step > 0))
        return duet_flow_within(flow, step, seepage->end, time, err);
    duet_find_fluxes(flow);
    return DUET_OK;
}

static duet_status write_fields(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    duet_darcy_flow *flow = &problem->seepage->flow;
    const duet_volumes *v = &flow->volumes;
    const duet_units units = duet_flow_units(problem);
    duet_cell_fluxes(v, flow->flux, flow->cell_fluxes);
    for (int axis = 0; axis < 2; axis++) {
        for (size_t cell = 0; cell < (size_t)v->cells; cell++)
            flow->excess[cell] = problem->geometry.solid[cell] ? 0
                                                               : flow->cell_fluxes[2 * cell + (size_t)axis] /
                                                                     duet_cells_at(v->thickness, cell);
        const duet_conversion speed = {DUET_FIRST_FIELD_ARRAY + DUET_UX + axis, units.velocity * units.dx, 0};
        DUET_TRY(duet_solver_write(solver, speed, (duet_cells){.values = flow->excess}, err));
    }
    const duet_conversion pressure = {DUET_FIRST_FIELD_ARRAY + DUET_DENSITY,
                                      units.pressure / problem->spec->flow.density, 0};
    return duet_solver_write(solver, pressure, (duet_cells){.values = flow->potential}, err);
}

/* A link's momentum is the pressure's alone, and is taken half-way along it. A lattice that carries a scalar
 * records the volume itself. */
static duet_status write_tallies(duet_solver *solver, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const duet_lattice *lattice = &solver->mesh.lattice;
    const bool has_steps = lattice->variant != DUET_FIELDS_ALONE;
    if (has_steps && problem->spec->geometry.shape_count == 0) return DUET_OK;
    const duet_darcy_flow *flow = &problem->seepage->flow;
    const double per_potential = problem->spec->flow.density / duet_flow_units(problem).pressure;
    const double half_force[2] = {duet_half_cell_fall(problem, 0), duet_half_cell_fall(problem, 1)};
    if (!has_steps) DUET_TRY(duet_set_link_inflows(solver, err));
    DUET_TRY(solver->backend->type->move_tallies(solver->backend, solver->tallies, DUET_TO_HOST, err));
    for (size_t i = 0; i < lattice->link_count; i++) {
        const duet_link *link = &lattice->links[i];
        if (link->tally == DUET_NO_TALLY) continue;
        const int e = link->direction;
        const double potential = flow->potential[solver->mesh.link_keys[i] / DUET_Q] -
                                 half_force[0] * duet_ex(e) - half_force[1] * duet_ey(e);
        solver->tallies[link->tally].momentum = 2 * duet_weight(e) * per_potential * potential;
        if (!has_steps) solver->tallies[link->tally].volume = link->frozen_inflow;
    }
    return solver->backend->type->move_tallies(solver->backend, solver->tallies, DUET_FROM_HOST, err);
}

duet_status duet_show_seepage(duet_solver *solver, duet_error *err) {
    const duet_seepage *seepage = solver->problem->seepage;
    if (!seepage->varies && solver->step > 0 && seepage->is_solved) return DUET_OK;
    DUET_TRY(solve_now(solver, err));
    DUET_TRY(write_fields(solver, err));
    return write_tallies(solver, err);
}

double duet_seepage_stored_volume(const duet_solver *solver) {
    const duet_seepage *seepage = solver->problem->seepage;
    const duet_volumes *v = &seepage->flow.volumes;
    if (!v->storage) return 0;
    const double share = share_passed(solver), dx = solver->problem->geometry.dx;
    const double held =
        (1 - share) * duet_volume_held(v, seepage->start) + share * duet_volume_held(v, seepage->end);
    return (held - seepage->interval->first_stored) / (dx * dx);
}

/* The mean potential of a well's cells is that of the true flow at a radius: Peaceman (1978), Soc. Pet. Eng.
 * J. 18, 183. Its logarithm, in cells, follows from the lattice's Green's function, which rises by 1/4 to the
 * next cell and by 1/pi to the diagonal one. */
static double log_of_radius(const duet_volumes *v, size_t well) {
    const double own = -0.5772156649 - 1.5 * M_LN2, rises[] = {0, M_PI / 2, M_PI / 2, 2};
    double sum = 0;
    for (const duet_well_cell *a = v->wells; a != v->wells + v->well_count; a++)
        for (const duet_well_cell *b = v->wells; a->well == well && b != v->wells + v->well_count; b++)
            if (b->well == well) sum += a->weight * b->weight * (own + rises[a->corner ^ b->corner]);
    return sum;
}

duet_status duet_well_head(duet_solver *solver, size_t well, double *head, duet_error *err) {
    const duet_problem *problem = solver->problem;
    const duet_volumes *v = &problem->seepage->flow.volumes;
    const duet_well *given = &problem->spec->wells[well];
    const duet_field *field = duet_field_named(&problem->physics, "head");
    const duet_conversion conversion = field->conversion(problem, field);
    double mean = 0, transmissivity = 0, inertia = 0;
    for (size_t i = 0; i < v->well_count; i++) {
        const duet_well_cell *part = &v->wells[i];
        if (part->well != well) continue;
        double value;
        DUET_TRY(duet_solver_read(solver, conversion.array,
                                  (duet_rect){(int)part->cell % v->nx, (int)part->cell / v->nx, 1, 1}, &value,
                                  err));
        mean += part->weight * value;
        transmissivity += part->weight * v->well_conductances[i];
        inertia += v->inertia ? part->weight * 2 * v->inertia[part->cell] : 0;
    }
    *head =
        conversion.offset + conversion.scale * mean + field->unstored(problem, given->at[0], given->at[1]);
    if (given->radius == 0 || (v->storage && duet_solver_step(solver) == 0)) return DUET_OK;
    const double outer = exp(log_of_radius(v, well)), inner = given->radius / problem->geometry.dx,
                 per_angle = duet_sample_signal(&given->rate, given->at, at_present(solver)) /
                             (2 * M_PI * v->mean_thickness);
    *head += per_angle *
             (log(outer / inner) / transmissivity +
              inertia * fabs(per_angle) * (1 / inner - 1 / hypot(outer, INERTIAL_CORE))) /
             duet_gravity(problem->spec);
    return DUET_OK;
}

/* The flux-weighted fall of the sides' own potentials, over the rate. NaN unless they are the whole of both
 * ends. */
static double fall_between_ends(const duet_darcy_flow *flow, int axis) {
    const duet_volumes *v = &flow->volumes;
    const duet_problem *problem = v->problem;
    size_t end_cells = 0;
    for (duet_edge_cell edge = DUET_BEFORE_FIRST_EDGE_CELL;
         duet_next_edge_cell(problem->spec, &problem->geometry, &edge);)
        end_cells += duet_side_axis(edge.side) == axis;
    const double half_force = duet_half_cell_fall(problem, axis);
    double work = 0, rate = 0;
    for (size_t i = 0; i < v->opening_count; i++) {
        const duet_opening *opening = &v->openings[i];
        const size_t face = (size_t)duet_first_opening(v) + i;
        if (!opening->holds_pressure || opening->axis != axis) return NAN;
        work += flow->flux[face] * (flow->forcing.fall[face] - opening->outward * half_force);
        rate += opening->outward * flow->flux[face] / 2;
    }
    return v->opening_count != end_cells ? NAN : end_cells > 0 ? work / rate : 0;
}

duet_status duet_seepage_permeability(duet_solver *solver, int axis, double *value, duet_error *err) {
    const duet_problem *problem = solver->problem;
    duet_darcy_flow *flow = &problem->seepage->flow;
    const duet_volumes *v = &flow->volumes;
    DUET_TRY(solve_now(solver, err));
    duet_cell_fluxes(v, flow->flux, flow->cell_fluxes);
    double sum = 0;
    for (int cell = 0; cell < v->cells; cell++) sum += flow->cell_fluxes[2 * cell + axis];
    const double dx = problem->geometry.dx, length = (double)duet_cells_along(&problem->geometry, axis) * dx;
    const double drive = duet_net_acceleration(problem, &problem->scales.hydrostatics, axis) +
                         fall_between_ends(flow, axis) / length;
    *value = problem->spec->flow.viscosity * sum / (v->cells * dx) / drive;
    return DUET_OK;
}
