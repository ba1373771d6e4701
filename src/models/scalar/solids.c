/* The keys of solids that conduct, and what to expect of them. */
#include "models/scalar/scalar.h"

#include "case/reader.h"
#include "problem/conductors.h"

#include <math.h>

/* Above this ratio of capacities, single precision loses part of a solid's change in a step. */
static const double MOST_SINGLE_CAPACITY = 10;

static duet_status read_material(duet_reader *reader, const duet_key *key, duet_node *group, void *material) {
    (void)key;
    ((duet_material *)material)->is_given = true;
    return duet_read_group(reader, "solid", group, material);
}

const duet_type duet_type_material = {"solid", .read = read_material};

static const duet_shape *first_conducting_shape(const duet_case *spec) {
    for (size_t i = 0; i < spec->geometry.shape_count; i++)
        if (spec->geometry.shapes[i].condition.material.is_given) return &spec->geometry.shapes[i];
    return NULL;
}

void duet_declare_conductors(const duet_case *spec, duet_physics *physics) {
    const duet_material *usual = &duet_scalar_of(spec)->solid;
    physics->usual_material = usual->is_given ? usual : NULL;
    physics->solids_conduct = usual->is_given || first_conducting_shape(spec);
    physics->scalar_closures |= physics->solids_conduct;
}

/* What it cannot be combined with; or NULL. */
static const char *rival_of(const duet_case *spec, const duet_physics *physics) {
    const duet_scalar_settings *scalar = duet_scalar_of(spec);

    if (physics->has_subgrid_pores) return "medium";
    if (physics->growth.is_present) return "mineral";
    if (physics->scalar_reacts) return "reactions of that species";
    if (scalar->diffusivity.kind != DUET_VALUE_NUMBER) return "a diffusivity that varies";
    if (scalar->retardation.kind != DUET_VALUE_NUMBER || scalar->retardation.number != 1)
        return "retardation";
    if (!duet_value_is_zero(&scalar->decay)) return "decay";
    if (!duet_value_is_zero(&scalar->wall_reaction)) return "its wall_reaction";
    return scalar->magic != 0.25 ? "another magic parameter" : NULL;
}

duet_status duet_check_conductor_keys(const duet_reader *reader) {
    const duet_case *spec = reader->spec;
    const bool is_usual = duet_scalar_of(spec)->solid.is_given;
    const duet_shape *first = first_conducting_shape(spec);
    if (!is_usual && !first) return DUET_OK;
    const char *where = is_usual ? duet_scalar_of(spec)->solid.conductivity.where : first->where;
    duet_error *err = reader->pool->err;
    if (duet_case_uses(spec, "second_fluid"))
        return duet_fail(err, DUET_E_INPUT,
                         "%s: beside a second fluid, solids are sealed; remove one of them", where);
    if (!spec->geometry.image && spec->geometry.shape_count == 0)
        return duet_fail(err, DUET_E_INPUT, "%s: needs solids; add geometry.image or geometry.shapes", where);
    for (const duet_shape *shape = spec->geometry.shapes;
         shape != spec->geometry.shapes + spec->geometry.shape_count; shape++) {
        const duet_condition *own = &shape->condition;
        const bool has_condition = own->scalar_kind != DUET_SCALAR_UNSET;
        if (own->material.is_given && has_condition)
            return duet_fail(
                err, DUET_E_INPUT,
                "%s: a solid that conducts finds its own surface value; keep one of solid and %s",
                shape->where, own->scalar_key);
        if (own->flow == DUET_VELOCITY && (own->material.is_given || (is_usual && !has_condition)))
            return duet_fail(err, DUET_E_INPUT,
                             "%s: a solid that conducts must be at rest; remove its velocity", shape->where);
    }
    return DUET_OK;
}

duet_status duet_check_conductors(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    if (!problem->conductors) return DUET_OK;
    const char *rival = rival_of(spec, &problem->physics);
    const duet_material *usual = problem->physics.usual_material;
    if (rival)
        return duet_fail(err, DUET_E_INPUT,
                         "%s: solids that conduct do not work with %s. Remove one of them.",
                         usual ? usual->conductivity.where : first_conducting_shape(spec)->where, rival);
    if (problem->conductors->thin_cells > 0)
        duet_note(notes, DUET_WARNING,
                  "a shape is thinner than a cell in %zu places, where heat meets a whole cell of it. Use "
                  "cells no larger than its thickness.",
                  problem->conductors->thin_cells);
    if (problem->conductors->skips_storage && !problem->start.is_rebuilt)
        duet_note(notes, DUET_NOTE,
                  "the solids' capacity is set to reach the steady state soonest, so only that state is "
                  "physical, and not its total. Give run.time from the start to follow the way there.");
    return DUET_OK;
}

void duet_survey_conductors(duet_problem *problem) {
    const duet_conductors *found = problem->conductors;
    for (size_t cell = 0; found && cell < problem->geometry.nx * problem->geometry.ny; cell++) {
        if (found->source[cell] == 0) continue;
        problem->survey.scalar_is_bounded = false;
        duet_range_add(&problem->survey.scalar_gains, found->source[cell] / found->capacity[cell]);
    }
}

bool duet_conductors_need_double(const duet_problem *problem) {
    return problem->conductors && problem->conductors->capacities.high > MOST_SINGLE_CAPACITY;
}
