#include "case/keys.h"

#include <string.h>

#define CASE(member) .offset = offsetof(duet_case, member)
#define SIDE(member) .offset = offsetof(duet_segment_draft, member)
#define SHAPE(member) .offset = offsetof(duet_shape_draft, member)
#define PROBE(member) .offset = offsetof(duet_probe, member)
#define VALUE(member) .offset = offsetof(duet_value_draft, member)
#define WHOLE .offset = 0 /* the type fills several members */

#define ANY NULL
#define POSITIVE "(0, inf)"
#define NOT_NEGATIVE "[0, inf)"
#define AT_LEAST_1 "[1, inf)"
#define IMAGE_ONLY .needs = "geometry.image"
#define FLOW_CONDITION .choice = "flow condition"
#define SCALAR_CONDITION .choice = "scalar condition", .needs = "scalar"

/* A group's keys are read in this order, so constants come first. In units, C is the scalar's own. */
const duet_key duet_keys[] = {
    /* name, type, default, range, unit, help, destination */
    {"constants", &duet_type_constants, NULL, ANY, "",
     "Named numbers for expressions, each able to use those above it: `{ Re = 100; U = 0.05; }`", WHOLE,
     .incidental = true},

    {"lattice", &duet_type_group, "{}", ANY, "", "The grid and the system of units", WHOLE},
    {"lattice.size", &duet_type_count, NULL, "[1, 2147483647]", "cells",
     "`[nx, ny]`; comes from the image if there is one", CASE(lattice.size), .length = 2},
    {"lattice.dx", &duet_type_number, "1", POSITIVE, "m",
     "Cell size. If given, the case is in SI; if not, in lattice units", CASE(lattice.dx),
     .giving_matters = true},
    {"lattice.dt", &duet_type_number, NULL, POSITIVE, "s",
     "Time step: 1 in lattice units; in SI, chosen for accuracy and stability if left out", CASE(lattice.dt)},
    {"lattice.precision", &duet_type_word, "single", "single, double", "", "Floating-point precision",
     CASE(lattice.precision)},

    {"geometry", &duet_type_group, "{}", ANY, "",
     "The solids. An image is cropped, refined, mirrored and padded, in that order", WHOLE},
    {"geometry.image", &duet_type_file, NULL, ANY, "", "Picture of the solids; its top row is the largest y",
     CASE(geometry.image)},
    {"geometry.raw_size", &duet_type_count, NULL, "[1, 1073741824]", "pixels",
     "`[width, height]` of an image of raw bytes, or of numbers whose lines are not its rows",
     CASE(geometry.raw_size), .length = 2, IMAGE_ONLY},
    {"geometry.raw_order", &duet_type_word, "rows", "rows, columns", "",
     "How such a file runs: in rows from the top left, or in columns from the bottom left (y varies fastest)",
     CASE(geometry.raw_order), .needs = "geometry.raw_size"},
    {"geometry.solid", &duet_type_solid, "dark", "dark, light", "",
     "Which pixels are solid: a word, or a list of pixel values or `\"#rrggbb\"` colours",
     CASE(geometry.solid), IMAGE_ONLY},
    {"geometry.threshold", &duet_type_number, NULL, ANY, "",
     "Grey level between dark and light; half-way between the image's extremes if left out",
     CASE(geometry.threshold), IMAGE_ONLY},
    {"geometry.crop", &duet_type_count, NULL, "[0, 2147483647]", "pixels",
     "`[x, y, width, height]` of the part to keep, from the top left", CASE(geometry.crop), .length = 4,
     IMAGE_ONLY},
    {"geometry.refine", &duet_type_count, "1", "[1, 65536]", "", "Cells per pixel, along each axis",
     CASE(geometry.refine), IMAGE_ONLY},
    {"geometry.mirror", &duet_type_word, "none", "none, x, y, xy", "",
     "Adds the mirror image along these axes, which makes a sample periodic", CASE(geometry.mirror),
     IMAGE_ONLY},
    {"geometry.pad", &duet_type_pad, "0", ANY, "cells",
     "Fluid added around the sample: one count for all sides, or a group of the four below", WHOLE},
    {"geometry.pad.left", &duet_type_count, "0", "[0, 2147483647]", "cells", "Fluid added on the left",
     CASE(geometry.pad[DUET_LEFT])},
    {"geometry.pad.right", &duet_type_count, "0", "[0, 2147483647]", "cells", "Fluid added on the right",
     CASE(geometry.pad[DUET_RIGHT])},
    {"geometry.pad.bottom", &duet_type_count, "0", "[0, 2147483647]", "cells", "Fluid added below",
     CASE(geometry.pad[DUET_BOTTOM])},
    {"geometry.pad.top", &duet_type_count, "0", "[0, 2147483647]", "cells", "Fluid added above",
     CASE(geometry.pad[DUET_TOP])},
    {"geometry.shapes", &duet_type_shapes, NULL, ANY, "", "Solids with curved walls", WHOLE},

    {"flow", &duet_type_group, "{}", ANY, "", "The fluid", WHOLE},
    {"flow.viscosity", &duet_type_number, NULL, POSITIVE, "m^2/s", "Kinematic viscosity",
     CASE(flow.viscosity), .required = true},
    {"flow.density", &duet_type_number, "1", POSITIVE, "kg/m^3", "Density", CASE(flow.density)},
    {"flow.acceleration", &duet_type_number, "[0, 0]", ANY, "m/s^2", "Body force per mass",
     CASE(flow.acceleration), .length = 2},
    {"flow.collision", &duet_type_word, "trt", "trt, bgk, regularized", "",
     "Collision operator; regularized is for high Reynolds numbers", CASE(flow.collision)},
    {"flow.magic", &duet_type_number, "3/16", POSITIVE, "", "TRT's parameter for the flow", CASE(flow.magic)},
    {"flow.initial_velocity", &duet_type_field, "[0, 0]", ANY, "m/s", "Velocity at the start",
     CASE(flow.initial_velocity), .length = 2},
    {"flow.initial_pressure", &duet_type_field, "0", ANY, "Pa", "Gauge pressure at the start",
     CASE(flow.initial_pressure)},

    {"scalar", &duet_type_group, "{}", ANY, "",
     "A solute or heat, in a unit C of your choice. Without this group only the flow is solved", WHOLE,
     .needs = "scalar"},
    {"scalar.diffusivity", &duet_type_number, NULL, POSITIVE, "m^2/s", "Molecular or thermal diffusivity",
     CASE(scalar.diffusivity), .required = true, .needs = "scalar"},
    {"scalar.initial", &duet_type_field, "0", ANY, "C", "Value at the start", CASE(scalar.initial)},
    {"scalar.magic", &duet_type_number, "1/4", POSITIVE, "", "TRT's parameter for the scalar",
     CASE(scalar.magic)},
    {"scalar.buoyancy", &duet_type_number, "[0, 0]", ANY, "m/s^2/C",
     "b: the fluid accelerates by b (c - reference). For heat, `[0, g beta]`; for salt, b points down",
     CASE(scalar.buoyancy), .length = 2},
    {"scalar.reference", &duet_type_number, NULL, ANY, "C",
     "Value at which there is no buoyancy; the mean initial value if left out", CASE(scalar.reference)},
    {"scalar.decay", &duet_type_number, "0", NOT_NEGATIVE, "1/s",
     "First-order loss rate, of dissolved and sorbed alike", CASE(scalar.decay)},
    {"scalar.source", &duet_type_field, "0", ANY, "C/s", "Gain per volume of fluid", CASE(scalar.source)},
    {"scalar.retardation", &duet_type_number, "1", AT_LEAST_1, "", "Linear sorption factor",
     CASE(scalar.retardation)},
    {"scalar.wall_reaction", &duet_type_number, "0", NOT_NEGATIVE, "m/s",
     "First-order loss at the image's solids", CASE(scalar.wall_reaction), IMAGE_ONLY},
    {"scalar.start", &duet_type_word, "together", "together, steady-flow", "",
     "With steady-flow, the flow converges and is frozen; the scalar then runs from t = 0 with a time step "
     "of its own",
     CASE(scalar.start)},

    {"medium", &duet_type_group, "{}", ANY, "",
     "A porous matrix that the cells do not resolve. Velocities are then Darcy fluxes", WHOLE,
     .needs = "medium"},
    {"medium.permeability", &duet_type_field, "inf", "(0, inf]", "m^2", "`\"inf\"` is open fluid",
     CASE(medium.permeability)},
    {"medium.porosity", &duet_type_field, "1", "(0, 1]", "", "Share of the volume that holds fluid",
     CASE(medium.porosity)},
    {"medium.dispersivity", &duet_type_number, "[0, 0]", NOT_NEGATIVE, "m", "`[longitudinal, transverse]`",
     CASE(medium.dispersivity), .length = 2, .needs = "scalar"},
    {"medium.depth", &duet_type_number, NULL, POSITIVE, "m",
     "Etch depth h of a micromodel: adds the drag 12 nu u / h^2", CASE(medium.depth)},

    {"shan_chen", &duet_type_group, "{}", ANY, "",
     "A second fluid, by the two-component pseudopotential model, in lattice units", WHOLE,
     .needs = "shan_chen"},
    {"shan_chen.coupling", &duet_type_number, NULL, POSITIVE, "",
     "G, by which the fluids repel each other; they separate well from 2.6 to 4", CASE(shan_chen.coupling),
     .required = true, .needs = "shan_chen"},
    {"shan_chen.adhesion", &duet_type_number, "0", ANY, "",
     "By how much walls attract the second fluid and repel the first", CASE(shan_chen.adhesion)},
    {"shan_chen.viscosity", &duet_type_number, NULL, POSITIVE, "",
     "Kinematic viscosity of the second fluid; that of the first if left out", CASE(shan_chen.viscosity)},
    {"shan_chen.dissolved", &duet_type_number, "0.03", "[0, 1)", "",
     "Density of each fluid within the other at the start; its own is 1", CASE(shan_chen.dissolved)},
    {"shan_chen.initial", &duet_type_field, "0", ANY, "",
     "The second fluid's share at the start, from 0 to 1; its edges are smoothed", CASE(shan_chen.initial)},

    {"boundaries", &duet_type_boundaries, "{}", ANY, "",
     "A side is a word, a group of side keys, or a list of such groups with `from` and `to`. One left out "
     "is a wall if the opposite side is not periodic",
     WHOLE},
    {"boundaries.left", &duet_type_side, "periodic", "wall, slip, outflow, periodic", "", "The side x = 0",
     CASE(sides[DUET_LEFT])},
    {"boundaries.right", &duet_type_side, "periodic", "wall, slip, outflow, periodic", "",
     "The side x = nx dx", CASE(sides[DUET_RIGHT])},
    {"boundaries.bottom", &duet_type_side, "periodic", "wall, slip, outflow, periodic", "", "The side y = 0",
     CASE(sides[DUET_BOTTOM])},
    {"boundaries.top", &duet_type_side, "periodic", "wall, slip, outflow, periodic", "", "The side y = ny dx",
     CASE(sides[DUET_TOP])},

    {"probes", &duet_type_probes, NULL, ANY, "", "Points and cross-sections to follow in `series.csv`",
     WHOLE},

    {"run", &duet_type_group, "{}", ANY, "",
     "Where to stop: give `steps` or `time`, `steady`, or one of each", WHOLE, .incidental = true},
    {"run.steps", &duet_type_count, NULL, NOT_NEGATIVE, "steps", "Last step", CASE(run.steps),
     .choice = "end"},
    {"run.time", &duet_type_number, NULL, NOT_NEGATIVE, "s", "Last time", CASE(run.time), .choice = "end"},
    {"run.steady", &duet_type_number, NULL, "(0, 1)", "",
     "Stops once the estimated relative distance to the steady state is below this", CASE(run.steady)},
    {"run.accelerate", &duet_type_flag, "true", ANY, "",
     "Whether a flow that only has to become steady may take shortcuts on the way", CASE(run.accelerate)},
    {"run.from", &duet_type_path, NULL, ANY, "", "An earlier result whose last fields are the initial state",
     CASE(run.from)},

    {"output", &duet_type_group, "{}", ANY, "", "What is written. The first and last frames always are",
     WHOLE, .incidental = true},
    {"output.directory", &duet_type_path, "out/<name>", ANY, "",
     "Folder of the result. The default is under the working directory, named after the case file",
     CASE(output.directory)},
    {"output.every", &duet_type_count, NULL, AT_LEAST_1, "steps", "Steps between frames", CASE(output.every),
     .choice = "frame spacing"},
    {"output.interval", &duet_type_number, NULL, POSITIVE, "s", "Time between frames", CASE(output.interval),
     .choice = "frame spacing"},
    {"output.series_every", &duet_type_count, NULL, AT_LEAST_1, "steps",
     "Steps between rows of `series.csv`; if left out, chosen so that the rows cost little",
     CASE(output.series_every)},
    {"output.fields", &duet_type_field_names, "all",
     "all, ux, uy, pressure, scalar, phase, density0, density1", "",
     "The fields that frames hold. Speed, vorticity and the stream function follow from `ux` and `uy`",
     CASE(output.fields)},
    {"output.images", &duet_type_field_names, "none",
     "none, all, ux, uy, pressure, scalar, phase, density0, density1, speed, vorticity, stream_function", "",
     "The fields to draw at each frame, into `images/`; they need not be stored", CASE(output.images)},
    {"output.compression", &duet_type_count, "0", "[0, 9]", "",
     "Deflate level of the frames, which loses nothing; 0 is off", CASE(output.compression)},

    {"checkpoint", &duet_type_group, "{}", ANY, "",
     "Saves for resuming, also written at the end and on a signal", WHOLE, .incidental = true},
    {"checkpoint.every", &duet_type_count, NULL, AT_LEAST_1, "steps", "Steps between checkpoints",
     CASE(checkpoint.every)},
    {"checkpoint.minutes", &duet_type_number, "10", POSITIVE, "min", "Wall-clock time between checkpoints",
     CASE(checkpoint.minutes)},
    {"checkpoint.enabled", &duet_type_flag, "true", ANY, "", "Whether to write any",
     CASE(checkpoint.enabled)},

    {"side", &duet_type_item, NULL, ANY, "",
     "A group in `boundaries`: at most one flow condition (none is a wall) and one scalar condition (none "
     "seals a wall)",
     WHOLE},
    {"side.from", &duet_type_number, "-inf", "[-inf, inf)", "m", "Where the segment starts along the side",
     SIDE(segment.from)},
    {"side.to", &duet_type_number, "inf", "(-inf, inf]", "m", "Where it ends; what no segment covers is wall",
     SIDE(segment.to)},
    {"side.type", &duet_type_word, "wall", "wall, slip, outflow", "",
     "An outflow lets vortices leave. A wall may also have a `velocity`", SIDE(type), FLOW_CONDITION},
    {"side.velocity", &duet_type_signal, NULL, ANY, "m/s", "An inlet, or a moving wall",
     SIDE(segment.condition.velocity), .length = 2, FLOW_CONDITION},
    {"side.pressure", &duet_type_signal, NULL, ANY, "Pa", "Gauge pressure on the edge",
     SIDE(segment.condition.pressure), FLOW_CONDITION},
    {"side.scalar", &duet_type_signal, NULL, ANY, "C", "Fixed value on the edge",
     SIDE(segment.condition.scalar), SCALAR_CONDITION},
    {"side.scalar_inflow", &duet_type_signal, NULL, ANY, "C",
     "Entering fluid carries this value, so the total flux is u c; leaving fluid carries its own",
     SIDE(segment.condition.scalar), SCALAR_CONDITION},
    {"side.scalar_supply", &duet_type_signal, NULL, ANY, "C m/s", "Flux into the domain",
     SIDE(segment.condition.scalar), SCALAR_CONDITION},

    {"shape", &duet_type_item, NULL, ANY, "",
     "An item of `geometry.shapes`: one outline, and any of the rest", WHOLE},
    {"shape.name", &duet_type_name, NULL, ANY, "", "Adds the force on the shape to `series.csv`",
     SHAPE(shape.name)},
    {"shape.circle", &duet_type_number, NULL, ANY, "m", "`[x, y, radius]`", SHAPE(numbers), .length = 3,
     .choice = "outline"},
    {"shape.box", &duet_type_number, NULL, ANY, "m", "`[x0, y0, x1, y1]`: two opposite corners",
     SHAPE(numbers), .length = 4, .choice = "outline"},
    {"shape.polygon", &duet_type_polygon, NULL, ANY, "m", "`((x, y), ...)`: three corners or more",
     SHAPE(shape), .choice = "outline"},
    {"shape.outside", &duet_type_flag, "false", ANY, "", "The solid is what lies outside the outline",
     SHAPE(shape.outside)},
    {"shape.velocity", &duet_type_signal, NULL, ANY, "m/s", "Velocity of the surface, which stays in place",
     SHAPE(shape.condition.velocity), .length = 2},
    {"shape.scalar", &duet_type_signal, NULL, ANY, "C", "Fixed value on the surface",
     SHAPE(shape.condition.scalar), SCALAR_CONDITION},
    {"shape.scalar_supply", &duet_type_signal, NULL, ANY, "C m/s", "Flux into the fluid",
     SHAPE(shape.condition.scalar), SCALAR_CONDITION},

    {"probe", &duet_type_item, NULL, ANY, "", "An item of `probes`: a name and one position", WHOLE},
    {"probe.name", &duet_type_name, NULL, ANY, "", "Starts the names of its columns", PROBE(name),
     .required = true},
    {"probe.at", &duet_type_number, NULL, ANY, "m", "`[x, y]` of a point", PROBE(at), .length = 2,
     .choice = "position"},
    {"probe.x", &duet_type_number, NULL, ANY, "m", "A vertical cross-section", PROBE(at[0]),
     .choice = "position"},
    {"probe.y", &duet_type_number, NULL, ANY, "m", "A horizontal cross-section", PROBE(at[1]),
     .choice = "position"},

    {"field", &duet_type_item, NULL, ANY, "",
     "A number, an expression in `x` and `y`, or a group with `file` and `dataset`, or with `image` and "
     "`values`",
     WHOLE},
    {"field.file", &duet_type_file, NULL, ANY, "", "An HDF5 file", VALUE(value.path), .choice = "source"},
    {"field.dataset", &duet_type_text, NULL, ANY, "", "Its dataset: ny by nx, row 0 at the bottom",
     VALUE(value.dataset)},
    {"field.image", &duet_type_file, NULL, ANY, "", "A picture of zones", VALUE(value.path),
     .choice = "source"},
    {"field.values", &duet_type_zones, NULL, ANY, "", "`((pixel value, field value), ...)`", WHOLE},

    {"signal", &duet_type_item, NULL, ANY, "",
     "A number, an expression in `x`, `y` and `t`, or a group with `table`", WHOLE},
    {"signal.table", &duet_type_file, NULL, ANY, "", "A CSV file of time and value, linear between rows",
     VALUE(value.path), .required = true},

    {.name = "second_fluid"},

    {.name = "side.phase"},
};

const size_t duet_key_count = DUET_COUNT(duet_keys);

const char *duet_key_in(const duet_key *key, const char *scope) {
    const char *dot = strrchr(key->name, '.');
    const size_t length = dot ? (size_t)(dot - key->name) : 0;
    if (key->type == &duet_type_item || strlen(scope) != length || strncmp(key->name, scope, length) != 0)
        return NULL;
    return dot ? dot + 1 : key->name;
}
