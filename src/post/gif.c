#include "post/gif.h"

#include "base/memory.h"
#include "store/disk.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNCHANGED = DUET_PALETTE_SIZE, INDEX_BITS = 8 };

static int write_bytes(GifFileType *encoder, const GifByteType *bytes, int count) {
    return (int)fwrite(bytes, 1, (size_t)count, encoder->UserData);
}

static duet_status failure(const duet_gif *gif, int code, duet_error *err) {
    if (ferror(gif->stream)) return duet_disk_failure("write", gif->path, err);
    return duet_fail(err, DUET_E_IO, "cannot write %s: %s", gif->path, GifErrorString(code));
}

static bool put_header(const duet_gif *gif, int width, int height) {
    GifColorType colours[1 << INDEX_BITS] = {0};
    for (size_t i = 0; i < gif->palette->count; i++) {
        const uint32_t rgb = gif->palette->colours[i];
        colours[i] = (GifColorType){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255};
    }
    const ColorMapObject map = {DUET_COUNT(colours), INDEX_BITS, false, colours};
    static const char application[] = "NETSCAPE2.0", loop_for_ever[] = {1, 0, 0};
    GifFileType *encoder = gif->encoder;
    EGifSetGifVersion(encoder, true);
    return EGifPutScreenDesc(encoder, width, height, INDEX_BITS, 0, &map) &&
           EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(encoder, sizeof application - 1, application) &&
           EGifPutExtensionBlock(encoder, sizeof loop_for_ever, loop_for_ever) &&
           EGifPutExtensionTrailer(encoder);
}

static duet_status begin(duet_gif *gif, int width, int height, duet_error *err) {
    gif->shown = duet_allocate((size_t)height, (size_t)width, "an animation", err);
    gif->row = duet_allocate(1, (size_t)width, "an animation", err);
    if (!gif->shown || !gif->row) return DUET_E_MEMORY;
    memset(gif->shown, UNCHANGED, (size_t)height * (size_t)width); /* which no pixel matches */
    int code = 0;
    if (!(gif->encoder = EGifOpen(gif->stream, write_bytes, &code))) return failure(gif, code, err);
    return put_header(gif, width, height) ? DUET_OK : failure(gif, gif->encoder->Error, err);
}

static bool put_control(const duet_gif *gif) {
    const GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                          .DelayTime = (int)lround(100 / gif->frames_a_second),
                                          .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    return EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, bytes),
                            bytes);
}

/* Pixels that stay as they were are transparent, which packs far better. */
static bool put_row(const duet_gif *gif, const unsigned char *pixels, size_t y, size_t width) {
    uint8_t *shown = gif->shown + y * width;
    for (size_t x = 0; x < width; x++) {
        uint32_t rgb;
        memcpy(&rgb, pixels + x * sizeof rgb, sizeof rgb);
        const uint8_t index = duet_palette_nearest(gif->palette, rgb);
        gif->row[x] = index == shown[x] ? UNCHANGED : index;
        shown[x] = index;
    }
    return EGifPutLine(gif->encoder, gif->row, (int)width);
}

duet_status duet_gif_add(duet_gif *gif, cairo_surface_t *image, duet_error *err) {
    const int width = cairo_image_surface_get_width(image), height = cairo_image_surface_get_height(image);
    if (!gif->encoder) DUET_TRY(begin(gif, width, height, err));
    const unsigned char *pixels = cairo_image_surface_get_data(image);
    const size_t stride = (size_t)cairo_image_surface_get_stride(image);
    bool written = put_control(gif) && EGifPutImageDesc(gif->encoder, 0, 0, width, height, false, NULL);
    for (size_t y = 0; written && y < (size_t)height; y++)
        written = put_row(gif, pixels + y * stride, y, (size_t)width);
    return written ? DUET_OK : failure(gif, gif->encoder->Error, err);
}

duet_status duet_gif_finish(duet_gif *gif, duet_status earlier, duet_error *err) {
    int code = 0;
    const bool closed = !gif->encoder || EGifCloseFile(gif->encoder, &code);
    free(gif->shown);
    free(gif->row);
    return earlier != DUET_OK || closed ? earlier : failure(gif, code, err);
}
