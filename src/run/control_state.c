#include "run/control_state.h"

#include <math.h>
#include <string.h>

/* Its order is part of the file format. */
typedef struct {
    double design_reynolds, skipped_steps, was_promoted, outlets;
    duet_hydrostatics hydrostatics;
    duet_pace pace;
    duet_retries retries;
    duet_course_memory course, good_course;
    double has_good_state, good_step, good_first_pressure;
    duet_range scalar_range;
    double scalar_margin, is_upwind, first_compressed, good_first_compressed;
    duet_freezing freezing;
} control_state;

_Static_assert(sizeof(control_state) == DUET_CONTROL_NUMBERS * sizeof(double),
               "it is saved as it lies in memory");

static control_state state_of(const double *numbers) {
    control_state state;
    memcpy(&state, numbers, sizeof state);
    return state;
}

void duet_list_control(const duet_simulation *simulation, double numbers[DUET_CONTROL_NUMBERS]) {
    const duet_scales *scales = &simulation->solver->problem->scales;
    const duet_backup *good = &simulation->good.lattice;
    const control_state state = {
        scales->design_reynolds,  scales->skipped_steps,  scales->was_promoted,
        scales->outlets,          scales->hydrostatics,   scales->pace,
        simulation->retries,      simulation->course,     simulation->good.course,
        good->array_count > 0,    (double)good->step,     simulation->good.first_pressure,
        scales->scalar.range,     scales->scalar.margin,  scales->scalar.is_upwind,
        scales->first_compressed, good->first_compressed, scales->freezing};
    memcpy(numbers, &state, sizeof state);
}

void duet_restore_control_scales(const double *numbers, duet_scales *scales) {
    const control_state state = state_of(numbers);
    scales->design_reynolds = state.design_reynolds;
    scales->skipped_steps = state.skipped_steps;
    scales->was_promoted = state.was_promoted != 0;
    scales->outlets = (unsigned)fmin(fmax(state.outlets, 0), 15);
    scales->hydrostatics = state.hydrostatics;
    scales->pace = state.pace;
    scales->freezing = state.freezing;
    scales->scalar = (duet_scalar_scales){state.scalar_range, state.scalar_margin, state.is_upwind != 0};
    scales->first_compressed = state.first_compressed;
}

duet_status duet_restore_control(duet_simulation *simulation, const double *numbers,
                                 const duet_number_list *good_links, duet_error *err) {
    const control_state state = state_of(numbers);
    duet_backup *good = &simulation->good.lattice;
    simulation->retries = state.retries;
    simulation->course = state.course;
    simulation->good.course = state.good_course;
    simulation->good.first_pressure = state.good_first_pressure;
    if (state.has_good_state == 0) return DUET_OK;
    DUET_TRY(duet_backup_open(good, simulation->solver, err));
    good->first_compressed = state.good_first_compressed;
    good->step = (uint64_t)state.good_step;
    return duet_backup_set_links(good, good_links->values, good_links->count, err);
}
