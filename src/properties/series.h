/* Measures many images, as many side by side as threads and memory allow. */
#ifndef DUET_PROPERTIES_SERIES_H
#define DUET_PROPERTIES_SERIES_H

#include "properties/report.h"

typedef struct {
    double pixel;
    bool is_periodic, takes_every_cell;
    const char *const *overrides; /* each "KEY=VALUE", of the geometry */
    size_t override_count;
    int threads;
    void (*tell)(duet_severity severity, const char *text); /* of each note */
} duet_properties_request;

duet_status duet_properties_check_request(const duet_properties_request *request, duet_error *err);

/* Fills rows whose `image` is set. One that fails gets its `failure`, for free(), and does not stop the
 * others. Returns the status of the first that did. After a lack of memory no row is to be trusted. */
duet_status duet_properties_of_images(const duet_properties_request *request, duet_properties_row *rows,
                                      size_t count, duet_error *err);

#endif
