/* The medium in Darcy's regime: what to expect of it, what is refused, and what earns a warning. */
#include "models/medium/medium.h"

#include "case/head.h"
#include "darcy/seepage.h"
#include "problem/cells.h"
#include "problem/estimate.h"
#include "problem/units.h"

#include <math.h>
#include <stdlib.h>

static const duet_value *if_given(const duet_value *value) { return value->given ? value : NULL; }
static const duet_value *unless_zero(const duet_value *value) {
    return duet_value_is_zero(value) ? NULL : value;
}

void duet_declare_aquifer(const duet_case *spec, duet_aquifer *aquifer) {
    const duet_medium_settings *medium = duet_medium_of(spec);
    const bool is_isotropic = medium->anisotropy.kind == DUET_VALUE_NUMBER && medium->anisotropy.number == 1;
    *aquifer = (duet_aquifer){NULL,
                              is_isotropic ? NULL : &medium->anisotropy,
                              if_given(&medium->thickness),
                              unless_zero(&medium->storage),
                              unless_zero(&medium->recharge),
                              &medium->recharge_scalar};
    aquifer->key = spec->well_count > 0                          ? "wells"
                   : aquifer->storage                            ? "medium.storage"
                   : aquifer->recharge                           ? "medium.recharge"
                   : aquifer->anisotropy                         ? "medium.anisotropy"
                   : medium->thickness.kind != DUET_VALUE_NUMBER ? "medium.thickness"
                                                                 : NULL;
}

duet_status duet_aquifer_survey(duet_problem *problem, duet_error *err) {
    const duet_aquifer *aquifer = &problem->physics.aquifer;
    duet_range range;
    if (aquifer->anisotropy)
        DUET_TRY(duet_field_range(problem, aquifer->anisotropy, DUET_ABOVE_0, &range, err));
    if (aquifer->storage)
        DUET_TRY(
            duet_field_range(problem, aquifer->storage, DUET_AT_LEAST(0), &problem->survey.storages, err));
    duet_cells thickness;
    const duet_status status =
        duet_thickness_cells(problem, &thickness, &problem->survey.mean_thickness, err);
    free(thickness.values);
    return status;
}

void duet_aquifer_estimate(duet_problem *problem) {
    duet_survey *survey = &problem->survey;
    const double speed = fmax(duet_range_largest(survey->well_rates) / (4 * problem->geometry.dx),
                              duet_range_largest(survey->recharges) * survey->length) /
                         survey->mean_thickness;
    duet_expect_speed(survey, speed, speed);
}

/* No value is a hidden 0 in an aquifer that starts with another. */
static duet_status check_carried(const duet_problem *problem, const duet_value *scalar, const char *where,
                                 const char *key, duet_error *err) {
    const duet_range initial = problem->survey.initial_scalars;
    if (scalar->given || (initial.low <= 0 && initial.high >= 0) || problem->is_resumed ||
        problem->start.is_rebuilt ||
        (problem->physics.lift != 0 && duet_case_has(problem->spec, "scalar.reference")))
        return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: water enters here, and the scalar starts nowhere at 0. Give %s = %g to keep its "
                     "mean, or 0 for clean water.",
                     where, key, problem->survey.mean_scalar);
}

static bool injects(const duet_problem *problem, const duet_well *well) {
    const duet_signals *signals = &problem->survey.signals;
    for (size_t i = 0; i < signals->count; i++)
        if (signals->items[i].value == &well->rate) return signals->items[i].range.high > 0;
    return duet_value_at(&well->rate, well->at[0], well->at[1], problem->start.time) > 0;
}

duet_status duet_aquifer_check(const duet_problem *problem, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const duet_aquifer *aquifer = &problem->physics.aquifer;
    if (aquifer->key && !spec->si)
        return duet_fail(err, DUET_E_INPUT, "%s: %s is in SI. Give lattice.dx.",
                         duet_case_where(spec, aquifer->key), aquifer->key);
    if (aquifer->key && isinf(problem->survey.permeabilities.high))
        return duet_fail(err, DUET_E_INPUT,
                         "%s: %s needs Darcy's law to hold everywhere, but some cells are open fluid. Give "
                         "them a medium.conductivity "
                         "or a medium.permeability too.",
                         duet_case_where(spec, aquifer->key), aquifer->key);
    if (aquifer->recharge_scalar->given && !aquifer->recharge)
        duet_note(notes, DUET_WARNING, "%s: has no effect, since there is no medium.recharge.",
                  aquifer->recharge_scalar->where);
    if (!duet_carried_field(&problem->physics)) return DUET_OK;
    for (const duet_well *well = spec->wells; well != spec->wells + spec->well_count; well++)
        if (injects(problem, well))
            DUET_TRY(check_carried(problem, &well->scalar, well->where, "it scalar", err));
    return aquifer->recharge && problem->survey.recharges.high > 0
               ? check_carried(problem, aquifer->recharge_scalar, aquifer->recharge->where,
                               "medium.recharge_scalar", err)
               : DUET_OK;
}

void duet_aquifer_warn(const duet_problem *problem, duet_flow_extremes extremes, duet_notes *notes) {
    const duet_case *spec = problem->spec;
    const double reynolds = extremes.speed * sqrt(problem->survey.permeabilities.high) / spec->flow.viscosity;
    if (duet_is_darcy_flow(problem) && !problem->physics.inertial_resistivity && reynolds > 1)
        duet_note(notes, DUET_WARNING,
                  "%s: the pore Reynolds number %s %.2g. Above 1, real media resist more than Darcy's law "
                  "says. Give "
                  "medium.forchheimer, which is about 0.55 for sands and packs of spheres.",
                  duet_case_where(spec, "medium"), extremes.verb, reynolds);
}

void duet_aquifer_describe(const duet_problem *problem, duet_text *text) {
    if (!duet_is_darcy_flow(problem)) return;
    const duet_case *spec = problem->spec;
    const duet_survey *survey = &problem->survey;
    duet_text_add(text, DUET_LABEL "Darcy's law%s, by finite volumes; %s\n", "flow",
                  problem->physics.inertial_resistivity ? " with Forchheimer's term" : "",
                  duet_stores_fluid(problem)     ? "transient, with storage"
                  : duet_seepage_varies(problem) ? "it follows its forcing at once"
                                                 : "steady");
    if (!spec->si) return;
    const double per_permeability = duet_gravity(spec) / spec->flow.viscosity;
    duet_text_add(text, DUET_LABEL "%.3g", "conductivity", per_permeability * survey->permeabilities.low);
    if (duet_range_width(survey->permeabilities) > 0)
        duet_text_add(text, " to %.3g", per_permeability * survey->permeabilities.high);
    duet_text_add(text, " m/s\n");
}
