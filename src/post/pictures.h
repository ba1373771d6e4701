/* The pictures that commands make. */
#ifndef DUET_POST_PICTURES_H
#define DUET_POST_PICTURES_H

#include "geometry/geometry.h"
#include "store/result.h"

/* One stored or derived field, as `duet render` draws it by default. */
duet_status duet_draw_frame(const duet_result *result, size_t frame, const char *field, const char *title,
                            const char *path, duet_error *err);

/* final.png in a result folder: the last frame's main fields, each with a colour bar. */
duet_status duet_draw_final(const char *folder, const char *title, duet_error *err);

/* The solids and the sides, as Duet understood the case. */
duet_status duet_draw_geometry(const duet_case *spec, const duet_geometry *geometry, const char *path,
                               duet_error *err);

#endif
