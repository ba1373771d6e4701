/* Whether a run may use a folder: nothing there may be lost, or pass for the result of another case. */
#ifndef DUET_RUN_CLAIM_H
#define DUET_RUN_CLAIM_H

#include "problem/problem.h"
#include "store/folder.h"

typedef struct {
    const char *folder;
    const duet_case *spec; /* to run: the user's, or else this copy of it, which owns its two texts */
    duet_case as_begun;
    duet_given_fields earlier; /* of run.from; all zero if that is gone, which only a resumed run can bear */
    char *identity;            /* for the run's files */
    duet_folder_contents held; /* all zero unless the folder holds this case */
    bool is_finished;          /* what it holds */
} duet_claim;

/* Reads run.from. Refuses a folder that holds an input under one of Duet's names and, unless it is to be
 * overwritten, one that holds another case. Writes nothing. Release *out whatever the status. */
duet_status duet_claim_folder(const char *folder, const duet_case *spec, bool overwrite, duet_claim *out,
                              duet_notes *notes, duet_error *err);
void duet_claim_free(duet_claim *claim);

/* Refuses to drop frames that the run would not make again: by starting afresh, or by going from a checkpoint
 * at step `from` to step `end`. */
duet_status duet_claim_allows_restart(const duet_claim *claim, duet_error *err);
duet_status duet_claim_allows_resuming(const duet_claim *claim, const duet_geometry *geometry, uint64_t from,
                                       uint64_t end, duet_error *err);

/* Refuses a case that reads a file of the result in any folder for which `is_cleared` holds. */
typedef bool duet_folder_test(const char *folder, const void *context);
duet_status duet_check_inputs_survive(const duet_case *spec, duet_folder_test *is_cleared,
                                      const void *context, duet_error *err);

#endif
