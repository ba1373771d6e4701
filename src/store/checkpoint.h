/* checkpoint.h5 and checkpoint.previous.h5: named lattice arrays and named lists of numbers, checksummed. */
#ifndef DUET_STORE_CHECKPOINT_H
#define DUET_STORE_CHECKPOINT_H

#include "base/notes.h"
#include "store/format.h"

#include <stdint.h>

typedef struct {
    const char *name;
    const double *values;
    size_t count; /* may be 0 */
} duet_number_list;

typedef struct {
    duet_grid grid;
    uint64_t step;
    const char *stage, *case_text, *identity;
    const duet_number_list *lists;
    size_t list_count;
    const char *const *arrays;
    size_t array_count;
    struct duet_checkpoint_source *source; /* set by duet_checkpoint_open */
} duet_checkpoint;

/* The checkpoint that was there becomes the previous one, unless it is damaged. */
duet_status duet_checkpoint_write(const char *folder, const duet_checkpoint *content, duet_row_mover source,
                                  duet_error *err);

/* Opens the newest checkpoint whose checksums hold, with a warning if that is not the last one written.
 * *found is false if the folder has none; having only damaged ones, or a newer format, is an error. */
duet_status duet_checkpoint_open(const char *folder, duet_checkpoint *out, bool *found, duet_notes *notes,
                                 duet_error *err);

/* Reads only what the file says of itself. */
duet_status duet_checkpoint_peek(const char *path, duet_file_header *header, uint64_t *step, duet_error *err);

/* Opens just this file, if all its checksums hold. */
duet_status duet_checkpoint_open_file(const char *path, duet_checkpoint *out, duet_error *err);
void duet_checkpoint_close(duet_checkpoint *checkpoint);

/* NULL if there is no list of that name. */
const duet_number_list *duet_checkpoint_list(const duet_checkpoint *checkpoint, const char *name);

bool duet_checkpoint_has_array(const duet_checkpoint *checkpoint, const char *name);

/* Hands the named array to `sink` as array number `array`. */
duet_status duet_checkpoint_read(const duet_checkpoint *checkpoint, const char *name, size_t array,
                                 duet_row_mover sink, duet_error *err);

#endif
