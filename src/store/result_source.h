/* What an open result holds. Shared by the files of this folder only. */
#ifndef DUET_STORE_RESULT_SOURCE_H
#define DUET_STORE_RESULT_SOURCE_H

#include "store/result.h"

typedef struct duet_result_source {
    char *path, *folder, *name, *case_text, *identity;
    uint8_t *solid, *insulating;
    size_t solid_frame;  /* whose solids those are, if they move */
    duet_row_mover rows; /* set if the values are in memory */
    /* What was read last stays open, so that reading row by row decodes each chunk once. A self-contained
     * file is open throughout. */
    duet_h5 file;
    duet_frame_file entry;
    uint64_t step;
    hid_t datasets[DUET_MAX_FIELDS];
} duet_result_source;

/* Names in a self-contained file, beside those of result.h5. */
#define DUET_SELF_CONTAINED "self_contained"
#define DUET_SERIES_GROUP "series"
#define DUET_SUMMARY_TEXT "summary"

void duet_result_close_datasets(duet_result_source *source);

/* Explains that nothing at `path` is a result, and lists what is there instead. `flaw` says what is wrong
 * with its file, and is NULL if it has none. Returns DUET_E_INPUT. */
duet_status duet_refuse_result_path(const char *path, const char *flaw, duet_error *err);

#endif
