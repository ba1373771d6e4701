#include "sim/plan.h"

#include "base/memory.h"
#include "lattice/mesh.h"
#include "measure/probes.h"
#include "problem/conductors.h"
#include "problem/outlets.h"
#include "problem/species.h"
#include "problem/survey.h"
#include "problem/units.h"
#include "problem/wall_growth.h"
#include "sim/freezing.h"
#include "sim/scales.h"

duet_status duet_memory_needed(const duet_problem *problem, const duet_engine *engine, size_t nx, size_t ny,
                               size_t *needed, size_t *available, duet_error *err) {
    *needed = 0;
    for (size_t i = 0; i < problem->physics.stage_count; i++) {
        const duet_stage *stage = problem->physics.stages[i];
        if (stage->recast && stage != duet_flow_stage(&problem->physics))
            continue; /* a flow alone takes less */
        const duet_lattice lattice = duet_lattice_outline(problem, stage, nx, ny);
        if (lattice.variant == DUET_VARIANT_COUNT)
            return duet_fail(err, DUET_E_INPUT,
                             "%s: the kernels have no variant for this case's models together.",
                             problem->spec->path);
        size_t bytes = 0;
        const duet_engine used = duet_engine_for(&lattice, engine);
        DUET_TRY(used.type->memory(&lattice, &used.options, &bytes, available, err));
        *needed = duet_size_max(
            *needed, duet_size_product(bytes, stage->steps_g ? duet_species_count(problem->spec) : 1));
    }
    return DUET_OK;
}

static duet_status check_size(const duet_problem *problem, const duet_engine *engine, size_t nx, size_t ny,
                              duet_error *err) {
    const duet_case *spec = problem->spec;
    const char *where = duet_case_where(spec, spec->geometry.image ? "geometry.image" : "lattice.size");
    size_t needed = 0, available = 0;
    if (nx > DUET_MAX_NX || ny > DUET_MAX_NY)
        return duet_fail(err, DUET_E_INPUT, "%s: a %zu x %zu lattice is past the limit of %d x %d cells.",
                         where, nx, ny, DUET_MAX_NX, DUET_MAX_NY);
    DUET_TRY(duet_memory_needed(problem, engine, nx, ny, &needed, &available, err));
    if (needed <= available) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "%s: a %zu x %zu lattice needs %s of %s memory, and %s is free. Use fewer cells%s.",
                     where, nx, ny, duet_byte_count((double)needed).text,
                     duet_engine_is_cpu(engine) ? "main" : "GPU", duet_byte_count((double)available).text,
                     duet_is_single(problem) ? "" : ", or single precision");
}

typedef struct {
    const duet_problem *problem;
    const duet_engine *engine;
} size_limit;

/* An absurd size is refused at once. Fewer cells are quick to make, and `duet check` can then draw them. */
static duet_status check_absurd_size(const duet_case *spec, const void *context, size_t nx, size_t ny,
                                     duet_error *err) {
    (void)spec;
    const size_limit *limit = context;
    return nx * ny > 1 << 27 ? check_size(limit->problem, limit->engine, nx, ny, err) : DUET_OK;
}

static duet_status check_given_size(const duet_problem *problem, duet_error *err) {
    const duet_given_fields *given = &problem->given;
    const duet_geometry *geometry = &problem->geometry;
    if (given->count == 0 || (given->nx == geometry->nx && given->ny == geometry->ny)) return DUET_OK;
    if (problem->start.is_rebuilt)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: the simulation has %zu x %zu cells, and this case %zu x %zu. A rebuild keeps the size.",
            problem->spec->path, given->nx, given->ny, geometry->nx, geometry->ny);
    return duet_fail(err, DUET_E_INPUT,
                     "%s: run.from holds %zu x %zu cells, but this lattice has %zu x %zu. Start from a "
                     "result of the same size.",
                     duet_case_where(problem->spec, "run.from"), given->nx, given->ny, geometry->nx,
                     geometry->ny);
}

static void drop_needless_stages(duet_problem *problem) {
    duet_physics *physics = &problem->physics;
    const duet_physics all = *physics;
    size_t count = 0;
    for (size_t i = 0; i < all.stage_count; i++)
        if (all.stages[i] == duet_flow_stage(&all) || !all.stages[i]->is_needed ||
            all.stages[i]->is_needed(problem))
            physics->stages[count++] = all.stages[i];
    physics->stage_count = count;
}

static duet_status build_geometry(duet_problem *problem, const duet_engine *engine,
                                  const duet_initial_state *initial, duet_notes *notes, duet_error *err) {
    const duet_case *spec = problem->spec;
    const size_limit limit = {problem, engine};
    if (!spec->geometry.image)
        DUET_TRY(check_size(problem, engine, spec->lattice.size[0], spec->lattice.size[1], err));
    DUET_TRY(duet_geometry_build(spec, (duet_size_check){check_absurd_size, &limit}, &problem->geometry,
                                 notes, err));
    DUET_TRY(check_size(problem, engine, problem->geometry.nx, problem->geometry.ny, err));
    DUET_TRY(check_given_size(problem, err));
    if (!problem->physics.growth.is_present) return DUET_OK;
    const bool fits = initial->level_count == problem->geometry.nx * problem->geometry.ny;
    return duet_begin_growth(problem, initial->growth, fits ? initial->levels : NULL, initial->owners, err);
}

duet_status duet_problem_build(duet_problem *problem, const duet_engine *engine,
                               const duet_initial_state *initial, duet_notes *notes, duet_error *err) {
    const duet_scales *resumed = initial->resumed;
    DUET_TRY(initial->has_moved_walls ? duet_follow_growth(problem, initial->growth, err)
                                      : build_geometry(problem, engine, initial, notes, err));
    if (problem->geometry.fluid_cells == 0)
        return duet_fail(err, DUET_E_INPUT, "the solids have grown over all the fluid.");
    DUET_TRY(duet_regions_find(&problem->geometry, &problem->regions, err));
    DUET_TRY(duet_add_species(problem, err));
    DUET_TRY(duet_find_conductors(problem, initial->keeps_storage, err));
    DUET_TRY(duet_check_probes(problem, err));
    DUET_TRY(duet_survey_case(problem, err));
    if (duet_is_darcy_flow(problem)) duet_take_up_stage(&problem->physics, duet_darcy_stage.name);
    if (duet_plan_freezing(problem, resumed)) DUET_TRY(duet_survey_case(problem, err));
    DUET_TRY(duet_check_outlets(problem, notes, err));
    drop_needless_stages(problem);
    if (resumed)
        duet_resume_scales(problem, resumed);
    else
        duet_choose_scales(problem);
    if (problem->scales.precision == DUET_DOUBLE)
        DUET_TRY(check_size(problem, engine, problem->geometry.nx, problem->geometry.ny, err));
    for (const duet_problem *species = problem; species; species = species->next)
        DUET_EACH_MODEL (model, &species->physics)
            if (model->check) DUET_TRY(model->check(species, notes, err));
    return DUET_OK;
}
