/* Which frame a command works on. */
#ifndef DUET_POST_FRAME_CHOICE_H
#define DUET_POST_FRAME_CHOICE_H

#include "base/text.h"
#include "store/result.h"

/* `step` is the value of --step: a step that was written, "first", or "last", which NULL also means. */
duet_status duet_choose_frame(const duet_result *result, const char *step, size_t *frame, duet_error *err);

/* Such as "0, 100, 250". A long list keeps its ends, and what surrounds frame number `near`. */
void duet_list_steps(const duet_result *result, size_t near, duet_text *text);

#endif
