/* series.csv: a header, then a row a sample. The first column is the step. */
#ifndef DUET_STORE_SERIES_H
#define DUET_STORE_SERIES_H

#include "base/error.h"

#include <stdint.h>

typedef struct duet_series duet_series;

/* `columns` names those after the step. Keeps the folder's whole rows before step `keep_before`. */
duet_status duet_series_open(const char *folder, const char *const *columns, size_t column_count,
                             uint64_t keep_before, duet_series **out, duet_error *err);

/* Values read back exactly; NaN leaves its cell empty. */
duet_status duet_series_append(duet_series *series, uint64_t step, const double *values, duet_error *err);

/* Forces the rows so far to disk, as a checkpoint needs. */
duet_status duet_series_sync(duet_series *series, duet_error *err);

void duet_series_close(duet_series *series);

#endif
