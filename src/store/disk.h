/* The system calls that the store needs, with their retries and messages. */
#ifndef DUET_STORE_DISK_H
#define DUET_STORE_DISK_H

#include "base/error.h"

#include <sys/types.h>

/* "cannot <verb> <path>: <errno's text>", as DUET_E_IO. */
duet_status duet_disk_failure(const char *verb, const char *path, duet_error *err);

/* Writes everything, or returns false with the cause in errno. */
bool duet_write_at(int descriptor, off_t offset, const void *bytes, size_t size);

/* Forces a folder's list of names to disk. */
duet_status duet_sync_folder(const char *folder, duet_error *err);

/* Creates a folder and its parents, as far as they are missing. */
duet_status duet_make_folder(const char *folder, duet_error *err);

/* Makes a new folder in $TMPDIR or /tmp, whose name starts with `stem`. *folder is for free(). */
duet_status duet_make_temporary_folder(const char *stem, char **folder, duet_error *err);

/* Removes a folder with all that it holds, and follows no link. */
duet_status duet_remove_tree(const char *folder, duet_error *err);

/* Bytes that this user can still write where the folder is, or would be made. Infinite if that is unknown. */
double duet_disk_free(const char *folder);

/* A file that is not there counts as removed. */
duet_status duet_remove_file(const char *folder, const char *name, duet_error *err);

/* Calls `visit` with the path of folder/subfolder and each name in it, until it fails. A folder that is not
 * there is empty. */
duet_status duet_visit_folder(const char *folder, const char *subfolder,
                              duet_status (*visit)(void *context, const char *path, const char *name,
                                                   duet_error *err),
                              void *context, duet_error *err);

#endif
