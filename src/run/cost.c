#include "run/cost.h"

#include "sim/describe.h"
#include "sim/frame_times.h"
#include "sim/plan.h"
#include "store/disk.h"

#include <math.h>

static const double MOST_STEPS = 0x1p53; /* as for any count */
/* A year on the fastest GPU, for a large lattice and for a small one. */
static const double YEAR_OF_UPDATES = 3e18, YEAR_OF_STEPS = 3e13;

/* A frozen stage's time step is known only once the flow has settled. One that changes counts by its mean. */
static duet_problem with_guessed_dt(const duet_problem *problem) {
    const duet_stage *stage = duet_last_stage(&problem->physics);
    duet_problem guessed = *problem;
    if (stage->expected_dt && guessed.scales.frozen_dt == 0)
        guessed.scales.frozen_dt = stage->expected_dt(problem);
    const duet_pace *pace = &problem->scales.pace;
    const double time = problem->spec->run.time,
                 brisk = fmax(fmin(pace->brisk.high, time) - pace->brisk.low, 0);
    if (pace->brisk_dt < pace->calm_dt && time > 0) {
        guessed.scales.dt = time / (brisk / pace->brisk_dt + (time - brisk) / pace->calm_dt);
        guessed.scales.skipped_steps = 0;
    }
    if (problem->physics.freezing == DUET_MAY_FREEZE)
        guessed.scales.dt = problem->physics.frozen_later->expected_dt(problem);
    return guessed;
}

/* In bytes. Without an end, the counts are infinite. */
typedef struct {
    double frame, frames; /* the size of one, and their number */
    double bookkeeping;   /* the series, and the frames' headers */
    double checkpoints;
} disk_use;

static disk_use disk_use_of(const duet_problem *problem, const duet_schedule *schedule, uint64_t steps_done) {
    enum { FRAME_OVERHEAD = 1000, NUMBER_BYTES = 20, COLUMNS_A_METER = 3 };
    const duet_case *spec = problem->spec;
    const duet_stage *stage = duet_last_stage(&problem->physics);
    const double spacing = duet_frame_times_of(problem, stage).spacing;
    const duet_lattice lattice =
        duet_lattice_outline(problem, stage, problem->geometry.nx, problem->geometry.ny);
    const double array = (double)lattice.nx * (double)lattice.ny * (double)lattice.value_size,
                 steps = schedule->end == DUET_NEVER ? INFINITY
                                                     : fmax((double)schedule->end - (double)steps_done, 0);
    disk_use use = {.frame = array * (double)spec->output.fields.count,
                    .frames = spacing == 0 ? 2 : 1 + ceil(steps / spacing)};
    use.bookkeeping = use.frames * FRAME_OVERHEAD + steps / (double)schedule->series_every * NUMBER_BYTES *
                                                        COLUMNS_A_METER * (double)(2 + spec->probe_count);
    for (int i = 0; spec->checkpoint.enabled && i < DUET_FIRST_FIELD_ARRAY + DUET_HALF_DRAG; i++)
        use.checkpoints += 2 * array * duet_lattice_has_array(&lattice, i);
    return use;
}

static void warn_of_disk(const duet_problem *problem, const duet_schedule *schedule, const char *folder,
                         uint64_t steps_done, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const disk_use use = disk_use_of(problem, schedule, steps_done);
    const double growing = use.frame * use.frames + use.bookkeeping, free = duet_disk_free(folder);
    /* While a checkpoint is written, the disk holds three. */
    const double needed = (isfinite(growing) ? growing : 2 * use.frame) + 1.5 * use.checkpoints;
    if (needed <= free) return;
    duet_note(notes, DUET_WARNING,
              "%s: the run %s write %s%s, and the disk of %s has %s free. Write fewer frames, fields or rows "
              "(output.every, .interval, .fields, .series_every), or give --output a folder with more room.",
              duet_case_where(spec, "output"), spec->run.steady > 0 ? "may" : "will",
              duet_byte_count(needed).text, spec->output.compression ? " before compression" : "", folder,
              duet_byte_count(free).text);
}

duet_status duet_check_cost(const duet_problem *problem, const char *folder, uint64_t steps_done,
                            duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_problem guessed = with_guessed_dt(problem);
    const duet_stage *stage = duet_last_stage(&problem->physics);
    duet_schedule schedule = duet_schedule_of(&guessed, stage, 0);
    const double dt = duet_units_of(&guessed, stage).dt,
                 steps = duet_case_has(spec, "run.time") ? spec->run.time / dt : (double)spec->run.steps;
    if (problem->growth) return DUET_OK; /* it leaps, so its steps cannot be foreseen */
    const bool endless =
        steps >
        fmin(YEAR_OF_STEPS, YEAR_OF_UPDATES / ((double)problem->geometry.nx * (double)problem->geometry.ny));
    if (spec->run.steady > 0 && endless) /* that end is only a stand-in for none */
        schedule.end = DUET_NEVER;
    else if (steps > MOST_STEPS)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: run.time = %g is %.2g steps of %g, past the limit of 2^53. Give a shorter time, "
            "or run.steady to stop at a steady state.",
            duet_case_where(spec, "run.time"), spec->run.time, steps, dt);
    else if (endless)
        duet_note(
            notes, DUET_WARNING,
            "%s: %.2g steps would take over a year on any machine. Check the run's length and its units.",
            duet_case_where(spec, "run"), steps);
    warn_of_disk(&guessed, &schedule, folder, steps_done, notes);
    return DUET_OK;
}

static void describe_disk(const duet_problem *problem, const duet_schedule *schedule, const char *folder,
                          duet_text *text) {
    const disk_use use = disk_use_of(problem, schedule, 0);
    if (isinf(use.frames))
        duet_text_add(text, DUET_LABEL "%s a frame", "disk", duet_byte_count(use.frame).text);
    else
        duet_text_add(text, DUET_LABEL "%s in %.0f frames", "disk",
                      duet_byte_count(use.frames * use.frame).text, use.frames);
    duet_text_add(text, "%s, and up to %s in checkpoints",
                  problem->spec->output.compression ? " before compression" : "",
                  duet_byte_count(use.checkpoints).text);
    const double free = duet_disk_free(folder);
    duet_text_add(text, isfinite(free) ? ", of %s free\n" : "%.0s\n", duet_byte_count(free).text);
}

duet_status duet_describe_cost(const duet_problem *problem, const duet_engine *engine, const char *folder,
                               duet_text *text, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_stage *stage = duet_last_stage(&problem->physics);
    const duet_problem guessed = with_guessed_dt(problem);
    duet_describe_stage(problem, stage, text);
    const duet_schedule schedule = duet_schedule_of(&guessed, stage, 0);
    if (problem->growth)
        duet_text_add(text, DUET_LABEL "to t = %g, leaping whenever the solute is steady\n", "run",
                      spec->run.time);
    else if (schedule.end == DUET_NEVER)
        duet_text_add(text, DUET_LABEL "until steady to %g\n", "run", spec->run.steady);
    else
        duet_text_add(text, DUET_LABEL "%s%llu steps%s\n", "run",
                      problem->physics.freezing == DUET_MAY_FREEZE            ? "at least "
                      : stage->expected_dt && duet_case_has(spec, "run.time") ? "about "
                                                                              : "",
                      (unsigned long long)schedule.end, spec->run.steady > 0 ? ", or until steady" : "");
    size_t needed = 0, available = 0;
    DUET_TRY(duet_memory_needed(problem, engine, problem->geometry.nx, problem->geometry.ny, &needed,
                                &available, err));
    duet_text_add(text, DUET_LABEL "%s on the %s back end, of %s free\n", "memory",
                  duet_byte_count((double)needed).text, engine->type->name,
                  duet_byte_count((double)available).text);
    describe_disk(&guessed, &schedule, folder, text);
    return DUET_OK;
}
