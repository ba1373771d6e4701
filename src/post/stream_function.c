#include "post/derived.h"

#include "base/memory.h"

#include <stdlib.h>

duet_status duet_derive_stream_function(const duet_result *result, size_t frame, size_t first_row,
                                        size_t rows, double *values, duet_error *err) {
    const size_t nx = result->layout.grid.nx;
    const double half = result->layout.dx / 2;
    double *uy = duet_allocate(nx, sizeof *uy, "a row of a field", err);
    duet_status status = uy ? duet_result_read(result, frame, "uy", first_row, 1, uy, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = duet_result_read(result, frame, "ux", first_row, rows, values, err);
    double foot = status == DUET_OK ? half * values[0] : 0;
    for (size_t i = 0; status == DUET_OK && i < nx; i++) {
        foot -= half * uy[i];
        double psi = foot - half * values[i];
        for (size_t j = 0; j < rows; j++) {
            const double gain = half * values[j * nx + i];
            values[j * nx + i] = psi + gain;
            psi += 2 * gain;
        }
        foot -= half * uy[i];
    }
    free(uy);
    return status;
}
