/* Seeded random frames through the recorder, read back by giflib's and libpng's decoders. */
#include <gif_lib.h>
#include <png.h>

#include "sink/recorder.h"
#include "support/check.h"
#include "support/scratch.h"

enum { FRAMES = 4, MAX_SIDE_PX = 700, TRIALS = 150 };

struct film {
    unsigned seed;
    bool is_sparse; /* two colours, in a few clumps of cells */
    struct canvas canvas;
    struct band bands[BAND_COUNT];
    uint8_t pixels[FRAMES][MAX_SIDE_PX][MAX_SIDE_PX];
};

static int below(struct film *film, int limit)
{
    return rand_r(&film->seed) % limit;
}

static void invent_canvas(struct film *film)
{
    static const int color_counts[] = {1, 2, 2, 2, 3, 4, 5, 16, 17, 128, PALETTE_MAX_COLORS};
    static const int run_sizes[] = {1, 2, 3, 4, 4, 5, 8, 16, 70};
    struct canvas *canvas = &film->canvas;
    int most_px = below(film, 3) ? MAX_SIDE_PX : 20;
    *canvas = (struct canvas){.width_px = 1 + below(film, most_px), .height_px = 1 + below(film, most_px)};
    canvas->max_distinct_rows = canvas->height_px;
    canvas->color_count = color_counts[below(film, sizeof color_counts / sizeof(int))];
    for (int i = 0; i < canvas->color_count; i++)
        canvas->colors[i] = (struct color){i, 255 - i, 7};
    for (int role = 0, top = 0; role < BAND_COUNT; top += film->bands[role++].height_px) {
        int left = canvas->height_px - top;
        int height =
            role == BAND_TITLE ? below(film, left / 4 + 1) : left - (role == BAND_BOARD) * below(film, left / 4 + 1);
        film->bands[role] =
            (struct band){top, height, below(film, 99), run_sizes[below(film, sizeof run_sizes / sizeof(int))], {0}};
    }
}

static void make_sparse(struct film *film)
{
    struct canvas *canvas = &film->canvas;
    canvas->color_count = 2;
    canvas->colors[1] = (struct color){1, 2, 3};
    canvas->cell_px = 1 + below(film, 9);
    film->bands[BAND_TITLE] = (struct band){0, 0, 0, 1, {0}};
    film->bands[BAND_BOARD] = (struct band){0, canvas->height_px, below(film, 9), canvas->cell_px, {0}};
    film->bands[BAND_FOOTER] = (struct band){canvas->height_px, 0, 0, 1, {0}};
}

/* Births, deaths and survivors side by side, in a twelfth of the squares of a coarse grid. */
static uint8_t sparse_cell(struct film *film, int x, int y)
{
    int side_px = 5 * film->canvas.cell_px;
    return (x / side_px * 7 + y / side_px * 5) % 12 == 0 && y / side_px % 3 == 0 && below(film, 4) == 0;
}

/* Repaints a share of the cells in some columns. The share varies down the picture, as it does in real ones. */
static void paint_band(struct film *film, int index, struct band *band, struct frame *frame)
{
    static const int percents[] = {0, 1, 10, 50, 100};
    int width = film->canvas.width_px, percent = 0, run_px = band->run_px;
    bool has_moved = index == 0 || (!film->is_sparse && below(film, 8) == 0);
    int left = below(film, width) * below(film, 2), right = width - below(film, width) * below(film, 2);
    band->origin_px += has_moved;
    for (int y = band->top_px; y < band->top_px + band->height_px; y++) {
        uint8_t *row = film->pixels[index][y];
        if ((y - band->top_px) % run_px) {
            memcpy(row, film->pixels[index][y - 1], width);
            frame->rows[y] = frame->rows[y - 1];
            continue;
        }
        if (y == band->top_px || below(film, 150) < run_px)
            percent = percents[below(film, sizeof percents / sizeof(int))];
        for (int x = 0; x < width; x++) {
            if (x > 0 && (x - band->origin_px) % run_px)
                row[x] = row[x - 1];
            else if (film->is_sparse)
                row[x] = index && below(film, 4) == 0 ? film->pixels[index - 1][y][x] : sparse_cell(film, x, y);
            else if (x >= left && x < right && below(film, 100) < percent)
                row[x] = below(film, film->canvas.color_count);
            else
                row[x] = index ? film->pixels[index - 1][y][x] : 0;
        }
        uint8_t *stored = memset(frame->storage + y * frame->stride, 0xff, frame->stride);
        frame->rows[y] = memcpy(stored, row, width);
    }
}

static void record(struct film *film, int threads)
{
    struct lifegen_error error;
    struct host host = {.threads = threads};
    struct recording recording = {&film->canvas,       .host = &host,        .frames = FRAMES,
                                  .fps_numerator = 30, .fps_denominator = 1, .columns = 1};
    struct destination destinations[] = {
        {sink_type_for("a.gif", NULL, false, &error), "a.gif", {"lifegen", NULL}},
        {sink_type_for("%d.png", NULL, false, &error), "%d.png", {"lifegen", NULL}},
    };
    struct recorder *recorder = recorder_open(destinations, 2, &recording, false, &error);
    assert_succeeds(recorder);
    for (int index = 0; index < FRAMES; index++) {
        struct frame *frame = recorder_next(recorder, &error);
        assert_succeeds(frame);
        frame->index = index;
        for (int role = 0; role < BAND_COUNT; role++) {
            paint_band(film, index, &film->bands[role], frame);
            frame->bands[role] = film->bands[role];
        }
        assert_succeeds(recorder_submit(recorder, &error));
    }
    assert_succeeds(recorder_finish(recorder, NULL, &error) && recorder_commit(recorder, &error));
    recorder_free(recorder);
}

static void assert_shows(const struct film *film, int index, uint8_t (*screen)[MAX_SIDE_PX])
{
    for (int y = 0; y < film->canvas.height_px; y++)
        assert_int_equal(memcmp(screen[y], film->pixels[index][y], film->canvas.width_px), 0);
}

/* Returns how many frames are interlaced, as the sparse coder's are. */
static int check_gif(const struct film *film, uint8_t (*screen)[MAX_SIDE_PX])
{
    GifFileType *file = DGifOpenFileName("a.gif", NULL);
    assert_int_equal(DGifSlurp(file), GIF_OK);
    assert_int_equal(file->ImageCount, FRAMES);
    int interlaced_count = 0;
    for (int index = 0; index < FRAMES; index++) {
        const GifImageDesc *area = &file->SavedImages[index].ImageDesc;
        interlaced_count += area->Interlace;
        const uint8_t *pixel = file->SavedImages[index].RasterBits;
        GraphicsControlBlock control;
        assert_int_equal(DGifSavedExtensionToGCB(file, index, &control), GIF_OK);
        for (int y = area->Top; y < area->Top + area->Height; y++)
            for (int x = area->Left; x < area->Left + area->Width; x++, pixel++)
                screen[y][x] = *pixel == control.TransparentColor ? screen[y][x] : *pixel;
        assert_shows(film, index, screen);
    }
    DGifCloseFile(file, NULL);
    return interlaced_count;
}

static void check_pngs(const struct film *film, uint8_t (*screen)[MAX_SIDE_PX])
{
    for (int index = 0; index < FRAMES; index++) {
        png_image image = {.version = PNG_IMAGE_VERSION};
        struct color colors[256];
        assert_true(png_image_begin_read_from_file(&image, (char[]){(char)('0' + index), '.', 'p', 'n', 'g', 0}));
        image.format = PNG_FORMAT_RGB_COLORMAP;
        assert_true(png_image_finish_read(&image, NULL, screen, MAX_SIDE_PX, colors));
        assert_memory_equal(colors, film->canvas.colors, film->canvas.color_count * sizeof *colors);
        assert_shows(film, index, screen);
    }
}

TEST(random_frames_read_back_pixel_for_pixel)
{
    static struct film film;
    static uint8_t screen[MAX_SIDE_PX][MAX_SIDE_PX];
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        film.seed = trial;
        invent_canvas(&film);
        record(&film, 1 + (int)trial % 3);
        check_gif(&film, memset(screen, 0xff, sizeof screen));
        check_pngs(&film, screen);
    }
}

TEST(sparse_frames_read_back_pixel_for_pixel)
{
    static struct film film = {.is_sparse = true};
    static uint8_t screen[MAX_SIDE_PX][MAX_SIDE_PX];
    int interlaced_count = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        film.seed = trial;
        invent_canvas(&film);
        make_sparse(&film);
        record(&film, 1);
        interlaced_count += check_gif(&film, memset(screen, 0xff, sizeof screen));
    }
    assert_in_range(interlaced_count, TRIALS / 2, TRIALS * FRAMES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(random_frames_read_back_pixel_for_pixel),
        scratch_test(sparse_frames_read_back_pixel_for_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
