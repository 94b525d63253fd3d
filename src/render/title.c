#include "render/title.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/font.h"

enum { MIN_FONT_PX = 9, PIECE_PX = 16 };

struct title {
    const char *template;
    const char *rule, *seed, *name;
    bool shows_population;
    cell_count first_population;
    struct font *font;
    int digit_px;
    struct rect box;
    int room_px;
    struct stencil stencil;           /* a whole number of pieces wide */
    uint8_t *shades_before, *indexes; /* laid out like the stencil, and in its allocation */
};

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Cuts overlong text between two characters. */
static size_t append(char *text, size_t length, const char *more, size_t count)
{
    if (count > FRAME_TITLE_BYTES - 1 - length) {
        count = FRAME_TITLE_BYTES - 1 - length;
        while (count && is_continuation(more[count]))
            count--;
    }
    memcpy(text + length, more, count);
    text[length + count] = '\0';
    return length + count;
}

static void expand(const struct title *title, int64_t generation, cell_count population, char *text)
{
    struct count_text numbers[] = {count_to_text(generation), count_to_text(population)};
    const char *fields[][2] = {{"{gen}", numbers[0].digits},
                               {"{pop}", numbers[1].digits},
                               {"{rule}", title->rule},
                               {"{seed}", title->seed},
                               {"{name}", title->name}};
    size_t length = append(text, 0, "", 0);
    for (const char *cursor = title->template; *cursor;) {
        size_t field = 0;
        while (field < COUNT_OF(fields) && strncmp(cursor, fields[field][0], strlen(fields[field][0])) != 0)
            field++;
        if (field < COUNT_OF(fields)) {
            length = append(text, length, fields[field][1], strlen(fields[field][1]));
            cursor += strlen(fields[field][0]);
        } else {
            size_t count = 1 + strcspn(cursor + 1, "{");
            length = append(text, length, cursor, count);
            cursor += count;
        }
    }
    text_make_printable(text);
}

/* What the user typed must be drawable. A pattern's own name should not stop the run. */
static bool check_glyphs(const struct title *title, const struct host *host, struct lifegen_error *error)
{
    char text[FRAME_TITLE_BYTES];
    struct title nameless = *title;
    nameless.name = "";
    expand(&nameless, 1234567890, 1234567890, text);
    if (!font_check(title->font, text, error))
        return fail_within(error, "cannot draw the title: ");
    struct lifegen_error missing;
    expand(title, 0, 0, text);
    if (!font_check(title->font, text, &missing))
        host_notice(host, "the title leaves out part of the name: %s", missing.message);
    return true;
}

static bool shrink_to_fit(struct title *title, const struct scene *scene, int size_px, struct lifegen_error *error)
{
    const struct grid *grid = &scene->start->grid;
    cell_count population = title->first_population;
    if (scene->timeline->frames > 1 && grid_is_bounded(grid))
        population = (cell_count)grid->width * grid->height;
    else if (scene->timeline->frames > 1 && population < UINT64_MAX)
        population = (population + 1) * 10000;
    char text[FRAME_TITLE_BYTES];
    expand(title, scene->start->generation + scene->timeline->generations, population, text);
    for (;;) {
        int width = 0;
        if (!font_measure(title->font, text, &width, error))
            return false;
        if (width <= title->room_px || size_px <= MIN_FONT_PX)
            break;
        size_px = max_int(MIN_FONT_PX, (int)((int64_t)size_px * title->room_px / width));
        if (!font_resize(title->font, size_px, error))
            return false;
    }
    int ten_digits_px = 0;
    bool measured = font_measure(title->font, "0000000000", &ten_digits_px, error);
    title->digit_px = ten_digits_px / 10;
    return measured;
}

static bool prepare_drawing(struct title *title, const struct look *look, const struct scene *scene, int size_px,
                            const struct palette *palette, struct lifegen_error *error)
{
    if (title->shows_population && !universe_population(scene->start, &title->first_population, error))
        return false;
    title->room_px = (int)rect_width(title->box);
    title->stencil =
        (struct stencil){NULL, (int)ceiling_divide(title->room_px, PIECE_PX) * PIECE_PX, (int)rect_height(title->box)};
    size_t size = (size_t)title->stencil.width_px * title->stencil.height_px;
    title->stencil.pixels = allocate(3, size, error);
    if (!title->stencil.pixels)
        return false;
    title->shades_before = title->stencil.pixels + size;
    title->indexes = memset(title->shades_before + size, palette->text.index[0], size);
    title->font = font_open(look->font_file, size_px, error);
    return title->font && check_glyphs(title, scene->start->host, error) && shrink_to_fit(title, scene, size_px, error);
}

struct title *title_open(const struct look *look, const struct scene *scene, const struct layout *layout,
                         const struct palette *palette, struct lifegen_error *error)
{
    struct title *title = allocate(1, sizeof *title, error);
    if (!title)
        return NULL;
    title->template = look->title ? look->title : "";
    title->rule = scene->start->rule->text;
    title->seed = scene->seed ? scene->seed : "";
    title->name = scene->name ? scene->name : "";
    title->shows_population = strstr(title->template, "{pop}") != NULL;
    title->box = layout->title;
    if (rect_is_empty(title->box) || prepare_drawing(title, look, scene, layout->font_px, palette, error))
        return title;
    title_free(title);
    return NULL;
}

void title_free(struct title *title)
{
    if (!title)
        return;
    font_free(title->font);
    free(title->stencil.pixels);
    free(title);
}

/* Where even the smallest type is too wide, the middle gives way, since counters tend to be at the ends. */
static bool shorten_to_fit(struct title *title, const char *whole, char *text, int *width, struct lifegen_error *error)
{
    size_t length = strlen(whole);
    size_t kept = length;
    append(text, 0, whole, length);
    while (font_measure(title->font, text, width, error)) {
        if (*width <= title->room_px || kept == 0)
            return true;
        kept = kept * title->room_px / *width;
        size_t head = kept / 2;
        size_t tail = length - kept / 2;
        while (is_continuation(whole[head]))
            head--;
        while (is_continuation(whole[tail]))
            tail++;
        append(text, append(text, append(text, 0, whole, head), "...", 3), whole + tail, length - tail);
    }
    return false;
}

/* A population may hover round a power of ten. So that the text does not then shake, the first digit gained or lost
 * moves only the nearer end of the line. */
static int steadying_shift_px(const struct title *title, cell_count population)
{
    if (!title->shows_population)
        return 0;
    int gained =
        (int)strlen(count_to_text(population).digits) - (int)strlen(count_to_text(title->first_population).digits);
    const char *field = strstr(title->template, "{pop}");
    bool is_near_start = (size_t)(field - title->template) < strlen(field + strlen("{pop}"));
    return max_int(-1, min_int(1, gained)) * (is_near_start ? -title->digit_px : title->digit_px);
}

/* From frame to frame only a digit or two differ, so only those pieces of a row are turned into palette indexes. */
static void update_row(const uint8_t *shades, uint8_t *shades_before, uint8_t *indexes, int width,
                       const struct ramp *ramp)
{
    for (int start = 0; start < width; start += PIECE_PX) {
        if (memcmp(shades + start, shades_before + start, PIECE_PX) == 0)
            continue;
        memcpy(shades_before + start, shades + start, PIECE_PX);
        for (int x = start; x < start + PIECE_PX; x++)
            indexes[x] = ramp->index[shades[x]];
    }
}

/* Also wipes the stencil for the next frame. */
static void transfer(struct title *title, struct easel *easel)
{
    int width = title->stencil.width_px;
    for (int y = 0; y < title->stencil.height_px; y++) {
        size_t offset = (size_t)y * width;
        uint8_t *shades = title->stencil.pixels + offset;
        if (!shades[0] && memcmp(shades, shades + 1, width - 1) == 0)
            continue;
        update_row(shades, title->shades_before + offset, title->indexes + offset, width, &easel->palette->text);
        memset(shades, 0, width);
        struct rect box = title->box;
        uint8_t *row = easel_take_row(easel);
        memcpy(row + box.left, title->indexes + offset, rect_width(box));
        easel_show_row(easel, row, (struct rect){box.left, box.top + y, box.right, box.top + y + 1});
    }
}

bool title_paint(struct title *title, struct universe *universe, struct easel *easel, struct lifegen_error *error)
{
    cell_count population = 0;
    if (title->shows_population && !universe_population(universe, &population, error))
        return false;
    expand(title, universe->generation, population, easel->frame->title);
    if (!title->font)
        return true;

    char text[FRAME_TITLE_BYTES];
    int width = 0;
    if (!shorten_to_fit(title, easel->frame->title, text, &width, error))
        return false;
    int room = title->room_px;
    int left = max_int(0, min_int(room - width, (room - width + steadying_shift_px(title, population)) / 2));
    if (!font_draw(title->font, text, title->stencil, left, title->stencil.height_px * 53 / 100, error))
        return false;
    transfer(title, easel);
    return true;
}
