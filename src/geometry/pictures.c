#include "geometry/pictures.h"

#include "base/memory.h"
#include "base/path.h"
#include "geometry/volume.h"

static duet_image_source source_of_solids(const duet_case *spec) {
    const uint64_t *size = spec->geometry.raw_size;
    const duet_raw_layout raw = {{size[0], size[1], size[0] ? duet_size_max(size[2], 1) : 0},
                                 spec->geometry.raw_order == DUET_RAW_COLUMNS,
                                 NULL};
    return (duet_image_source){spec->geometry.image,
                               spec->geometry.dataset,
                               raw,
                               spec->geometry.slice,
                               false,
                               spec->si ? spec->lattice.dx * (double)spec->geometry.refine : 0};
}

/* Zones with no shape of their own lie as the solids do, or else fill the lattice. */
static duet_image_source source_of_zones(const char *path, const duet_geometry *geometry) {
    duet_image_source source = source_of_solids(geometry->spec);
    const size_t *size = geometry->placement.image_size;
    if (!source.raw.size[0])
        source.raw = size[0]
                         ? (duet_raw_layout){{size[0], size[1], 1}, false, "the size of geometry.image"}
                         : (duet_raw_layout){{geometry->nx, geometry->ny, 1}, false, "the lattice's size"};
    source.is_borrowed = !geometry->spec->geometry.raw_size[0] || !duet_same_file(path, source.path);
    source.path = path;
    source.dataset = NULL;
    return source;
}

/* A case may have made up for the tag in its own way; if `may_make_up`, it is warned. */
static void note_white_is_zero(const duet_image *image, const char *where, const char *path, bool may_make_up,
                               const char *advice, duet_notes *notes) {
    if (image->meaning == DUET_LEVELS_INVERTED)
        duet_note(
            notes, DUET_NOTE,
            "%s: %s is tagged WhiteIsZero, so it is read inverted, as viewers show it: a stored 0 is white, "
            "with the grey level %g.",
            where, path, image->white);
    if (image->meaning == DUET_LEVELS_BOOLEAN)
        duet_note(
            notes, may_make_up ? DUET_WARNING : DUET_NOTE,
            "%s: %s is a boolean array from tifffile, and is read like the same array of bytes: False is 0 "
            "(dark) and True is 1 (light). Its WhiteIsZero tag, by which viewers and Duet 0.1.0 invert it, "
            "is ignored. %s",
            where, path, advice);
}

static double array_value(void *array, size_t index) { return ((const duet_array *)array)->values[index]; }

/* It lies as a field does, with row 0 at the bottom. */
static duet_status read_array(duet_array array, const duet_image_source *source, duet_image *image,
                              duet_error *err) {
    const duet_volume volume = {
        {array.nx, array.ny, 1}, .bottom_up = true, .value_at = array_value, .context = &array};
    *image = (duet_image){0};
    return duet_volume_slice(source, &volume, image, err);
}

duet_status duet_read_solids_picture(const duet_case *spec, duet_image *image, duet_notes *notes,
                                     duet_error *err) {
    const duet_image_source source = source_of_solids(spec);
    const char *where = duet_case_where(spec, "geometry.image");
    const duet_status status = spec->geometry.array.values
                                   ? read_array(spec->geometry.array, &source, image, err)
                                   : duet_image_read(&source, image, err);
    if (status != DUET_OK) {
        duet_error_prefix(err, "%s: geometry.image: ", where);
        return status;
    }
    const bool says_which = duet_case_has(spec, "geometry.solid");
    if (image->meaning == DUET_LEVELS_SOLID && !says_which)
        return duet_fail(
            err, DUET_E_INPUT,
            "%s: geometry.image: in a result's %s, 1 is solid, but by default the lower value is. Set "
            "geometry.solid = \"light\" for that result's solids, or \"dark\" for their inverse.",
            where, source.dataset);
    note_white_is_zero(image, where, source.path, says_which,
                       "geometry.solid = \"dark\" makes False solid, and \"light\" makes True solid.", notes);
    if (duet_raw_looks_scrambled(image, &source))
        duet_note(notes, DUET_WARNING,
                  "%s: the image looks scrambled. It would be far smoother with geometry.raw_size = [%zu, "
                  "%zu%s], or else with geometry.raw_order = \"%s\". Look at `duet check --picture`.",
                  duet_case_where(spec, "geometry.raw_size"), source.raw.size[1], source.raw.size[0],
                  source.raw.size[2] > 1 ? ", ..." : "", source.raw.by_columns ? "rows" : "columns");
    return DUET_OK;
}

duet_status duet_read_zone_picture(const duet_value *field, const duet_geometry *geometry, duet_image *image,
                                   duet_notes *notes, duet_error *err) {
    const duet_image_source source = source_of_zones(field->path, geometry);
    DUET_TRY(duet_image_read(&source, image, err));
    if (!notes) return DUET_OK;
    note_white_is_zero(image, field->where, field->path, true, "In `values`, 1 must stand for True.", notes);
    if (source.is_borrowed && duet_raw_looks_scrambled(image, &source))
        duet_note(notes, DUET_WARNING,
                  "%s: %s looks scrambled. It is read as %zu x %zu pixels, in %s. Save it in that order, or "
                  "as .npy.",
                  field->where, field->path, image->size[0], image->size[1],
                  source.raw.by_columns ? "columns from the bottom left" : "rows from the top left");
    return DUET_OK;
}
