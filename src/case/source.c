#include "case/source.h"

#include "base/memory.h"
#include "base/path.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_BRACKET = 16, DEEPEST_INCLUDE = 16, MOST_INCLUDES = 1000 };
enum { MOST_KEYS_IN_A_GROUP = 2000 /* libconfig compares each with all before it */ };

typedef enum { WANT_KEY, WANT_EQUALS, WANT_VALUE, AFTER_VALUE } expectation;

typedef struct cursor {
    const char *at;
    duet_origin origin;
    size_t line, placed_line;      /* origin.place names placed_line */
    const struct cursor *includer; /* where to go on once this file ends */
    size_t include_depth;
} cursor;

typedef struct {
    duet_pool *pool;
    cursor in;
    struct {
        char opener, closer;
        const char *place;
    } brackets[DEEPEST_BRACKET];
    size_t depth, key_counts[DEEPEST_BRACKET + 1];
    size_t includes, bytes;
    expectation state;
    bool after_string, comma_owed;
    duet_text out;
    duet_source source;
    size_t line_capacity;
} scanner;

#define refuse_at(s, place, ...)                                                                             \
    (duet_error_set((s)->pool->err, __VA_ARGS__), duet_error_prefix((s)->pool->err, "%s: ", place),          \
     DUET_E_INPUT)
#define refuse(s, ...) refuse_at(s, (s)->in.origin.place, __VA_ARGS__)

static bool in_file(const scanner *s) { return s->in.origin.author == DUET_FROM_FILE; }
static bool in_list(const scanner *s) { return s->depth && s->brackets[s->depth - 1].closer != '}'; }

static bool starts_comment(const scanner *s, const char *at) {
    return in_file(s) && (*at == '#' || (*at == '/' && duet_is_one_of(at[1], "/*")));
}

static duet_status update_place(scanner *s) {
    if (!in_file(s) || s->in.placed_line == s->in.line) return DUET_OK;
    s->in.placed_line = s->in.line;
    s->in.origin.place = duet_pool_format(s->pool, "%s:%zu", s->in.origin.file, s->in.line);
    return duet_allocated(s->in.origin.place);
}

static duet_status start_line(scanner *s) {
    duet_source *source = &s->source;
    struct duet_source_line *lines =
        duet_grow(source->lines, source->line_count, &s->line_capacity, sizeof *lines, s->pool->err);
    if (!lines) return DUET_E_MEMORY;
    duet_text_add(&s->out, "%s%s", s->comma_owed ? "," : "", source->line_count ? "\n" : "");
    s->comma_owed = false;
    source->lines = lines;
    lines[source->line_count++] = (struct duet_source_line){s->in.origin, s->in.at};
    return DUET_OK;
}

static duet_status refuse_unexpected(scanner *s) {
    const char *at = s->in.at, *lookalike = duet_lookalike(at);
    if (lookalike) return refuse(s, "found %s", lookalike);
    if (s->state == WANT_EQUALS) {
        const struct duet_source_line *key = &s->source.lines[s->source.line_count - 1];
        const int length = (int)strspn(key->start, DUET_NAME_CHARACTERS "-");
        return refuse_at(s, key->origin.place, "no = after '%.*s'; %s", length, key->start,
                         *at == '.' ? "write a dotted key as group = { key = value; };"
                                    : "write key = value; and numbers without units");
    }
    const char *wanted = "a key";
    if (s->state == WANT_VALUE) wanted = "a value";
    if (s->state == AFTER_VALUE) wanted = in_list(s) ? "a comma or the end of the list" : "a semicolon";
    if (!*at) return refuse(s, "the text ends where %s should be", wanted);
    return refuse(s, "found '%.*s' where %s should be", (int)duet_size_min(strcspn(at, "\n"), 40), at,
                  wanted);
}

static duet_status skip_comment(scanner *s) {
    const char *at = s->in.at;
    if (strncmp(at, "/*", 2) != 0) {
        s->in.at += strcspn(at, "\n");
        return DUET_OK;
    }
    const char *end = strstr(at + 2, "*/");
    if (!end) return refuse(s, "the comment that opens here is never closed; end it with */");
    for (; at < end; at++) s->in.line += *at == '\n';
    s->in.at = end + 2;
    return DUET_OK;
}

static duet_status enter_include(scanner *s) {
    const char *quote = s->in.at + strlen("@include");
    quote += strspn(quote, " \t");
    const size_t length = *quote == '"' ? strcspn(quote + 1, "\"\n") : 0;
    if (!length || quote[length + 1] != '"') return refuse(s, "write an include as @include \"file\"");
    if (s->in.include_depth == DEEPEST_INCLUDE)
        return refuse(s, "includes nest over %d deep; does a file include itself?", DEEPEST_INCLUDE);
    if (s->includes++ == MOST_INCLUDES)
        return refuse(s, "a case may include at most %d files; join some", MOST_INCLUDES);
    const char *name = duet_pool_format(s->pool, "%.*s", (int)length, quote + 1);
    if (!name) return DUET_E_MEMORY;
    const char *path = duet_pool_keep(s->pool, duet_path_beside(s->in.origin.file, name, s->pool->err));
    if (!path) return DUET_E_MEMORY;
    char *text;
    const duet_status status = duet_read_text(s->pool, path, DUET_LARGEST_CASE, &text);
    if (status != DUET_OK) {
        const duet_error cause = *s->pool->err;
        return duet_fail(s->pool->err, status, "%s: @include: %s%s", s->in.origin.place, cause.message,
                         duet_path_exists(path) ? "" : duet_path_advice(path));
    }
    s->bytes += strlen(text);
    if (s->bytes > DUET_LARGEST_CASE)
        return refuse(s, "with its includes, the case is larger than the limit of %s",
                      duet_byte_count(DUET_LARGEST_CASE).text);
    cursor *includer = duet_pool_allocate(s->pool, 1, sizeof *includer);
    if (!includer) return DUET_E_MEMORY;
    *includer = s->in;
    includer->at = quote + length + 2;
    s->in = (cursor){.at = text,
                     .origin = {DUET_FROM_FILE, path, path},
                     .line = 1,
                     .includer = includer,
                     .include_depth = includer->include_depth + 1};
    return DUET_OK;
}

static duet_status scan_key(scanner *s) {
    if (!duet_is_one_of(*s->in.at, DUET_LETTERS)) return refuse_unexpected(s);
    if (s->key_counts[s->depth]++ == MOST_KEYS_IN_A_GROUP)
        return refuse(s, "a group may hold at most %d keys", MOST_KEYS_IN_A_GROUP);
    DUET_TRY(start_line(s));
    const size_t length = strspn(s->in.at, DUET_NAME_CHARACTERS "-");
    duet_text_add_bytes(&s->out, s->in.at, length);
    s->in.at += length;
    s->state = WANT_EQUALS;
    return DUET_OK;
}

static duet_status scan_string(scanner *s) {
    const char *end = s->in.at + 1;
    for (; *end != '"'; end++) {
        if (*end == '\\') end++;
        if (*end == '\0' || *end == '\n')
            return refuse(s, "a quote is not closed on this line; close it with a straight \" (neighbouring "
                             "strings are joined, across lines too)");
    }
    duet_text_add_bytes(&s->out, s->in.at, (size_t)(end + 1 - s->in.at));
    s->in.at = end + 1;
    s->state = AFTER_VALUE;
    s->after_string = true;
    return DUET_OK;
}

/* Unquoted text runs to the next separator outside its own parentheses. */
static size_t unquoted_length(const scanner *s) {
    const char *at = s->in.at, *end = at;
    for (size_t open = 0; *end && !duet_is_one_of(*end, "\n;]}") && !starts_comment(s, end); end++) {
        if (!open && duet_is_one_of(*end, ",)")) break;
        if (*end == '(') open++;
        if (*end == ')') open--;
    }
    while (end > at && duet_is_one_of(end[-1], " \t")) end--;
    return (size_t)(end - at);
}

/* The length of the number or truth value that is the whole of a value, or 0. *taken counts an L too. */
static size_t literal_length(const char *at, size_t unquoted, size_t *taken) {
    size_t length = duet_number_length(at);
    *taken = length ? length + strspn(at + length, "L") : 0;
    if (strncasecmp(at, "true", 4) == 0) *taken = length = 4;
    if (strncasecmp(at, "false", 5) == 0) *taken = length = 5;
    const size_t gap = strspn(at + *taken, " \t");
    const bool whole = *taken == unquoted || (gap && !duet_is_one_of(at[*taken + gap], "+-*/^<>=?"));
    return whole ? length : 0;
}

static duet_status refuse_unquoted(scanner *s, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (duet_lookalike(s->in.at + i)) return refuse(s, "found %s", duet_lookalike(s->in.at + i));
    return refuse(s, "%.*s is not a plain number; a word or an expression needs quotes: \"%.*s\"",
                  (int)length, s->in.at, (int)length, s->in.at);
}

static duet_status scan_unquoted(scanner *s) {
    const char *at = s->in.at;
    const size_t unquoted = unquoted_length(s);
    if (!unquoted || *at == '=') return refuse_unexpected(s);
    size_t taken, length = literal_length(at, unquoted, &taken);
    if (!length && in_file(s)) return refuse_unquoted(s, unquoted);
    if (!length) taken = length = unquoted;
    if (!in_list(s) && at[taken] == ',' && duet_is_one_of(at[taken + 1], DUET_DIGITS))
        return refuse(s, "%.*s has a decimal comma; use a point, or [ ] around a pair",
                      (int)(taken + 1 + duet_number_length(at + taken + 1)), at);
    duet_text_add_quoted(&s->out, at, length);
    s->in.at += taken;
    s->state = AFTER_VALUE;
    s->after_string = false;
    return DUET_OK;
}

/* Arrays become lists, which may mix types. */
static duet_status open_bracket(scanner *s) {
    static const char pairs[] = "{}[]()";
    if (s->depth == DEEPEST_BRACKET) return refuse(s, "brackets nest over %d deep", DEEPEST_BRACKET);
    const char opener = *s->in.at++;
    s->brackets[s->depth].opener = opener;
    s->brackets[s->depth].closer = strchr(pairs, opener)[1];
    s->brackets[s->depth++].place = s->in.origin.place;
    s->key_counts[s->depth] = 0;
    duet_text_add(&s->out, in_list(s) ? "(" : "{");
    s->state = in_list(s) ? WANT_VALUE : WANT_KEY;
    return DUET_OK;
}

static duet_status close_bracket(scanner *s) {
    const char closer = *s->in.at;
    if (!s->depth) return refuse(s, "this %c closes nothing; remove it", closer);
    if (closer != s->brackets[s->depth - 1].closer)
        return refuse(s, "found %c, but the %c at %s is still open", closer, s->brackets[s->depth - 1].opener,
                      s->brackets[s->depth - 1].place);
    if (!in_list(s) && s->state == WANT_VALUE) return refuse_unexpected(s);
    duet_text_add(&s->out, in_list(s) ? ")" : "}");
    s->in.at++;
    s->depth--;
    s->state = AFTER_VALUE;
    s->after_string = s->comma_owed = false;
    return DUET_OK;
}

static duet_status scan_value(scanner *s) {
    if (in_list(s)) DUET_TRY(start_line(s));
    if (*s->in.at == '"') return scan_string(s);
    return duet_is_one_of(*s->in.at, "{[(") ? open_bracket(s) : scan_unquoted(s);
}

/* A list's comma is written only once an item follows it. */
static duet_status scan_separator(scanner *s) {
    if (in_list(s) && *s->in.at != ',') return refuse_unexpected(s);
    if (!in_list(s) && s->state == AFTER_VALUE) duet_text_add(&s->out, ";");
    s->comma_owed = in_list(s);
    s->state = in_list(s) ? WANT_VALUE : WANT_KEY;
    s->in.at++;
    return DUET_OK;
}

static duet_status scan_equals(scanner *s) {
    if (!duet_is_one_of(*s->in.at, "=:")) return refuse_unexpected(s);
    duet_text_add(&s->out, "=");
    s->in.at++;
    s->state = WANT_VALUE;
    return DUET_OK;
}

static duet_status scan_token(scanner *s) {
    const char first = *s->in.at;
    DUET_TRY(update_place(s));
    if (starts_comment(s, s->in.at)) return skip_comment(s);
    if (strncasecmp(s->in.at, "@include", strlen("@include")) == 0) return enter_include(s);
    if (s->state == WANT_EQUALS) return scan_equals(s);
    if (duet_is_one_of(first, "}])")) return close_bracket(s);
    if (s->state == WANT_VALUE) return scan_value(s);
    if (duet_is_one_of(first, ",;")) return scan_separator(s);
    if (first == '"' && s->state == AFTER_VALUE && s->after_string) return scan_string(s);
    return in_list(s) ? refuse_unexpected(s) : scan_key(s);
}

static duet_status scan(scanner *s) {
    for (;;) {
        while (!*s->in.at && s->in.includer) s->in = *s->in.includer;
        if (!*s->in.at) break;
        if (duet_is_one_of(*s->in.at, " \t\f\n"))
            s->in.line += *s->in.at++ == '\n';
        else
            DUET_TRY(scan_token(s));
    }
    if (s->depth)
        return refuse_at(s, s->brackets[s->depth - 1].place, "the %c here is never closed; add its %c",
                         s->brackets[s->depth - 1].opener, s->brackets[s->depth - 1].closer);
    return s->state == WANT_EQUALS || s->state == WANT_VALUE ? refuse_unexpected(s) : DUET_OK;
}

duet_status duet_source_prepare(duet_pool *pool, const char *text, duet_origin origin, duet_source *out) {
    scanner s = {.pool = pool, .in = {.at = text, .origin = origin, .line = 1}, .bytes = strlen(text)};
    const duet_status status = scan(&s);
    *out = s.source;
    out->text = duet_pool_finish(pool, &s.out);
    if (out->lines && !duet_pool_adopt(pool, out->lines, free)) return DUET_E_MEMORY;
    return out->text ? status : DUET_E_MEMORY;
}
