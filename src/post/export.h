/* Writes a selection of a result for other programs. None replaces a file of the result. */
#ifndef DUET_POST_EXPORT_H
#define DUET_POST_EXPORT_H

#include "post/profile.h"
#include "post/selection.h"

/* A row a cell; or a row a point, unless `profile` is NULL. */
duet_status duet_export_csv(duet_selection *selection, const duet_profile *profile, const char *path,
                            duet_error *err);

/* The first selected frame as VTK image data. */
duet_status duet_export_vti(duet_selection *selection, const char *path, duet_error *err);

/* A .vti a frame, in the folder <path less .pvd>_vti, and the collection that gives their times. */
duet_status duet_export_pvd(duet_selection *selection, const char *path, duet_error *err);

/* A self-contained result. `compression` is a deflate level. */
duet_status duet_export_h5(duet_selection *selection, unsigned compression, const char *path,
                           duet_error *err);

#endif
