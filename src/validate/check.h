/* A measured number beside the right one. */
#ifndef DUET_VALIDATE_CHECK_H
#define DUET_VALIDATE_CHECK_H

#include <stdbool.h>

typedef struct {
    double measured, reference;
    double tolerance; /* on the error */
    double scale;     /* what the error is a share of, such as the lid's speed; 0 stands for the reference */
    bool at_least, at_most; /* the reference is such a bound instead */
    const char *source;
} duet_check;

double duet_check_error(const duet_check *check);

/* False if any number is NaN. */
bool duet_check_passes(const duet_check *check);

/* For a profile: takes the point if it is further off than the check's own. A NaN stays. */
void duet_check_keep_worst(duet_check *check, double measured, double reference);

#endif
