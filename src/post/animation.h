/* A field over time, as a GIF with one colour scale. It holds one frame at a time. */
#ifndef DUET_POST_ANIMATION_H
#define DUET_POST_ANIMATION_H

#include "post/view.h"
#include "store/result.h"

/* Frames first, first + every, ..., and last. */
typedef struct {
    size_t first, last, every;
    double frames_a_second;
} duet_reel;

duet_status duet_animation_save(const duet_result *result, duet_reel reel, const char *field,
                                const duet_view *view, const char *path, duet_error *err);

#endif
