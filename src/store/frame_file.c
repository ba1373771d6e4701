#include "store/frame_file.h"

#include "base/path.h"
#include "base/text.h"
#include "store/atomic.h"
#include "store/format.h"
#include "store/h5_data.h"
#include "store/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LATTICE_UNITS "lattice units"

enum { MEMORY_FILE_INCREMENT = 1 << 20, SOLID_DEFLATE_LEVEL = 4 };

const char *duet_time_units(const duet_result_layout *layout) { return layout->si ? "s" : LATTICE_UNITS; }

void duet_put_description(duet_h5 *file, const char *path, const char *units, const char *long_name) {
    duet_h5_put_label(file, path, "units", units);
    duet_h5_put_label(file, path, "long_name", long_name);
}

static void put_axis(duet_h5 *file, const duet_result_layout *layout, const char *name, size_t cells) {
    double *centres = duet_h5_allocate(file, cells, sizeof *centres, "the coordinates");
    for (size_t i = 0; centres && i < cells; i++) centres[i] = ((double)i + 0.5) * layout->dx;
    duet_h5_put_list(file, name, H5T_NATIVE_DOUBLE, centres, cells);
    duet_put_description(file, name, layout->si ? DUET_SI_LENGTH : LATTICE_UNITS, name);
    free(centres);
}

static duet_status give_solid_rows(void *context, size_t array, size_t first_row, size_t rows, void *values,
                                   duet_error *err) {
    (void)array;
    (void)err;
    const duet_result_layout *layout = context;
    for (size_t i = 0, cell = first_row * layout->grid.nx; i < rows * layout->grid.nx; i++, cell++)
        ((uint8_t *)values)[i] = !layout->solid[cell]                              ? 0
                                 : layout->insulating && !layout->insulating[cell] ? DUET_CONDUCTING_SOLID
                                                                                   : 1;
    return DUET_OK;
}

duet_status duet_frame_store_open(duet_frame_store *store, const char *folder,
                                  const duet_result_layout *layout, duet_error *err) {
    *store = (duet_frame_store){.folder = duet_format(err, "%s", folder), .layout = *layout};
    if (!store->folder) return DUET_E_MEMORY;
    duet_h5 *file = &store->shared;
    char name[64]; /* HDF5 tells files in memory apart by name */
    snprintf(name, sizeof name, "(geometry in memory at %p)", (void *)store);
    const hid_t access = duet_h5_prepare(file, "write", NULL, name);
    duet_h5_check(file, H5Pset_fapl_core(access, MEMORY_FILE_INCREMENT, false));
    duet_h5_create(file, access);

    put_axis(file, layout, "x", layout->grid.nx);
    put_axis(file, layout, "y", layout->grid.ny);
    const duet_grid flags = {layout->grid.nx, layout->grid.ny, 1};
    const duet_row_mover source = {give_solid_rows, &store->layout};
    duet_h5_put_array(file, "solid", &flags, SOLID_DEFLATE_LEVEL, source, 0);
    duet_put_description(file, "solid", "1",
                         layout->insulating ? "conducting solid (2), solid (1) or fluid (0)"
                                            : "solid (1) or fluid (0)");
    return duet_h5_take_status(file, err);
}

void duet_frame_store_close(duet_frame_store *store) {
    duet_h5_close(&store->shared, NULL);
    free(store->folder);
}

void duet_put_lattice(duet_h5 *file, const duet_frame_store *store, const char *content) {
    duet_put_header(file, content, &store->layout.grid);
    duet_h5_put_real(file, "/", "dx", store->layout.dx);
    duet_h5_copy(file, &store->shared, "x");
    duet_h5_copy(file, &store->shared, "y");
    duet_h5_copy(file, &store->shared, "solid");
}

/* The frames come from `sources` if it is set, and otherwise from `rows`. */
typedef struct {
    const duet_frame_store *store;
    const duet_frame_file *entry;
    const duet_frame *frames;
    const duet_frame_file *sources;
    duet_row_mover rows;
} file_plan;

static void put_frame(duet_h5 *file, const duet_result_layout *layout, const duet_frame *frame,
                      duet_row_mover source) {
    const duet_stored_name group = duet_frame_path(frame->step, NULL);
    duet_h5_put_group(file, group.text);
    duet_h5_put_integer(file, group.text, "step", frame->step);
    duet_h5_put_real(file, group.text, "time", frame->time);
    duet_h5_put_label(file, group.text, "time_units", duet_time_units(layout));
    for (size_t i = 0; i < layout->field_count; i++) {
        const duet_field_label *field = &layout->fields[i];
        const duet_stored_name path = duet_frame_path(frame->step, field->name);
        duet_h5_put_array(file, path.text, &layout->grid, layout->compression, source, i);
        duet_put_description(file, path.text, field->units, field->long_name);
    }
}

static void copy_frames(duet_h5 *file, const file_plan *plan) {
    const duet_frame *frame = plan->frames, *end = frame + plan->entry->frame_count;
    for (const duet_frame_file *entry = plan->sources; frame < end && duet_h5_ok(file); entry++) {
        duet_h5 source;
        duet_frame_file_open(&source, plan->store->folder, entry, &plan->store->layout);
        file->status = duet_h5_take_status(&source, &file->error);
        for (; frame < end && frame->step <= entry->last_step; frame++)
            duet_h5_copy(file, &source, duet_frame_path(frame->step, NULL).text);
        duet_h5_close(&source, NULL);
    }
}

static void fill_frame_file(duet_h5 *file, const void *context) {
    const file_plan *plan = context;
    const duet_result_layout *layout = &plan->store->layout;
    duet_put_lattice(file, plan->store, DUET_CONTENT_FRAMES);
    duet_h5_put_integer(file, "/", "merges", plan->entry->merges);
    duet_h5_put_text(file, "case", layout->case_text);
    duet_h5_put_text(file, "identity", layout->identity);

    const size_t count = plan->entry->frame_count;
    uint64_t *steps = duet_h5_allocate(file, count, sizeof *steps, "the frames' steps");
    for (size_t i = 0; steps && i < count; i++) steps[i] = plan->frames[i].step;
    duet_h5_put_list(file, "step", H5T_NATIVE_UINT64, steps, count);
    free(steps);

    if (plan->sources)
        copy_frames(file, plan);
    else
        put_frame(file, layout, plan->frames, plan->rows);
}

static duet_status write_file(const file_plan *plan, duet_error *err) {
    char *path = duet_path_join(plan->store->folder, duet_frame_file_name(plan->entry).text, err);
    if (!path) return DUET_E_MEMORY;
    const duet_status status = duet_write_hdf5_atomically(path, NULL, fill_frame_file, plan, err);
    free(path);
    return status;
}

duet_status duet_frame_file_write(const duet_frame_store *store, const duet_frame *frame,
                                  duet_row_mover source, duet_error *err) {
    const duet_frame_file entry = {frame->step, frame->step, 1, 0};
    return write_file(&(file_plan){store, &entry, frame, .rows = source}, err);
}

duet_status duet_frame_file_join(const duet_frame_store *store, const duet_frame_file *joined,
                                 const duet_frame *frames, const duet_frame_file *sources, duet_error *err) {
    return write_file(&(file_plan){store, joined, frames, .sources = sources}, err);
}

void duet_frame_file_open(duet_h5 *file, const char *folder, const duet_frame_file *entry,
                          const duet_result_layout *layout) {
    duet_open_with_header(file, folder, duet_frame_file_name(entry).text, DUET_CONTENT_FRAMES);
    char *identity = duet_h5_get_text(file, "identity");
    if (identity && strcmp(identity, layout->identity) != 0)
        duet_h5_reject(file, DUET_E_INPUT, "its frames belong to another case");
    free(identity);
}

duet_status duet_frame_file_scan(const duet_frame_store *store, duet_frame_file *entry, duet_catalog *catalog,
                                 duet_error *err) {
    duet_h5 file;
    duet_frame_file_open(&file, store->folder, entry, &store->layout);
    entry->merges = duet_h5_get_integer(&file, "/", "merges");
    uint64_t *steps = duet_h5_get_list(&file, "step", H5T_NATIVE_UINT64, &entry->frame_count);
    const size_t count = entry->frame_count;
    if (count == 0 || steps[0] != entry->first_step || steps[count - 1] != entry->last_step)
        duet_h5_reject(&file, DUET_E_IO, "it does not hold the steps in its name");
    if (catalog->frame_count > 0 && catalog->frames[catalog->frame_count - 1].step >= entry->first_step)
        duet_h5_reject(&file, DUET_E_IO, "its steps overlap those of the file before it");
    for (size_t i = 0; i < count && duet_h5_ok(&file); i++) {
        const duet_frame frame = {steps[i],
                                  duet_h5_get_real(&file, duet_frame_path(steps[i], NULL).text, "time")};
        if (duet_h5_ok(&file)) file.status = duet_catalog_add_frame(catalog, frame, &file.error);
    }
    free(steps);
    const duet_status status = duet_h5_close(&file, err);
    if (status == DUET_OK || status == DUET_E_MEMORY || file.is_barred) return status;
    return duet_fail(err, status, "%s. To resume without its frames, move that file away",
                     file.error.message);
}
