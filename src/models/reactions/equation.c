#include "models/reactions/equation.h"

#include "base/memory.h"
#include "case/species.h"
#include "case/spelling.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_COEFFICIENT = 1000 };

static const char EXAMPLE[] = "write it as in \"2 A + B -> C\"", SPACES[] = " \t";

/* An arrow comes before those that it contains. */
static const struct {
    const char *text;
    bool is_two_way;
} ARROWS[] = {{"<->", true},  {"<=>", true}, {"\u21cc", true}, {"\u2194", true},
              {"-->", false}, {"->", false}, {"=>", false},    {"\u2192", false}};

typedef struct {
    duet_reader *reader;
    const duet_node *node;
    int32_t coefficients[2][DUET_MOST_SPECIES]; /* on each side */
} parser;

static duet_status read_term(parser *p, char *text, int side) {
    text += strspn(text, SPACES);
    const size_t digits = strspn(text, DUET_DIGITS);
    if (text[digits] == '.' || text[digits] == '/' || text[digits] == ',')
        return duet_refuse(p->reader, p->node,
                           "'%.100s' has no whole coefficient; multiply the equation through", text);
    const long coefficient = digits ? strtol(text, NULL, 10) : 1;
    char *name = text + digits + strspn(text + digits, " \t*");
    const size_t length = strspn(name, DUET_NAME_CHARACTERS);
    if (length == 0 || name[length + strspn(name + length, SPACES)])
        return *text ? duet_refuse(p->reader, p->node, "'%.100s' is not a species; %s", text, EXAMPLE)
                     : duet_refuse(p->reader, p->node, "'%.200s' has a + with no species beside it; %s",
                                   p->node->text, EXAMPLE);
    name[length] = '\0';
    size_t species;
    DUET_TRY(duet_species_named(p->reader, p->node, name, &species));
    if (coefficient < 1 || coefficient > LARGEST_COEFFICIENT - p->coefficients[side][species])
        return duet_refuse(p->reader, p->node, "the coefficient of %s must be from 1 to %d", name,
                           LARGEST_COEFFICIENT);
    p->coefficients[side][species] += (int32_t)coefficient;
    return DUET_OK;
}

static duet_status read_side(parser *p, char *text, int side) {
    if (!text[strspn(text, SPACES)]) return DUET_OK;
    while (text) DUET_TRY(read_term(p, strsep(&text, "+"), side));
    return DUET_OK;
}

static duet_status list_terms(const parser *p, duet_reaction *reaction) {
    bool changes = false;
    for (int32_t species = 0; species < DUET_MOST_SPECIES; species++) {
        const duet_reaction_term term = {species, p->coefficients[0][species], p->coefficients[1][species],
                                         0};
        if (term.consumed + term.produced == 0) continue;
        if (reaction->term_count == DUET_MOST_TERMS)
            return duet_refuse(p->reader, p->node, "'%.200s' has over %d species", p->node->text,
                               DUET_MOST_TERMS);
        reaction->terms[reaction->term_count++] = term;
        changes |= term.consumed != term.produced;
    }
    return changes ? DUET_OK : duet_refuse(p->reader, p->node, "'%.200s' changes nothing", p->node->text);
}

static duet_status set_meaning(const parser *p, duet_node *node) {
    duet_text text = {0};
    for (int side = 0; side < 2; side++) {
        const char *sign = "";
        duet_text_add(&text, "%s", side ? " -> " : "");
        for (size_t i = 0; i < DUET_MOST_SPECIES; i++) {
            if (!p->coefficients[side][i]) continue;
            duet_text_add(&text, "%s%d %s", sign, p->coefficients[side][i],
                          duet_species_name(p->reader->spec, i));
            sign = " + ";
        }
    }
    return duet_allocated(node->meaning = duet_pool_finish(p->reader->pool, &text));
}

static duet_status read_equation(duet_reader *reader, const duet_key *key, duet_node *node,
                                 void *destination) {
    (void)key;
    duet_equation *equation = destination;
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "an equation, such as \"A + B -> C\""));
    char *text = duet_pool_format(reader->pool, "%s", node->text), *arrow = NULL;
    if (!text) return DUET_E_MEMORY;
    size_t kind = 0;
    while (kind < DUET_COUNT(ARROWS) && !(arrow = strstr(text, ARROWS[kind].text))) kind++;
    if (!arrow) return duet_refuse(reader, node, "'%.200s' has no arrow; %s", text, EXAMPLE);
    char *right = arrow + strlen(ARROWS[kind].text);
    if (strstr(right, ARROWS[kind].text))
        return duet_refuse(reader, node, "'%.200s' has two arrows; give each step as a reaction of its own",
                           text);
    *arrow = '\0';
    equation->has_two_way_arrow = ARROWS[kind].is_two_way;
    parser p = {reader, .node = node};
    DUET_TRY(read_side(&p, text, 0));
    DUET_TRY(read_side(&p, right, 1));
    DUET_TRY(list_terms(&p, &equation->reaction));
    return set_meaning(&p, node);
}

const duet_type duet_type_equation = {"equation", .read = read_equation};

duet_reaction_term *duet_term_of(duet_reaction *reaction, size_t species) {
    for (int i = 0; i < reaction->term_count; i++)
        if ((size_t)reaction->terms[i].species == species) return &reaction->terms[i];
    return NULL;
}
