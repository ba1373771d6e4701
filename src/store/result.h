/* Reads a result, a field of a frame at a time. */
#ifndef DUET_STORE_RESULT_H
#define DUET_STORE_RESULT_H

#include "store/frames.h"

typedef struct {
    duet_result_layout layout;
    size_t frame_count;
    uint64_t *steps;
    double *times;
    struct duet_result_source *source;
} duet_result;

/* `path` is a result folder or its result.h5. A path that is no result is DUET_E_INPUT. */
duet_status duet_result_open(const char *path, duet_result *out, duet_error *err);
void duet_result_close(duet_result *result);

bool duet_result_has(const duet_result *result, const char *field);

/* Fills rows * nx values. A missing or damaged frame is an error, never a fill value. */
duet_status duet_result_read(const duet_result *result, size_t frame, const char *field, size_t first_row,
                             size_t rows, double *values, duet_error *err);

#endif
