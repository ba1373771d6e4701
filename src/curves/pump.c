#include "curves/pump.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Looks come this often, within these numbers of steps. */
static const double LOOKS_A_PORE_VOLUME = 500, FEWEST_STEPS = 20, MOST_STEPS = 2000;

/* It is over once this many pore volumes have left no more than this share of themselves in the sample. */
static const double IDLE_VOLUME = 0.25, IDLE_GAIN = 0.01;

/* The lattice fluid rings between the pump and the outlet, as in a pipe that is closed at one end. The
 * pressure is smoothed over that period, unless rows come sooner. */
static void start(const duet_rig *rig, duet_pump_memory *memory) {
    const double dt = duet_rig_dt(rig), filling = duet_pore_volume_time(rig);
    const double period = 4 * sqrt(3) * (double)rig->nx * dt,
                 row_time = rig->replica->specimen->displacement.row_spacing * filling;
    memory->interval = dt * floor(fmin(fmax(filling / dt / LOOKS_A_PORE_VOLUME, FEWEST_STEPS), MOST_STEPS));
    memory->smoothing = fmin(memory->interval / fmin(period, row_time / 2), 1);
    memory->peak = -INFINITY;
}

static double share_of(int fluid, double saturation) { return fluid ? saturation : 1 - saturation; }

static duet_status add_row(const duet_rig *rig, double saturation, double pressure, duet_course *course,
                           duet_error *err) {
    const duet_curve_row row = {rig->drive.entering ? DUET_DRAINAGE : DUET_IMBIBITION,
                                .values = {saturation, pressure, NAN, NAN}};
    return duet_course_add(course, row, err);
}

static duet_status take_first_look(const duet_rig *rig, duet_pump_memory *memory, double *phase,
                                   duet_course *course, duet_error *err) {
    duet_rig_reading now;
    DUET_TRY(duet_rig_read(rig, phase, &now, err));
    start(rig, memory);
    memory->mark = share_of(rig->drive.entering, now.saturation);
    memory->furthest[DUET_CURVE_SATURATION] = now.saturation;
    return add_row(rig, now.saturation,
                   course->count ? course->rows[course->count - 1].values[DUET_CURVE_PRESSURE] : 0, course,
                   err);
}

static void remember(const duet_rig *rig, duet_pump_memory *memory, double time, duet_rig_reading now) {
    const double share = share_of(rig->drive.entering, now.saturation);
    memory->pressure +=
        fmax(memory->smoothing, memory->interval / time) * (now.inlet_pressure - memory->pressure);
    memory->peak = fmax(memory->peak, memory->pressure);
    if (share <= memory->mark + IDLE_GAIN * IDLE_VOLUME) return;
    memory->mark = share;
    memory->marked_at = time;
}

static duet_status take_look(const duet_rig *rig, duet_pump_memory *memory, double time, double *phase,
                             bool *is_furthest, duet_error *err) {
    const int entering = rig->drive.entering;
    const size_t cells = rig->replica->geometry.nx * rig->replica->geometry.ny;
    double *present = duet_allocate(cells, sizeof *present, "the phase", err);
    duet_rig_reading now;
    const duet_status status = present ? duet_rig_read(rig, present, &now, err) : DUET_E_MEMORY;
    if (status == DUET_OK) remember(rig, memory, time, now);
    *is_furthest = status == DUET_OK && share_of(entering, now.saturation) >
                                            share_of(entering, memory->furthest[DUET_CURVE_SATURATION]);
    if (*is_furthest) {
        memcpy(phase, present, cells * sizeof *phase);
        memory->furthest[DUET_CURVE_SATURATION] = now.saturation;
        memory->furthest[DUET_CURVE_PRESSURE] = entering ? memory->peak : -memory->peak;
    }
    free(present);
    return status;
}

duet_status duet_look_at_pump(const duet_rig *rig, duet_pump_memory *memory, double time, double *phase,
                              duet_course *course, duet_look *out, duet_error *err) {
    bool is_furthest = false;
    DUET_TRY(time == 0 ? take_first_look(rig, memory, phase, course, err)
                       : take_look(rig, memory, time, phase, &is_furthest, err));
    const double filling = duet_pore_volume_time(rig), *furthest = memory->furthest,
                 gain = fabs(furthest[DUET_CURVE_SATURATION] -
                             course->rows[course->count - 1].values[DUET_CURVE_SATURATION]);
    const bool is_over = time - memory->marked_at >= IDLE_VOLUME * filling;
    *out = (duet_look){is_over ? INFINITY : time + memory->interval, memory->mark};
    /* A gain that outruns the pump is the lattice fluid's, as it expands after a jump. */
    const bool is_due = is_furthest && fmin(gain, (time - memory->row_at) / filling) >=
                                           course->specimen->displacement.row_spacing;
    if (!is_due && !(is_over && gain > 0)) return DUET_OK;
    memory->peak = -INFINITY;
    memory->row_at = time;
    return add_row(rig, furthest[DUET_CURVE_SATURATION], furthest[DUET_CURVE_PRESSURE], course, err);
}
