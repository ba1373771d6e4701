/* Formulas compiled by muParser. */
#ifndef DUET_CASE_EXPRESSION_H
#define DUET_CASE_EXPRESSION_H

#include "case/formula.h"
#include "case/value.h"

typedef struct duet_expression duet_expression;

typedef enum { DUET_WHOLE, DUET_PLACE_FACTOR, DUET_TIME_FACTOR, DUET_PARTS } duet_part;

/* Sets the kind of `value`, and its number or expression. */
duet_status duet_expression_compile(duet_pool *pool, const duet_formula *formula, duet_value *value);

duet_dependence duet_expression_dependence(const duet_expression *expression);

/* Of its whole alone, for another thread to evaluate. */
duet_expression *duet_expression_copy(const duet_expression *expression, duet_error *err);
void duet_expression_free(duet_expression *copy);

/* Only a DUET_PRODUCT has factors. */
double duet_expression_at(duet_expression *expression, duet_part part, double x, double y, double t);

#endif
