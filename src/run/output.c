#include "run/output.h"

#include <stdio.h>

static void describe_layout(duet_run *run) {
    static const char *const si_units[DUET_OUTPUTS] = {"m/s", "m/s", "Pa", "1"};
    static const char *const long_names[DUET_OUTPUTS] = {"velocity along x", "velocity along y",
                                                         "gauge pressure", "scalar"};
    const duet_case *spec = run->spec;
    const duet_lattice *lattice = &run->solver.mesh.lattice;
    run->layout = (duet_result_layout){
        .grid = {lattice->nx, lattice->ny, lattice->value_size},
        .dx = spec->lattice.dx,
        .si = spec->si,
        .solid = run->problem.geometry.solid,
        .case_text = spec->text,
        .identity = spec->identity,
        .field_count = spec->has_scalar ? DUET_OUTPUTS : DUET_OUT_SCALAR,
    };
    for (size_t field = 0; field < run->layout.field_count; field++) {
        duet_field_label *label = &run->layout.fields[field];
        snprintf(label->name, sizeof label->name, "%s", duet_output_names[field]);
        snprintf(label->units, sizeof label->units, "%s", spec->si ? si_units[field] : "1");
        snprintf(label->long_name, sizeof label->long_name, "%s", long_names[field]);
    }
}

static duet_status fetch_field(void *solver, size_t field, size_t first_row, size_t rows, void *values,
                               duet_error *err) {
    return duet_solver_output_rows(solver, (duet_output)field, first_row, rows, values, err);
}

static duet_status write_frame(void *context, duet_row_mover rows, duet_error *err) {
    duet_run *run = context;
    return duet_frames_append(run->frames, run->frame.step, run->frame.time, rows, err);
}

static duet_status submit_frame(duet_run *run, bool last, duet_error *err) {
    duet_job *job = &run->frame.job;
    DUET_TRY(duet_writer_await(&run->writer, job, err));
    job->write = write_frame;
    job->context = run;
    run->frame.step = run->solver.step;
    run->frame.time = duet_solver_time(&run->solver);
    const duet_job_arrays fields = {run->layout.grid, run->layout.field_count, {fetch_field, &run->solver}};
    return duet_writer_submit(&run->writer, job, fields, !last, err);
}

duet_status duet_output_step(duet_run *run, bool last, duet_error *err) {
    const char *folder = run->options->folder;
    const uint64_t step = run->solver.step;
    duet_sample *sample = &run->outcome->final;
    const bool row_is_due = last || duet_is_due(run->schedule.series_every, step);
    if (row_is_due || !run->series) DUET_TRY(duet_sample_take(sample, &run->solver, &run->totals, err));
    if (!run->frames) {
        DUET_TRY(duet_writer_finish(&run->writer, err)); /* it may hold a checkpoint of the settling flow */
        describe_layout(run);
        DUET_TRY(duet_frames_open(folder, &run->layout, step, &run->frames, err));
        DUET_TRY(duet_series_open(folder, (const char *const *)sample->names, sample->count, step,
                                  &run->series, err));
    }
    if (last || duet_frame_is_due(&run->schedule, step)) {
        DUET_TRY(submit_frame(run, last, err));
        run->outcome->has_frames = true;
    }
    return row_is_due ? duet_series_append(run->series, step, sample->values, err) : DUET_OK;
}

duet_status duet_output_secure(duet_run *run, duet_error *err) {
    if (!run->series) return DUET_OK;
    DUET_TRY(duet_series_sync(run->series, err));
    return duet_frames_publish(run->frames, err);
}
