#include "sim/replan.h"

#include "accelerate/chequerboard.h"
#include "problem/collision.h"
#include "problem/species.h"
#include "sim/plan.h"
#include "sim/scalar_control.h"
#include "sim/watch.h"

static bool has_good_state(const duet_simulation *simulation) {
    return simulation->good.lattice.array_count > 0;
}

duet_status duet_keep_good_state(duet_simulation *simulation, duet_error *err) {
    simulation->good.course = simulation->course;
    simulation->good.first_pressure = simulation->problem->scales.first_pressure;
    return duet_backup_take(&simulation->good.lattice, simulation->solver, err);
}

bool duet_can_go_back(const duet_simulation *simulation) {
    return has_good_state(simulation) || simulation->retries.start_is_lost == DUET_NOT_LOST;
}

/* All that the populations' meaning depends on. */
typedef struct {
    duet_units units;
    duet_flow_times flow;
    double scalar_even, scalar_odd; /* relaxation times */
    double frozen_dt;
} lattice_form;

static lattice_form form_of(const duet_solver *solver) {
    const double *coefficient = solver->mesh.lattice.coefficients;
    return (lattice_form){duet_flow_units(solver->problem), duet_flow_times_of(solver->problem),
                          1 / (1 - 2 * coefficient[DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN]),
                          (1 + coefficient[DUET_MOLECULAR]) / 2, solver->problem->scales.frozen_dt};
}

/* After a collision, a population is off its equilibrium by 1 - tau times what the collision added. At tau =
 * 1 that has left no trace. */
static double kept_ratio(double old_time, double new_time) {
    return (new_time - 1) * (old_time - 1) / ((old_time - 1) * (old_time - 1) + 1e-7);
}

/* In a steady flow, what a collision adds goes as the velocity in its even part, and as the pressure in its
 * odd part: d'Humieres & Ginzburg (2009), Comput. Math. Appl. 58, 823. So the flow goes on without a sound.
 * With closures, the scalar's times differ from cell to cell. */
static duet_rescaling rescaling_for(const duet_solver *solver, const lattice_form *old) {
    const lattice_form new = form_of(solver);
    const duet_lattice *lattice = &solver->mesh.lattice;
    const double velocity = old->units.velocity / new.units.velocity,
                 density = old->units.pressure / new.units.pressure;
    duet_rescaling by = {velocity,
                         density,
                         .shear = velocity * kept_ratio(old->flow.even, new.flow.even),
                         .ghost = velocity * kept_ratio(old->flow.ghost, new.flow.ghost),
                         .odd = density * kept_ratio(old->flow.odd, new.flow.odd),
                         .scalar_even = 1,
                         .scalar_odd = 1};
    by.momentum = lattice->coefficients[DUET_WALL_FLOW_RATE] != 0 ? density : by.shear;
    if (duet_has_closures(lattice->variant)) return by;
    by.scalar_even = velocity * kept_ratio(old->scalar_even, new.scalar_even);
    by.scalar_odd = kept_ratio(old->scalar_odd, new.scalar_odd);
    return by;
}

static bool reports_forces(const duet_case *spec) {
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        if (spec->geometry.shapes[i].name) return true;
    return false;
}

/* Beside a curved wall the rescaled stress is not exact, which would jolt a shape's force for two steps. So
 * it is taken from two steps ahead, and the fields and tallies are put back. */
static duet_status settle_walls(duet_simulation *simulation, duet_rescaling *rescaling, duet_error *err) {
    duet_solver *solver = simulation->solver;
    const duet_backup *backup = &simulation->good.lattice;
    for (int repeat = 0; repeat < 2; repeat++) DUET_TRY(duet_smooth_uncoupled(solver, true, err));
    DUET_TRY(duet_solver_run_job(solver, DUET_JOB_SUBTRACT_EQUILIBRIUM, err));
    duet_backup_load_links(backup, solver);
    DUET_TRY(duet_solver_send_tallies(solver, err));
    for (size_t i = 0; i < DUET_MOST_SPECIES; i++) rescaling[i].keeps_populations = true;
    DUET_TRY(duet_backup_load(backup, solver, rescaling, err));
    solver->reacted_until = duet_solver_time(solver); /* as the fields have */
    return duet_solver_run_job(solver, DUET_JOB_ADD_EQUILIBRIUM, err);
}

/* The problem already has its new scales. `old` is of each species. */
static duet_status move_to_new_solver(duet_simulation *simulation, const lattice_form *old, duet_error *err) {
    duet_solver *solver = simulation->solver;
    duet_backup *backup = &simulation->good.lattice;
    const duet_flow_times times = duet_flow_times_of(solver->problem);
    const bool rescales =
        solver->stage->steps_f && (times.odd != old->flow.odd || solver->problem->scales.dt != old->units.dt);
    if (rescales) DUET_TRY(duet_solver_run_job(solver, DUET_JOB_SUBTRACT_EQUILIBRIUM, err));
    DUET_TRY(duet_backup_take(backup, solver, err));
    DUET_TRY(duet_simulation_prepare(simulation, simulation->stage_index, NULL, err));
    duet_rescaling rescaling[DUET_MOST_SPECIES] = {{0}};
    for (const duet_solver *each = solver; each; each = each->next)
        rescaling[each->problem->physics.species] = rescaling_for(each, old + each->problem->physics.species);
    if (rescales) duet_rescale_links(backup, *rescaling);
    if (solver->stage->solves_flow)
        duet_rescale_links(
            backup,
            (duet_rescaling){.velocity = solver->problem->scales.frozen_dt / old->frozen_dt, .density = 1});
    solver->step = backup->step;
    duet_backup_load_links(backup, solver);
    DUET_TRY(duet_simulation_attach(simulation, err));
    DUET_TRY(duet_backup_load(backup, solver, rescales ? rescaling : NULL, err));
    if (!rescales) return DUET_OK;
    DUET_TRY(duet_solver_run_job(solver, DUET_JOB_ADD_EQUILIBRIUM, err));
    return reports_forces(solver->problem->spec) ? settle_walls(simulation, rescaling, err) : DUET_OK;
}

duet_status duet_go_on_with(duet_simulation *simulation, duet_scale_change change, duet_error *err) {
    duet_problem *problem = simulation->problem;
    const bool had_good_state = has_good_state(simulation);
    lattice_form old[DUET_MOST_SPECIES] = {form_of(simulation->solver)};
    duet_update_species(problem);
    for (const duet_solver *each = simulation->solver->next; each; each = each->next)
        old[each->problem->physics.species] = form_of(each);
    const bool changes_weights = change.scalar.is_upwind != problem->scales.scalar.is_upwind;
    duet_totals totals;
    DUET_TRY(duet_solver_monitor(simulation->solver, false, &totals, err));
    const double stored = duet_stored_volume(problem, &totals.sums);
    const duet_compression compressed = duet_compression_of(simulation->solver, duet_compressed_scalar);
    duet_change_scales(problem, change, simulation->solver->stage, simulation->solver->step);
    DUET_TRY(move_to_new_solver(simulation, old, err));
    if (changes_weights) DUET_TRY(duet_seed_scalar_anew(simulation, err));

    /* The budgets of mass and scalar go on from what they were. */
    DUET_TRY(duet_solver_monitor(simulation->solver, false, &totals, err));
    if (!simulation->solver->stage->solves_flow)
        problem->scales.first_pressure += (duet_stored_volume(problem, &totals.sums) - stored) /
                                          (double)problem->geometry.fluid_cells *
                                          duet_flow_units(problem).pressure;
    DUET_TRY(duet_set_compressed_scalar(simulation->solver, compressed, err));

    duet_forget_changes(&simulation->steadiness);
    simulation->course.sound.looks = 0;
    simulation->course.last_shock = (double)simulation->solver->step;
    /* The false velocity that a longer step has left now goes off as sound, which no step can prevent. */
    const double faded_at = duet_solver_time(simulation->solver) - problem->start.time +
                            duet_fading_steps(problem) * problem->scales.dt;
    if (problem->scales.dt < old->units.dt)
        simulation->course.last_jump =
            fmax(simulation->course.last_jump, faded_at - problem->scales.pace.grace);
    if (had_good_state) return duet_keep_good_state(simulation, err);
    duet_backup_close(&simulation->good.lattice);
    return DUET_OK;
}

duet_status duet_go_on_in_double(duet_simulation *simulation, const char *shortcoming,
                                 duet_control_outcome *outcome, duet_error *err) {
    duet_problem promoted = *simulation->problem;
    promoted.scales.precision = DUET_DOUBLE;
    size_t needed, available;
    DUET_TRY(duet_memory_needed(&promoted, &simulation->engine, promoted.geometry.nx, promoted.geometry.ny,
                                &needed, &available, err));
    if (needed > available + simulation->solver->backend->bytes) return DUET_OK;
    duet_note(simulation->notes, DUET_NOTE,
              "single precision %s, so the run goes on in double from step %llu.", shortcoming,
              (unsigned long long)duet_solver_step(simulation->solver));
    duet_scale_change change = duet_no_change(simulation->problem);
    change.precision = DUET_DOUBLE;
    *outcome = DUET_CHANGED;
    return duet_go_on_with(simulation, change, err);
}

duet_status duet_go_back(duet_simulation *simulation, duet_scale_change change, duet_error *err) {
    duet_solver *solver = simulation->solver;
    const duet_backup *good = &simulation->good.lattice;
    simulation->has_row = false;
    simulation->quoted.compression = 0;
    for (size_t i = 0; i < DUET_MOST_MODELS; i++) simulation->memories[i].has_mark = false;
    if (!has_good_state(simulation)) {
        duet_change_first_scales(simulation->problem, change);
        return duet_simulation_start_stage(simulation, simulation->stage_index, err);
    }
    simulation->course = simulation->good.course;
    simulation->problem->scales.first_pressure = simulation->good.first_pressure;
    duet_problem *species = simulation->problem;
    for (const duet_backup *each = good; each; each = each->next, species = species->next)
        species->scales.first_compressed = each->first_compressed;
    duet_backup_load_links(good, solver);
    DUET_TRY(duet_solver_send_tallies(solver, err));
    DUET_TRY(duet_backup_load(good, solver, NULL, err));
    return duet_go_on_with(simulation, change, err);
}
