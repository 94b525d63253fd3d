#include "sink/gif_marks.h"

#include <stdlib.h>

#include "base/memory.h"

struct row_marks {
    size_t first, end;
};

/* Appends to marks->of_rows, which has room for a mark a cell. */
static void mark_row(struct marks *marks, const uint8_t *now, const uint8_t *before, int width_px, int cell_px)
{
    struct mark *first = marks->of_rows + marks->row_mark_count, *next = first;
    for (int x = 0; x < width_px; x += cell_px) {
        if (!(now[x] | before[x]))
            continue;
        enum mark_kind kind = !now[x] ? MARK_DIED : before[x] ? MARK_SURVIVED : MARK_LIVE;
        int end = min_int(x + cell_px, width_px);
        if (next > first && next[-1].end == x && (next[-1].kind == MARK_DIED) == (kind == MARK_DIED))
            next[-1] = (struct mark){next[-1].start, end, next[-1].kind == kind ? kind : MARK_LIVE};
        else
            *next++ = (struct mark){x, end, kind};
    }
    marks->row_mark_count += (size_t)(next - first);
}

/* Counts the marks of all rows too. */
static bool mark_rows(struct marks *marks, const struct frame *frame, const struct frame *previous, struct rect area,
                      size_t most, struct lifegen_error *error)
{
    const uint8_t **rows = frame->rows, **old_rows = previous->rows;
    int width_px = (int)rect_width(area), cell_px = frame->canvas->cell_px;
    marks->count = marks->row_mark_count = 0;
    if (!reserve(&marks->rows, &marks->row_capacity, rect_height(area), sizeof *marks->rows, error))
        return false;
    struct row_marks row = {0};
    for (int64_t y = area.top; y < area.bottom && marks->count <= most; y++) {
        if (y == area.top || rows[y] != rows[y - 1] || old_rows[y] != old_rows[y - 1]) {
            row.first = marks->row_mark_count;
            if (!reserve(&marks->of_rows, &marks->row_mark_capacity, row.first + (size_t)(width_px / cell_px) + 1,
                         sizeof *marks->of_rows, error))
                return false;
            mark_row(marks, rows[y] + area.left, old_rows[y] + area.left, width_px, cell_px);
            row.end = marks->row_mark_count;
        }
        marks->rows[y - area.top] = row;
        marks->count += row.end - row.first;
    }
    return true;
}

bool marks_find(struct marks *marks, const struct frame *frame, const struct frame *previous, struct rect area,
                size_t most, struct lifegen_error *error)
{
    static const struct {
        size_t top, step;
    } passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    if (!mark_rows(marks, frame, previous, area, most, error))
        return false;
    if (marks->count > most)
        return true;
    if (!reserve(&marks->items, &marks->capacity, marks->count + 1, sizeof *marks->items, error))
        return false;
    struct mark *next = marks->items;
    int64_t start = 0;
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
        for (size_t y = passes[pass].top; y < rect_height(area);
             y += passes[pass].step, start += area.right - area.left) {
            for (size_t i = marks->rows[y].first; i < marks->rows[y].end; i++) {
                const struct mark *mark = &marks->of_rows[i];
                *next++ = (struct mark){start + mark->start, start + mark->end, mark->kind};
            }
        }
    }
    *next = (struct mark){start, INT64_MAX, MARK_END};
    return true;
}

void marks_free(struct marks *marks)
{
    free(marks->items);
    free(marks->of_rows);
    free(marks->rows);
}
