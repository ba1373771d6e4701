#include "base/memory.h"
#include "base/notes.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/stat.h>

START_TEST(overflowing_sizes_fail_to_allocate) {
    duet_error err;
    ck_assert_ptr_null(duet_allocate(SIZE_MAX / 2, 4, "the lattice", &err));
    assert_contains(err.message, "no memory for the lattice");
}
END_TEST

START_TEST(numbers_read_back_exactly) {
    ck_assert_str_eq(duet_exact_number(1e-9).text, "1e-09");
    ck_assert_str_eq(duet_exact_number(0.1).text, "0.1");
    ck_assert(strtod(duet_exact_number(0.1 + 0.2).text, NULL) == 0.1 + 0.2);
    ck_assert_str_eq(duet_byte_count(1536.0 * 1024).text, "1.5 MiB");
}
END_TEST

START_TEST(a_swap_is_one_edit) {
    ck_assert_uint_eq(duet_edit_distance("viscostiy", "Viscosity"), 1);
    ck_assert_uint_eq(duet_edit_distance("", "run"), 3);
}
END_TEST

START_TEST(paths_are_relative_to_the_naming_file) {
    duet_error err;
    char *beside = duet_path_beside("cases/a.cfg", "rock.png", &err);
    char *absolute = duet_path_beside("cases/a.cfg", "/rock.png", &err);
    char *stem = duet_path_stem("cases.d/a.b.cfg", &err);
    ck_assert_str_eq(beside, "cases/rock.png");
    ck_assert_str_eq(absolute, "/rock.png");
    ck_assert_str_eq(stem, "a.b");
    free(beside);
    free(absolute);
    free(stem);
}
END_TEST

START_TEST(reading_refuses_folders_and_oversized_files) {
    duet_error err;
    char *bytes = NULL;
    size_t size = 0;
    write_text("five", "12345");
    ck_assert_int_eq(duet_read_file(".", 10, &bytes, &size, &err), DUET_E_INPUT);
    ck_assert_int_eq(duet_read_file("five", 4, &bytes, &size, &err), DUET_E_INPUT);
    assert_ok(duet_read_file("five", 5, &bytes, &size, &err), err);
    ck_assert_str_eq(bytes, "12345");
    free(bytes);
}
END_TEST

START_TEST(a_job_takes_the_least_limit_of_the_groups_above_it) {
    static const char *const folders[] = {"job", "job/step", "memory", "memory/job"};
    for (size_t i = 0; i < DUET_COUNT(folders); i++) ck_assert_int_eq(mkdir(folders[i], 0700), 0);
    write_text("memory.max", "9000\n");
    write_text("job/memory.max", "4000\n");
    write_text("job/step/memory.max", "max\n");
    write_text("memory/job/memory.limit_in_bytes", "3000\n");
    static const struct {
        const char *membership;
        size_t limit;
    } groups[] = {{"0::/\n", 9000},
                  {"0::/job/step\n", 4000},
                  {"5:cpu:/job\n4:memory:/job/step\n0::/\n", 3000},
                  {"4:memory:/\n", SIZE_MAX}};
    for (size_t i = 0; i < DUET_COUNT(groups); i++) {
        write_text("cgroup", groups[i].membership);
        ck_assert_uint_eq(duet_control_group_limit("cgroup", "."), groups[i].limit);
    }
}
END_TEST

START_TEST(a_note_is_kept_once) {
    static duet_notes notes;
    duet_note(&notes, DUET_WARNING, "fast: %d", 1);
    duet_note(&notes, DUET_WARNING, "fast: %d", 1);
    ck_assert_uint_eq(notes.count, 1);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_test(tests, overflowing_sizes_fail_to_allocate);
    tcase_add_test(tests, numbers_read_back_exactly);
    tcase_add_test(tests, a_swap_is_one_edit);
    tcase_add_test(tests, paths_are_relative_to_the_naming_file);
    tcase_add_test(tests, reading_refuses_folders_and_oversized_files);
    tcase_add_test(tests, a_job_takes_the_least_limit_of_the_groups_above_it);
    tcase_add_test(tests, a_note_is_kept_once);
    return true;
}
