#include "tests/store/fixture.h"

#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* HDF5 1.10 leaks an object header whose checksum fails. */
const char *__lsan_default_suppressions(void) { return "leak:libhdf5"; }
#endif

static const duet_grid small = {NX, NY, sizeof(float)};
static duet_notes notes;

static void write_two_checkpoints(void) {
    notes.count = 0;
    assert_ok(write_checkpoint(".", small, 100), err);
    assert_ok(write_checkpoint(".", small, 200), err);
}

static duet_status try_to_open(bool *found) {
    duet_checkpoint checkpoint;
    const duet_status status = duet_checkpoint_open(".", &checkpoint, found, &notes, &err);
    duet_checkpoint_close(&checkpoint);
    return status;
}

START_TEST(a_checkpoint_of_several_blocks_reads_back) {
    bool found = true;
    assert_ok(try_to_open(&found), err);
    ck_assert(!found);
    assert_ok(write_checkpoint(".", (duet_grid){1031, 1033, sizeof(double)}, 5000000000), err);
    ck_assert_uint_eq(check_checkpoint(".", &notes), 5000000000);
    ck_assert_uint_eq(notes.count, 0);

    duet_checkpoint checkpoint;
    assert_ok(duet_checkpoint_open(".", &checkpoint, &found, &notes, &err), err);
    ck_assert(duet_checkpoint_has_array(&checkpoint, "f0") && !duet_checkpoint_has_array(&checkpoint, "f1"));
    ck_assert_ptr_null(duet_checkpoint_list(&checkpoint, "f0"));
    ck_assert_int_eq(duet_checkpoint_read(&checkpoint, "f1", 0, (duet_row_mover){0}, &err), DUET_E_IO);
    assert_contains(err.message, "no array \"f1\"");
    duet_checkpoint_close(&checkpoint);
}
END_TEST

START_TEST(a_truncated_checkpoint_falls_back_with_a_warning) {
    write_two_checkpoints();
    size_t size;
    free(read_whole("checkpoint.h5", &size));
    const size_t lengths[] = {size - 1, size / 2, 0};
    ck_assert_int_eq(truncate("checkpoint.h5", (off_t)lengths[_i]), 0);
    ck_assert_uint_eq(check_checkpoint(".", &notes), 100);
    ck_assert(notes.count == 1 && notes.items[0].severity == DUET_WARNING);
    assert_contains(notes.items[0].text, "previous checkpoint, of step 100");
}
END_TEST

/* A bit in unused space may flip unnoticed; check_checkpoint proves that no other does. */
START_TEST(no_flipped_bit_is_handed_out) {
    write_two_checkpoints();
    size_t size, noticed = 0;
    char *bytes = read_whole("checkpoint.h5", &size);
    for (size_t at = 0; at < size; at += 13) {
        const char original = bytes[at];
        bytes[at] = (char)(original ^ 1 << at % 8);
        ck_assert_int_eq(remove("checkpoint.h5"), 0);
        write_bytes("checkpoint.h5", bytes, size);
        bytes[at] = original;
        notes.count = 0;
        const uint64_t step = check_checkpoint(".", &notes);
        ck_assert_uint_eq(step, notes.count ? 100 : 200);
        const char *text = notes.count ? notes.items[0].text : NULL;
        ck_assert_msg(!text || strstr(text, "it is damaged") || strstr(text, "not an HDF5 file"), "%s", text);
        noticed += notes.count;
    }
    ck_assert_uint_gt(noticed, 100);
    ck_assert_int_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
    free(bytes);
}
END_TEST

/* A group's header with this many names goes on in a second piece. */
START_TEST(a_damaged_group_does_not_pass_for_a_smaller_one) {
    const char *names[] = {"first", "second", "third",   "fourth",
                           "fifth", "sixth",  "seventh", "the last name"};
    duet_number_list lists[DUET_COUNT(names)];
    for (size_t i = 0; i < DUET_COUNT(names); i++) lists[i] = (duet_number_list){names[i], NULL, 0};
    const duet_checkpoint content = {.grid = small,
                                     .stage = "flow",
                                     .case_text = "the case",
                                     .identity = "small case",
                                     .lists = lists,
                                     .list_count = DUET_COUNT(lists)};
    assert_ok(duet_checkpoint_write(".", &content, (duet_row_mover){0}, &err), err);
    size_t size, at = 0;
    char *bytes = read_whole("checkpoint.h5", &size);
    while (at + 13 < size && memcmp(bytes + at, "the last name", 13) != 0) at++;
    bytes[at] ^= 1;
    write_bytes("damaged.h5", bytes, size);
    free(bytes);
    duet_checkpoint checkpoint;
    ck_assert_int_eq(duet_checkpoint_open_file("damaged.h5", &checkpoint, &err), DUET_E_IO);
    assert_contains(err.message, "it is damaged");
}
END_TEST

START_TEST(a_damaged_checkpoint_does_not_displace_a_good_one) {
    write_two_checkpoints();
    damage_value("checkpoint.h5", known_value(200, 1, 3));
    ck_assert_uint_eq(check_checkpoint(".", &notes), 100);
    assert_contains(notes.items[0].text, "fail their checksum");
    assert_ok(write_checkpoint(".", small, 300), err);
    ck_assert_uint_eq(check_checkpoint(".", &notes), 300);
    ck_assert_int_eq(remove("checkpoint.h5"), 0);
    ck_assert_uint_eq(check_checkpoint(".", &notes), 100);
}
END_TEST

START_TEST(only_damaged_checkpoints_are_an_error) {
    write_two_checkpoints();
    damage_value("checkpoint.h5", known_value(200, 0, 3));
    write_text("checkpoint.previous.h5", "");
    bool found;
    ck_assert_int_eq(try_to_open(&found), DUET_E_IO);
    assert_contains(err.message, "no usable checkpoint");
    assert_contains(err.message, "checkpoint.previous.h5");
}
END_TEST

START_TEST(a_newer_format_is_refused_and_not_passed_over) {
    write_two_checkpoints();
    set_root_attribute("checkpoint.h5", "format_version", 2);
    bool found;
    ck_assert_int_eq(try_to_open(&found), DUET_E_INPUT);
    assert_contains(err.message, "format_version is 2");
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, a_checkpoint_of_several_blocks_reads_back);
    tcase_add_loop_test(tests, a_truncated_checkpoint_falls_back_with_a_warning, 0, 3);
    tcase_add_test(tests, no_flipped_bit_is_handed_out);
    tcase_add_test(tests, a_damaged_group_does_not_pass_for_a_smaller_one);
    tcase_add_test(tests, a_damaged_checkpoint_does_not_displace_a_good_one);
    tcase_add_test(tests, only_damaged_checkpoints_are_an_error);
    tcase_add_test(tests, a_newer_format_is_refused_and_not_passed_over);
    return true;
}
