/* The files under fields/: writing one frame, joining files, and reading what they hold. */
#ifndef DUET_STORE_FRAME_FILE_H
#define DUET_STORE_FRAME_FILE_H

#include "store/catalog.h"
#include "store/frames.h"
#include "store/h5.h"

/* What writing any file of a result needs. */
typedef struct {
    char *folder;
    duet_result_layout layout;
    duet_h5 shared; /* in memory: x, y and solid, encoded once and then copied into each file */
} duet_frame_store;

duet_status duet_frame_store_open(duet_frame_store *store, const char *folder,
                                  const duet_result_layout *layout, duet_error *err);
void duet_frame_store_close(duet_frame_store *store);

#define DUET_SI_LENGTH "m"
const char *duet_time_units(const duet_result_layout *layout);

/* Puts the header, dx, /x, /y and /solid in a frame file or result.h5. */
void duet_put_lattice(duet_h5 *file, const duet_frame_store *store, const char *content);

/* Gives a dataset its `units` and `long_name`. */
void duet_put_description(duet_h5 *file, const char *path, const char *units, const char *long_name);

duet_status duet_frame_file_write(const duet_frame_store *store, const duet_frame *frame,
                                  duet_row_mover source, duet_error *err);

/* Writes `joined`, whose frames are `frames`: the first ones of the files from `sources` on. */
duet_status duet_frame_file_join(const duet_frame_store *store, const duet_frame_file *joined,
                                 const duet_frame *frames, const duet_frame_file *sources, duet_error *err);

/* Opens a frame file, which must belong to the layout's case. */
void duet_frame_file_open(duet_h5 *file, const char *folder, const duet_frame_file *entry,
                          const duet_result_layout *layout);

/* Completes `entry` from its file, and adds its frames to the catalog. */
duet_status duet_frame_file_scan(const duet_frame_store *store, duet_frame_file *entry, duet_catalog *catalog,
                                 duet_error *err);

#endif
