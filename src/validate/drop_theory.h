/* What drops must do, worked out without the solver. All in lattice units. */
#ifndef DUET_VALIDATE_DROP_THEORY_H
#define DUET_VALIDATE_DROP_THEORY_H

/* The speed at which a drop, whose edge is blurred with that variance, settles along the middle of a long,
 * closed channel with slip sides, times the dynamic viscosity that it shares with the other fluid, over its
 * excess weight. */
double duet_settling_mobility(double radius, double variance, double channel_width);

/* The tension of a flat interface between two Shan-Chen fluids at that pressure. */
double duet_flat_shan_chen_tension(double coupling, double pressure);

#endif
