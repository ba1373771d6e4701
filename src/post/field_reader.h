/* Reads a field of a result by its name, whether it is stored or derived from stored ones. */
#ifndef DUET_POST_FIELD_READER_H
#define DUET_POST_FIELD_READER_H

#include "base/text.h"
#include "store/result.h"

typedef struct {
    const duet_result *result;
    duet_field_label label;
    const struct duet_derivation *derivation; /* NULL for a stored field */
    double *whole;                            /* a field that can only be derived for a whole frame at once */
    size_t whole_frame;
} duet_field_reader;

/* Besides the stored fields there are speed, vorticity and stream_function, which need ux and uy, and solid.
 * Any other name is DUET_E_INPUT, with a list of those that the result offers. Close *out whatever the
 * status. */
duet_status duet_field_reader_open(const duet_result *result, const char *name, duet_field_reader *out,
                                   duet_error *err);
void duet_field_reader_close(duet_field_reader *reader);

/* Fills rows * nx values, in any order of rows. Solid cells hold 0, but the stream function runs on through
 * them. */
duet_status duet_field_reader_rows(duet_field_reader *reader, size_t frame, size_t first_row, size_t rows,
                                   double *values, duet_error *err);

/* Turns values that were read into the result's precision, or into bytes, as `value_size` says. They may be
 * turned in place. */
void duet_narrow_values(const double *values, size_t count, size_t value_size, void *narrow);

/* Whether the field is stored, or can be derived. */
bool duet_result_offers(const duet_result *result, const char *name);

/* The name of derived field number `index`, which a result may not offer; NULL past the last. */
const char *duet_derived_name(size_t index);

/* How many rows to read at once: few enough to cost little memory, and enough to cost little time. */
size_t duet_block_rows(const duet_result *result);

#endif
