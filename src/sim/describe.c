#include "sim/describe.h"

static void describe_cells(const duet_problem *problem, duet_text *text) {
    const duet_case *spec = problem->spec;
    const duet_geometry *geometry = &problem->geometry;
    const bool *percolates = problem->regions.percolates;
    duet_text_add(text, DUET_LABEL "%zu x %zu cells", "lattice", geometry->nx, geometry->ny);
    if (spec->si)
        duet_text_add(text, " of %g m, %g x %g m", geometry->dx, (double)geometry->nx * geometry->dx,
                      (double)geometry->ny * geometry->dx);
    duet_text_add(text, ", %s precision\n", duet_is_single(problem) ? "single" : "double");
    duet_text_add(text, DUET_LABEL "%.4f, in %zu region%s; %s\n", "porosity", problem->survey.porosity,
                  problem->regions.count, problem->regions.count == 1 ? "" : "s",
                  percolates[0] ? (percolates[1] ? "percolates along x and y" : "percolates along x only")
                                : (percolates[1] ? "percolates along y only" : "the pores do not connect"));
}

void duet_describe_problem(const duet_problem *problem, duet_text *text) {
    describe_cells(problem, text);
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->describe) model->describe(problem, text);
}

void duet_describe_stage(const duet_problem *problem, const duet_stage *stage, duet_text *text) {
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->describe_stage && duet_takes_part(model, stage))
            model->describe_stage(problem, stage, text);
}

void duet_describe_outcome(const duet_problem *problem, const duet_sample *last_row, duet_text *text) {
    DUET_EACH_MODEL (model, &problem->physics)
        if (model->describe_outcome) model->describe_outcome(problem, last_row, text);
}
