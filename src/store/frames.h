/* Writes the frames under fields/, and result.h5 and result.xdmf, which present them as one run. */
#ifndef DUET_STORE_FRAMES_H
#define DUET_STORE_FRAMES_H

#include "case/schema.h"
#include "store/rows.h"

#include <stdint.h>

typedef struct {
    char name[32], units[32], long_name[64];
} duet_field_label;

/* What all frames of a run share. */
typedef struct {
    duet_grid grid;
    double dx;
    bool si;                   /* lengths in m and times in s; otherwise lattice units */
    const uint8_t *solid;      /* nx * ny; non-zero is solid */
    const uint8_t *insulating; /* likewise, the solids that conduct nothing; NULL if that is all */
    const char *case_text, *identity;
    duet_field_label fields[DUET_MAX_FIELDS];
    size_t field_count;
    unsigned compression; /* the deflate level of new frames */
} duet_result_layout;

typedef struct duet_frames duet_frames;

/* Keeps the folder's frames before step `keep_before` and drops the rest. What the layout points to must
 * outlive the writer. */
duet_status duet_frames_open(const char *folder, const duet_result_layout *layout, uint64_t keep_before,
                             duet_frames **out, duet_error *err);

/* All frames of a result hold the same fields. If the folder has a readable frame before step `keep_before`,
 * this returns true and sets held[i] to whether it holds the layout's field number i. */
bool duet_frames_held_fields(const char *folder, const duet_result_layout *layout, uint64_t keep_before,
                             bool held[DUET_MAX_FIELDS]);

/* On return the frame is on disk. The index follows often enough to watch a run, at a small cost. */
duet_status duet_frames_append(duet_frames *frames, uint64_t step, double time, duet_row_mover source,
                               duet_error *err);

/* Brings result.h5 and result.xdmf up to date. */
duet_status duet_frames_publish(duet_frames *frames, duet_error *err);

void duet_frames_close(duet_frames *frames);

#endif
