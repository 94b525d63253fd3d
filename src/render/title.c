#include "render/title.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/font.h"

enum { MIN_FONT_PX = 9 };

struct title {
    cell_count first_population;
    const char *template;
    const char *rule, *seed, *name;
    bool shows_population;
    struct font *font, *own_font; /* the second is NULL if the scene keeps it */
    int digit_px;
    struct rect box;
    int room_px;
    struct line line, line_before;
    int left_before_px;
    uint8_t *shades;  /* room for a stencil as large as the box */
    uint8_t *indexes; /* the box as last drawn, in the same allocation */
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
    size_t size = rect_width(title->box) * rect_height(title->box);
    title->shades = allocate(2, size, error);
    if (!title->shades)
        return false;
    title->indexes = memset(title->shades + size, palette->text.index[0], size);
    struct font **kept = scene->title_font ? scene->title_font : &title->own_font;
    if (!*kept)
        *kept = font_open(look->font_file, size_px, error);
    title->font = *kept;
    return title->font && font_resize(title->font, size_px, error) && check_glyphs(title, scene->start->host, error) &&
           shrink_to_fit(title, scene, size_px, error);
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
    font_free(title->own_font);
    line_free(&title->line);
    line_free(&title->line_before);
    free(title->shades);
    free(title);
}

/* Where even the smallest type is too wide, the middle gives way, since counters tend to be at the ends. */
static bool typeset_to_fit(struct title *title, const char *whole, struct lifegen_error *error)
{
    char text[FRAME_TITLE_BYTES];
    size_t length = strlen(whole);
    size_t kept = length;
    append(text, 0, whole, length);
    while (font_typeset(title->font, text, &title->line, error)) {
        if (title->line.width_px <= title->room_px || kept == 0)
            return true;
        kept = kept * title->room_px / title->line.width_px;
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

static struct rect ink_of(const struct line *line, size_t index, int left_px, int middle_px)
{
    return index < line->count ? rect_moved(line->letters[index].ink, left_px, middle_px) : (struct rect){0};
}

/* From frame to frame only a digit or two differ, so only their part of the picture is drawn again. Returns all that
 * has ink. */
static struct rect redraw(struct title *title, int left_px, const struct ramp *ramp)
{
    const struct line *line = &title->line;
    const struct line *before = &title->line_before;
    struct rect whole = {0, 0, title->room_px, (int64_t)rect_height(title->box)};
    int middle_px = (int)whole.bottom * 53 / 100;
    struct rect inked = {0};
    struct rect stale = {0};
    for (size_t i = 0; i < line->count || i < before->count; i++) {
        struct rect now = ink_of(line, i, left_px, middle_px);
        struct rect then = ink_of(before, i, title->left_before_px, middle_px);
        inked = rect_union(inked, now);
        if (!rect_equal(now, then) || (!rect_is_empty(now) && line->letters[i].shades != before->letters[i].shades))
            stale = rect_union(stale, rect_union(now, then));
    }
    stale = rect_intersection(stale, whole);
    struct stencil stencil = {title->shades, (int)rect_width(stale), (int)rect_height(stale)};
    memset(stencil.pixels, 0, rect_width(stale) * rect_height(stale));
    line_draw(line, stencil, left_px - (int)stale.left, middle_px - (int)stale.top);
    const uint8_t *shade = stencil.pixels;
    for (int64_t y = stale.top; y < stale.bottom; y++) {
        uint8_t *row = title->indexes + y * whole.right;
        for (int64_t x = stale.left; x < stale.right; x++)
            row[x] = ramp->index[*shade++];
    }

    struct line spare = title->line_before;
    title->line_before = title->line;
    title->line = spare;
    title->left_before_px = left_px;
    return rect_intersection(inked, whole);
}

bool title_paint(struct title *title, struct universe *universe, struct easel *easel, struct lifegen_error *error)
{
    cell_count population = 0;
    if (title->shows_population && !universe_population(universe, &population, error))
        return false;
    expand(title, universe->generation, population, easel->frame->title);
    if (!title->font)
        return true;

    if (!typeset_to_fit(title, easel->frame->title, error))
        return false;
    int spare_px = title->room_px - title->line.width_px;
    int left_px = max_int(0, min_int(spare_px, (spare_px + steadying_shift_px(title, population)) / 2));
    struct rect inked = redraw(title, left_px, &easel->palette->text);
    for (int64_t y = inked.top; y < inked.bottom; y++) {
        uint8_t *row = easel_take_row(easel);
        memcpy(row + title->box.left, title->indexes + y * title->room_px, title->room_px);
        easel_show_row(easel, row,
                       rect_moved((struct rect){0, y, title->room_px, y + 1}, title->box.left, title->box.top));
    }
    return true;
}
