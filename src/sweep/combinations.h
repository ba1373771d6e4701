/* The settings of a sweep's members: every combination of the varied values, the last key changing fastest.
 */
#ifndef DUET_SWEEP_COMBINATIONS_H
#define DUET_SWEEP_COMBINATIONS_H

#include "base/error.h"

enum { DUET_MOST_MEMBERS = 100000 };

typedef struct {
    char *key;
    char **settings; /* each is "KEY=VALUE" */
    size_t count, capacity;
} duet_variation;

typedef struct {
    duet_variation *variations;
    size_t variation_count, member_count;
} duet_combinations;

/* Each list is "KEY=A,B,C". Release *out whatever the status. */
duet_status duet_combinations_read(const char *const *lists, size_t count, duet_combinations *out,
                                   duet_error *err);
void duet_combinations_free(duet_combinations *all);

const char *duet_member_setting(const duet_combinations *all, size_t member, size_t variation);

/* Such as "member 3 (flow.viscosity=0.1, run.steps=200)". */
typedef struct {
    char text[512];
} duet_member_label;

duet_member_label duet_label_member(const duet_combinations *all, size_t member);

#endif
