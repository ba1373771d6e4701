#include "curves/forecast.h"

#include "curves/core_flow.h"
#include "curves/starts.h"
#include "curves/steady_flow.h"
#include "sim/plan.h"
#include "sim/watch.h"

#include <math.h>

/* For one pore volume. */
static const double WARNED_STEPS = 1e8, MOST_STEPS = 1e13;

static const double WARNED_REYNOLDS = 10;

/* The first windows of a steady flow, in units of the very first: the fewest that it can take. */
static const double FEWEST_WINDOWS = 2.5;

static duet_status check_length(const duet_rig *rig, double steps, duet_error *err) {
    const char *where = rig->replica->specimen->displacement.where,
               *cure = "Raise the capillary number, or leave it out for the limit of slow flow";
    if (!(steps <= MOST_STEPS))
        return duet_fail(err, DUET_E_INPUT,
                         "%s: one pore volume would take %.2g steps, which no machine can do. %s.", where,
                         steps, cure);
    if (steps > WARNED_STEPS)
        duet_note(rig->notes, DUET_WARNING, "%s: one pore volume takes %.2g steps. %s.", where, steps, cure);
    return DUET_OK;
}

static void warn_of_inertia(const duet_rig *rig) {
    const duet_specimen *specimen = rig->replica->specimen;
    const double reynolds = rig->drive.flux / rig->replica->geometry.porosity * rig->pore_width /
                            fmin(specimen->fluids[0].viscosity, specimen->fluids[1].viscosity);
    if (reynolds > WARNED_REYNOLDS)
        duet_note(rig->notes, DUET_WARNING,
                  "%s: at a Darcy flux of %.2g%s, the real fluids have a Reynolds number of %.2g in the "
                  "pores. The curves leave "
                  "their inertia out. Lower the capillary number, or run a case with an inlet instead.",
                  specimen->displacement.where, rig->drive.flux, specimen->spec.si ? " m/s" : "", reynolds);
}

static void describe_pump(const duet_rig *rig, duet_text *text) {
    warn_of_inertia(rig);
    const double steps = duet_pore_volume_time(rig) / duet_rig_dt(rig);
    duet_text_add(text,
                  DUET_LABEL "a Darcy flux of %.3g%s, until the saturation stays; a pore volume takes %.2g "
                             "steps, or %.2g cell updates\n",
                  duet_branch_names[rig->drive.entering ? DUET_DRAINAGE : DUET_IMBIBITION], rig->drive.flux,
                  rig->replica->specimen->spec.si ? " m/s" : "", steps,
                  steps * (double)(rig->nx * rig->replica->geometry.ny));
}

static duet_status describe_body_force(const duet_rig *rig, duet_text *text, duet_error *err) {
    const duet_specimen *specimen = rig->replica->specimen;
    if (rig->simulation->problem->physics.stage_count == 1)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the pores are %.0f cells wide, and a flow through them would not settle. Use larger cells.",
            duet_case_where(specimen->given, "geometry"),
            rig->simulation->problem->survey.pore_width / specimen->geometry.dx);
    const double steps = FEWEST_WINDOWS * duet_first_window(rig) / duet_rig_dt(rig);
    duet_text_add(text, DUET_LABEL "a body force of %.3g%s; a pore volume takes %.2g steps\n", "drive",
                  rig->drive.gradient, specimen->spec.si ? " Pa/m" : "",
                  duet_pore_volume_time(rig) / duet_rig_dt(rig));
    duet_text_add(text,
                  DUET_LABEL
                  "up to %d, each of at least %.2g steps, or %.2g cell updates; more where drops move\n",
                  "rows", DUET_MOST_STARTS, steps, steps * (double)(rig->nx * specimen->geometry.ny));
    return DUET_OK;
}

static duet_status describe_lattice(const duet_rig *rig, duet_text *text, duet_error *err) {
    const duet_problem *problem = rig->simulation->problem;
    size_t needed = 0, available = 0;
    DUET_TRY(
        duet_memory_needed(problem, rig->engine, rig->nx, problem->geometry.ny, &needed, &available, err));
    duet_text_add(text, DUET_LABEL "%zu x %zu cells; %s on the %s back end, of %s free\n", "lattice", rig->nx,
                  problem->geometry.ny, duet_byte_count((double)needed).text, rig->engine->type->name,
                  duet_byte_count((double)available).text);
    return DUET_OK;
}

static duet_status forecast(duet_rig *rig, duet_text *text, duet_error *err) {
    const duet_specimen *specimen = rig->replica->specimen;
    const bool is_steady = duet_has_steady_rows(specimen);
    if (is_steady) DUET_TRY(duet_core_permeability(specimen, specimen->margin, &rig->core_permeability, err));
    for (int branch = 0; branch <= specimen->displacement.returns; branch++) {
        DUET_TRY(duet_rig_plan(rig, !is_steady && branch == DUET_DRAINAGE, NULL, NULL, err));
        DUET_TRY(check_length(rig, duet_pore_volume_time(rig) / duet_rig_dt(rig), err));
        duet_warn_ahead(rig->simulation->problem, rig->notes);
        if (!is_steady) describe_pump(rig, text);
    }
    if (is_steady) DUET_TRY(describe_body_force(rig, text, err));
    return describe_lattice(rig, text, err);
}

duet_status duet_forecast_flooding(const duet_specimen *specimen, const duet_engine *engine, duet_text *text,
                                   duet_notes *notes, duet_error *err) {
    duet_replica replica;
    duet_rig rig = {&replica, engine, .notes = notes};
    duet_status status = duet_replica_make(specimen, &replica, err);
    if (status == DUET_OK) status = forecast(&rig, text, err);
    duet_rig_close(&rig);
    duet_replica_free(&replica);
    return status;
}
