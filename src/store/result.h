/* Reads a result, a field of a frame at a time. */
#ifndef DUET_STORE_RESULT_H
#define DUET_STORE_RESULT_H

#include "base/text.h"
#include "store/catalog.h"
#include "store/format.h"
#include "store/frames.h"

typedef struct {
    const char *path;    /* as it was named */
    const char *folder;  /* ends in a slash, or is "" */
    const char *name;    /* for titles: that of its folder, which is the case's by default */
    bool self_contained; /* an exported file; `folder` is then only where it lies */
    duet_file_header header;
    duet_result_layout layout;
    size_t frame_count;
    uint64_t *steps;
    double *times;
    struct duet_result_source *source;
} duet_result;

/* `path` is a result folder, its result.h5, or an exported .h5. A path that is no result is DUET_E_INPUT. */
duet_status duet_result_open(const char *path, duet_result *out, duet_error *err);

/* A result of one frame, whose fields are the arrays of `rows`. What the layout points to must outlive it. */
duet_status duet_result_of_rows(const duet_result_layout *layout, duet_frame frame, duet_row_mover rows,
                                duet_result *out, duet_error *err);
void duet_result_close(duet_result *result);

bool duet_result_has(const duet_result *result, const char *field);

/* NULL unless the field is stored. */
const duet_field_label *duet_result_label(const duet_result *result, const char *field);

/* Whether the two sides across axis 0 (x) or 1 (y) are joined. */
bool duet_result_is_periodic(const duet_result *result, int axis);

/* Whether its case is in SI and gives no density, so that pressures, forces and masses are divided by that.
 */
bool duet_result_is_per_density(const duet_result *result);

/* Fills rows * nx values. A missing or damaged frame is an error, never a fill value. */
duet_status duet_result_read(const duet_result *result, size_t frame, const char *field, size_t first_row,
                             size_t rows, double *values, duet_error *err);

/* The text of summary.json, for free(). It is NULL while the run goes on, and after a kill. */
duet_status duet_result_summary_text(const duet_result *result, char **text, duet_error *err);

/* Such as "0, 100, 250". A long list keeps its ends, and what surrounds frame number `near`. */
void duet_list_steps(const duet_result *result, size_t near, duet_text *text);

/* The solids in which that field has no values. */
const uint8_t *duet_result_empty_cells(const duet_result *result, const char *field);

/* Where the walls move, `layout.solid` is that of the frame that was last read, or given here. */
duet_status duet_result_follow_walls(const duet_result *result, size_t frame, duet_error *err);

#endif
