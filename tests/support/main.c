#include "tests/support/support.h"

#include <stdlib.h>

enum { EXIT_SKIPPED = 77, TIMEOUT_SECONDS = 300 };

int main(int argc, char **argv) {
    Suite *suite = suite_create(argc > 0 ? argv[0] : "duet");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    int status = EXIT_SKIPPED;
    if (add_tests(tests)) {
        srunner_run_all(runner, CK_ENV);
        status = srunner_ntests_failed(runner) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    srunner_free(runner);
    return status;
}
