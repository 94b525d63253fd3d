/* A line of a sweep's journal: as it stands, then with a checksum that lets it through. */
#include "fuzz/fuzz.h"
#include "sweep/record.h"
#include "sweep/thumbnail.h"

static void check_thumbnail(const char *text)
{
    struct thumbnail thumbnail;
    if (!thumbnail_parse(text, &thumbnail))
        return;
    size_t count = (size_t)thumbnail.width_px * (size_t)thumbnail.height_px;
    uint8_t *indexes = malloc(count);
    require(indexes);
    thumbnail_unpack(&thumbnail, indexes);
    for (size_t i = 0; i < count; i += 1 + i / 64)
        require(indexes[i] < thumbnail.color_count);
    free(indexes);
}

static void check_line(char *line, size_t size)
{
    struct record record;
    if (!record_parse(line, size, &record))
        return;
    for (int field = 0; field < FIELD_COUNT; field++)
        require_printable(record.fields[field]);
    require(record_is_same_job(&record, &record));
    check_thumbnail(record.fields[FIELD_THUMBNAIL]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lifegen_error error;
    char *line = span_copy(fuzz_span(data, size), &error), *rest = line;
    check_line(line, size);
    memcpy(line, data, size);
    struct record record = record_empty();
    for (int field = 0; field < FIELD_COUNT && rest; field++)
        record.fields[field] = strsep(&rest, "\t");
    struct buffer signed_line = {0};
    record_append_line(&signed_line, &record);
    check_line((char *)signed_line.bytes, signed_line.size);
    buffer_free(&signed_line);
    free(line);
    return 0;
}
