/* File names, and reading a whole file. Returned strings are for free(); NULL means out of memory. */
#ifndef DUET_BASE_PATH_H
#define DUET_BASE_PATH_H

#include "base/error.h"

char *duet_path_join(const char *folder, const char *name, duet_error *err);

/* Where `name` is, when the file `naming_file` mentions it. */
char *duet_path_beside(const char *naming_file, const char *name, duet_error *err);

/* The last component, less its extension. */
char *duet_path_stem(const char *path, duet_error *err);

/* In any letter case; `extension` starts with its dot. */
bool duet_has_extension(const char *path, const char *extension);

bool duet_path_exists(const char *path);
bool duet_is_folder(const char *path);
bool duet_same_file(const char *a, const char *b);

/* Reads a file that the user named, so a missing or oversized one is DUET_E_INPUT. Adds a closing NUL. */
duet_status duet_read_file(const char *path, size_t limit, char **bytes, size_t *size, duet_error *err);

#endif
