#include "curves/laboratory.h"

#include "base/clock.h"
#include "run/interrupt.h"
#include "store/disk.h"
#include "store/names.h"

const char *duet_stop_request(const duet_experiment *e) {
    const double limit = e->options->max_minutes;
    return limit > 0 && duet_seconds() - e->started_at >= 60 * limit ? "--max-minutes" : duet_interruption();
}

duet_status duet_begin_records(duet_experiment *e, duet_error *err) {
    const char *folder = e->options->folder;
    duet_catch_interrupts();
    if (e->options->overwrite) DUET_TRY(duet_folder_clear(e->folder, err));
    DUET_TRY(duet_remove_file(folder, DUET_SUMMARY_NAME, err));
    const size_t frames = e->claim.held.last_frame ? e->claim.held.last_frame + 1 : 0;
    return duet_records_open(&e->records, folder, e->claim.identity, &e->course, frames, err);
}
