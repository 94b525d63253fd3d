#include "render/grid_lines.h"

#include <math.h>

enum { GROUP_PX = 16 };

/* The pixel of a grid line, counted like the cells; the line after the last cell closes the board from inside. */
static int64_t grid_line_px(int64_t line, double skip, double cell_px, int64_t start_px, int64_t end_px)
{
    int64_t pixel = start_px + (int64_t)floor(((double)line - skip) * cell_px + 0.5);
    return pixel == end_px ? end_px - 1 : pixel;
}

/* In whole groups, which compilers vectorise, so up to FRAME_ROW_SLACK past the end. */
static void paint_marked(uint8_t *restrict row, const uint8_t *restrict marks, uint8_t color, int64_t count)
{
    for (int64_t done = 0; done < count; done += GROUP_PX, row += GROUP_PX, marks += GROUP_PX) {
        for (int x = 0; x < GROUP_PX; x++)
            row[x] = (row[x] & ~marks[x]) | (color & marks[x]);
    }
}

void grid_lines_paint(const struct projection *projection, struct easel *easel)
{
    struct frame *frame = easel->frame;
    struct rect area = projection->area;
    uint8_t color = easel->palette->grid;
    uint8_t *lines = easel_take_row(easel);
    /* At first `lines` marks the columns of the upright lines. */
    memset(lines, 0, area.right + GROUP_PX);
    for (int64_t line = 0; line <= (int64_t)rect_width(projection->blocks); line++) {
        int64_t x = grid_line_px(line, projection->skip_x, projection->block_px, area.left, area.right);
        if (x >= area.left && x < area.right)
            lines[x] = UINT8_MAX;
    }
    for (int64_t y = area.top; y < area.bottom; y++) {
        if (y > area.top && frame->rows[y] == frame->rows[y - 1])
            continue;
        paint_marked(frame->storage + (frame->rows[y] - frame->storage), lines, color, area.right);
    }
    memset(lines, color, area.right);
    for (int64_t line = 0; line <= (int64_t)rect_height(projection->blocks); line++) {
        int64_t y = grid_line_px(line, projection->skip_y, projection->block_px, area.top, area.bottom);
        if (y >= area.top && y < area.bottom)
            easel_show_row(easel, lines, (struct rect){area.left, y, area.right, y + 1});
    }
}
