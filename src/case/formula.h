/* The text of an expression: checked for what muParser would accept and misread, and put in one spelling. */
#ifndef DUET_CASE_FORMULA_H
#define DUET_CASE_FORMULA_H

#include "case/pool.h"

typedef struct {
    const char *name;
    double value;
    bool used;
} duet_constant;

typedef struct {
    duet_constant *items;
    size_t count;
} duet_constants;

enum { DUET_LONGEST_FORMULA = 19999 }; /* muParser's limit */

enum { DUET_USES_PLACE = 1, DUET_USES_TIME = 2 };

typedef struct {
    const char *text; /* no spaces, numbers in their shortest form, and values in place of constants */
    unsigned uses;
    const char *place_factor, *time_factor; /* NULL unless it uses both and is their product */
} duet_formula;

/* `allowed` holds the DUET_USES_ flags of the variables that may appear. Marks the constants that do. */
duet_status duet_formula_read(duet_pool *pool, const char *text, duet_constants *constants, unsigned allowed,
                              duet_formula *out);

bool duet_formula_reserves(const char *name);

#endif
