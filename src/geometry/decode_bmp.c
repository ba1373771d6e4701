/* BMP, by GraphicsMagick. It is loaded on first use, since its codecs would double every command's start-up.
 */
#include "geometry/decoders.h"

#include "base/late_library.h"
#include "base/memory.h"
#include "base/path.h"
#include "geometry/bmp_header.h"

#include <magick/api.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#define FUNCTIONS(each)                                                                                      \
    each(InitializeMagickEx) each(GetExceptionInfo) each(DestroyExceptionInfo) each(CloneImageInfo)          \
        each(DestroyImageInfo) each(BlobToImage) each(AcquireImagePixels) each(DestroyImageList)

static struct {
    FUNCTIONS(DUET_DECLARE_FUNCTION)
    bool is_ready;
    duet_error failure;
} loaded;

static void load(void) {
    void *library = dlopen(DUET_MAGICK_LIBRARY, RTLD_LAZY);
    bool found = library;
    FUNCTIONS(DUET_LOOK_UP_FUNCTION)
    duet_error_set(&loaded.failure,
                   "BMP is read by GraphicsMagick (%s). Install it, or save the picture as PNG.",
                   found ? "which does not start" : dlerror());
    if (!found) return;
    /* It sets OpenMP up for itself. */
    const int threads = omp_get_max_threads(), levels = omp_get_max_active_levels();
    ExceptionInfo exception;
    loaded.GetExceptionInfo(&exception);
    loaded.is_ready = loaded.InitializeMagickEx(NULL, MAGICK_OPT_NO_SIGNAL_HANDER, &exception) == MagickPass;
    loaded.DestroyExceptionInfo(&exception);
    omp_set_num_threads(threads);
    omp_set_max_active_levels(levels);
}

typedef struct {
    duet_bitmap bitmap;
    ImageInfo *info;
    ExceptionInfo exception;
    Image *picture;
} bmp_reader;

/* GraphicsMagick fills a short sample up with zeros, which would leave the white of a 16-bit file at 247. */
static duet_status copy_pixels(bmp_reader *reader, duet_image *image) {
    const int *bits = reader->bitmap.bits;
    for (size_t y = 0; y < image->size[1]; y++) {
        const long from = (long)(reader->bitmap.upside_down ? image->size[1] - 1 - y : y);
        const PixelPacket *row =
            loaded.AcquireImagePixels(reader->picture, 0, from, image->size[0], 1, &reader->exception);
        if (!row) return DUET_E_INPUT;
        for (size_t x = 0; x < image->size[0]; x++) {
            const Quantum stored[4] = {row[x].red, row[x].green, row[x].blue,
                                       reader->picture->matte ? MaxRGB - row[x].opacity : MaxRGB};
            double samples[4];
            for (int c = 0; c < 4; c++)
                samples[c] =
                    floor(255.0 * (stored[c] >> (QuantumDepth - bits[c])) / ((1 << bits[c]) - 1) + 0.5);
            duet_image_put(image, y * image->size[0] + x, samples, samples[3] / 255);
        }
    }
    return DUET_OK;
}

static duet_status decode(bmp_reader *reader, bool header_only, duet_error *err) {
    if (reader->picture) loaded.DestroyImageList(reader->picture);
    reader->info->ping = header_only;
    reader->info->subrange = 1; /* without which it would not stop at the header */
    reader->picture =
        loaded.BlobToImage(reader->info, reader->bitmap.bytes, reader->bitmap.size, &reader->exception);
    if (reader->picture && reader->exception.severity < ErrorException) return DUET_OK;
    return duet_image_damaged(err, "BMP",
                              reader->exception.reason ? reader->exception.reason : "it has no pixels");
}

static duet_status read_pixels(bmp_reader *reader, duet_image *image, duet_error *err) {
    if (!reader->info) return duet_fail(err, DUET_E_MEMORY, "no memory for the BMP reader");
    snprintf(reader->info->magick, sizeof reader->info->magick, "BMP");
    snprintf(reader->info->filename, sizeof reader->info->filename, "BMP:");
    DUET_TRY(decode(reader, true, err));
    *image =
        (duet_image){.size = {reader->picture->columns - reader->bitmap.spare_columns, reader->picture->rows},
                     .white = 255};
    const size_t pixel_bytes = sizeof(PixelPacket) + sizeof(uint32_t); /* and its copy of the file's */
    DUET_TRY(duet_image_allocate(image, true, duet_size_product(image->size[0] * pixel_bytes, image->size[1]),
                                 err));
    DUET_TRY(decode(reader, false, err));
    return copy_pixels(reader, image) == DUET_OK ? DUET_OK
                                                 : duet_image_damaged(err, "BMP", "rows are missing");
}

duet_status duet_decode_bmp(const duet_image_file *file, duet_image *image, duet_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!loaded.is_ready) return duet_fail(err, DUET_E_INPUT, "%s", loaded.failure.message);
    bmp_reader reader = {0};
    char *bytes;
    size_t size;
    DUET_TRY(duet_read_file(file->path, UINT32_MAX, &bytes, &size, err));
    const duet_status spelt = duet_bmp_spell_out((uint8_t *)bytes, size, &reader.bitmap, err);
    free(bytes);
    DUET_TRY(spelt);
    reader.info = loaded.CloneImageInfo(NULL);
    loaded.GetExceptionInfo(&reader.exception);
    const duet_status status = read_pixels(&reader, image, err);
    if (reader.picture) loaded.DestroyImageList(reader.picture);
    if (reader.info) loaded.DestroyImageInfo(reader.info);
    loaded.DestroyExceptionInfo(&reader.exception);
    free(reader.bitmap.bytes);
    return status;
}
