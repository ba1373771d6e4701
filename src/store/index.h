/* The files that present a catalog's frames as one run. */
#ifndef DUET_STORE_INDEX_H
#define DUET_STORE_INDEX_H

#include "store/frame_file.h"
#include "store/series_table.h"

duet_status duet_write_result_index(const duet_frame_store *store, const duet_catalog *catalog,
                                    duet_error *err);
duet_status duet_write_xdmf(const duet_frame_store *store, const duet_catalog *catalog, duet_error *err);

typedef struct {
    const duet_result_layout *layout;
    const duet_catalog *catalog; /* only its frames count */
    duet_row_mover rows;         /* array number frame * field_count + field */
    const duet_series_table *series;
    const char *summary; /* may be NULL */
} duet_whole_result;

/* A file like result.h5 that holds the values itself, and the series and the summary too. */
duet_status duet_write_whole_result(const char *path, const duet_whole_result *whole, duet_error *err);

#endif
