#include "case/expression.h"

#include "base/memory.h"
#include "case/spelling.h"

#include <math.h>
#include <muParserDLL.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct duet_expression {
    muParserHandle_t parts[DUET_PARTS];
    double x, y, t, yes, no; /* the parsers read these */
    duet_dependence dependence;
    const char *text;
};

/* Takes the sign of the divisor, so that a pattern repeats across zero. */
static double modulo(double a, double b) {
    const double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Hashes the coordinates' bits, so it has no length scale. Adding 0 turns -0 into 0. */
static double noise(double x, double y) {
    const double point[2] = {x + 0.0, y + 0.0};
    return (double)(XXH64(point, sizeof point, 0) >> 11) * 0x1p-52 - 1;
}

static double as_it_is(double value) { return value; }

static void define_names(muParserHandle_t parser, duet_expression *expression) {
    mupDefineVar(parser, "x", &expression->x);
    mupDefineVar(parser, "y", &expression->y);
    mupDefineVar(parser, "t", &expression->t);
    mupDefineVar(parser, "Y", &expression->yes);
    mupDefineVar(parser, "N", &expression->no);
    expression->yes = 1;
    mupDefineConst(parser, "inf", INFINITY);
    mupDefineFun1(parser, "V", as_it_is, true);
    mupDefineFun1(parser, "asinh", asinh, true); /* muParser's cancels below 0 */
    mupDefineFun1(parser, "floor", floor, true);
    mupDefineFun1(parser, "ceil", ceil, true);
    mupDefineFun1(parser, "erf", erf, true);
    mupDefineFun2(parser, "pow", pow, true);
    mupDefineFun2(parser, "mod", modulo, true);
    mupDefineFun2(parser, "noise", noise, true);
}

/* muParser's positions count in the respelt text, which the user never sees. */
static duet_status refuse_without_position(const char *message, duet_error *err) {
    const char *position = strstr(message, " at ");
    return duet_fail(err, DUET_E_INPUT, "%.*s",
                     (int)(position ? (size_t)(position - message) : strlen(message)), message);
}

/* muParser's optimiser cannot be turned off from C. It folds two constants as integers, which makes 0.5 && 1
 * false: a variable between them prevents that. It multiplies (x - a) / b out, which moves the steps of a
 * floor by a cell: a function around the variable prevents that. */
static char *guarded_from_optimiser(const char *text, bool wraps_variables, duet_error *err) {
    duet_text out = {0};
    for (size_t length; *text; text += length) {
        length = strspn(text, DUET_NAME_CHARACTERS);
        if (duet_is_one_of(*text, "&|")) {
            duet_text_add(&out, "%s", *text == '&' ? "&&Y&&" : "||N||");
            length = 2;
        } else if (wraps_variables && length == 1 && duet_is_one_of(*text, "xyt")) {
            duet_text_add(&out, "V(%c)", *text);
        } else {
            length += length == 0;
            duet_text_add_bytes(&out, text, length);
        }
    }
    return duet_text_finish(&out, err);
}

static duet_status compile_part(duet_expression *expression, duet_part part, const char *text,
                                duet_error *err) {
    muParserHandle_t parser = expression->parts[part] = mupCreate(muBASETYPE_FLOAT);
    if (!parser) return duet_fail(err, DUET_E_MEMORY, "no memory for an expression");
    define_names(parser, expression);
    char *guarded = guarded_from_optimiser(text, true, err);
    if (guarded && strlen(guarded) > DUET_LONGEST_FORMULA) {
        free(guarded);
        guarded = guarded_from_optimiser(text, false, err);
    }
    if (!guarded) return DUET_E_MEMORY;
    mupSetExpr(parser, guarded);
    free(guarded);
    if (mupError(parser)) return refuse_without_position(mupGetErrorMsg(parser), err);
    mupEval(parser); /* the first evaluation parses */
    return mupError(parser) ? refuse_without_position(mupGetErrorMsg(parser), err) : DUET_OK;
}

static void release_parsers(void *item) {
    duet_expression *expression = item;
    for (size_t i = 0; i < DUET_PARTS; i++)
        if (expression->parts[i]) mupRelease(expression->parts[i]);
}

/* A case may hold thousands of constant expressions, so their parsers are not kept. */
static duet_status evaluate_constant(const char *text, double *number, duet_error *err) {
    duet_expression expression = {0};
    const duet_status status = compile_part(&expression, DUET_WHOLE, text, err);
    if (status == DUET_OK) *number = duet_expression_at(&expression, DUET_WHOLE, 0, 0, 0);
    release_parsers(&expression);
    return status;
}

static duet_dependence dependence_of(const duet_formula *formula) {
    if (formula->uses == DUET_USES_PLACE) return DUET_OF_PLACE;
    if (formula->uses == DUET_USES_TIME) return DUET_OF_TIME;
    return formula->place_factor ? DUET_PRODUCT : DUET_GENERAL;
}

duet_status duet_expression_compile(duet_pool *pool, const duet_formula *formula, duet_value *value) {
    value->kind = formula->uses ? DUET_VALUE_EXPRESSION : DUET_VALUE_NUMBER;
    if (!formula->uses) return evaluate_constant(formula->text, &value->number, pool->err);
    duet_expression *expression =
        duet_pool_adopt(pool, duet_pool_allocate(pool, 1, sizeof *expression), release_parsers);
    if (!expression) return DUET_E_MEMORY;
    value->expression = expression;
    expression->dependence = dependence_of(formula);
    if (!(expression->text = duet_pool_format(pool, "%s", formula->text))) return DUET_E_MEMORY;
    DUET_TRY(compile_part(expression, DUET_WHOLE, formula->text, pool->err));
    if (expression->dependence != DUET_PRODUCT) return DUET_OK;
    DUET_TRY(compile_part(expression, DUET_PLACE_FACTOR, formula->place_factor, pool->err));
    return compile_part(expression, DUET_TIME_FACTOR, formula->time_factor, pool->err);
}

duet_expression *duet_expression_copy(const duet_expression *expression, duet_error *err) {
    duet_expression *copy = duet_allocate(1, sizeof *copy, "an expression", err);
    if (!copy || compile_part(copy, DUET_WHOLE, expression->text, err) == DUET_OK) return copy;
    duet_expression_free(copy);
    return NULL;
}

void duet_expression_free(duet_expression *copy) {
    if (copy) release_parsers(copy);
    free(copy);
}

duet_dependence duet_expression_dependence(const duet_expression *expression) {
    return expression->dependence;
}

double duet_expression_at(duet_expression *expression, duet_part part, double x, double y, double t) {
    expression->x = x;
    expression->y = y;
    expression->t = t;
    const double value = mupEval(expression->parts[part]);
    return mupError(expression->parts[part]) ? NAN : value;
}
