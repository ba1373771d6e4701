#include "problem/physics.h"

#include <string.h>

const duet_stage duet_coupled_stage = {"together", .steps_f = true, .steps_g = true};

const duet_stage duet_darcy_stage = {"darcy", .steps_g = true, .solves_flow = true};

const duet_field *duet_field_named(const duet_physics *physics, const char *name) {
    for (size_t i = 0; i < physics->field_count; i++)
        if (strcmp(physics->fields[i].name, name) == 0) return &physics->fields[i];
    return NULL;
}

const duet_field *duet_carried_field(const duet_physics *physics) {
    for (size_t i = 0; i < physics->field_count; i++)
        if (physics->fields[i].is_carried && physics->fields[i].species == physics->species)
            return &physics->fields[i];
    return NULL;
}

duet_field *duet_field_to_change(duet_physics *physics, const char *name) {
    return physics->fields + (duet_field_named(physics, name) - physics->fields);
}

const duet_stage *duet_flow_stage(const duet_physics *physics) {
    size_t i = 0;
    while (i + 1 < physics->stage_count && physics->stages[i]->recast) i++;
    return physics->stages[i];
}

const duet_stage *duet_last_stage(const duet_physics *physics) {
    return physics->stages[physics->stage_count - 1];
}

void duet_take_up_stage(duet_physics *physics, const char *name) {
    if (physics->has_subgrid_pores && strcmp(name, duet_darcy_stage.name) == 0) {
        physics->stages[0] = &duet_darcy_stage;
        physics->stage_count = 1;
        physics->frozen_later = NULL;
        physics->freezing = DUET_STAYS_AS_IT_IS;
    }
    if (!physics->frozen_later) return;
    const duet_stage *const *first = physics->settled_first;
    const bool settles = strcmp(name, first[0]->name) == 0 || strcmp(name, first[1]->name) == 0;
    if (!settles && strcmp(name, physics->frozen_later->name) != 0) return;
    if (settles) physics->stages[0] = first[0];
    physics->stages[1] = settles ? first[1] : physics->frozen_later;
    physics->stage_count = 2;
    physics->freezing = DUET_FREEZES;
}

bool duet_carries(const duet_physics *physics, const duet_stage *stage) {
    return stage->steps_g && duet_carried_field(physics);
}
