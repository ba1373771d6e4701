/* By the two-stage method of Alexander (1977), SIAM J. Numer. Anal. 14, 1006, which is of second order and
 * damps the fastest modes at once. Both stages have one matrix. */
#include "darcy/storage.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* So many parts follow a mode of any rate to 0.1% of what it started at. */
enum { PARTS = 8 };

/* A whole step will do if the two stages' slopes differ by less than a share of the change, or of the spread.
 */
static const double MOST_BEND = 0.08, NEGLIGIBLE_BEND = 1e-5;

typedef struct {
    duet_darcy_flow *flow;
    const double *scalar;
    double *earlier, *predicted; /* potentials */
    double *mean_flux;
    duet_error *err;
} stepper;

static duet_status take_stage(const stepper *s, duet_sampling when, double length, const double *earlier,
                              double weight) {
    duet_darcy_flow *flow = s->flow;
    DUET_TRY(duet_forcing_find(&flow->volumes, when, s->scalar, &flow->forcing, s->err));
    DUET_TRY(duet_balance_flow(flow, 1 / (DUET_STAGE_FRACTION * length), earlier, s->err));
    for (int face = 0; face < flow->volumes.faces; face++) s->mean_flux[face] += weight * flow->flux[face];
    return DUET_OK;
}

static duet_status take_parts(const stepper *s, duet_storage_step step, int parts) {
    duet_darcy_flow *flow = s->flow;
    const size_t cells = (size_t)flow->volumes.cells;
    const double g = DUET_STAGE_FRACTION, length = step.length / parts;
    memcpy(flow->potential, step.start, cells * sizeof(double));
    memset(s->mean_flux, 0, (size_t)flow->volumes.faces * sizeof(double));
    for (int part = 0; part < parts; part++) {
        const double from = step.from + part * length, to = from + length;
        memcpy(s->earlier, flow->potential, cells * sizeof(double));
        DUET_TRY(
            take_stage(s, (duet_sampling){DUET_FIRST_STAGE, from, to}, length, s->earlier, (1 - g) / parts));
        for (size_t cell = 0; cell < cells; cell++)
            s->predicted[cell] = s->earlier[cell] + (1 - g) / g * (flow->potential[cell] - s->earlier[cell]);
        DUET_TRY(
            take_stage(s, (duet_sampling){DUET_SECOND_STAGE, from, to}, length, s->predicted, g / parts));
    }
    return DUET_OK;
}

static bool is_smooth(const stepper *s) {
    const double g = DUET_STAGE_FRACTION;
    double bend = 0, change = 0;
    duet_range spread = duet_empty_range();
    for (int cell = 0; cell < s->flow->volumes.cells; cell++) {
        if (s->flow->volumes.storage[cell] == 0) continue;
        const double whole = s->flow->potential[cell] - s->earlier[cell];
        bend = fmax(bend, fabs(whole - (s->predicted[cell] - s->earlier[cell]) / (1 - g)));
        change = fmax(change, fabs(whole));
        duet_range_add(&spread, s->flow->potential[cell]);
    }
    return bend <= MOST_BEND * change + NEGLIGIBLE_BEND * duet_range_width(spread);
}

duet_status duet_take_storage_step(duet_darcy_flow *flow, duet_storage_step step, duet_error *err) {
    const size_t cells = (size_t)flow->volumes.cells, faces = (size_t)flow->volumes.faces;
    double *memory = duet_allocate(2 * cells + faces, sizeof *memory, "a step of the aquifer", err);
    if (!memory) return DUET_E_MEMORY;
    const stepper s = {flow, step.scalar, memory, memory + cells, memory + 2 * cells, err};
    duet_status status = take_parts(&s, step, 1);
    if (status == DUET_OK && !is_smooth(&s)) status = take_parts(&s, step, PARTS);
    memcpy(flow->flux, s.mean_flux, faces * sizeof(double));
    free(memory);
    DUET_TRY(status);
    const duet_sampling whole = {DUET_STEP_MEAN, step.from, step.from + step.length};
    return duet_forcing_find(&flow->volumes, whole, step.scalar, &flow->forcing, err);
}

/* One implicit stage up to that time: slow modes lie between the step's ends, and fast ones follow the
 * forcing. */
duet_status duet_flow_within(duet_darcy_flow *flow, duet_storage_step step, const double *end, double time,
                             duet_error *err) {
    const size_t cells = (size_t)flow->volumes.cells;
    double *earlier = duet_allocate(cells, sizeof *earlier, "a step of the aquifer", err);
    if (!earlier) return DUET_E_MEMORY;
    const double length = step.length / PARTS,
                 share = (time - step.from - DUET_STAGE_FRACTION * length) / step.length;
    for (size_t cell = 0; cell < cells; cell++)
        flow->potential[cell] = earlier[cell] = step.start[cell] + share * (end[cell] - step.start[cell]);
    const duet_status status = duet_balance_flow(flow, 1 / (DUET_STAGE_FRACTION * length), earlier, err);
    free(earlier);
    return status;
}
