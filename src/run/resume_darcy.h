/* Takes up a checkpoint of a Darcy flow that an earlier release stepped on the lattice. The fixtures are
 * darcy_coupled, darcy_frozen and darcy_flow. */
#ifndef DUET_RUN_RESUME_DARCY_H
#define DUET_RUN_RESUME_DARCY_H

#include "sim/simulation.h"
#include "store/checkpoint.h"

/* The flow is solved anew. The scalar, what has passed, the step and the time go on. The plan must have had
 * the saved scales; `stage` is the checkpoint's, and `links` its list of them. */
duet_status duet_resume_lattice_darcy(duet_simulation *simulation, const duet_checkpoint *checkpoint,
                                      const duet_stage *stage, const duet_number_list *links,
                                      duet_error *err);

#endif
