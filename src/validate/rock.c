/* The grains are the cells of a warped Voronoi diagram, worn back by a varying amount. Each edge is thus a
 * channel, and the pores connect. */
#include "validate/rock.h"

#include "base/hash.h"

#include <math.h>

/* In pixels. */
static const double GRAIN_PITCH = 300, LEAST_WEAR = 10, MOST_WEAR = 74;

/* One whose pores are all connected, and span the picture from a tenth of its size up. */
enum { SEED = 248 };

typedef enum { SEED_X, SEED_Y, BEND_X, BEND_Y, BUMP_X, BUMP_Y, WEAR } purpose;

static double random_at(purpose use, int column, int row) {
    return duet_hashed((uint64_t)(use + SEED) << 32 | (uint64_t)(uint16_t)row << 16 | (uint16_t)column);
}

static double blend(double from, double to, double t) { return from + (to - from) * t * t * (3 - 2 * t); }

/* In [0, 1), and changing over the given length. */
static double smooth_noise(purpose use, double x, double y, double length) {
    const int i = (int)floor(x / length), j = (int)floor(y / length);
    const double along = x / length - i;
    return blend(blend(random_at(use, i, j), random_at(use, i + 1, j), along),
                 blend(random_at(use, i, j + 1), random_at(use, i + 1, j + 1), along), y / length - j);
}

/* About the distance to the nearest edge of the diagram. A 4-norm over the edges rounds the corners. */
static double depth_in_cell(double x, double y) {
    const int column = (int)floor(x / GRAIN_PITCH), row = (int)floor(y / GRAIN_PITCH);
    double distance[9], sum = 0;
    int nearest = 0;
    for (int k = 0; k < 9; k++) {
        const int i = column + k % 3 - 1, j = row + k / 3 - 1;
        const double dx = x - GRAIN_PITCH * (i + 0.1 + 0.8 * random_at(SEED_X, i, j));
        const double dy = y - GRAIN_PITCH * (j + 0.1 + 0.8 * random_at(SEED_Y, i, j));
        distance[k] = sqrt(dx * dx + dy * dy);
        if (distance[k] < distance[nearest]) nearest = k;
    }
    for (int k = 0; k < 9; k++) {
        const double gap = (distance[k] - distance[nearest]) / 2 + 1e-6;
        if (k != nearest) sum += 1 / (gap * gap * gap * gap);
    }
    return 1 / sqrt(sqrt(sum));
}

static bool is_solid(double x, double y) {
    const double shift_x = 130 * smooth_noise(BEND_X, x, y, 190) + 32 * smooth_noise(BUMP_X, x, y, 43);
    const double shift_y = 130 * smooth_noise(BEND_Y, x, y, 190) + 32 * smooth_noise(BUMP_Y, x, y, 43);
    const double wear = smooth_noise(WEAR, x, y, 140);
    return depth_in_cell(x + shift_x, y + shift_y) >
           LEAST_WEAR + (MOST_WEAR - LEAST_WEAR) * wear * wear * wear;
}

void duet_draw_rock(int width, int height, duet_text *file) {
    const int left = -width / 2, top = -height / 2;
    duet_text_add(file, "P4\n%d %d\n", width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x += 8) {
            unsigned char pixels = 0;
            for (int bit = 0; bit < 8; bit++) pixels |= is_solid(left + x + bit, top + y) << (7 - bit);
            duet_text_add_bytes(file, (const char *)&pixels, 1);
        }
    }
}
