/* The output folder, locked against a second run. */
#ifndef DUET_STORE_FOLDER_H
#define DUET_STORE_FOLDER_H

#include "base/error.h"

typedef struct duet_folder duet_folder;

/* Creates the folder and its parents, takes the lock, and removes temporary files that a kill left. */
duet_status duet_folder_open(const char *path, duet_folder **out, duet_error *err);
void duet_folder_close(duet_folder *folder);

/* Whether Duet wrote the page. One of the user's own may have a report's name. */
bool duet_is_own_report(const char *path);

/* Removes Duet's own files and nothing else. */
duet_status duet_folder_clear(duet_folder *folder, duet_error *err);

/* The identity of the case whose output the folder holds, for free(); NULL if it holds none. Writes nothing,
 * and the folder need not exist. Files with Duet's names that give no identity are DUET_E_INPUT. */
duet_status duet_folder_identity(const char *path, char **identity, duet_error *err);

#endif
