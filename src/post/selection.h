/* The fields and frames of a result that a command was asked for. */
#ifndef DUET_POST_SELECTION_H
#define DUET_POST_SELECTION_H

#include "post/field_reader.h"

typedef struct {
    const duet_result *result;
    duet_field_reader fields[DUET_MAX_FIELDS + 1]; /* the last in use is `solid` */
    size_t field_count;                            /* without that one */
    size_t first_frame, frame_count;
    bool all_frames; /* were asked for, however few there are */
} duet_selection;

/* Each list holds names between commas; no list means the stored fields. `step` is "all", or as for
 * duet_choose_frame. Close *out whatever the status. */
duet_status duet_selection_open(const duet_result *result, const char *const *lists, size_t list_count,
                                const char *step, duet_selection *out, duet_error *err);
void duet_selection_close(duet_selection *selection);

/* NULL unless the field was selected. */
duet_field_reader *duet_selection_find(duet_selection *selection, const char *name);

#endif
