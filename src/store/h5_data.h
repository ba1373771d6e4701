/* Checksummed datasets: lists, texts and lattice arrays. Failures stay in the file; see h5.h. */
#ifndef DUET_STORE_H5_DATA_H
#define DUET_STORE_H5_DATA_H

#include "store/h5.h"
#include "store/rows.h"

/* The type of a lattice array's values; those of one byte are flags. */
hid_t duet_h5_value_type(const duet_grid *grid);

void duet_h5_put_list(duet_h5 *file, const char *path, hid_t type, const void *values, size_t count);

/* The values as `type`, for free(); NULL, with a count of 0, on failure. */
void *duet_h5_get_list(duet_h5 *file, const char *path, hid_t type, size_t *count);

/* A list of one string of fixed length. */
void duet_h5_put_text(duet_h5 *file, const char *path, const char *text);

/* A scalar string of variable length: it cannot have a checksum, but it suits netCDF readers. */
void duet_h5_put_plain_text(duet_h5 *file, const char *path, const char *text);

/* Reads either kind, for free(); NULL on failure. */
char *duet_h5_get_text(duet_h5 *file, const char *path);

/* Stores array number `array` of `source` as ny by nx values. `deflate` is a level from 0, for none, to 9. */
void duet_h5_put_array(duet_h5 *file, const char *path, const duet_grid *grid, unsigned deflate,
                       duet_row_mover source, size_t array);

/* Hands the array to `sink` as array number `array`. */
void duet_h5_get_array(duet_h5 *file, const char *path, const duet_grid *grid, duet_row_mover sink,
                       size_t array);

/* An array that is a dataset, with an index of 0, or lies in a stack. */
typedef struct {
    hid_t dataset;
    size_t index;
} duet_h5_plane;

/* For reading rows at will: the dataset, if it is ny by nx, for duet_h5_release. */
hid_t duet_h5_open_array(duet_h5 *file, const char *path, const duet_grid *grid);
void duet_h5_get_rows(duet_h5 *file, duet_h5_plane plane, const duet_grid *grid, size_t first_row,
                      size_t rows, void *values);

/* A stack holds `planes` arrays in one dataset. These two give it for duet_h5_release. */
hid_t duet_h5_create_stack(duet_h5 *file, const char *path, const duet_grid *grid, size_t planes,
                           unsigned deflate);
hid_t duet_h5_open_stack(duet_h5 *file, const char *path, const duet_grid *grid, size_t planes);
void duet_h5_put_plane(duet_h5 *file, duet_h5_plane plane, const duet_grid *grid, duet_row_mover source,
                       size_t array);

/* The names in a group, in the order written, each and all for free(). Those not read before a failure are
 * NULL. */
char **duet_h5_get_names(duet_h5 *file, const char *group, size_t *count);

#endif
