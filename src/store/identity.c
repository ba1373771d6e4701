#include "store/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *duet_identity_value(const char *identity, const char *key) {
    for (const char *at = identity; (at = strstr(at, key)); at++)
        if (at == identity || at[-1] == '\n') {
            const char *value = strstr(at, " = ");
            const size_t length = strlen(key);
            if (value && (at + length == value || at[length] == '[')) return value + strlen(" = ");
        }
    return NULL;
}

char *duet_identity_with(const char *identity, const char *key, const char *value, duet_error *err) {
    const char *after = identity;
    while (*after && strcmp(after, key) < 0) {
        after += strcspn(after, "\n");
        after += *after != '\0';
    }
    return duet_format(err, "%.*s%s = %s\n%s", (int)(after - identity), identity, key, value, after);
}

bool duet_identity_is_periodic(const char *identity, int axis) {
    return !duet_identity_value(identity, axis ? "boundaries.bottom" : "boundaries.left");
}

const char *duet_recorded_flow_line(const char *case_text, const char *key) {
    const char *group = strstr(case_text, "\nflow = {\n"), *end = group ? strstr(group, "\n}") : NULL;
    char line[64];
    snprintf(line, sizeof line, "\n  %s = ", key);
    const char *found = end ? strstr(group, line) : NULL;
    return found && found < end ? found : NULL;
}

/* Undoes, in place, the escapes of the string that starts at `from`. Returns what follows its closing quote.
 */
static char *unquote(char *from) {
    char *to = from;
    while (*from && *from != '"') {
        if (from[0] == '\\' && from[1] == 'x' && from[2] && from[3]) {
            const char digits[] = {from[2], from[3], '\0'};
            *to++ = (char)strtol(digits, NULL, 16);
            from += strlen("\\x00");
        } else {
            from += from[0] == '\\' && from[1];
            *to++ = *from++;
        }
    }
    from += *from == '"';
    *to = '\0';
    return from;
}

/* Only the keys of a top-level group start a line with two blanks, and only `run` has a `from`. */
duet_status duet_recorded_source(const char *case_text, char **path, duet_error *err) {
    static const char line[] = "\n  from = \"";
    const char *found = strstr(case_text, line);
    *path = found ? duet_format(err, "%s", found + strlen(line)) : NULL;
    if (*path) unquote(*path);
    return found && !*path ? DUET_E_MEMORY : DUET_OK;
}

/* A resolved case has no comments, and gives every path in full. */
duet_status duet_visit_recorded_paths(const char *case_text,
                                      duet_status (*visit)(const void *context, const char *path,
                                                           duet_error *err),
                                      const void *context, duet_error *err) {
    char *text = duet_format(err, "%s", case_text);
    duet_status status = text ? DUET_OK : DUET_E_MEMORY;
    for (char *rest = text; status == DUET_OK && (rest = strchr(rest, '"'));) {
        const char *words = rest + 1;
        rest = unquote(rest + 1);
        if (*words == '/') status = visit(context, words, err);
    }
    free(text);
    return status;
}

static double number_or(const char *identity, const char *key, double fallback) {
    const char *value = duet_identity_value(identity, key);
    return value ? strtod(value, NULL) : fallback;
}

double duet_identity_dx(const char *identity) {
    return number_or(identity, "lattice.dx",
                     number_or(identity, "geometry.pixel", 0) / number_or(identity, "geometry.refine", 1));
}
