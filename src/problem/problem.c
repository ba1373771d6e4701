#include "problem/wall_growth.h"

#include "problem/conductors.h"

#include <stdlib.h>

void duet_problem_free(duet_problem *problem) {
    for (duet_problem *each = problem->next, *next; each; each = next) {
        next = each->next;
        free(each->permeable_shapes);
        duet_release_conductors(each->conductors);
        free(each);
    }
    if (problem->seepage) problem->release_seepage(problem->seepage);
    free(problem->permeable_shapes);
    free(problem->closed_regions);
    duet_release_conductors(problem->conductors);
    duet_given_fields_free(&problem->given);
    duet_regions_free(&problem->regions);
    duet_geometry_free(&problem->geometry);
    duet_release_growth(problem->growth);
    *problem = (duet_problem){0};
}

const double *duet_findings_of(const duet_problem *problem, const duet_stage *stage) {
    static const double none[DUET_MOST_FINDINGS];
    for (size_t i = 0; i < problem->physics.stage_count; i++)
        if (problem->physics.stages[i] == stage) return problem->findings[i];
    return none;
}

bool duet_starts_at_rest(const duet_problem *problem) {
    const duet_value *velocity = problem->spec->flow.initial_velocity;
    return duet_value_is_zero(&velocity[0]) && duet_value_is_zero(&velocity[1]) &&
           !duet_given_values(&problem->given, "ux") && !duet_given_values(&problem->given, "uy");
}

bool duet_has_initial_pressure(const duet_problem *problem) {
    return !duet_value_is_zero(&problem->spec->flow.initial_pressure) ||
           duet_case_has(problem->spec, "flow.initial_head") ||
           duet_given_values(&problem->given, "pressure");
}

bool duet_has_pressure_field(const duet_problem *problem) {
    return problem->spec->flow.initial_pressure.kind != DUET_VALUE_NUMBER ||
           duet_value_dependence(&problem->spec->flow.initial_pressure) != DUET_CONSTANT ||
           duet_given_values(&problem->given, "pressure");
}

bool duet_follows_time(const duet_case *spec) {
    return spec->run.steady == 0 || duet_case_has(spec, "run.time") || duet_case_has(spec, "run.steps") ||
           spec->output.every || spec->output.interval > 0 || !spec->run.accelerate;
}

bool duet_stores_fluid(const duet_problem *problem) {
    return problem->survey.storages.high > 0 && !problem->physics.starts_steady &&
           duet_follows_time(problem->spec);
}
