#include "tests/geometry/fixture.h"

#include <omp.h>
#include <png.h>
#include <signal.h>
#include <sys/stat.h>
#include <tiffio.h>
#include <unistd.h>

enum { WIDTH = 5, HEIGHT = 6 };

static bool in_letter(size_t x, size_t y) { return x < WIDTH && y < HEIGHT && is_drawn(x, y, LETTER_F); }

static void pack(uint8_t *row, size_t index, unsigned bits, uint32_t sample) {
    for (size_t bit = 0, at = index * bits; bit < bits; bit++, at++)
        row[at / 8] |= (uint8_t)((sample >> (bits - 1 - bit) & 1) << (7 - at % 8));
}

/* The letter is found both by its darkness and by its own pixel value; half a file is refused. */
static void check_noted_letter(double level, size_t note_count) {
    build(IMAGE);
    assert_cells(LETTER_F);
    ck_assert_uint_eq(notes.count, note_count);
    if (note_count) assert_contains(notes.items[0].text, "tagged WhiteIsZero, so it is read inverted");
    char lines[128];
    snprintf(lines, sizeof lines, IMAGE_WITH("solid = [%.9g];"), level);
    build(lines);
    assert_cells(LETTER_F);

    struct stat facts;
    ck_assert_int_eq(stat("image", &facts), 0);
    ck_assert_int_eq(truncate("image", facts.st_size / 2), 0);
    assert_refused(IMAGE, "cut short");
}

static void check_letter(double level) { check_noted_letter(level, 0); }

static const struct {
    int type, bits, interlace;
    uint32_t ink[4], paper[4];
    double level;
} pngs[] = {
    {PNG_COLOR_TYPE_GRAY, 1, 0, {0}, {1}, 0},
    {PNG_COLOR_TYPE_GRAY, 4, 1, {3}, {9}, 3},
    {PNG_COLOR_TYPE_GRAY, 8, 0, {0}, {1}, 0},
    {PNG_COLOR_TYPE_GRAY, 16, 1, {1000}, {1001}, 1000},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 0, {0, 204}, {0, 0}, 51},
    {PNG_COLOR_TYPE_PALETTE, 2, 0, {1}, {0}, 76},
    {PNG_COLOR_TYPE_RGB, 8, 0, {0, 0, 255}, {255, 255, 0}, 29},
    {PNG_COLOR_TYPE_RGBA, 16, 0, {300, 300, 300, 65535}, {0, 0, 0, 0}, 300},
};

START_TEST(png_is_upright) {
    FILE *file = fopen("image", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, pngs[_i].bits, pngs[_i].type, pngs[_i].interlace, 0, 0);
    if (pngs[_i].type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {255, 0, 0}}, 2);
        png_set_tRNS(png, info, (png_byte[]){0}, 1, NULL);
    }
    png_write_info(png, info);
    uint8_t pixels[HEIGHT][8 * WIDTH] = {{0}}, *rows[HEIGHT];
    const size_t channels = png_get_channels(png, info);
    for (size_t y = 0; y < HEIGHT; y++) {
        rows[y] = pixels[y];
        for (size_t i = 0; i < WIDTH * channels; i++)
            pack(rows[y], i, pngs[_i].bits,
                 (in_letter(i / channels, y) ? pngs[_i].ink : pngs[_i].paper)[i % channels]);
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    check_letter(pngs[_i].level);
}
END_TEST

typedef struct {
    double ink[4], paper[4], level;
    int photometric, bits, channels;
    bool tiled, planar, real, is_signed, sideways, big_endian;
} tiff_style;

static const tiff_style tiffs[] = {
    {{1}, {0}, 0, PHOTOMETRIC_MINISWHITE, 1, .channels = 1},
    {{255}, {0}, 0, PHOTOMETRIC_MINISWHITE, 8, 1, .tiled = true},
    {{7}, {200}, 7, PHOTOMETRIC_MINISBLACK, 8, 1, .sideways = true},
    {{2049}, {4000}, 2049, PHOTOMETRIC_MINISBLACK, 12, .channels = 1},
    {{40000}, {40001}, 40000, PHOTOMETRIC_MINISBLACK, 16, 1, .big_endian = true},
    {{-1000}, {500}, -1000, PHOTOMETRIC_MINISBLACK, 16, 1, .is_signed = true},
    {{0.1}, {0.3}, 0.1, PHOTOMETRIC_MINISBLACK, 32, 1, .real = true},
    {{1}, {0}, 76, PHOTOMETRIC_PALETTE, 4, .channels = 1},
    {{255, 0, 0}, {0, 255, 0}, 76, PHOTOMETRIC_RGB, 8, 3, .planar = true},
    {{255, 0, 0}, {0, 255, 0}, 76, PHOTOMETRIC_RGB, 8, 3, .tiled = true, .planar = true},
    {{9, 9, 9, 255}, {0, 0, 0, 0}, 9, PHOTOMETRIC_RGB, 8, .channels = 4},
};

static void fill_tiff_row(const tiff_style *style, size_t y, size_t plane, void *row) {
    const size_t channels = style->planar ? 1 : style->channels;
    for (size_t i = 0; i < HEIGHT * channels; i++) {
        const size_t x = i / channels;
        const bool ink = style->sideways ? in_letter(WIDTH - 1 - y, x) : in_letter(x, y);
        const double sample = (ink ? style->ink : style->paper)[plane + i % channels];
        if (style->real)
            ((float *)row)[i] = (float)sample;
        else if (style->bits == 16)
            ((uint16_t *)row)[i] = (uint16_t)(int)sample;
        else
            pack(row, i, style->bits, (uint32_t)sample);
    }
}

static void write_tiff_tags(TIFF *tiff, const tiff_style *style) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, style->sideways ? HEIGHT : WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, style->sideways ? WIDTH : HEIGHT);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, style->sideways ? ORIENTATION_RIGHTTOP : ORIENTATION_TOPLEFT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, style->photometric);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, style->bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, style->channels);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, style->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    if (style->real) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    if (style->is_signed) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
    if (style->channels == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    uint16_t red[16] = {65535, 65535}, others[16] = {65535};
    if (style->photometric == PHOTOMETRIC_PALETTE) TIFFSetField(tiff, TIFFTAG_COLORMAP, red, others, others);
    if (style->tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, style->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, style->tiled ? 16 : 4);
}

static void write_tiff(const tiff_style *style, int slices) {
    TIFF *tiff = TIFFOpen("image", style->big_endian ? "wb" : "wl");
    for (int slice = 0; slice < slices; slice++) {
        write_tiff_tags(tiff, style);
        for (int plane = 0; plane < (style->planar ? style->channels : 1); plane++) {
            uint8_t *rows = calloc(16, 64);
            for (size_t y = 0; y < (style->sideways ? WIDTH : HEIGHT); y++) {
                uint8_t *row = rows + y * (style->tiled ? (size_t)TIFFTileRowSize(tiff) : 64);
                fill_tiff_row(style, y, plane, row);
                if (!style->tiled) TIFFWriteScanline(tiff, row, y, plane);
            }
            if (style->tiled) TIFFWriteTile(tiff, rows, 0, 0, 0, plane);
            free(rows);
        }
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
}

START_TEST(tiff_is_upright) {
    write_tiff(&tiffs[_i], 1);
    check_noted_letter(tiffs[_i].level, tiffs[_i].photometric == PHOTOMETRIC_MINISWHITE);
}
END_TEST

START_TEST(unusable_tiffs_are_named) {
    write_tiff(&tiffs[0], 3);
    assert_refused(IMAGE, "a stack of 3 slices");
    write_tiff(&(tiff_style){{NAN}, {1}, 0, PHOTOMETRIC_MINISBLACK, 32, 1, .real = true}, 1);
    assert_refused(IMAGE, "row 1, column 1 is nan");
}
END_TEST

START_TEST(a_tiff_with_strips_missing_is_refused) {
    TIFF *tiff = TIFFOpen("image", "w");
    write_tiff_tags(tiff, &tiffs[0]);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    TIFFWriteEncodedStrip(tiff, 0, (uint8_t[4]){0}, 4);
    TIFFClose(tiff);
    assert_refused(IMAGE, "pixels are missing");
}
END_TEST

static void put_number(FILE *file, int64_t number, int bytes) {
    for (int i = 0; i < bytes; i++) fputc((int)((uint64_t)number >> (8 * i) & 255), file);
}

/* After the header come four words, which serve as a palette or as bit fields. */
static FILE *start_bmp(int width, int height, int bits, int compression, const uint32_t table[4]) {
    FILE *file = fopen("image", "wb");
    fputs("BM", file);
    const int64_t words[] = {0, 0, 70, 40, width, height, 1 + (bits << 16), compression, 0, 0, 0, 2, 0};
    for (size_t i = 0; i < DUET_COUNT(words); i++) put_number(file, words[i], 4);
    for (size_t i = 0; i < 4; i++) put_number(file, table[i], 4);
    return file;
}

static const struct {
    int bits, compression;
    bool top_down;
    uint32_t table[4], ink, paper;
} bmps[] = {
    {1, 0, false, {0xffffff, 0xff0000}, 1, 0},
    {2, 0, false, {0xffffff, 0, 0, 0xff0000}, 3, 0},
    {4, 0, true, {0xff0000, 0xffffff}, 0, 1},
    {8, 0, false, {0xff0000, 0xffffff}, 0, 1},
    {16, 0, false, {0}, 0x7c00, 0x03e0},
    {16, 3, true, {0xf800, 0x07e0, 0x001f}, 0xf800, 0x07e0},
    {24, 0, false, {0}, 0xff0000, 0x00ff00},
    {24, 0, true, {0}, 0xff0000, 0x00ff00},
    {32, 0, false, {0}, 0xff0000, 0x00ff00},
    {32, 6, false, {0xff, 0xff00, 0xff0000, 0xff000000}, 0xff0000ff, 0},
};

START_TEST(bmp_is_upright) {
    const int bits = bmps[_i].bits;
    FILE *file =
        start_bmp(WIDTH, bmps[_i].top_down ? -HEIGHT : HEIGHT, bits, bmps[_i].compression, bmps[_i].table);
    for (size_t i = 0; i < HEIGHT; i++) {
        uint8_t row[4 * WIDTH] = {0};
        for (size_t x = 0; x < WIDTH; x++) {
            const uint32_t pixel =
                in_letter(x, bmps[_i].top_down ? i : HEIGHT - 1 - i) ? bmps[_i].ink : bmps[_i].paper;
            if (bits < 8) pack(row, x, bits, pixel);
            for (int byte = 0; byte < bits / 8; byte++)
                row[x * (bits / 8) + byte] = (uint8_t)(pixel >> (8 * byte));
        }
        fwrite(row, 4, (WIDTH * bits + 31) / 32, file);
    }
    fclose(file);
    build(IMAGE_WITH("solid = [\"#ff0000\"];"));
    assert_cells(LETTER_F);
    check_letter(76);
}
END_TEST

START_TEST(run_length_bmp_is_upright) {
    /* A jump over the bottom row, two short runs, a literal row, a short run and a long one. */
    static const uint8_t codes[2][26] = {
        {0, 2, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 3, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 4, 1},
        {0, 2, 0, 1, 2, 0x10, 0, 0, 1, 0x10, 0, 0, 0, 5, 0x11, 0x10, 0, 0, 0, 0, 1, 0x11, 0, 0, 4, 0x11}};
    FILE *file = start_bmp(WIDTH, HEIGHT, _i == 0 ? 8 : 4, 1 + _i, (uint32_t[4]){0xffffff, 0});
    fwrite(codes[_i], 1, sizeof codes[_i], file);
    fwrite((uint8_t[]){0, 1}, 1, 2, file);
    fclose(file);
    build(IMAGE);
    assert_cells(LETTER_F);
    ck_assert_int_eq(truncate("image", 85), 0);
    assert_refused(IMAGE, "cut short");
}
END_TEST

START_TEST(reading_a_bmp_leaves_the_process_as_it_was) {
    FILE *file = start_bmp(2, 1, 16, 0, (uint32_t[4]){0});
    put_number(file, 0x7fff0421, 4);
    fclose(file);
    struct sigaction before, after;
    sigaction(SIGTERM, NULL, &before);
    omp_set_num_threads(37);
    build(IMAGE_WITH("solid = [255];")); /* the white of five bits */
    assert_cells(".#/");
    sigaction(SIGTERM, NULL, &after);
    ck_assert(before.sa_handler == after.sa_handler);
    ck_assert_int_eq(omp_get_max_threads(), 37);
}
END_TEST

START_TEST(netpbm_is_upright) {
    const int kind = _i;
    const bool bitmap = kind % 3 == 1;
    FILE *file = fopen("image", "wb");
    fprintf(file, "P%d\n# a comment\n%d %d%s\n", kind, WIDTH, HEIGHT, bitmap ? "" : " 4095");
    for (size_t y = 0; y < HEIGHT; y++) {
        const size_t channels = kind % 3 == 0 ? 3 : 1;
        uint8_t row[6 * WIDTH] = {0};
        for (size_t i = 0; i < WIDTH * channels; i++) {
            const bool ink = in_letter(i / channels, y);
            const unsigned sample = bitmap ? ink : ink ? 266 : 3000;
            if (kind <= 3) fprintf(file, bitmap ? "%u" : "%u\r\n", sample);
            pack(row, i, bitmap ? 1 : 16, sample);
        }
        if (kind > 3) fwrite(row, 1, bitmap ? 1 : channels * 2 * WIDTH, file);
    }
    fclose(file);
    check_letter(bitmap ? 0 : 266);
}
END_TEST

START_TEST(other_files_are_refused) {
    static const char *const files[][2] = {
        {"\xff\xd8\xff\xe0", "JPEG file is damaged or cut short"},
        {"GIF89a", "GIF format. Duet reads PNG"},
        {"\1\2\3\4", "geometry.raw_size = [2, 2]"},
        {"<html></html>\n", "no known image format"},
        {"P2 1 1 9 3\nP2 1 1 9 4\nP2 1 1 9 5\n", "a stack of 3 slices"},
        {"", "empty"},
        {"P2 2 1 9  3 10", "10 exceeds"},
        {"P2 0 0 9 ", "Width is zero"},
        {"P5 2000000 2000000 255 x", "too small for the size in its header"},
        {"P5 99999999999999999999999 1 255 x", "too large"},
    };
    for (size_t i = 0; i < DUET_COUNT(files); i++) {
        write_text("image", files[i][0]);
        assert_refused(IMAGE, files[i][1]);
        assert_contains(err.message, "case.cfg:1: geometry.image: image: ");
    }
}
END_TEST

START_TEST(absurd_sizes_are_refused_at_once) {
    fclose(start_bmp(40000, 40000, 8, 1, (uint32_t[4]){0}));
    ck_assert_int_eq(try_build(IMAGE), DUET_E_INPUT); /* for its few bytes, or for the memory */
    assert_contains(err.message, "damaged");

    FILE *file = fopen("image", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 1000000, 1000000, 8, PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", NULL, 0);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    assert_refused(IMAGE, "1000000 x 1000000 pixels needs");
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, png_is_upright, 0, DUET_COUNT(pngs));
    tcase_add_loop_test(tests, tiff_is_upright, 0, DUET_COUNT(tiffs));
    tcase_add_test(tests, unusable_tiffs_are_named);
    tcase_add_test(tests, a_tiff_with_strips_missing_is_refused);
    tcase_add_loop_test(tests, bmp_is_upright, 0, DUET_COUNT(bmps));
    tcase_add_loop_test(tests, run_length_bmp_is_upright, 0, 2);
    tcase_add_test(tests, reading_a_bmp_leaves_the_process_as_it_was);
    tcase_add_loop_test(tests, netpbm_is_upright, 1, 7);
    tcase_add_test(tests, other_files_are_refused);
    tcase_add_test(tests, absurd_sizes_are_refused_at_once);
    return true;
}
