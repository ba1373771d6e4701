/* Where the contour of a black and white image lies, judged by the steps of its staircase. */
#ifndef DUET_GEOMETRY_CONTOUR_FIT_H
#define DUET_GEOMETRY_CONTOUR_FIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A face between a fluid pixel and a solid one. */
typedef struct {
    size_t pixel;    /* the fluid one */
    uint32_t run;    /* how many faces in line it is one of */
    int8_t ex, ey;   /* towards the solid one */
    bool has_corner; /* between it and the next */
    bool is_straight;
} duet_pixel_face;

/* Faces in the order of duet_next_face. A closed chain starts at a turn. */
typedef struct {
    duet_pixel_face *faces;
    ptrdiff_t count;
    bool is_closed;
} duet_face_chain;

/* NULL past an end. */
static inline duet_pixel_face *duet_face_at(const duet_face_chain *chain, ptrdiff_t i) {
    if (i >= 0 && i < chain->count) return &chain->faces[i];
    return chain->is_closed ? &chain->faces[(i % chain->count + chain->count) % chain->count] : NULL;
}

/* Tells true corners and straight walls from the steps of a slope. */
void duet_find_corners(const duet_face_chain *chain);

/* How far past face i the wall lies, towards the solid pixel's centre. */
double duet_fit_wall(const duet_face_chain *chain, ptrdiff_t i);

#endif
