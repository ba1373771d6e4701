/* An experiment in progress. Shared by the files of this folder only. */
#ifndef DUET_CURVES_LABORATORY_H
#define DUET_CURVES_LABORATORY_H

#include "curves/experiment.h"
#include "curves/records.h"
#include "curves/replica.h"
#include "run/claim.h"

typedef struct {
    const duet_specimen *specimen;
    const duet_experiment_options *options;
    duet_experiment_outcome *outcome;
    duet_folder *folder;
    duet_claim claim;
    duet_replica replica; /* at a capillary number */
    duet_course course;
    duet_records records;
    double started_at;
    double core_permeability; /* between the specimen's margins, in cells squared */
} duet_experiment;

/* What asks for a stop, or NULL. */
const char *duet_stop_request(const duet_experiment *e);

/* Changes the folder for the first time, once the course has the rows that it may keep. */
duet_status duet_begin_records(duet_experiment *e, duet_error *err);

#endif
