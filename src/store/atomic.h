/* A file is written under a temporary name, synced and renamed, so a reader or a kill never meets half of it.
 */
#ifndef DUET_STORE_ATOMIC_H
#define DUET_STORE_ATOMIC_H

#include "store/h5.h"

#include <stdio.h>

duet_status duet_write_atomically(const char *path, const void *bytes, size_t size, duet_error *err);

/* Writes a file of a folder, and frees the text. That is NULL if memory ran out, as *err then says. */
duet_status duet_write_text_and_free(const char *folder, const char *name, char *text, duet_error *err);

/* For what is too large to hold in memory. `fill` need not check its writes to the stream. */
typedef duet_status (*duet_stream_filler)(FILE *stream, void *context, duet_error *err);
duet_status duet_write_stream_atomically(const char *path, duet_stream_filler fill, void *context,
                                         duet_error *err);

/* `fill` puts the content in a new HDF5 file and leaves any failure in file->status. Unless `keep_as` is
 * NULL, the file that was at `path` takes that name once the new one is whole. */
duet_status duet_write_hdf5_atomically(const char *path, const char *keep_as, duet_h5_filler fill,
                                       const void *context, duet_error *err);

/* Removes the file that this thread is writing, if any. For a signal handler that then ends the process. */
void duet_abandon_write(void);

/* Whether a name in a folder is that of a file being written, or left half written by a kill. */
bool duet_is_temporary(const char *name);

#endif
