#include "case/formula.h"

#include "base/memory.h"
#include "case/spelling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_PARENTHESIS = 64, LONGEST_NAME = 100 };

static const struct {
    const char *name;
    unsigned uses;
    double value;
} built_in[] = {{"x", DUET_USES_PLACE, 0},
                {"y", DUET_USES_PLACE, 0},
                {"t", DUET_USES_TIME, 0},
                {"pi", 0, M_PI},
                {"inf", 0, INFINITY},
                {"_pi", 0, M_PI},
                {"_e", 0, M_E}};

/* Listed so that every version of muParser offers the same ones; later ones add an unrepeatable rnd. */
static const char *const functions[] = {"sin",   "cos",  "tan",  "asin",  "acos",  "atan",  "atan2", "sinh",
                                        "cosh",  "tanh", "exp",  "asinh", "acosh", "atanh", "ln",    "log",
                                        "log10", "log2", "sqrt", "abs",   "sign",  "rint",  "min",   "max",
                                        "sum",   "avg",  "mod",  "floor", "ceil",  "pow",   "erf",   "noise"};

typedef struct {
    duet_error *err;
    const char *at;
    duet_constants *constants;
    unsigned allowed, uses;
    duet_text out;
    bool after_operand, after_function;
    struct {
        bool is_call, has_comparison;
    } levels[DEEPEST_PARENTHESIS];
    size_t depth;
    /* The outermost factors, sorted into those of place (constants too) and those of time. */
    duet_text place_factor, time_factor;
    size_t factor_start;
    unsigned factor_uses;
    bool inseparable;
} speller;

#define refuse(s, ...) duet_fail((s)->err, DUET_E_INPUT, __VA_ARGS__)

bool duet_formula_reserves(const char *name) {
    for (size_t i = 0; i < DUET_COUNT(built_in); i++)
        if (strcmp(name, built_in[i].name) == 0) return true;
    return false;
}

static void end_factor(speller *s) {
    if (s->factor_uses == (DUET_USES_PLACE | DUET_USES_TIME)) s->inseparable = true;
    duet_text *product = s->factor_uses == DUET_USES_TIME ? &s->time_factor : &s->place_factor;
    /* Every factor but the first starts with its own * or /. */
    if (s->out.data)
        duet_text_add(product, "%s%s", s->factor_start ? "" : "*", s->out.data + s->factor_start);
    s->factor_start = s->out.length;
    s->factor_uses = 0;
}

static duet_status add_value(speller *s, double value) {
    duet_text_add(&s->out, value < 0 ? "(%s)" : "%s", duet_exact_number(value).text);
    s->after_operand = true;
    return DUET_OK;
}

static duet_status add_variable(speller *s, const char *name, unsigned uses) {
    if (uses & ~s->allowed)
        return refuse(s, "%s cannot be used here: this key takes %s", name,
                      s->allowed ? "a field, which depends on x and y alone" : "a constant number");
    s->uses |= uses;
    s->factor_uses |= uses;
    duet_text_add(&s->out, "%s", name);
    s->after_operand = true;
    return DUET_OK;
}

static bool is_function(const char *name) {
    for (size_t i = 0; i < DUET_COUNT(functions); i++)
        if (strcmp(name, functions[i]) == 0) return true;
    return false;
}

static duet_status spell_function(speller *s, const char *name) {
    if (!is_function(name)) {
        duet_guess guess = {.word = name};
        for (size_t i = 0; i < DUET_COUNT(functions); i++) duet_guess_offer(&guess, functions[i]);
        return refuse(s, "%s is not a function%s; a product needs its *", name, duet_guess_hint(&guess).text);
    }
    duet_text_add(&s->out, "%s", name);
    s->after_function = true;
    return DUET_OK;
}

static duet_status refuse_name(speller *s, const char *name) {
    if (is_function(name)) return refuse(s, "%s is a function; write %s(...)", name, name);
    duet_guess guess = {.word = name};
    for (size_t i = 0; i < s->constants->count; i++) duet_guess_offer(&guess, s->constants->items[i].name);
    for (size_t i = 0; i < DUET_COUNT(built_in); i++)
        if (built_in[i].name[0] != '_') duet_guess_offer(&guess, built_in[i].name);
    return refuse(s, "%s is not known%s; define it in constants, above any constant that uses it", name,
                  duet_guess_hint(&guess).text);
}

static duet_status spell_name(speller *s) {
    const size_t length = strspn(s->at, DUET_NAME_CHARACTERS);
    if (length > LONGEST_NAME) return refuse(s, "a name has over %d characters", LONGEST_NAME);
    char name[LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, s->at);
    s->at += length;
    if (s->at[strspn(s->at, " \t")] == '(') return spell_function(s, name);

    for (size_t i = 0; i < DUET_COUNT(built_in); i++)
        if (strcmp(name, built_in[i].name) == 0)
            return built_in[i].uses ? add_variable(s, name, built_in[i].uses)
                                    : add_value(s, built_in[i].value);
    for (size_t i = 0; i < s->constants->count; i++) {
        duet_constant *constant = &s->constants->items[i];
        if (strcmp(name, constant->name) != 0) continue;
        constant->used = true;
        return add_value(s, constant->value);
    }
    return refuse_name(s, name);
}

static duet_status spell_number(speller *s) {
    double value;
    DUET_TRY(duet_number_value(s->at, &value, s->err));
    s->at += duet_number_length(s->at);
    return add_value(s, value);
}

static duet_status spell_parenthesis(speller *s) {
    const char parenthesis = *s->at++;
    if (parenthesis == '(') {
        if (s->depth + 1 == DEEPEST_PARENTHESIS)
            return refuse(s, "parentheses nest over %d deep", DEEPEST_PARENTHESIS - 1);
        s->levels[++s->depth].is_call = s->after_function;
        s->levels[s->depth].has_comparison = false;
    } else {
        if (!s->depth) return refuse(s, "a ) closes nothing");
        s->depth--;
    }
    duet_text_add(&s->out, "%c", parenthesis);
    s->after_operand = parenthesis == ')';
    s->after_function = false;
    return DUET_OK;
}

static duet_status refuse_character(speller *s) {
    if (duet_lookalike(s->at)) return refuse(s, "found %s", duet_lookalike(s->at));
    switch (*s->at) {
    case '=': return refuse(s, "a single = would assign; compare with ==, <= or >=");
    case '%': return refuse(s, "there is no %% operator; write mod(a, b)");
    case '&':
    case '|': return refuse(s, "join conditions with && or ||");
    default: return refuse(s, "cannot read '%.40s'", s->at);
    }
}

static size_t operator_length(const char *at) {
    if (duet_is_one_of(*at, "<>=!") && at[1] == '=') return 2;
    if (duet_is_one_of(*at, "&|") && at[1] == *at) return 2;
    return duet_is_one_of(*at, "+-*/^<>?:,");
}

static duet_status spell_operator(speller *s) {
    const size_t length = operator_length(s->at);
    const char first = *s->at;
    if (!length) return refuse_character(s);
    if (first == '*' && s->at[1] == '*') return refuse(s, "there is no ** operator; write a power as a^b");
    if (first == ',' && !s->levels[s->depth].is_call)
        return refuse(s, "a comma only separates a function's arguments; write decimals with a point (0.5), "
                         "and a vector as [\"a\", \"b\"]");
    bool *has_comparison = &s->levels[s->depth].has_comparison;
    if (duet_is_one_of(first, "<>=!")) {
        if (*has_comparison) return refuse(s, "comparisons do not chain; write a < b < c as a < b && b < c");
        *has_comparison = true;
    }
    if (duet_is_one_of(first, "&|?:,")) *has_comparison = false;

    const bool is_sign = !s->after_operand && duet_is_one_of(first, "+-");
    if (!s->depth && duet_is_one_of(first, "*/"))
        end_factor(s);
    else if (!s->depth && first != '^' && !is_sign)
        s->inseparable = true;
    duet_text_add_bytes(&s->out, s->at, length);
    s->at += length;
    s->after_operand = false;
    return DUET_OK;
}

static duet_status spell_token(speller *s) {
    const bool is_number = !duet_is_one_of(*s->at, "+-") && duet_number_length(s->at);
    const bool is_name = duet_is_one_of(*s->at, DUET_LETTERS "_");
    if (s->after_operand && (is_number || is_name || *s->at == '('))
        return refuse(s, "no operator before '%.40s'; a product needs its *, and numbers take no units",
                      s->at);
    if (is_number) return spell_number(s);
    if (is_name) return spell_name(s);
    return duet_is_one_of(*s->at, "()") ? spell_parenthesis(s) : spell_operator(s);
}

static duet_status spell(speller *s) {
    duet_text_add(&s->place_factor, "1");
    duet_text_add(&s->time_factor, "1");
    for (s->at += strspn(s->at, " \t\n"); *s->at; s->at += strspn(s->at, " \t\n")) {
        DUET_TRY(spell_token(s));
        if (s->out.length + strlen("1*") > DUET_LONGEST_FORMULA)
            return refuse(s,
                          "with its constants written out, it is past the limit of about 20,000 characters; "
                          "give the values as a table, an image or a dataset");
    }
    if (s->depth) return refuse(s, "a ( is never closed");
    if (!s->after_operand) return refuse(s, "it ends where a value should be");
    end_factor(s);
    return DUET_OK;
}

duet_status duet_formula_read(duet_pool *pool, const char *text, duet_constants *constants, unsigned allowed,
                              duet_formula *out) {
    speller s = {.err = pool->err, .at = text, .constants = constants, .allowed = allowed};
    const duet_status status = spell(&s);
    *out = (duet_formula){duet_pool_finish(pool, &s.out), s.uses, duet_pool_finish(pool, &s.place_factor),
                          duet_pool_finish(pool, &s.time_factor)};
    if (!out->text || !out->place_factor || !out->time_factor) return DUET_E_MEMORY;
    if (s.inseparable || s.uses != (DUET_USES_PLACE | DUET_USES_TIME))
        out->place_factor = out->time_factor = NULL;
    return status;
}
