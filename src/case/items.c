/* Shapes, probes and wells. */
#include "case/reader.h"
#include "case/spelling.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

/* A name starts the names of columns, as in "post.force_x". */
static duet_status read_name(duet_reader *reader, const duet_key *key, duet_node *node, void *name) {
    DUET_TRY(duet_type_text.read(reader, key, node, name));
    const size_t length = strspn(node->text, DUET_NAME_CHARACTERS "-");
    if (node->text[length] || length > LONGEST_NAME)
        return duet_refuse(reader, node,
                           "'%.200s' cannot name a column; use up to %d letters, digits, _ and -", node->text,
                           LONGEST_NAME);
    for (size_t i = 0; i < DUET_SIDES; i++)
        if (duet_node_says(node, duet_side_names[i]))
            return duet_refuse(reader, node, "'%s' is the name of a side; pick another", node->text);
    return DUET_OK;
}

static duet_status read_polygon(duet_reader *reader, const duet_key *key, duet_node *list,
                                void *destination) {
    duet_shape *shape = destination;
    shape->kind = DUET_POLYGON;
    shape->number_count = 2 * duet_node_count(list);
    return duet_read_pairs(reader, list, 3, (const char *[]){key->range, key->range}, &shape->numbers);
}

static duet_status set_outline(duet_reader *reader, duet_shape_kind kind, const double *numbers, size_t count,
                               duet_shape *shape) {
    shape->kind = kind;
    shape->number_count = count;
    shape->numbers = duet_pool_allocate(reader->pool, count, sizeof *numbers);
    if (shape->numbers) memcpy(shape->numbers, numbers, count * sizeof *numbers);
    return duet_allocated(shape->numbers);
}

static duet_status finish_outline(duet_reader *reader, const duet_node *group, const double *n,
                                  duet_shape *shape) {
    const duet_node *circle = duet_node_find(group, "circle"), *box = duet_node_find(group, "box");
    if (circle) {
        if (n[2] <= 0) return duet_refuse(reader, circle, "the radius is %g; it must be above 0", n[2]);
        return set_outline(reader, DUET_CIRCLE, n, 3, shape);
    }
    if (box) {
        if (n[0] == n[2] || n[1] == n[3])
            return duet_refuse(reader, box, "%s has no area; give two opposite corners, [x0, y0, x1, y1]",
                               box->meaning);
        const double rising[] = {fmin(n[0], n[2]), fmin(n[1], n[3]), fmax(n[0], n[2]), fmax(n[1], n[3])};
        return set_outline(reader, DUET_BOX, rising, 4, shape);
    }
    return shape->numbers ? DUET_OK
                          : duet_refuse(reader, group, "a shape needs a circle, a box or a polygon");
}

/* By a fan of triangles from the first corner, which is the answer if there is no area. */
static void find_centroid(duet_shape *shape) {
    const double *n = shape->numbers;
    double area = 0, moment[2] = {0, 0};
    for (size_t i = 2; shape->kind == DUET_POLYGON && i + 2 < shape->number_count; i += 2) {
        const double triangle = (n[i] - n[0]) * (n[i + 3] - n[1]) - (n[i + 2] - n[0]) * (n[i + 1] - n[1]);
        area += triangle;
        for (size_t axis = 0; axis < 2; axis++)
            moment[axis] += triangle * (n[i + axis] + n[i + 2 + axis] - 2 * n[axis]) / 3;
    }
    for (size_t axis = 0; axis < 2; axis++)
        shape->centroid[axis] = shape->kind == DUET_BOX ? (n[axis] + n[2 + axis]) / 2
                                                        : n[axis] + (area != 0 ? moment[axis] / area : 0);
}

static duet_status read_shape(duet_reader *reader, duet_node *group, duet_shape *shape) {
    duet_shape_draft draft = {0};
    DUET_TRY(duet_read_group(reader, "shape", group, &draft));
    *shape = draft.shape;
    duet_classify_condition(group, &shape->condition);
    DUET_TRY(finish_outline(reader, group, draft.numbers, shape));
    find_centroid(shape);
    return duet_keep_label(reader, group, &shape->where);
}

static duet_status read_probe(duet_reader *reader, duet_node *group, duet_probe *probe) {
    DUET_TRY(duet_read_group(reader, "probe", group, probe));
    if (duet_node_find(group, "x"))
        probe->kind = DUET_SECTION_X;
    else if (duet_node_find(group, "y"))
        probe->kind = DUET_SECTION_Y;
    else if (!duet_node_find(group, "at"))
        return duet_refuse(reader, group, "a probe needs at = [x, y], or x or y for a cross-section");
    return duet_keep_label(reader, group, &probe->where);
}

static duet_status count_items(const duet_reader *reader, const duet_node *list, size_t *count) {
    *count = duet_node_count(list);
    return duet_expect(reader, list, DUET_NODE_LIST, "a list of groups, ( { ... }, { ... } )");
}

static duet_status read_shapes(duet_reader *reader, const duet_key *key, duet_node *list, void *destination) {
    (void)key;
    duet_case *spec = destination;
    DUET_TRY(count_items(reader, list, &spec->geometry.shape_count));
    duet_shape *shape = duet_pool_allocate(reader->pool, spec->geometry.shape_count, sizeof *shape);
    if (!shape) return DUET_E_MEMORY;
    spec->geometry.shapes = shape;
    for (duet_node *group = list->first; group; group = group->next)
        DUET_TRY(read_shape(reader, group, shape++));
    return DUET_OK;
}

static duet_status read_probes(duet_reader *reader, const duet_key *key, duet_node *list, void *destination) {
    (void)key;
    duet_case *spec = destination;
    DUET_TRY(count_items(reader, list, &spec->probe_count));
    duet_probe *probe = spec->probes = duet_pool_allocate(reader->pool, spec->probe_count, sizeof *probe);
    if (!probe) return DUET_E_MEMORY;
    for (duet_node *group = list->first; group; group = group->next)
        DUET_TRY(read_probe(reader, group, probe++));
    return DUET_OK;
}

static duet_status read_wells(duet_reader *reader, const duet_key *key, duet_node *list, void *destination) {
    (void)key;
    duet_case *spec = destination;
    DUET_TRY(count_items(reader, list, &spec->well_count));
    duet_well *well = spec->wells = duet_pool_allocate(reader->pool, spec->well_count, sizeof *well);
    if (!well) return DUET_E_MEMORY;
    for (duet_node *group = list->first; group; group = group->next, well++) {
        DUET_TRY(duet_read_group(reader, "well", group, well));
        DUET_TRY(duet_keep_label(reader, group, &well->where));
    }
    return DUET_OK;
}

const duet_type duet_type_wells = {"list of wells", .read = read_wells};
const duet_type duet_type_name = {"name", .read = read_name};
const duet_type duet_type_polygon = {"list of pairs", .read = read_polygon};
const duet_type duet_type_shapes = {"list of shapes", .read = read_shapes};
const duet_type duet_type_probes = {"list of probes", .read = read_probes};
