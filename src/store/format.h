/* What every HDF5 file of Duet's begins with: its format version, its kind and its grid. */
#ifndef DUET_STORE_FORMAT_H
#define DUET_STORE_FORMAT_H

#include "store/h5.h"
#include "store/rows.h"

/* Values of the root attribute `content`. */
#define DUET_CONTENT_RESULT "duet result"
#define DUET_CONTENT_FRAMES "duet frames"
#define DUET_CONTENT_CHECKPOINT "duet checkpoint"

typedef struct {
    uint64_t version; /* 0 if it could not be read */
    duet_grid grid;
    char release[32]; /* of the Duet that wrote it */
} duet_file_header;

void duet_put_header(duet_h5 *file, const char *content, const duet_grid *grid);

/* Opens folder/name. A file of another content or a newer format fails with DUET_E_INPUT. */
duet_file_header duet_open_with_header(duet_h5 *file, const char *folder, const char *name,
                                       const char *content);

#endif
