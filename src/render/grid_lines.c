#include "render/grid_lines.h"

#include <math.h>

/* The pixel of a grid line, counted like the cells; the line after the last cell closes the board from inside. */
static int64_t grid_line_px(int64_t line, double skip, double cell_px, int64_t start_px, int64_t end_px)
{
    int64_t pixel = start_px + (int64_t)floor(((double)line - skip) * cell_px + 0.5);
    return pixel == end_px ? end_px - 1 : pixel;
}

void grid_lines_paint(const struct projection *projection, struct easel *easel)
{
    struct frame *frame = easel->frame;
    struct rect area = projection->area;
    uint8_t color = easel->palette->grid;
    uint8_t *lines = easel_take_row(easel);
    /* At first `lines` marks the columns of the upright lines. */
    memset(lines, 0, area.right);
    for (int64_t line = 0; line <= (int64_t)rect_width(projection->blocks); line++) {
        int64_t x = grid_line_px(line, projection->skip_x, projection->block_px, area.left, area.right);
        if (x >= area.left && x < area.right)
            lines[x] = UINT8_MAX;
    }
    for (int64_t y = area.top; y < area.bottom; y++) {
        if (y > area.top && frame->rows[y] == frame->rows[y - 1])
            continue;
        uint8_t *row = frame->storage + (frame->rows[y] - frame->storage);
        for (int64_t x = area.left; x < area.right; x++)
            row[x] = (row[x] & ~lines[x]) | (color & lines[x]);
    }
    memset(lines, color, area.right);
    for (int64_t line = 0; line <= (int64_t)rect_height(projection->blocks); line++) {
        int64_t y = grid_line_px(line, projection->skip_y, projection->block_px, area.top, area.bottom);
        if (y >= area.top && y < area.bottom)
            easel_show_row(easel, lines, (struct rect){area.left, y, area.right, y + 1});
    }
}
