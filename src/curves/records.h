/* What the curves leave in a result folder. A row's number is the step and the time of its frame. */
#ifndef DUET_CURVES_RECORDS_H
#define DUET_CURVES_RECORDS_H

#include "curves/course.h"
#include "store/frames.h"
#include "store/series.h"

/* Starts as {0}, and stays where it is. */
typedef struct {
    duet_result_layout layout;
    duet_frames *frames;
    duet_series *series;
    size_t count; /* of rows on disk */
} duet_records;

/* Keeps up to `most_kept` of the folder's rows, while they are the course's, and takes their permeabilities.
 * A course on the lattice has its rows from a checkpoint, and all of those are kept. */
duet_status duet_records_open(duet_records *records, const char *folder, const char *identity,
                              duet_course *course, size_t most_kept, duet_error *err);

/* Adds the next row's frame, and its line of the series. */
duet_status duet_records_add(duet_records *records, const duet_course *course, duet_error *err);
void duet_records_close(duet_records *records);

/* Of the first `count` rows. */
duet_status duet_write_curves(const duet_course *course, size_t count, const char *folder, duet_error *err);

#endif
