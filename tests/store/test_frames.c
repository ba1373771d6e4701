#include "tests/store/fixture.h"

#include <fcntl.h>
#include <hdf5_hl.h>
#include <sys/file.h>
#include <unistd.h>

static void check_frame(const duet_result *result, size_t frame, const char *field, size_t array) {
    const duet_grid grid = {result->layout.grid.nx, result->layout.grid.ny, sizeof(double)};
    double *values = calloc(grid.nx * grid.ny, sizeof *values);
    known_rows known = {.grid = grid, .step = frame * STEPS_A_FRAME};
    assert_ok(duet_result_read(result, frame, field, 1, grid.ny - 1, values + grid.nx, &err), err);
    assert_ok(duet_result_read(result, frame, field, 0, 1, values, &err), err);
    compare_rows(&known, array, 0, grid.ny, values, &err);
    ck_assert_uint_eq(known.wrong_values, 0);
    ck_assert(result->steps[frame] == known.step && result->times[frame] == 0.5 * (double)frame);
    free(values);
}

static void check_run(size_t frame_count) {
    duet_result result;
    assert_ok(duet_result_open("out", &result, &err), err);
    ck_assert_uint_eq(result.frame_count, frame_count);
    for (size_t i = 0; i < frame_count; i++) check_frame(&result, i, "ux", 0);
    duet_result_close(&result);
    ck_assert_uint_eq(check_as_viewer("out/result.h5"), frame_count);
}

START_TEST(a_result_reads_back_from_wherever_it_is_moved) {
    duet_result_layout layout = small_layout();
    char *long_case = calloc(200001, 1);
    layout.case_text = memset(long_case, '#', 200000);
    assert_ok(run_frames("elsewhere", layout, 0, 3), err);
    ck_assert_int_eq(rename("elsewhere", "out"), 0);
    check_run(3);

    duet_result result;
    assert_ok(duet_result_open("out/result.h5", &result, &err), err);
    const duet_result_layout *got = &result.layout;
    ck_assert(got->grid.nx == NX && got->grid.ny == NY && got->grid.value_size == sizeof(float));
    ck_assert(got->dx == 0.25 && got->si && got->field_count == 2);
    ck_assert_mem_eq(got->solid, ((uint8_t[CELLS]){0, 1, [CELLS - 1] = 1}), CELLS);
    ck_assert(strcmp(got->case_text, long_case) == 0);
    ck_assert_str_eq(got->identity, layout.identity);
    ck_assert_str_eq(got->fields[0].long_name, "velocity in x");
    ck_assert_str_eq(got->fields[1].units, "Pa");
    ck_assert(duet_result_has(&result, "pressure") && !duet_result_has(&result, "solid"));
    double row[NX];
    ck_assert_int_eq(duet_result_read(&result, 0, "scalar", 0, 1, row, &err), DUET_E_INPUT);
    ck_assert_int_eq(duet_result_read(&result, 3, "ux", 0, 1, row, &err), DUET_E_INPUT);
    ck_assert_int_eq(duet_result_read(&result, 0, "ux", NY, 1, row, &err), DUET_E_INPUT);
    duet_result_close(&result);
    free(long_case);
}
END_TEST

START_TEST(any_shape_reads_back) {
    static const duet_grid grids[] = {{1, 64, 4}, {1031, 1033, 8}, {140000, 2, 8}, {4, 70000, 4}};
    duet_result_layout layout = small_layout();
    layout.grid = grids[_i];
    layout.si = false;
    uint8_t *solid = calloc(layout.grid.nx, layout.grid.ny);
    layout.solid = solid;
    assert_ok(run_frames("out", layout, 0, 1), err);
    duet_result result;
    assert_ok(duet_result_open("out", &result, &err), err);
    ck_assert(!result.layout.si && result.layout.grid.value_size == layout.grid.value_size);
    check_frame(&result, 0, "pressure", 1);
    duet_result_close(&result);
    free(solid);
}
END_TEST

START_TEST(viewers_find_named_axes_at_the_cell_centres) {
    assert_ok(run_frames("out", small_layout(), 0, 2), err);
    const hid_t file = H5Fopen("out/result.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t field = H5Dopen2(file, "ux", H5P_DEFAULT);
    const char *const axes[] = {"time", "y", "x"};
    for (unsigned i = 0; i < 3; i++) {
        const hid_t scale = H5Dopen2(file, axes[i], H5P_DEFAULT);
        ck_assert_int_gt(H5DSis_attached(field, scale, i), 0);
        H5Dclose(scale);
    }
    double y[NY];
    ck_assert_int_ge(H5LTread_dataset_double(file, "y", y), 0);
    ck_assert(y[0] == 0.125 && y[2] == 0.625);
    H5Dclose(field);
    H5Fclose(file);

    assert_file_contains("out/result.xdmf", "\"3DCoRectMesh\" Dimensions=\"1 3 5\"");
    assert_file_contains("out/result.xdmf", ">0 0.125 0.125<");
    assert_file_contains("out/result.xdmf", "<Time Value=\"0.5\"/>");
    assert_file_contains("out/result.xdmf", ">fields/step-000000000010.h5:/step-000000000010/pressure<");
}
END_TEST

START_TEST(a_long_run_stays_under_200_files_and_can_be_read_as_it_goes) {
    const duet_result_layout layout = small_layout();
    duet_frames *frames;
    duet_result early;
    assert_ok(duet_frames_open("out", &layout, 0, &frames, &err), err);
    ck_assert_int_eq(duet_result_open("out", &early, &err), DUET_E_INPUT);
    assert_contains(err.message, "not written a frame yet");
    assert_ok(append_frames(frames, layout.grid, 0, 1), err);
    assert_ok(duet_result_open("out", &early, &err), err);
    for (size_t i = 1; i < 420; i++) {
        assert_ok(append_frames(frames, layout.grid, i, i + 1), err);
        ck_assert_uint_lt(count_matches("out/fields/*"), 200);
    }
    ck_assert_uint_gt(check_as_viewer("out/result.h5"), 0);
    check_frame(&early, 0, "ux", 0); /* from a file that did not exist when the result was opened */
    duet_result_close(&early);
    ck_assert_int_eq(append_frames(frames, layout.grid, 419, 420), DUET_E_IO);
    assert_ok(duet_frames_publish(frames, &err), err);
    duet_frames_close(frames);
    check_run(420);

    assert_ok(run_frames("out", layout, 200, 205), err); /* cuts into a merged file */
    check_run(205);
    ck_assert_uint_eq(count_matches("out/fields/*"), 7);
    assert_ok(run_frames("out", layout, 1, 1), err);
    check_run(1);
    ck_assert_uint_eq(count_matches("out/fields/*"), 1);
}
END_TEST

/* Files are marked as merged before, since a run takes some 15,000 frames to get there. */
START_TEST(a_merge_takes_the_largest_generation) {
    assert_ok(run_frames("out", small_layout(), 0, 190), err);
    for (int i = 0; i < 120; i++) {
        char path[64];
        snprintf(path, sizeof path, "out/fields/step-%012d.h5", i * STEPS_A_FRAME);
        set_root_attribute(path, "merges", i < 10 ? 2 : 1);
    }
    assert_ok(run_frames("out", small_layout(), 190, 191), err);
    ck_assert(duet_path_exists("out/fields/step-000000000100-000000001190.h5"));
    ck_assert_uint_eq(count_matches("out/fields/*"), 10 + 1 + 71);
    check_run(191);
}
END_TEST

START_TEST(locks_held_by_viewers_disturb_nothing) {
    assert_ok(run_frames("out", small_layout(), 0, 2), err);
    const char *const held[] = {"out/result.h5", "out/fields/step-000000000000.h5",
                                "out/fields/step-000000000010.h5"};
    int descriptors[3];
    for (size_t i = 0; i < 3; i++) {
        descriptors[i] = open(held[i], O_RDONLY);
        ck_assert_int_eq(flock(descriptors[i], LOCK_EX), 0);
    }
    assert_ok(run_frames("out", small_layout(), 1, 3), err);
    for (size_t i = 0; i < 3; i++) close(descriptors[i]);
    check_run(3);
}
END_TEST

START_TEST(a_missing_or_damaged_frame_is_an_error) {
    assert_ok(run_frames("out", small_layout(), 0, 4), err);
    ck_assert_int_eq(remove("out/fields/step-000000000000.h5"), 0);
    damage_value("out/fields/step-000000000010.h5", known_value(10, 0, 7));
    ck_assert_int_eq(truncate("out/fields/step-000000000020.h5", 1000), 0);
    duet_result result;
    assert_ok(duet_result_open("out", &result, &err), err);
    const char *const causes[] = {"step 0 is missing", "fail their checksum", "damaged: its end is missing"};
    for (size_t i = 0; i < 3; i++) {
        double values[CELLS];
        ck_assert_int_eq(duet_result_read(&result, i, "ux", 0, NY, values, &err), DUET_E_IO);
        assert_contains(err.message, causes[i]);
    }
    check_frame(&result, 3, "ux", 0);
    duet_result_close(&result);

    ck_assert_int_eq(run_frames("out", small_layout(), 4, 5), DUET_E_IO);
    assert_contains(err.message, "out/fields/step-000000000020.h5");
    ck_assert_uint_eq(count_matches("out/fields/*"), 3);
}
END_TEST

START_TEST(frames_of_another_case_are_not_continued) {
    duet_result_layout layout = small_layout();
    assert_ok(run_frames("out", layout, 0, 1), err);
    layout.identity = "another";
    ck_assert_int_eq(run_frames("out", layout, 1, 2), DUET_E_INPUT);
    check_run(1);
}
END_TEST

START_TEST(what_is_no_result_is_refused_by_name) {
    assert_ok(run_frames("out", small_layout(), 0, 1), err);
    set_root_attribute("out/result.h5", "format_version", 2);
    write_text("notes.h5", "not HDF5");
    H5Fclose(H5Fcreate("foreign.h5", H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    const char *const cases[][2] = {{"out", "format_version is 2"},
                                    {"absent", "no such file"},
                                    {".", "no result.h5"},
                                    {"notes.h5", "not an HDF5 file"},
                                    {"foreign.h5", "Duet did not write it"},
                                    {"out/fields/step-000000000000.h5", "\"duet frames\""}};
    for (size_t i = 0; i < DUET_COUNT(cases); i++) {
        duet_result result;
        ck_assert_int_eq(duet_result_open(cases[i][0], &result, &err), DUET_E_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, a_result_reads_back_from_wherever_it_is_moved);
    tcase_add_loop_test(tests, any_shape_reads_back, 0, 4);
    tcase_add_test(tests, viewers_find_named_axes_at_the_cell_centres);
    tcase_add_test(tests, a_long_run_stays_under_200_files_and_can_be_read_as_it_goes);
    tcase_add_test(tests, a_merge_takes_the_largest_generation);
    tcase_add_test(tests, locks_held_by_viewers_disturb_nothing);
    tcase_add_test(tests, a_missing_or_damaged_frame_is_an_error);
    tcase_add_test(tests, frames_of_another_case_are_not_continued);
    tcase_add_test(tests, what_is_no_result_is_refused_by_name);
    return true;
}
