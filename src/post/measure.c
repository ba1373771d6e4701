#include "post/measure.h"

#include "base/memory.h"
#include "store/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

duet_status duet_measure_extremes(duet_field_reader *field, size_t frame, duet_extremes *out,
                                  duet_error *err) {
    const duet_result_layout *layout = &field->result->layout;
    const size_t nx = layout->grid.nx, height = duet_block_rows(field->result);
    const uint8_t *is_empty = duet_result_empty_cells(field->result, field->label.name);
    const bool is_everywhere = strcmp(field->label.name, DUET_SOLID_FRACTION) == 0;
    *out = (duet_extremes){NAN, NAN, 0};
    double *values = duet_allocate(height * nx, sizeof *values, "rows of a field", err);
    duet_status status = values ? DUET_OK : DUET_E_MEMORY;
    for (size_t first = 0; first < layout->grid.ny && status == DUET_OK; first += height) {
        const size_t rows = duet_size_min(height, layout->grid.ny - first);
        status = duet_field_reader_rows(field, frame, first, rows, values, err);
        for (size_t i = 0; i < rows * nx; i++) {
            if (is_empty[first * nx + i] && !is_everywhere) continue;
            if (isfinite(values[i])) {
                out->low = fmin(out->low, values[i]);
                out->high = fmax(out->high, values[i]);
            } else {
                out->not_finite++;
            }
        }
    }
    free(values);
    return status;
}

duet_status duet_measure_difference(duet_field_reader fields[2], const size_t frames[2], double tolerance,
                                    duet_difference *out, duet_error *err) {
    const duet_grid *grid = &fields[0].result->layout.grid;
    const size_t nx = grid->nx, height = duet_block_rows(fields[0].result);
    *out = (duet_difference){0};
    double *a = duet_allocate(height * nx, 2 * sizeof *a, "rows of two fields", err);
    if (!a) return DUET_E_MEMORY;
    double *b = a + height * nx;
    duet_status status = DUET_OK;
    for (size_t first = 0; first < grid->ny && status == DUET_OK; first += height) {
        const size_t rows = duet_size_min(height, grid->ny - first);
        status = duet_field_reader_rows(&fields[0], frames[0], first, rows, a, err);
        if (status == DUET_OK) status = duet_field_reader_rows(&fields[1], frames[1], first, rows, b, err);
        for (size_t i = 0; i < rows * nx; i++) {
            const double difference = isfinite(a[i]) && isfinite(b[i]) ? fabs(a[i] - b[i]) : INFINITY;
            out->beyond += difference > tolerance;
            if (difference > out->largest)
                *out = (duet_difference){difference, {a[i], b[i]}, {i % nx, first + i / nx}, out->beyond};
        }
    }
    free(a);
    return status;
}
