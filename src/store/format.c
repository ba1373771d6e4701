#include "store/format.h"

#include <inttypes.h>
#include <string.h>

void duet_put_header(duet_h5 *file, const char *content, const duet_grid *grid) {
    duet_h5_put_integer(file, "/", "format_version", DUET_FORMAT_VERSION);
    duet_h5_put_label(file, "/", "content", content);
    duet_h5_put_label(file, "/", "duet_version", DUET_VERSION);
    duet_h5_put_integer(file, "/", "nx", grid->nx);
    duet_h5_put_integer(file, "/", "ny", grid->ny);
    duet_h5_put_label(file, "/", "precision", grid->value_size == sizeof(float) ? "single" : "double");
}

/* The version comes first: a newer format may have changed everything else. */
static uint64_t check_version(duet_h5 *file) {
    if (!duet_h5_has_attribute(file, "format_version"))
        duet_h5_reject(file, DUET_E_INPUT, "it has no format_version, so Duet did not write it");
    const uint64_t version = duet_h5_get_integer(file, "/", "format_version");
    if (version > DUET_FORMAT_VERSION)
        duet_h5_reject(file, DUET_E_INPUT,
                       "its format_version is %" PRIu64 ", and Duet %s reads up to %d. Use a newer Duet",
                       version, DUET_VERSION, DUET_FORMAT_VERSION);
    return version;
}

duet_file_header duet_open_with_header(duet_h5 *file, const char *folder, const char *name,
                                       const char *content) {
    duet_h5_open(file, folder, name);
    duet_file_header header = {.version = check_version(file)};
    char label[32];
    duet_h5_get_label(file, "/", "content", label, sizeof label);
    if (strcmp(label, content) != 0)
        duet_h5_reject(file, DUET_E_INPUT, "its content is \"%s\", not \"%s\"", label, content);
    duet_h5_get_label(file, "/", "duet_version", header.release, sizeof header.release);
    duet_h5_get_label(file, "/", "precision", label, sizeof label);
    header.grid.value_size = strcmp(label, "single") == 0 ? sizeof(float) : sizeof(double);
    header.grid.nx = duet_h5_get_integer(file, "/", "nx");
    header.grid.ny = duet_h5_get_integer(file, "/", "ny");
    if (header.grid.nx == 0 || header.grid.ny == 0) duet_h5_reject(file, DUET_E_IO, "its grid has no cells");
    return header;
}
