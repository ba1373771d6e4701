/* A small run whose every value is known, and ways to inspect and damage its files. */
#ifndef DUET_TEST_STORE_FIXTURE_H
#define DUET_TEST_STORE_FIXTURE_H

#include "base/path.h"
#include "store/checkpoint.h"
#include "store/h5.h"
#include "store/result.h"
#include "tests/support/support.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 5, NY = 3, CELLS = NX * NY, STEPS_A_FRAME = 10 };

static duet_error err;

static inline duet_result_layout small_layout(void) {
    static const uint8_t solid[CELLS] = {0, 7, [CELLS - 1] = 1};
    return (duet_result_layout){.grid = {NX, NY, sizeof(float)},
                                .dx = 0.25,
                                .si = true,
                                .solid = solid,
                                .case_text = "flow = { viscosity = 1e-6; };",
                                .identity = "small case",
                                .fields = {{"ux", "m/s", "velocity in x"}, {"pressure", "Pa", "pressure"}},
                                .field_count = 2};
}

/* Exact in single precision. */
static inline double known_value(uint64_t step, size_t array, size_t cell) {
    return (double)(step * 64 + array * 32 + cell % 1000003) + 0.5;
}

typedef struct {
    duet_grid grid;
    uint64_t step;
    size_t rows_moved, wrong_values;
} known_rows;

static inline duet_status give_rows(void *context, size_t array, size_t first_row, size_t rows, void *values,
                                    duet_error *error) {
    (void)error;
    const known_rows *known = context;
    for (size_t i = 0; i < rows * known->grid.nx; i++) {
        const double value = known_value(known->step, array, first_row * known->grid.nx + i);
        if (known->grid.value_size == sizeof(float))
            ((float *)values)[i] = (float)value;
        else
            ((double *)values)[i] = value;
    }
    return DUET_OK;
}

static inline duet_status compare_rows(void *context, size_t array, size_t first_row, size_t rows,
                                       void *values, duet_error *error) {
    (void)error;
    known_rows *known = context;
    known->rows_moved += rows;
    for (size_t i = 0; i < rows * known->grid.nx; i++) {
        const double value =
            known->grid.value_size == sizeof(float) ? ((float *)values)[i] : ((double *)values)[i];
        known->wrong_values += value != known_value(known->step, array, first_row * known->grid.nx + i);
    }
    return DUET_OK;
}

/* Appends frames number `first` to `end` - 1. */
static inline duet_status append_frames(duet_frames *frames, duet_grid grid, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        known_rows known = {.grid = grid, .step = i * STEPS_A_FRAME};
        DUET_TRY(duet_frames_append(frames, known.step, 0.5 * (double)i, (duet_row_mover){give_rows, &known},
                                    &err));
    }
    return DUET_OK;
}

/* Resumes the run in `folder` at frame `first`, and ends it with `end` frames. */
static inline duet_status run_frames(const char *folder, duet_result_layout layout, size_t first,
                                     size_t end) {
    duet_frames *frames = NULL;
    duet_status status = duet_frames_open(folder, &layout, first * STEPS_A_FRAME, &frames, &err);
    if (status == DUET_OK) status = append_frames(frames, layout.grid, first, end);
    if (status == DUET_OK) status = duet_frames_publish(frames, &err);
    duet_frames_close(frames);
    return status;
}

/* Checks every value of the small run as a viewer reads it, through result.h5. Returns the number of frames.
 */
static inline size_t check_as_viewer(const char *path) {
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t dataset = H5Dopen2(file, "pressure", H5P_DEFAULT), space = H5Dget_space(dataset);
    hsize_t shape[3];
    ck_assert_int_eq(H5Sget_simple_extent_dims(space, shape, NULL), 3);
    ck_assert(shape[1] == NY && shape[2] == NX);
    double *values = calloc(shape[0] + 1, CELLS * sizeof *values);
    ck_assert_int_ge(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), 0);
    size_t wrong = 0;
    for (size_t i = 0; i < shape[0] * CELLS; i++)
        wrong += values[i] != known_value(i / CELLS * STEPS_A_FRAME, 1, i % CELLS);
    ck_assert_uint_eq(wrong, 0);
    free(values);
    H5Sclose(space);
    H5Dclose(dataset);
    H5Fclose(file);
    return shape[0];
}

static inline duet_status write_checkpoint(const char *folder, duet_grid grid, uint64_t step) {
    const double totals[] = {0.1, -1e300, (double)step};
    const duet_number_list lists[] = {{"totals", totals, 3}, {"empty", NULL, 0}};
    const duet_checkpoint content = {.grid = grid,
                                     .step = step,
                                     .stage = "flow",
                                     .case_text = "the case",
                                     .identity = "small case",
                                     .lists = lists,
                                     .list_count = 2,
                                     .arrays = (const char *[]){"g0", "f0"},
                                     .array_count = 2};
    return duet_checkpoint_write(folder, &content,
                                 (duet_row_mover){give_rows, &(known_rows){grid, step, 0, 0}}, &err);
}

/* Opens what write_checkpoint wrote, checks all of it, and returns its step. */
static inline uint64_t check_checkpoint(const char *folder, duet_notes *notes) {
    duet_checkpoint checkpoint;
    bool found;
    assert_ok(duet_checkpoint_open(folder, &checkpoint, &found, notes, &err), err);
    ck_assert(found && checkpoint.list_count == 2 && checkpoint.array_count == 2);
    ck_assert(!strcmp(checkpoint.stage, "flow") && !strcmp(checkpoint.case_text, "the case") &&
              !strcmp(checkpoint.identity, "small case"));
    const duet_number_list *totals = duet_checkpoint_list(&checkpoint, "totals");
    ck_assert(totals->count == 3 && totals->values[0] == 0.1 && totals->values[1] == -1e300 &&
              totals->values[2] == (double)checkpoint.step);
    ck_assert_uint_eq(duet_checkpoint_list(&checkpoint, "empty")->count, 0);
    known_rows known = {.grid = checkpoint.grid, .step = checkpoint.step};
    for (size_t i = 0; i < 2; i++)
        assert_ok(duet_checkpoint_read(&checkpoint, checkpoint.arrays[i], i,
                                       (duet_row_mover){compare_rows, &known}, &err),
                  err);
    ck_assert(known.rows_moved == 2 * known.grid.ny && known.wrong_values == 0);
    duet_checkpoint_close(&checkpoint);
    return known.step;
}

static inline size_t count_matches(const char *pattern) {
    glob_t matches;
    const size_t count = glob(pattern, 0, NULL, &matches) == 0 ? matches.gl_pathc : 0;
    globfree(&matches);
    return count;
}

/* For free(). */
static inline char *read_whole(const char *path, size_t *size) {
    char *bytes = NULL;
    assert_ok(duet_read_file(path, 1 << 28, &bytes, size, &err), err);
    return bytes;
}

static inline void assert_file_contains(const char *path, const char *part) {
    size_t size;
    char *text = read_whole(path, &size);
    ck_assert_msg(strstr(text, part), "no \"%s\" in %s", part, path);
    free(text);
}

/* Flips a bit of the first single-precision copy of `value` in the file. */
static inline void damage_value(const char *path, double value) {
    size_t size, at = 0;
    char *bytes = read_whole(path, &size);
    const union {
        float number;
        char bytes[sizeof(float)];
    } wanted = {(float)value};
    while (at + sizeof wanted <= size && memcmp(bytes + at, wanted.bytes, sizeof wanted) != 0) at++;
    ck_assert_uint_le(at + sizeof wanted, size);
    bytes[at] ^= 1;
    write_bytes(path, bytes, size);
    free(bytes);
}

static inline void set_root_attribute(const char *path, const char *name, int value) {
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    const hid_t attribute = H5Aopen(file, name, H5P_DEFAULT);
    ck_assert_int_ge(H5Awrite(attribute, H5T_NATIVE_INT, &value), 0);
    H5Aclose(attribute);
    H5Fclose(file);
}

#endif
