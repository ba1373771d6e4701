/* Feeds each target its files in tests/data/fuzz/, which are seeds and what once broke it, and their starts.
 */
#include "base/path.h"
#include "base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

#include <glob.h>
#include <stdlib.h>

START_TEST(kept_inputs_are_read_or_refused) {
    duet_error err;
    glob_t found;
    char *pattern = duet_format(&err, DUET_SOURCE_DIR "/tests/data/fuzz/%s/*", fuzz_targets[_i].name);
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *bytes;
        size_t size;
        assert_ok(duet_read_file(found.gl_pathv[i], 1 << 20, &bytes, &size, &err), err);
        for (; size > 0; size = size * 3 / 4) {
            bytes[size] = '\0';
            fuzz_targets[_i].feed(bytes, size);
        }
        free(bytes);
    }
    globfree(&found);
    free(pattern);
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, kept_inputs_are_read_or_refused, 0, FUZZ_TARGET_COUNT);
    return true;
}
