#include "run/output.h"

#include "problem/conductors.h"
#include "problem/wall_growth.h"
#include "ranks/split.h"
#include "sim/frame_times.h"
#include "store/images.h"
#include "store/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe_layout(duet_run *run) {
    const duet_case *spec = run->spec;
    const duet_lattice *lattice = &run->simulation->solver->mesh.lattice;
    run->layout = (duet_result_layout){
        .grid = {lattice->nx, lattice->ny,
                 run->simulation->problem->scales.was_promoted ? sizeof(float) : lattice->value_size},
        .dx = spec->lattice.dx,
        .si = spec->si,
        .solid = duet_first_geometry(run->simulation->problem)->solid,
        .case_text = spec->text,
        .identity = run->claim.identity,
        .field_count = run->simulation->problem->physics.field_count,
        .compression = (unsigned)spec->output.compression,
    };
    for (size_t i = 0; i < run->layout.field_count; i++) {
        const duet_field_info field = duet_simulation_field(run->simulation, i);
        duet_field_label *label = &run->layout.fields[i];
        snprintf(label->name, sizeof label->name, "%s", field.name);
        snprintf(label->units, sizeof label->units, "%s", field.units);
        const duet_problem *problem = run->simulation->problem;
        const duet_geometry *holders = duet_geometry_of_field(problem, &problem->physics.fields[i]);
        const bool is_conducted = holders->fluid_cells > problem->geometry.fluid_cells;
        if (is_conducted) run->layout.insulating = holders->solid;
        snprintf(label->long_name, sizeof label->long_name, "%s%s", field.long_name,
                 is_conducted ? DUET_IN_SOLIDS_TOO : "");
    }
}

static bool is_listed(const duet_field_names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0) return true;
    return false;
}

static void warn_of_kept_fields(duet_run *run) {
    duet_text names = {0};
    for (size_t i = 0; i < run->layout.field_count; i++)
        duet_text_add(&names, "%s%s", i ? ", " : "", run->layout.fields[i].name);
    duet_note(run->notes, DUET_WARNING,
              "%s: the frames in %s hold %s, and so will the new ones: all frames of a result hold the same "
              "fields. For other "
              "fields, start again with --overwrite or another --output.",
              duet_case_where(run->spec, "output.fields"), run->options->folder,
              names.data ? names.data : "no field");
    free(names.data);
}

/* Narrows the layout to the stored fields. The labels of the others follow theirs, for the pictures. */
static void choose_fields(duet_run *run) {
    const duet_result_layout all = run->layout;
    bool stored[DUET_MAX_FIELDS], differs = false;
    const bool continues =
        duet_frames_held_fields(run->options->folder, &all, run->simulation->solver->step, stored);
    size_t front = 0, back = all.field_count;
    for (size_t i = 0; i < all.field_count; i++) {
        const bool wanted = is_listed(&run->spec->output.fields, all.fields[i].name) ||
                            strcmp(all.fields[i].name, DUET_SOLID_FRACTION) == 0;
        if (!continues) stored[i] = wanted;
        differs |= stored[i] != wanted;
        run->layout.fields[stored[i] ? front++ : --back] = all.fields[i];
    }
    run->layout.field_count = front;
    if (differs) warn_of_kept_fields(run);
}

static duet_status fetch_field(void *context, size_t field, size_t first_row, size_t rows, void *values,
                               duet_error *err) {
    duet_run *run = context;
    const duet_field *row =
        duet_field_named(&run->simulation->problem->physics, run->layout.fields[field].name);
    return duet_solver_output_rows(run->simulation->solver, row, (duet_interval){first_row, rows}, values,
                                   run->layout.grid.value_size, err);
}

static bool draws_images(const duet_run *run) {
    return run->options->draw && run->spec->output.images.count > 0;
}

static duet_status draw_images(const duet_run *run, duet_row_mover rows, duet_error *err) {
    const duet_field_names *fields = &run->spec->output.images;
    duet_result_layout layout = run->layout;
    layout.field_count = run->frame.field_count;
    duet_result frame;
    duet_status status =
        duet_result_of_rows(&layout, (duet_frame){run->frame.step, run->frame.time}, rows, &frame, err);
    for (size_t i = 0; i < fields->count && status == DUET_OK; i++) {
        char *path = NULL;
        status = duet_image_path(run->options->folder, fields->items[i], run->frame.step, &path, err);
        if (status == DUET_OK)
            status = run->options->draw(&frame, 0, fields->items[i], run->spec->name, path, err);
        free(path);
    }
    duet_result_close(&frame);
    return status;
}

static duet_status write_frame(void *context, duet_row_mover rows, duet_error *err) {
    duet_run *run = context;
    DUET_TRY(duet_frames_append(run->frames, run->frame.step, run->frame.time, rows, err));
    return draws_images(run) ? draw_images(run, rows, err) : DUET_OK;
}

bool duet_writes_behind(const duet_run *run, bool last) {
    return !last && !duet_is_split(run->options->engine.type);
}

static duet_status submit_frame(duet_run *run, bool last, duet_error *err) {
    duet_write_job *job = &run->frame.job;
    DUET_TRY(duet_writer_await(&run->writer, job, err));
    job->write = write_frame;
    job->context = run;
    run->frame.step = run->simulation->solver->step;
    run->frame.time = duet_solver_time(run->simulation->solver);
    const size_t count = run->frame.field_count =
        draws_images(run) ? run->simulation->problem->physics.field_count : run->layout.field_count;
    const duet_written_arrays fields = {run->layout.grid, count, {fetch_field, run}};
    return duet_writer_submit(&run->writer, job, fields, duet_writes_behind(run, last), err);
}

duet_status duet_output_step(duet_run *run, bool last, duet_error *err) {
    const char *folder = run->options->folder;
    const duet_state state = duet_simulation_state(run->simulation);
    const uint64_t step = state.step;
    const bool row_is_due = last || state.is_row || duet_has_just_leapt(run->simulation->problem, step);
    duet_series_row row = {0};
    if (row_is_due || !run->series) DUET_TRY(duet_simulation_row(run->simulation, &row, err));
    if (!run->frames) {
        describe_layout(run);
        choose_fields(run);
        DUET_TRY(duet_frames_open(folder, &run->layout, step, &run->frames, err));
        DUET_TRY(duet_images_drop(folder, run->claim.identity, step, err));
        DUET_TRY(duet_series_open(folder, row.names, row.count, step, &run->series, err));
    }
    if (last || duet_frame_is_due(run->frame_times, step)) {
        DUET_TRY(submit_frame(run, last, err));
        run->outcome->has_frames = true;
    }
    return row_is_due ? duet_series_append(run->series, step, row.values, err) : DUET_OK;
}

void duet_output_close(duet_run *run) {
    if (run->series) duet_series_close(run->series);
    if (run->frames) duet_frames_close(run->frames);
    run->series = NULL;
    run->frames = NULL;
}

duet_status duet_output_secure(duet_run *run, duet_error *err) {
    if (!run->series) return DUET_OK;
    DUET_TRY(duet_series_sync(run->series, err));
    return duet_frames_publish(run->frames, err);
}
