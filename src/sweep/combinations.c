#include "sweep/combinations.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *start;
    int length;
} excerpt;

static excerpt trimmed(const char *start, const char *end) {
    while (start < end && *start == ' ') start++;
    while (start < end && end[-1] == ' ') end--;
    return (excerpt){start, (int)(end - start)};
}

/* The first comma outside brackets and quotes, or the end. NULL if they do not pair up. */
static const char *end_of_value(const char *at) {
    int open = 0;
    bool quoted = false;
    for (; *at && open >= 0 && (*at != ',' || open || quoted); at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted)
            open += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return open || quoted ? NULL : at;
}

static duet_status add_setting(duet_variation *variation, excerpt value, duet_error *err) {
    char **settings =
        duet_grow(variation->settings, variation->count, &variation->capacity, sizeof *settings, err);
    if (!settings) return DUET_E_MEMORY;
    variation->settings = settings;
    settings[variation->count] = duet_format(err, "%s=%.*s", variation->key, value.length, value.start);
    return settings[variation->count++] ? DUET_OK : DUET_E_MEMORY;
}

static duet_status read_variation(const char *list, duet_variation *out, duet_error *err) {
    const char *end = list + strcspn(list, "=");
    const excerpt key = trimmed(list, end);
    if (!*end || key.length == 0)
        return duet_fail(err, DUET_E_INPUT, "--vary %.200s: write KEY=A,B,C, as in flow.viscosity=0.05,0.1",
                         list);
    if (!(out->key = duet_format(err, "%.*s", key.length, key.start))) return DUET_E_MEMORY;
    while (*end) {
        const char *start = end + 1;
        if (!(end = end_of_value(start)))
            return duet_fail(err, DUET_E_INPUT, "--vary %s: the brackets or quotes in %.200s do not pair up.",
                             out->key, start);
        const excerpt value = trimmed(start, end);
        if (value.length == 0)
            return duet_fail(
                err, DUET_E_INPUT,
                "--vary %s: value %zu is empty. Write A,B,C, with no space unless all is in quotes.",
                out->key, out->count + 1);
        DUET_TRY(add_setting(out, value, err));
    }
    return DUET_OK;
}

/* Whether setting `later` replaces all that `earlier` set. */
static bool overrules(const char *later, const char *earlier) {
    const size_t length = strlen(later);
    return strncmp(later, earlier, length) == 0 && strchr(".[", earlier[length]);
}

duet_status duet_combinations_read(const char *const *lists, size_t count, duet_combinations *out,
                                   duet_error *err) {
    *out = (duet_combinations){.member_count = 1};
    if (count == 0)
        return duet_fail(err, DUET_E_INPUT,
                         "nothing is varied. Add --vary KEY=A,B,C, as in --vary flow.viscosity=0.05,0.1");
    if (!(out->variations = duet_allocate(count, sizeof *out->variations, "the sweep", err)))
        return DUET_E_MEMORY;
    for (size_t i = 0; i < count; i++) {
        duet_variation *variation = &out->variations[out->variation_count++];
        DUET_TRY(read_variation(lists[i], variation, err));
        for (const duet_variation *earlier = out->variations; earlier != variation; earlier++)
            if (overrules(variation->key, earlier->key))
                return duet_fail(err, DUET_E_INPUT,
                                 "--vary %s would undo the --vary %s before it. Give a key's values in one "
                                 "list, and a group before its keys.",
                                 variation->key, earlier->key);
        out->member_count = duet_size_product(out->member_count, variation->count);
    }
    if (out->member_count <= DUET_MOST_MEMBERS) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "the values make over %d combinations, which is the most for one sweep. Split it.",
                     DUET_MOST_MEMBERS);
}

void duet_combinations_free(duet_combinations *all) {
    for (size_t i = 0; i < all->variation_count; i++) {
        duet_variation *variation = &all->variations[i];
        for (size_t value = 0; value < variation->count; value++) free(variation->settings[value]);
        free(variation->settings);
        free(variation->key);
    }
    free(all->variations);
    *all = (duet_combinations){0};
}

const char *duet_member_setting(const duet_combinations *all, size_t member, size_t variation) {
    for (size_t later = variation + 1; later < all->variation_count; later++)
        member /= all->variations[later].count;
    return all->variations[variation].settings[member % all->variations[variation].count];
}

duet_member_label duet_label_member(const duet_combinations *all, size_t member) {
    duet_text settings = {0};
    for (size_t i = 0; i < all->variation_count; i++)
        duet_text_add(&settings, "%s%s", i ? ", " : "", duet_member_setting(all, member, i));
    duet_member_label label;
    snprintf(label.text, sizeof label.text, "member %zu (%.480s)", member,
             settings.data ? settings.data : "");
    free(settings.data);
    return label;
}
