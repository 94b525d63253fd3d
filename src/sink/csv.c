/* A row of statistics a frame. */
#include <string.h>

#include "sink/sink.h"

static bool csv_open(struct sink *sink, struct lifegen_error *error)
{
    const char *header = "generation,population,births,deaths,x,y,width,height\n";
    return output_write(sink->output, header, strlen(header), error);
}

static char *put_count(char *cursor, cell_count count)
{
    cursor = count_put(cursor, count);
    *cursor = ',';
    return cursor + 1;
}

static char *put_signed(char *cursor, wide_int value)
{
    if (value < 0)
        *cursor++ = '-';
    return put_count(cursor, (cell_count)(value < 0 ? -value : value));
}

static bool csv_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    const struct census *census = &task->frame->census;
    char row[8 * sizeof(struct count_text)];
    char *cursor = put_signed(row, census->generation);
    cursor = put_count(cursor, census->population);
    cursor = put_count(cursor, census->births);
    cursor = put_count(cursor, census->deaths);
    cursor = put_signed(cursor, census->bounds.left);
    cursor = put_signed(cursor, census->bounds.top);
    cursor = put_count(cursor, rect_width(census->bounds));
    cursor = put_count(cursor, rect_height(census->bounds));
    cursor[-1] = '\n';
    return output_write(sink->output, row, (size_t)(cursor - row), error);
}

const struct sink_type csv_sink = {
    .extension = "csv",
    .description = "a row a frame: generation, population, births, deaths and bounding box",
    .needs = NEEDS_EVERY_FRAME | NEEDS_POPULATION | NEEDS_CENSUS,
    .open = csv_open,
    .write = csv_write,
};
