#include "store/frames.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"
#include "store/disk.h"
#include "store/index.h"
#include "store/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A reader of result.h5 holds every frame file open, and may be allowed only 256 files. */
    MOST_FILES = 190,
    /* A merge needs room on disk for a second copy, so past the least number of files it stops at this size.
     */
    LEAST_FILES_A_MERGE = 16,
    MERGE_BYTES = 256 << 20,
    /* After writing the index, wait this many times as long as that took. */
    INDEX_REST = 24
};

struct duet_frames {
    duet_frame_store store;
    duet_catalog catalog;
    size_t indexed;   /* the index on disk refers to no frames but this many first ones */
    double index_due; /* on the clock of duet_seconds */
};

duet_status duet_frames_publish(duet_frames *frames, duet_error *err) {
    const double start = duet_seconds();
    frames->indexed = frames->catalog.frame_count;
    DUET_TRY(duet_write_result_index(&frames->store, &frames->catalog, err));
    DUET_TRY(duet_write_xdmf(&frames->store, &frames->catalog, err));
    const double end = duet_seconds();
    frames->index_due = fmax(frames->index_due, end) + INDEX_REST * (end - start);
    return DUET_OK;
}

/* Where the longest stretch of equally often merged files starts. */
static size_t longest_generation(const duet_catalog *catalog, size_t *length) {
    size_t best = 0;
    *length = 0;
    for (size_t start = 0, i = 0; i < catalog->file_count; i++) {
        if (catalog->files[i].merges != catalog->files[start].merges) start = i;
        if (i - start + 1 < *length) continue;
        best = start;
        *length = i - start + 1;
    }
    return best;
}

/* Joins the oldest files of the largest generation, so generations stay in order. That takes 16 files or
 * more, and so each of n frames is copied at most log16(n) times. */
static duet_status merge_files(duet_frames *frames, duet_error *err) {
    duet_catalog *catalog = &frames->catalog;
    const duet_result_layout *layout = &frames->store.layout;
    const size_t frame_bytes =
        layout->grid.nx * layout->grid.ny * layout->grid.value_size * layout->field_count;
    size_t available, count = 0, first_frame = 0;
    const size_t first = longest_generation(catalog, &available);
    duet_frame_file *files = catalog->files + first;
    duet_frame_file joined = {.first_step = files->first_step, .merges = files->merges + 1};
    while (count < available &&
           (count < LEAST_FILES_A_MERGE || joined.frame_count * frame_bytes < MERGE_BYTES)) {
        joined.last_step = files[count].last_step;
        joined.frame_count += files[count++].frame_count;
    }
    for (size_t i = 0; i < first; i++) first_frame += catalog->files[i].frame_count;

    DUET_TRY(duet_frame_file_join(&frames->store, &joined, catalog->frames + first_frame, files, err));
    files[0] = joined;
    memmove(files + 1, files + count, (catalog->file_count - first - count) * sizeof *files);
    catalog->file_count -= count - 1;
    if (first_frame < frames->indexed) DUET_TRY(duet_frames_publish(frames, err));
    return duet_catalog_remove_others(catalog, frames->store.folder, err);
}

duet_status duet_frames_append(duet_frames *frames, uint64_t step, double time, duet_row_mover source,
                               duet_error *err) {
    duet_catalog *catalog = &frames->catalog;
    if (catalog->frame_count > 0 && step <= catalog->frames[catalog->frame_count - 1].step)
        return duet_fail(err, DUET_E_IO, "%s already has a frame at or after step %" PRIu64,
                         frames->store.folder, step);
    if (catalog->file_count >= MOST_FILES) DUET_TRY(merge_files(frames, err));

    const duet_frame frame = {step, time};
    DUET_TRY(duet_frame_file_write(&frames->store, &frame, source, err));
    DUET_TRY(duet_catalog_add_frame(catalog, frame, err));
    const duet_status status = duet_catalog_add_file(catalog, (duet_frame_file){step, step, 1, 0}, err);
    if (status != DUET_OK) {
        catalog->frame_count--;
        return status;
    }
    return duet_seconds() >= frames->index_due ? duet_frames_publish(frames, err) : DUET_OK;
}

/* Catalogs the files that start before `keep_before`. */
static duet_status scan_files(duet_frames *frames, uint64_t keep_before, duet_error *err) {
    duet_catalog *catalog = &frames->catalog;
    DUET_TRY(duet_catalog_list_files(catalog, frames->store.folder, err));
    while (catalog->file_count > 0 && catalog->files[catalog->file_count - 1].first_step >= keep_before)
        catalog->file_count--;
    for (size_t i = 0; i < catalog->file_count; i++)
        DUET_TRY(duet_frame_file_scan(&frames->store, &catalog->files[i], catalog, err));
    return DUET_OK;
}

/* If the last file reaches `keep_before`, puts a shorter copy in its place. */
static duet_status shorten_last_file(duet_frames *frames, uint64_t keep_before, duet_error *err) {
    duet_catalog *catalog = &frames->catalog;
    if (catalog->file_count == 0) return DUET_OK;
    duet_frame_file *last = &catalog->files[catalog->file_count - 1];
    if (last->last_step < keep_before) return DUET_OK;
    const duet_frame_file source = *last;
    const duet_frame *kept = catalog->frames + catalog->frame_count - last->frame_count;
    while (kept[last->frame_count - 1].step >= keep_before) {
        last->frame_count--;
        catalog->frame_count--;
    }
    last->last_step = kept[last->frame_count - 1].step;
    return duet_frame_file_join(&frames->store, last, kept, &source, err);
}

static duet_status resume(duet_frames *frames, uint64_t keep_before, duet_error *err) {
    char *fields = duet_path_join(frames->store.folder, DUET_FIELDS_FOLDER, err);
    const duet_status made = fields ? duet_make_folder(fields, err) : DUET_E_MEMORY;
    free(fields);
    DUET_TRY(made);
    DUET_TRY(scan_files(frames, keep_before, err));
    DUET_TRY(shorten_last_file(frames, keep_before, err));
    /* Even with no frames: the index then keeps the folder's identity while the old ones go. */
    DUET_TRY(duet_frames_publish(frames, err));
    frames->index_due = 0;
    return duet_catalog_remove_others(&frames->catalog, frames->store.folder, err);
}

duet_status duet_frames_open(const char *folder, const duet_result_layout *layout, uint64_t keep_before,
                             duet_frames **out, duet_error *err) {
    duet_frames *frames = duet_allocate(1, sizeof *frames, "the frame writer", err);
    if (!frames) return DUET_E_MEMORY;
    duet_status status = duet_frame_store_open(&frames->store, folder, layout, err);
    if (status == DUET_OK) status = resume(frames, keep_before, err);
    if (status == DUET_OK)
        *out = frames;
    else
        duet_frames_close(frames);
    return status;
}

bool duet_frames_held_fields(const char *folder, const duet_result_layout *layout, uint64_t keep_before,
                             bool held[DUET_MAX_FIELDS]) {
    duet_catalog catalog = {0};
    duet_error ignored; /* duet_frames_open meets it again */
    bool found = duet_catalog_list_files(&catalog, folder, &ignored) == DUET_OK && catalog.file_count > 0 &&
                 catalog.files->first_step < keep_before;
    if (found) {
        duet_h5 file;
        duet_frame_file_open(&file, folder, catalog.files, layout);
        for (size_t i = 0; i < layout->field_count; i++)
            held[i] =
                duet_h5_has(&file, duet_frame_path(catalog.files->first_step, layout->fields[i].name).text);
        found = duet_h5_close(&file, NULL) == DUET_OK;
    }
    duet_catalog_free(&catalog);
    return found;
}

void duet_frames_close(duet_frames *frames) {
    if (!frames) return;
    duet_catalog_free(&frames->catalog);
    duet_frame_store_close(&frames->store);
    free(frames);
}
