#include "cli/terminal_screen.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Outside the board, the terminal keeps its own colours. */
enum { OUTSIDE = PALETTE_MAX_COLORS, BLANK = OUTSIDE << 8 | OUTSIDE };

static int mark_columns(const struct screen *screen)
{
    return screen->style == STYLE_EMOJI ? 2 : 1;
}

static int mark_height_px(const struct screen *screen)
{
    return screen->style == STYLE_BLOCKS ? 2 : 1;
}

bool screen_reset(struct screen *screen, struct terminal_size size, struct buffer *out, struct lifegen_error *error)
{
    screen_free(screen);
    screen->width_px = screen->columns = max_int(1, size.columns / mark_columns(screen));
    screen->rows = max_int(1, size.rows - 1);
    screen->height_px = screen->rows * mark_height_px(screen);
    screen->pen = BLANK;
    screen->marks = allocate((size_t)screen->columns * screen->rows, sizeof *screen->marks, error);
    if (!screen->marks)
        return false;
    memset(screen->marks, OUTSIDE, (size_t)screen->columns * screen->rows * sizeof *screen->marks);
    buffer_append_text(out, "\033[m\033[2J");
    return true;
}

void screen_free(struct screen *screen)
{
    free(screen->marks);
    screen->marks = NULL;
}

static int pixel_at(const struct screen *screen, const struct frame *frame, int x, int y)
{
    if (!rect_contains(frame->canvas->board, (struct rect){x, y, x + 1, y + 1}))
        return OUTSIDE;
    return screen->has_color ? frame->rows[y][x] : frame->rows[y][x] != 0;
}

/* `layer` is 3 for the foreground and 4 for the background. */
static void append_color(const struct canvas *canvas, int layer, int index, struct buffer *out)
{
    if (index == OUTSIDE)
        buffer_printf(out, "\033[%d9m", layer);
    else
        buffer_printf(out, "\033[%d8;2;%d;%d;%dm", layer, canvas->colors[index].red, canvas->colors[index].green,
                      canvas->colors[index].blue);
}

static void set_pen(struct screen *screen, const struct canvas *canvas, int ink, int paper, struct buffer *out)
{
    if (ink != screen->pen >> 8)
        append_color(canvas, 3, ink, out);
    if (paper != (screen->pen & 0xff))
        append_color(canvas, 4, paper, out);
    screen->pen = ink << 8 | paper;
}

/* Of the ways to draw two colours, takes the one that changes the pen least. */
static void append_half_blocks(struct screen *screen, const struct canvas *canvas, int upper, int lower,
                               struct buffer *out)
{
    int ink = screen->pen >> 8;
    int paper = screen->pen & 0xff;
    if (upper == lower) {
        bool is_inked = upper == ink && upper != OUTSIDE;
        set_pen(screen, canvas, ink, is_inked ? paper : upper, out);
        buffer_append_text(out, is_inked ? "█" : " ");
    } else if (lower != OUTSIDE && (upper == OUTSIDE || upper == paper || lower == ink)) {
        set_pen(screen, canvas, lower, upper, out);
        buffer_append_text(out, "▄");
    } else {
        set_pen(screen, canvas, upper, lower, out);
        buffer_append_text(out, "▀");
    }
}

static void append_mark(struct screen *screen, const struct canvas *canvas, uint16_t mark, struct buffer *out)
{
    static const char *const plain_blocks[] = {" ", "▄", "▀", "█"};
    int upper = mark >> 8;
    int lower = mark & 0xff;
    if (screen->style == STYLE_EMOJI)
        buffer_append_text(out, upper == OUTSIDE ? "  " : upper ? "⬛" : "⬜");
    else if (screen->style == STYLE_ASCII)
        buffer_append_byte(out, upper == 1 ? '#' : ' ');
    else if (screen->has_color)
        append_half_blocks(screen, canvas, upper, lower, out);
    else
        buffer_append_text(out, plain_blocks[2 * (upper == 1) + (lower == 1)]);
}

void screen_draw(struct screen *screen, const struct frame *frame, int left, int top, struct buffer *out)
{
    uint16_t *shown = screen->marks;
    for (int row = 0; row < screen->rows; row++) {
        int y = top + row * mark_height_px(screen);
        int cursor = -1;
        for (int column = 0; column < screen->columns; column++, shown++) {
            uint16_t mark = pixel_at(screen, frame, left + column, y) << 8 |
                            pixel_at(screen, frame, left + column, y + mark_height_px(screen) - 1);
            if (mark == *shown)
                continue;
            if (column != cursor)
                buffer_printf(out, "\033[%d;%dH", row + 1, column * mark_columns(screen) + 1);
            append_mark(screen, frame->canvas, mark, out);
            *shown = mark;
            cursor = column + 1;
        }
    }
    set_pen(screen, frame->canvas, OUTSIDE, OUTSIDE, out);
}

void screen_print(struct screen *screen, const struct canvas *canvas, struct buffer *out)
{
    for (int row = 0; row < screen->rows; row++) {
        const uint16_t *marks = screen->marks + (size_t)row * screen->columns;
        int end = screen->columns;
        while (end > 0 && marks[end - 1] == BLANK)
            end--;
        for (int column = 0; column < end; column++)
            append_mark(screen, canvas, marks[column], out);
        set_pen(screen, canvas, OUTSIDE, OUTSIDE, out);
        if (end > 0)
            buffer_append_byte(out, '\n');
    }
}
