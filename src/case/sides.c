/* The four sides: words, groups, and lists of segments. */
#include "case/head.h"
#include "case/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const duet_side_names[DUET_SIDES] = {"left", "right", "bottom", "top"};

/* In the order of the words that a side's key lists; `type` takes all but the last. */
static const duet_flow_condition flow_of_word[] = {DUET_WALL, DUET_SLIP, DUET_OUTFLOW};

static bool gives_pressure(const duet_node *group) {
    return duet_node_find(group, "pressure") || duet_node_find(group, "head");
}

void duet_classify_condition(const duet_node *group, duet_condition *condition) {
    if (duet_node_find(group, "velocity")) condition->flow = DUET_VELOCITY;
    if (gives_pressure(group)) condition->flow = DUET_PRESSURE;
}

/* A word that an override turned into a group lives on as its type, unless a flow condition was set. */
static duet_status settle_type(duet_reader *reader, duet_node *group) {
    duet_node *type = duet_node_find(group, "type");
    const bool moves = duet_node_find(group, "velocity");
    if (moves && duet_node_says(type, "wall")) duet_node_remove(type);
    if (!group->text || type || moves || gives_pressure(group)) return DUET_OK;
    if (strcasecmp(group->text, "periodic") == 0) return DUET_OK;
    return duet_allocated(duet_node_add(reader->pool, group, "type", group->text, group->origin));
}

static void warn_of_idle_inflow(const duet_reader *reader, const char *where, const char *name) {
    const char *fixed = NULL;
    for (const duet_key *key = reader->keys.first; key != reader->keys.end && !fixed; key++)
        if (key->type == &duet_type_fixed_value && duet_node_given(reader->root, key->needs))
            fixed = duet_key_in(key, "side");
    duet_note(reader->notes, DUET_WARNING,
              "%s: no fluid enters here, so %s brings nothing in; add a velocity or a pressure%s%s%s", where,
              name, fixed ? ", or use " : "", fixed ? fixed : "", fixed ? " for a fixed value" : "");
}

static duet_status read_segment(duet_reader *reader, duet_node *group, duet_segment *segment) {
    DUET_TRY(duet_expect(reader, group, DUET_NODE_GROUP, "a group with from and to"));
    DUET_TRY(settle_type(reader, group));
    duet_segment_draft draft = {0};
    DUET_TRY(duet_read_group(reader, "side", group, &draft));
    *segment = draft.segment;
    duet_condition *condition = &segment->condition;
    condition->flow = flow_of_word[draft.type];
    duet_classify_condition(group, condition);
    if (duet_node_find(group, "head")) DUET_TRY(duet_take_as_head(reader, group, &condition->pressure));
    if (segment->from >= segment->to)
        return duet_refuse(reader, group, "from = %g is not below to = %g", segment->from, segment->to);
    const bool is_closed = condition->flow == DUET_WALL || condition->flow == DUET_SLIP;
    if (is_closed && condition->scalar_kind == DUET_SCALAR_INFLOW)
        warn_of_idle_inflow(reader, condition->scalar.where, condition->scalar_key);
    if (is_closed && condition->solute.kind == DUET_SCALAR_INFLOW)
        warn_of_idle_inflow(reader, condition->solute.where, "it");
    return duet_keep_label(reader, group, &segment->where);
}

static duet_status allocate_segments(duet_reader *reader, size_t count, duet_side *side) {
    *side = (duet_side){.segments = duet_pool_allocate(reader->pool, count, sizeof *side->segments),
                        .segment_count = count};
    return duet_allocated(side->segments);
}

static int by_start(const void *a, const void *b) {
    const double left = ((const duet_segment *)a)->from, right = ((const duet_segment *)b)->from;
    return (left > right) - (left < right);
}

static duet_status read_segments(duet_reader *reader, duet_node *list, duet_side *side) {
    DUET_TRY(allocate_segments(reader, duet_node_count(list), side));
    duet_segment *segment = side->segments;
    for (duet_node *group = list->first; group; group = group->next)
        DUET_TRY(read_segment(reader, group, segment++));
    qsort(side->segments, side->segment_count, sizeof *segment, by_start);
    for (size_t i = 1; i < side->segment_count; i++) {
        const duet_segment *before = &side->segments[i - 1], *after = before + 1;
        if (after->from < before->to)
            return duet_fail(reader->pool->err, DUET_E_INPUT,
                             "%s: the segment from %g to %g overlaps the one from %g to %g; give each a "
                             "stretch of its own",
                             after->where, after->from, after->to, before->from, before->to);
    }
    if (side->segment_count <= 1) list->meaning = list->first ? list->first->meaning : "{}";
    return DUET_OK;
}

static duet_status read_side_word(duet_reader *reader, const duet_key *key, duet_node *node,
                                  duet_side *side) {
    unsigned word;
    DUET_TRY(duet_read_word(reader, node, key->range, &word));
    *side = (duet_side){.periodic = true};
    if (word >= DUET_COUNT(flow_of_word)) return DUET_OK;
    DUET_TRY(allocate_segments(reader, 1, side));
    *side->segments = (duet_segment){.from = -INFINITY, .to = INFINITY, .condition.flow = flow_of_word[word]};
    /* It means what the group that says the same would mean. */
    node->meaning =
        flow_of_word[word] == DUET_WALL ? "{}" : duet_pool_format(reader->pool, "{type = %s}", node->text);
    return node->meaning ? duet_keep_label(reader, node, &side->segments->where) : DUET_E_MEMORY;
}

static duet_status read_side(duet_reader *reader, const duet_key *key, duet_node *node, void *destination) {
    duet_side *side = destination;
    if (node->kind == DUET_NODE_TEXT) {
        DUET_TRY(read_side_word(reader, key, node, side));
    } else if (node->kind == DUET_NODE_LIST) {
        DUET_TRY(read_segments(reader, node, side));
    } else {
        DUET_TRY(allocate_segments(reader, 1, side));
        DUET_TRY(read_segment(reader, node, side->segments));
    }
    if (node->meaning && strcmp(node->meaning, "{}") == 0) node->meaning = "wall";
    return DUET_OK;
}

static duet_node *find_side(const duet_node *group, size_t side) {
    return duet_node_find(group, duet_side_names[side]);
}

static duet_status read_boundaries(duet_reader *reader, const duet_key *key, duet_node *group, void *spec) {
    const duet_origin implied = {DUET_FROM_DEFAULT, group->origin.place, ""};
    for (size_t i = 0; i < DUET_SIDES; i++) {
        const duet_node *opposite = find_side(group, i ^ 1);
        if (!find_side(group, i) && opposite && !duet_node_says(opposite, "periodic"))
            DUET_TRY(duet_allocated(duet_node_add(reader->pool, group, duet_side_names[i], "wall", implied)));
    }
    DUET_TRY(duet_read_group(reader, key->name, group, spec));
    const duet_side *sides = reader->spec->sides;
    for (size_t i = 0; i < DUET_SIDES; i++)
        if (sides[i].periodic && !sides[i ^ 1].periodic)
            return duet_refuse(reader, find_side(group, i),
                               "is periodic, but boundaries.%s is not; make both periodic, or neither",
                               duet_side_names[i ^ 1]);
    return DUET_OK;
}

const duet_type duet_type_boundaries = {"group", read_boundaries, .is_heading = true};
const duet_type duet_type_side = {"side", .read = read_side};

/* An inflow value that is no rival of the scalar's conditions is a second fluid's, which then has g. */
static bool yields_g(const duet_reader *reader, const duet_key *key) {
    for (const duet_key *other = reader->keys.first; other != reader->keys.end && key->choice; other++)
        if (other->type == &duet_type_inflow_value && !other->choice &&
            duet_node_given(reader->root, other->needs))
            return true;
    return false;
}

static duet_status keep_for_solute(const duet_reader *reader, const duet_key *key, const duet_node *node,
                                   duet_condition *condition) {
    if (!yields_g(reader, key)) return DUET_OK;
    condition->solute.kind = condition->scalar_kind;
    condition->solute.value = condition->scalar;
    condition->scalar_kind = DUET_SCALAR_UNSET;
    condition->scalar = (duet_value){0};
    return duet_keep_label(reader, node, &condition->solute.where);
}

static duet_status read_carried(duet_reader *reader, const duet_key *key, duet_node *node,
                                void *destination) {
    duet_condition *condition = destination;
    condition->scalar_key = strrchr(key->name, '.') + 1;
    condition->scalar_kind = key->type == &duet_type_fixed_value    ? DUET_SCALAR_FIXED
                             : key->type == &duet_type_inflow_value ? DUET_SCALAR_INFLOW
                                                                    : DUET_SCALAR_SUPPLY;
    duet_key signal = *key;
    signal.type = &duet_type_signal;
    DUET_TRY(duet_read_value(reader, &signal, node, &condition->scalar));
    return keep_for_solute(reader, key, node, condition);
}

static duet_status read_speed(duet_reader *reader, duet_node *node, duet_value *speed) {
    DUET_TRY(duet_expect(reader, node, DUET_NODE_TEXT, "a speed, as a number or an expression in x and y"));
    DUET_TRY(duet_read_formula(reader, node, "[0, inf)", DUET_USES_PLACE, speed));
    speed->given = true;
    return duet_keep_label(reader, node, &speed->where);
}

static duet_status read_transfer(duet_reader *reader, const duet_key *key, duet_node *node,
                                 void *destination) {
    duet_condition *condition = destination;
    if (node->kind != DUET_NODE_LIST || duet_node_count(node) != 2)
        return duet_refuse(reader, node,
                           "expected [h, value]: a speed, and the value on the wall's far side");
    condition->scalar_key = strrchr(key->name, '.') + 1;
    condition->scalar_kind = DUET_SCALAR_TRANSFER;
    duet_key signal = *key;
    signal.type = &duet_type_signal;
    signal.unit = "C";
    DUET_TRY(read_speed(reader, node->first, &condition->transfer));
    DUET_TRY(duet_read_value(reader, &signal, node->first->next, &condition->scalar));
    DUET_TRY(keep_for_solute(reader, key, node, condition));
    return duet_join_meanings(reader, node);
}

static duet_status read_reaction(duet_reader *reader, const duet_key *key, duet_node *node,
                                 void *destination) {
    duet_condition *condition = destination;
    condition->scalar_key = strrchr(key->name, '.') + 1;
    condition->scalar_kind = DUET_SCALAR_REACTION;
    DUET_TRY(read_speed(reader, node, &condition->transfer));
    return keep_for_solute(reader, key, node, condition);
}

const duet_type duet_type_transfer = {"expression and signal", .read = read_transfer};
const duet_type duet_type_reaction = {"expression", .read = read_reaction};
const duet_type duet_type_fixed_value = {"signal", .read = read_carried};
const duet_type duet_type_inflow_value = {"signal", .read = read_carried};
const duet_type duet_type_supply = {"signal", .read = read_carried};
