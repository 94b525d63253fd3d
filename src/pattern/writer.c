#include "pattern/writer.h"

/* Level 4 is five times as fast as gzip's default on RLE, for a few per cent in size. */
enum { CHUNK_BYTES = 1 << 16, GZIP_LEVEL = 4, GZIP_WINDOW = MAX_WBITS + 16, GZIP_MEMORY_LEVEL = 8 };

static bool compress_text(struct writer *writer, int flush, struct lifegen_error *error)
{
    z_stream *stream = writer->gzip;
    stream->next_in = writer->text.bytes;
    stream->avail_in = (uInt)writer->text.size;
    do {
        uint8_t packed[CHUNK_BYTES / 4];
        stream->next_out = packed;
        stream->avail_out = sizeof packed;
        deflate(stream, flush);
        if (!output_write(writer->output, packed, sizeof packed - stream->avail_out, error))
            return false;
    } while (!stream->avail_out);
    return true;
}

static bool drain(struct writer *writer, int flush, struct lifegen_error *error)
{
    bool succeeded = buffer_check(&writer->text, error) &&
                     (writer->gzip ? compress_text(writer, flush, error)
                                   : output_write(writer->output, writer->text.bytes, writer->text.size, error));
    writer->text.size = 0;
    return succeeded;
}

bool writer_drain(struct writer *writer, struct lifegen_error *error)
{
    if (!writer->output || writer->text.size < CHUNK_BYTES)
        return buffer_check(&writer->text, error);
    return drain(writer, Z_NO_FLUSH, error);
}

void writer_append_rule(struct writer *writer)
{
    buffer_append_text(&writer->text, writer->rule->text);
    grid_append_suffix(&writer->text, writer->grid);
    buffer_append_byte(&writer->text, '\n');
}

bool pattern_write(struct pattern *pattern, const struct rule *rule, const struct grid *grid,
                   enum pattern_format format, bool gzipped, struct output *output, struct lifegen_error *error)
{
    static bool (*const writers[])(struct writer *, struct pattern *, struct lifegen_error *) = {
        [PATTERN_RLE] = rle_write, [PATTERN_CELLS] = plaintext_write, [PATTERN_MACROCELL] = macrocell_write};
    z_stream gzip = {0};
    if (gzipped &&
        deflateInit2(&gzip, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return fail_memory(error);
    struct writer writer = {.output = output, .gzip = gzipped ? &gzip : NULL, .rule = rule, .grid = grid};
    bool succeeded = writers[format](&writer, pattern, error) && drain(&writer, Z_FINISH, error);
    buffer_free(&writer.text);
    if (gzipped)
        deflateEnd(&gzip);
    return succeeded;
}
