/* All that lets the files of earlier releases pass for today's. Each step names the fixture under tests/data
 * that needs it. */
#ifndef DUET_STORE_MIGRATE_H
#define DUET_STORE_MIGRATE_H

#include "case/case.h"
#include "store/checkpoint.h"

enum { DUET_CONTROL_NUMBERS = 82 };

/* What a list would have held, in a checkpoint from before it was added; NULL for any other name. */
const duet_number_list *duet_migrated_list(const char *name);

/* Whether a stage's list has as many numbers as it had in some release. Those that it lacks are 0. */
bool duet_has_all_findings(const duet_number_list *list, size_t count);

/* Whether a checkpoint may lack this array, which is then 0. */
bool duet_is_later_array(const char *name);

/* Rewrites a series.csv that has an earlier form of this header, and leaves any other alone. */
duet_status duet_migrate_series(const char *path, const char *header, duet_error *err);

/* Whether a result was begun when every pixel was a square, with no key to say so. */
bool duet_predates_smooth_walls(const char *identity, const char *case_text);

/* These three turn a copy of a case, which owns its text and its identity, into the one that an earlier
 * result was begun with. The last two take what that result holds, and leave the case alone for a later one.
 */
duet_status duet_keep_square_pixels(duet_case *copy, duet_error *err);
duet_status duet_keep_earlier_collision(duet_case *copy, const char *identity, const char *case_text,
                                        duet_error *err);
void duet_keep_earlier_interface(duet_case *copy, const char *identity, const char *case_text);

/* Today's form of a stored identity, for free(). */
char *duet_migrated_identity(const char *identity, const char *case_text, duet_error *err);

#endif
