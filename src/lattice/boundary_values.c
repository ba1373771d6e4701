#include "lattice/boundary_values.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The slot of the table that holds this signal's shared channel, or else the empty one for it. */
static uint32_t *slot_of(const duet_boundary_values *values, const duet_value *signal) {
    size_t at = (uintptr_t)signal * 0x9e3779b97f4a7c15 >> 32;
    for (;; at++) {
        uint32_t *slot = &values->shared[at % values->slot_count];
        if (*slot == 0 || values->channels[*slot - 1].signal == signal) return slot;
    }
}

static duet_status keep_table_sparse(duet_boundary_values *values, duet_error *err) {
    if (2 * values->count < values->slot_count) return DUET_OK;
    free(values->shared);
    values->slot_count = 4 * (values->count + 4);
    values->shared = duet_allocate(values->slot_count, sizeof *values->shared, "the signals", err);
    if (!values->shared) return DUET_E_MEMORY;
    for (size_t i = 0; i < values->count; i++)
        if (values->channels[i].shared) *slot_of(values, values->channels[i].signal) = (uint32_t)i + 1;
    return DUET_OK;
}

static duet_status find_channel(duet_boundary_values *values, duet_channel wanted, uint32_t *channel,
                                duet_error *err) {
    DUET_TRY(keep_table_sparse(values, err));
    uint32_t unshared = 0, *slot = wanted.shared ? slot_of(values, wanted.signal) : &unshared;
    if (*slot == 0) {
        duet_channel *channels =
            duet_grow(values->channels, values->count, &values->capacity, sizeof *channels, err);
        if (!channels) return DUET_E_MEMORY;
        values->channels = channels;
        channels[values->count++] = wanted;
        *slot = (uint32_t)values->count;
    }
    *channel = *slot;
    return DUET_OK;
}

duet_status duet_boundary_term(duet_boundary_values *values, const duet_value *signal, const double at[2],
                               double scale, double offset, duet_term *term, duet_error *err) {
    const duet_dependence dependence = duet_value_dependence(signal);
    *term = (duet_term){.factor = scale};
    if (scale == 0) return DUET_OK;
    if (!duet_varies_in_time(signal))
        term->factor *= duet_value_at(signal, at[0], at[1], 0) - offset;
    else {
        const bool shared = dependence == DUET_OF_TIME || (dependence == DUET_PRODUCT && offset == 0);
        if (shared && dependence == DUET_PRODUCT)
            term->factor *= duet_value_place_factor(signal, at[0], at[1]);
        DUET_TRY(find_channel(values, (duet_channel){signal, {at[0], at[1]}, offset, shared}, &term->channel,
                              err));
    }
    return isfinite(term->factor) ? DUET_OK : duet_undefined_signal(signal, at, 0, err);
}

void duet_boundary_values_size_ring(const duet_boundary_values *values, duet_lattice *lattice) {
    enum { MOST_ROWS = 4096, FEWEST_ROWS = 64, MOST_VALUES = 1 << 20 };
    lattice->channel_count = values->count + values->held_count + 1;
    lattice->ring_rows = values->count ? MOST_ROWS : 1;
    while (lattice->ring_rows > FEWEST_ROWS && lattice->ring_rows * lattice->channel_count > MOST_VALUES)
        lattice->ring_rows /= 2;
}

static double value_at(const duet_channel *channel, double t) {
    return channel->shared && duet_value_dependence(channel->signal) == DUET_PRODUCT
               ? duet_value_time_factor(channel->signal, t)
               : duet_value_at(channel->signal, channel->at[0], channel->at[1], t);
}

/* Bisects the step to find a jump in it. Without one, the value in its middle will do. */
static double mean_over_step(const duet_channel *channel, double t, double dt) {
    enum { HALVINGS = 40 };
    double before = value_at(channel, t - dt / 2), middle = value_at(channel, t),
           after = value_at(channel, t + dt / 2);
    double mean = 0, share = 1;
    for (int i = 0; i < HALVINGS && fabs(before + after - 2 * middle) > 0.9 * fabs(after - before); i++) {
        const double way = fabs(after - middle) > fabs(middle - before) ? 1 : -1;
        share /= 2;
        mean += share * value_at(channel, t - way * share * dt / 2);
        *(way > 0 ? &before : &after) = middle;
        t += way * share * dt / 2;
        middle = value_at(channel, t);
    }
    return mean + share * middle;
}

double duet_signal_mean(const duet_value *signal, const double at[2], double t, double dt) {
    return mean_over_step(&(duet_channel){signal, {at[0], at[1]}, .shared = false}, t, dt);
}

duet_status duet_boundary_values_fill(const duet_boundary_values *values, uint64_t frame, size_t frames,
                                      double start, double dt, double *rows, duet_error *err) {
    for (size_t row = 0; row < frames; row++) {
        const double t = start + ((double)(frame + row) + 0.5) * dt;
        *rows++ = 1;
        for (size_t i = 0; i < values->count; i++) {
            const duet_channel *channel = &values->channels[i];
            const double value = values->are_means ? mean_over_step(channel, t, dt) : value_at(channel, t);
            if (!isfinite(value)) return duet_undefined_signal(channel->signal, channel->at, t, err);
            *rows++ = value - channel->offset;
        }
        for (size_t i = 0; i < values->held_count; i++) *rows++ = values->held[i];
    }
    return DUET_OK;
}

void duet_boundary_values_free(duet_boundary_values *values) {
    free(values->channels);
    free(values->shared);
    *values = (duet_boundary_values){0};
}
