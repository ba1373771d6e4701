/* A laboratory's displacement of one fluid by another. This holds its keys, and src/curves does the work. */
#include "case/key_rows.h"
#include "case/reader.h"
#include "models/protocol/plain_case.h"

#include <string.h>

typedef struct {
    enum { DRAINAGE, IMBIBITION, RELATIVE_PERMEABILITY } kind;
    double capillary_number;
} settings;

static const duet_key keys[] = {
    {"protocol", &duet_type_group, "{}", ANY, "",
     "Curves of capillary pressure and relative permeability along x", WHOLE, .needs = "protocol"},
    {"protocol.kind", &duet_type_word, NULL, "drainage, imbibition, relative-permeability", "",
     "The second fluid enters; or it does and the first returns; or it enters, with closer rows, within "
     "jumps too. At a capillary number, the last gives steady flows",
     .offset = offsetof(settings, kind), .required = true, .needs = "protocol"},
    {"protocol.capillary_number", &duet_type_number, NULL, "(0, 1]", "",
     "Dynamic viscosity of the entering fluid x Darcy flux / tension, simulated on the lattice; if left out, "
     "the limit of slow flow",
     .offset = offsetof(settings, capillary_number), .needs = "protocol"},
};

static bool differs(const duet_reader *reader, const char *key) {
    const duet_node *node = duet_node_given(reader->root, key);
    return node && !node->is_default;
}

static duet_status check_barred(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const uint64_t *pad = spec->geometry.pad;
    const duet_barred_key barred[] = {
        {spec->flow.acceleration[0] != 0 || spec->flow.acceleration[1] != 0, "flow.acceleration",
         "a protocol drives the fluids itself, and takes no other body force; remove "
         "flow.acceleration"},
        {pad[DUET_LEFT] || pad[DUET_RIGHT] || pad[DUET_BOTTOM] || pad[DUET_TOP], "geometry.pad",
         "a protocol puts its own reservoirs beside the sample; remove geometry.pad"},
        {differs(reader, "second_fluid.initial"), "second_fluid.initial",
         "a protocol starts with the first fluid alone; remove second_fluid.initial"},
        {spec->well_count > 0, "wells", "a protocol is fed from its sides; remove wells"},
        {spec->run.from != NULL, "run.from", "a protocol starts with the first fluid alone; remove run.from"},
        {duet_case_uses(spec, "scalar"), "scalar", "a protocol carries none; remove scalar"},
        {duet_case_uses(spec, "shan_chen"), "shan_chen",
         "a protocol takes its two fluids from second_fluid; remove shan_chen"},
    };
    return duet_refuse_barred(reader, barred, DUET_COUNT(barred));
}

static duet_status check_sides(const duet_reader *reader) {
    const duet_node *group = duet_node_given(reader->root, "boundaries");
    for (int side = 0; group && side < DUET_SIDES; side++) {
        const duet_node *node = duet_node_given(group, duet_side_names[side]);
        if (node && (side < DUET_BOTTOM || !duet_node_says(node, "wall")))
            return duet_refuse(
                reader, node,
                "a protocol has reservoirs on the left and the right, and walls above and below; "
                "remove this side");
    }
    return DUET_OK;
}

static duet_status check_shapes(const duet_reader *reader) {
    const duet_node *shapes = duet_node_given(reader->root, "geometry.shapes");
    for (const duet_node *shape = shapes ? shapes->first : NULL; shape; shape = shape->next) {
        const duet_node *velocity = duet_node_given(shape, "velocity");
        if (velocity) return duet_refuse(reader, velocity, "a protocol's walls are at rest; remove this");
    }
    return DUET_OK;
}

static duet_status check_fluids(const duet_reader *reader) {
    if (!duet_case_uses(reader->spec, "second_fluid"))
        return duet_refuse(
            reader, duet_node_find(reader->root, "protocol"),
            "needs two fluids; give second_fluid = { surface_tension = ...; contact_angle = ...; }");
    const duet_node *tension = duet_node_find(reader->root, "second_fluid.surface_tension");
    if (strcmp(tension->meaning, "0") != 0) return DUET_OK;
    return duet_refuse(
        reader, tension,
        "is 0, but the tension decides a protocol's pressures and speeds; give its real value");
}

static duet_status check_keys(const duet_reader *reader) {
    static const char *const idle[] = {"run.steps",       "run.time",      "run.steady",    "output.every",
                                       "output.interval", "output.fields", "output.images", "probes"};
    DUET_TRY(check_fluids(reader));
    DUET_TRY(check_barred(reader));
    DUET_TRY(check_sides(reader));
    DUET_TRY(check_shapes(reader));
    for (size_t i = 0; i < DUET_COUNT(idle); i++)
        duet_warn_if_idle(reader, idle[i], true,
                          "a protocol sets its own course, and writes the phase of each row");
    return DUET_OK;
}

static void declare(const duet_case *spec, duet_physics *physics) {
    const settings *own = duet_case_settings(spec, keys);
    physics->displacement.row_spacing = own->kind == RELATIVE_PERMEABILITY ? 0.01 : 0.02;
    physics->displacement.returns = own->kind == IMBIBITION;
    physics->displacement.pauses = own->kind == RELATIVE_PERMEABILITY;
    physics->displacement.seeks_steady_flows = own->kind == RELATIVE_PERMEABILITY;
    physics->displacement.capillary_number = own->capillary_number;
    physics->displacement.where = duet_case_where(spec, "protocol.capillary_number");
    physics->displacement.plain_case = duet_plain_case;
}

static duet_status refuse_lattice(duet_problem *problem, duet_error *err) {
    return duet_fail(
        err, DUET_E_INPUT,
        "%s: a protocol sets its own course, so it is no simulation and no member of a sweep. Give "
        "this case to duet run.",
        duet_case_where(problem->spec, "protocol"));
}

const duet_model duet_protocol_model = {
    .keys = {keys, DUET_COUNT(keys), sizeof(settings)},
    .check_keys = check_keys,
    .declare = declare,
    .survey = refuse_lattice,
};
