/* Fields that follow from the stored ones. Each function fills rows * nx values; see field_reader.h. */
#ifndef DUET_POST_DERIVED_H
#define DUET_POST_DERIVED_H

#include "store/result.h"

duet_status duet_derive_solid(const duet_result *result, size_t frame, size_t first_row, size_t rows,
                              double *values, duet_error *err);
duet_status duet_derive_speed(const duet_result *result, size_t frame, size_t first_row, size_t rows,
                              double *values, duet_error *err);

/* d(uy)/dx - d(ux)/dy. */
duet_status duet_derive_vorticity(const duet_result *result, size_t frame, size_t first_row, size_t rows,
                                  double *values, duet_error *err);

/* psi, with ux = d(psi)/dy and uy = -d(psi)/dx, and 0 at the foot of the first column. Only for a whole
 * frame. */
duet_status duet_derive_stream_function(const duet_result *result, size_t frame, size_t first_row,
                                        size_t rows, double *values, duet_error *err);

#endif
