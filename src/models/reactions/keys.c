/* The list of reactions in a case. */
#include "models/reactions/reactions.h"

#include "case/key_rows.h"
#include "case/species.h"
#include "models/reactions/equation.h"
#include "problem/reacting_walls.h"

#include <math.h>

typedef struct {
    duet_equation equation;
    double rate, reverse_rate;
    bool is_on_walls;
} draft;

/* The equation has been read. */
static duet_status read_half_saturations(duet_reader *reader, const duet_key *key, duet_node *group,
                                         void *destination) {
    DUET_TRY(duet_expect(reader, group, DUET_NODE_GROUP, "a group by species, such as { A = 0.1; }"));
    for (duet_node *node = group->first; node; node = node->next) {
        size_t species;
        DUET_TRY(duet_species_named(reader, node, node->name, &species));
        duet_reaction_term *term = duet_term_of(&((draft *)destination)->equation.reaction, species);
        if (!term || term->consumed == 0)
            return duet_refuse(reader, node, "%s is not on the left of the equation", node->name);
        DUET_TRY(duet_read_number(reader, node, key->range, &term->half_saturation));
    }
    return duet_join_meanings(reader, group);
}

static duet_status check_instant(const duet_reader *reader, const duet_node *item, const draft *own) {
    const duet_reaction *reaction = &own->equation.reaction;
    bool consumes = false;
    for (int i = 0; i < reaction->term_count; i++)
        consumes |= reaction->terms[i].consumed > reaction->terms[i].produced;
    if (!consumes) return duet_refuse(reader, item, "is instant, but uses nothing up, so it would never end");
    if (own->reverse_rate > 0)
        return duet_refuse(
            reader, item,
            "an instant reaction has no reverse_rate. For an equilibrium, give two large rates "
            "whose ratio is its constant");
    return duet_node_find(item, "half_saturation")
               ? duet_refuse(reader, item, "an instant reaction has no half_saturation; give a finite rate")
               : DUET_OK;
}

static duet_status read_reaction(duet_reader *reader, duet_node *item, duet_reaction *out, int *kind) {
    draft own = {0};
    DUET_TRY(duet_read_group(reader, "reaction", item, &own));
    if (own.equation.has_two_way_arrow && !duet_node_given(item, "reverse_rate"))
        return duet_refuse(reader, item, "its arrow points both ways; add reverse_rate");
    if (isinf(own.rate)) DUET_TRY(check_instant(reader, item, &own));
    *kind = (own.is_on_walls ? DUET_ON_WALLS : DUET_IN_FLUID) + (isinf(own.rate) != 0);
    *out = own.equation.reaction;
    out->rate = own.rate;
    out->reverse_rate = own.reverse_rate;
    return DUET_OK;
}

static duet_status read_reactions(duet_reader *reader, const duet_key *key, duet_node *list, void *spec) {
    (void)spec;
    DUET_TRY(duet_expect(reader, list, DUET_NODE_LIST, "a list of groups, ( { ... }, { ... } )"));
    const size_t count = duet_node_count(list);
    if (count > DUET_MOST_REACTIONS)
        return duet_refuse(reader, list, "has %zu reactions; the limit is %d", count, DUET_MOST_REACTIONS);
    if (count > 0 && !duet_node_given(reader->root, "scalar"))
        return duet_refuse(reader, list, "there is nothing to react; add species");
    duet_reaction reactions[DUET_MOST_REACTIONS];
    int kinds[DUET_MOST_REACTIONS] = {0};
    size_t i = 0;
    for (duet_node *item = list->first; item; item = item->next, i++)
        DUET_TRY(read_reaction(reader, item, &reactions[i], &kinds[i]));
    duet_chemistry *chemistry = key->settings;
    for (int kind = 0; kind < DUET_REACTION_KINDS; kind++) {
        int32_t *end = &chemistry->first_reaction[kind + 1];
        *end = chemistry->first_reaction[kind];
        for (i = 0; i < count; i++)
            if (kinds[i] == kind) chemistry->reactions[(*end)++] = reactions[i];
    }
    return DUET_OK;
}

static duet_status read_whether_reacts(duet_reader *reader, const duet_key *key, duet_node *node,
                                       void *destination) {
    bool reacts;
    DUET_TRY(duet_type_flag.read(reader, key, node, &reacts));
    ((duet_condition *)destination)->surface = reacts ? DUET_REACTIVE_SURFACE : DUET_INERT_SURFACE;
    return DUET_OK;
}

static const duet_type REACTIONS = {"list of reactions", .read = read_reactions},
                       BY_SPECIES = {"group by species", .read = read_half_saturations},
                       WHETHER_REACTS = {"true or false", .read = read_whether_reacts};

#define AT(member) .offset = offsetof(draft, member)

const duet_key duet_reaction_keys[DUET_REACTION_KEY_COUNT] = {
    {"reactions", &REACTIONS, NULL, ANY, "", "Reactions between the species", WHOLE},
    {"reaction", &duet_type_item, NULL, ANY, "", "An item of `reactions`", WHOLE},
    {"reaction.equation", &duet_type_equation, NULL, ANY, "",
     "With whole coefficients, as in `\"2 A + B -> C\"`. A side may be empty", AT(equation),
     .required = true},
    {"reaction.rate", &duet_type_number, NULL, "[0, inf]", "",
     "k: times each reactant to the power of its coefficient, it is the rate in C/s. `\"inf\"` is instant",
     AT(rate), .required = true},
    {"reaction.reverse_rate", &duet_type_number, "0", NOT_NEGATIVE, "", "The same from right to left",
     AT(reverse_rate)},
    {"reaction.half_saturation", &BY_SPECIES, NULL, POSITIVE, "C",
     "K of a reactant, whose factor in the rate becomes c / (K + c)", WHOLE},
    {"reaction.surface", &duet_type_flag, "false", ANY, "",
     "It takes place on walls, and its rate is per area, in C m/s", AT(is_on_walls)},
    {"side.reacts", &WHETHER_REACTS, NULL, ANY, "",
     "Whether surface reactions take place on this wall. Left out, they do if the case has no solids",
     SIDE(segment.condition), .needs = "reactions"},
    {"shape.reacts", &WHETHER_REACTS, NULL, ANY, "", "Likewise; left out, they do", SHAPE(shape.condition),
     .needs = "reactions"},
};

static bool has_reacting_wall(const duet_case *spec) {
    bool found = spec->geometry.image;
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        found |= spec->geometry.shapes[i].condition.surface != DUET_INERT_SURFACE;
    for (int side = 0; side < DUET_SIDES; side++) {
        const duet_side *own = &spec->sides[side];
        found |= !own->periodic && own->segment_count == 0 && duet_side_reacts(spec, side, NULL);
        for (size_t i = 0; i < own->segment_count; i++)
            found |= duet_side_reacts(spec, side, &own->segments[i]);
    }
    return found;
}

static bool is_wall_reactant(const duet_case *spec) {
    const duet_chemistry *chemistry = duet_chemistry_of(spec);
    for (int r = chemistry->first_reaction[DUET_ON_WALLS]; r < chemistry->first_reaction[DUET_REACTION_KINDS];
         r++)
        if (duet_term_of((duet_reaction *)&chemistry->reactions[r], spec->species.own)) return true;
    return false;
}

/* Where the first wall is that both reacts and has a condition on this species; or NULL. */
static const char *doubly_taken_wall(const duet_case *spec) {
    const bool of_bare = duet_case_has(spec, "scalar.wall_reaction");
    if (spec->geometry.image && (of_bare || spec->geometry.condition.scalar_kind != DUET_SCALAR_UNSET))
        return duet_case_where(spec, "geometry.image");
    for (const duet_shape *shape = spec->geometry.shapes;
         shape != spec->geometry.shapes + spec->geometry.shape_count; shape++)
        if (shape->condition.surface != DUET_INERT_SURFACE &&
            (of_bare || shape->condition.scalar_kind != DUET_SCALAR_UNSET))
            return shape->where;
    for (int side = 0; side < DUET_SIDES; side++)
        for (const duet_segment *segment = spec->sides[side].segments;
             segment != spec->sides[side].segments + spec->sides[side].segment_count; segment++)
            if (segment->condition.scalar_kind != DUET_SCALAR_UNSET && duet_side_reacts(spec, side, segment))
                return segment->where;
    return NULL;
}

duet_status duet_reactions_check_keys(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    if (is_wall_reactant(spec) && doubly_taken_wall(spec))
        return duet_fail(reader->pool->err, DUET_E_INPUT,
                         "%s: this wall has both a surface reaction of %s and a condition on it. Remove the "
                         "condition, or give "
                         "a side or a shape reacts = false",
                         doubly_taken_wall(spec), duet_own_species_name(spec));
    for (int side = 0; side < DUET_SIDES; side++) {
        for (size_t i = 0; i < spec->sides[side].segment_count; i++) {
            const duet_segment *segment = &spec->sides[side].segments[i];
            if (segment->condition.surface == DUET_REACTIVE_SURFACE && !duet_side_reacts(spec, side, segment))
                return duet_fail(
                    reader->pool->err, DUET_E_INPUT,
                    "%s: fluid passes here, so there is no wall to react; give the wall a segment of "
                    "its own",
                    segment->where);
        }
    }
    const duet_barred_key barred[] = {
        {duet_case_uses(spec, "second_fluid"), "reactions",
         "a solute beside a second fluid takes none; use scalar.decay, or remove second_fluid"},
        {duet_has_wall_reactions(duet_chemistry_of(spec)) && !has_reacting_wall(spec), "reactions",
         "a surface reaction needs a wall; add geometry.image, a shape, or a side with reacts = true"}};
    return duet_refuse_barred(reader, barred, DUET_COUNT(barred));
}
