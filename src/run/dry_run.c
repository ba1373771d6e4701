#include "run/dry_run.h"

#include "models/registry.h"
#include "run/cost.h"
#include "run/earlier.h"

duet_status duet_dry_run(const duet_case *spec, const duet_engine *engine, const char *folder,
                         duet_simulation **out, duet_notes *notes, duet_error *err) {
    *out = NULL;
    if (duet_physics_of(spec).displacement.row_spacing == 0) DUET_TRY(duet_case_check_end(spec, err));
    duet_initial_state initial = {0};
    duet_status status = spec->run.from ? duet_earlier_read(spec, &initial.given, notes, err) : DUET_OK;
    if (status == DUET_OK) status = duet_simulation_plan(spec, engine, &initial, notes, out, err);
    duet_given_fields_free(&initial.given);
    DUET_TRY(status);
    const duet_problem *problem = (*out)->problem;
    DUET_TRY(duet_check_cost(problem, folder, 0, notes, err));

    /* Building the links evaluates every signal where the run will. */
    duet_mesh mesh;
    status = duet_mesh_build(problem, duet_flow_stage(&problem->physics), &mesh, err);
    duet_mesh_free(&mesh);
    return status;
}
