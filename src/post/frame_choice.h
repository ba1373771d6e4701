/* Which frame a command works on. */
#ifndef DUET_POST_FRAME_CHOICE_H
#define DUET_POST_FRAME_CHOICE_H

#include "store/result.h"

/* `step` is the value of --step: a step that was written, "first", or "last", which NULL also means. */
duet_status duet_choose_frame(const duet_result *result, const char *step, size_t *frame, duet_error *err);

#endif
