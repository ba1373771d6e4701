/* What every Check suite shares: the entry point, a scratch folder and assertions that fail on NaN. */
#ifndef DUET_TEST_SUPPORT_H
#define DUET_TEST_SUPPORT_H

#include "base/error.h"

#include <check.h>
#include <math.h>
#include <string.h>

/* Each test program defines this. It returns false if this machine cannot run the suite. */
bool add_tests(TCase *tests);

/* Each test starts in an empty working directory of its own. */
void enter_scratch(void);
void leave_scratch(void);
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

#define assert_ok(call, err) ck_assert_msg((call) == DUET_OK, "%s", (err).message)
#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "no \"%s\" in: %s", part, text)
#define assert_near(value, expected, tolerance)                                                              \
    ck_assert_msg(fabs((value) - (expected)) <= (tolerance), "%s is %.12g, want %.12g within %g", #value,    \
                  (double)(value), (double)(expected), (double)(tolerance))

#endif
