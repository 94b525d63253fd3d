/* Writes .cells files, with every row at full width. */
#include <inttypes.h>
#include <string.h>

#include "pattern/writer.h"

enum { MOST_CELLS = PATTERN_MAX_BYTES / 2 }; /* so that any file written can be read */

struct sheet {
    struct writer *writer;
    struct rect bounds;
    int64_t next_y;
    uint8_t *row; /* the last one begun */
};

static bool begin_row(struct sheet *sheet, struct lifegen_error *error)
{
    size_t width = rect_width(sheet->bounds);
    if (!writer_drain(sheet->writer, error))
        return false;
    sheet->row = buffer_room(&sheet->writer->text, width + 1);
    if (!sheet->row)
        return fail_memory(error);
    memset(sheet->row, '.', width);
    sheet->row[width] = '\n';
    sheet->writer->text.size += width + 1;
    sheet->next_y++;
    return true;
}

static bool draw_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct sheet *sheet = context;
    for (const struct run *run = runs; run < runs + count; run++) {
        while (sheet->next_y <= run->y)
            if (!begin_row(sheet, error))
                return false;
        memset(sheet->row + (run->x - sheet->bounds.left), 'O', run->length);
    }
    return true;
}

bool plaintext_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error)
{
    struct rect bounds = pattern->bounds;
    if (pattern->highest_state > 1)
        return fail_input(error, "a .cells file holds only two states; save as .rle");
    if (((cell_count)rect_width(bounds) + 1) * rect_height(bounds) > MOST_CELLS)
        return fail_input(error,
                          "%" PRIu64 "x%" PRIu64 " cells are over the limit of %d for a .cells file; save as .rle",
                          rect_width(bounds), rect_height(bounds), MOST_CELLS);
    buffer_printf(&writer->text, "!Name: %s\n", pattern->name ? pattern->name : "");
    return pattern_visit_rows(
        pattern, (struct run_visitor){draw_runs, &(struct sheet){writer, bounds, bounds.top, NULL}}, error);
}
