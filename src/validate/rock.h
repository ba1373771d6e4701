/* A generated sandstone. At 2900 x 2320 pixels it has the statistics of a micromodel of Berea. */
#ifndef DUET_VALIDATE_ROCK_H
#define DUET_VALIDATE_ROCK_H

#include "base/text.h"

/* Appends a black-and-white PBM file. Any size shows the middle of one endless rock, on every machine. */
void duet_draw_rock(int width, int height, duet_text *file);

#endif
