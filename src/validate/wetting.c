/* Benchmarks of two fluids at walls. */
#include "validate/benchmarks.h"

#include <math.h>

/* The interface bends within this many cells of a wall, where it is not a circle. */
static const double WALL_LAYER = 3;

/* A circle, or if the radius is 0 the line through that point with that tilt. In lattice units. */
typedef struct {
    const char *name, *overrides;
    double x, y, radius, tilt;
} surface;

static double height_above(const surface *wall, double x, double y) {
    if (wall->radius > 0) return hypot(x - wall->x, y - wall->y) - wall->radius;
    return ((y - wall->y) - wall->tilt * (x - wall->x)) / hypot(1, wall->tilt);
}

/* Least squares for x^2 + y^2 = a x + b y + c. Each row holds an equation's three factors and its right side.
 */
static void add_point(double equations[3][4], double x, double y) {
    const double terms[4] = {x, y, 1, x * x + y * y};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) equations[row][column] += terms[row] * terms[column];
}

static surface solve_for_circle(double equations[3][4]) {
    for (int pivot = 0; pivot < 3; pivot++)
        for (int row = 0; row < 3; row++)
            for (int column = 3; column >= pivot && row != pivot; column--)
                equations[row][column] -=
                    equations[row][pivot] / equations[pivot][pivot] * equations[pivot][column];
    const double x = equations[0][3] / equations[0][0] / 2, y = equations[1][3] / equations[1][1] / 2;
    return (surface){.x = x, .y = y, .radius = sqrt(equations[2][3] / equations[2][2] + x * x + y * y)};
}

/* The circle through the points where the phase is 1/2. */
static surface fit_drop(const duet_snapshot *phase, const surface *wall) {
    double equations[3][4] = {{0}};
    for (size_t j = 0; j + 1 < phase->ny; j++) {
        for (size_t i = 0; i + 1 < phase->nx; i++) {
            for (size_t up = 0; up < 2; up++) {
                const double here = duet_snapshot_cell(phase, i, j),
                             share = (0.5 - here) / (duet_snapshot_cell(phase, i + !up, j + up) - here);
                const double x = duet_snapshot_centre(phase, i) + (up ? 0 : share),
                             y = duet_snapshot_centre(phase, j) + (up ? share : 0);
                if (share >= 0 && share < 1 && height_above(wall, x, y) > WALL_LAYER)
                    add_point(equations, x, y);
            }
        }
    }
    return solve_for_circle(equations);
}

static double contact_angle(const duet_snapshot *phase, const surface *wall) {
    const surface drop = fit_drop(phase, wall);
    const double height = height_above(wall, drop.x, drop.y);
    const double bend =
        wall->radius > 0 ? (drop.radius * drop.radius - height * height) / (2 * wall->radius) : 0;
    return acos((bend - height) / drop.radius) * 180 / M_PI;
}

duet_status duet_measure_sessile_drop(duet_trial *trial, duet_error *err) {
    static const surface walls[] = {
        {"flat wall", "", 80, 0, 0, 0},
        {"wall tilted by 20",
         "lattice.size=[160,96]; constants.Y=30; "
         "geometry.shapes=({polygon=((-20,-6.4),(180,66.4),(180,-20),(-20,-20))})",
         80, 30, 0, 0.364},
        {"cylinder",
         "lattice.size=[112,120]; constants.X=56; constants.Y=62; constants.R=27; "
         "geometry.shapes=({circle=[56,26,36]})",
         56, 26, 36, 0}};
    for (const surface *wall = walls; wall != walls + DUET_COUNT(walls); wall++) {
        for (int angle = 30; angle <= 150; angle += 30) {
            const int steps = (angle == 30 ? 20000 : angle > 90 ? 12000 : 5000) * (trial->full ? 5 : 1);
            DUET_TRY(duet_trial_run(trial, err,
                                    "%s; second_fluid.contact_angle=%d; run.steps=%d; output.every=%d",
                                    wall->overrides, angle, steps, steps));
            const duet_check check = {.measured = contact_angle(duet_trial_last(trial, "phase"), wall),
                                      .reference = angle,
                                      .tolerance = 0.03,
                                      .scale = 100,
                                      .source = "Young's law; 1% is a degree"};
            duet_trial_check(trial, check, "%s: angle", wall->name);
        }
    }
    return DUET_OK;
}

duet_status duet_measure_entry_pressure(duet_trial *trial, duet_error *err) {
    const int width = trial->full ? 64 : 32;
    for (int above = 0; above < 2; above++) {
        DUET_TRY(duet_trial_run(trial, err, "constants.H=%d; constants.share=%g; run.steps=%d", width,
                                above ? 1.1 : 0.9, 1000 * width));
        const duet_snapshot *phase = duet_trial_last(trial, "phase");
        double depth = 0;
        for (size_t i = (size_t)width; i < phase->nx; i++)
            depth += duet_snapshot_cell(phase, i, phase->ny / 2) / width;
        const duet_check check = {.measured = depth,
                                  .reference = above ? 1 : 0.5,
                                  .at_least = above,
                                  .at_most = !above,
                                  .source = "Young and Laplace"};
        duet_trial_check(trial, check, "10%% %s: depth reached / width", above ? "above" : "below");
    }
    return DUET_OK;
}
