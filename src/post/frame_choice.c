#include "post/frame_choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static duet_status refuse_step(const duet_result *result, const char *step, bool is_number, size_t near,
                               duet_error *err) {
    duet_text text = {0};
    duet_list_steps(result, near, &text);
    char *steps = duet_text_finish(&text, err);
    if (!steps) return DUET_E_MEMORY;
    if (is_number)
        duet_error_set(err, "%s has no frame at step %s. Its steps are: %s.", result->path, step, steps);
    else
        duet_error_set(err, "--step %s: give first, last or one of the steps of %s: %s.", step, result->path,
                       steps);
    free(steps);
    return DUET_E_INPUT;
}

duet_status duet_choose_frame(const duet_result *result, const char *step, size_t *frame, duet_error *err) {
    *frame = step && strcmp(step, "first") == 0 ? 0 : result->frame_count - 1;
    if (!step || strcmp(step, "first") == 0 || strcmp(step, "last") == 0) return DUET_OK;
    char *end;
    const double wanted = strtod(step, &end);
    if (end == step || *end || isnan(wanted)) return refuse_step(result, step, false, 0, err);
    size_t next = 0;
    while (next < result->frame_count && (double)result->steps[next] < wanted) next++;
    if (next == result->frame_count || (double)result->steps[next] != wanted)
        return refuse_step(result, step, true, next, err);
    *frame = next;
    return DUET_OK;
}
