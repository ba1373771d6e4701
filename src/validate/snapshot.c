#include "validate/snapshot.h"

#include "base/memory.h"

#include <math.h>

duet_status duet_snapshot_read(const duet_result *result, size_t frame, const char *name, duet_snapshot *out,
                               duet_error *err) {
    const duet_grid grid = result->layout.grid;
    const size_t cells = duet_size_product(grid.nx, grid.ny);
    *out = (duet_snapshot){grid.nx, grid.ny, result->layout.dx, result->times[frame],
                           duet_allocate(cells, sizeof(double), "a field", err)};
    if (!out->values) return DUET_E_MEMORY;
    DUET_TRY(duet_result_read(result, frame, name, 0, grid.ny, out->values, err));
    for (size_t cell = 0; cell < cells; cell++)
        if (result->layout.solid[cell]) out->values[cell] = NAN;
    return DUET_OK;
}

/* Two neighbouring cells along an axis, and how far a place lies from the first to the second. */
typedef struct {
    size_t low, high;
    double share;
} bracket;

static bracket bracket_of(double place, size_t cells) {
    const size_t low = (size_t)fmax(fmin(place - 0.5, (double)cells - 2), 0);
    return (bracket){low, duet_size_min(low + 1, cells - 1), place - 0.5 - (double)low};
}

static double along_row(const duet_snapshot *field, bracket x, size_t row) {
    return (1 - x.share) * duet_snapshot_cell(field, x.low, row) +
           x.share * duet_snapshot_cell(field, x.high, row);
}

double duet_snapshot_at(const duet_snapshot *field, double x, double y) {
    const bracket columns = bracket_of(x / field->dx, field->nx), rows = bracket_of(y / field->dx, field->ny);
    return (1 - rows.share) * along_row(field, columns, rows.low) +
           rows.share * along_row(field, columns, rows.high);
}
