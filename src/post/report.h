/* A result as one HTML page that needs no other file. */
#ifndef DUET_POST_REPORT_H
#define DUET_POST_REPORT_H

#include "base/notes.h"
#include "store/result.h"

/* A result without frames, as of a run that ended while its flow settled, needs only its names set. What is
 * damaged of the summary or the series is left out, with a warning. */
duet_status duet_report_save(const duet_result *result, const char *path, duet_notes *notes, duet_error *err);

#endif
