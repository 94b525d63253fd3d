#include "sink/png_pixels.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/crew.h"
#include "base/memory.h"
#include "sink/png_chunks.h"

enum { FILTER_NONE = 0, FILTER_UP = 2 };
enum { BATCH_BYTES = 1 << 14, WINDOW_BITS = 15, MEMORY_LEVEL = 8 };

/* Once it has seen twice its window, zlib keeps sliding hash tables that Z_RLE never uses. A full flush rewinds it. */
enum { REWIND_BYTES = (2 << WINDOW_BITS) - 1024 };

/* A smaller part does not repay its thread. */
enum { MIN_PART_REWINDS = 16 };

/* zlib gets a raw stream, and its checksum of a repeated row is taken once, not for every byte of every such row. */
static const uint8_t zlib_header[] = {0x78, 0x01};

bool png_pixels_begin(struct png_pixels *pixels, int width_px, int color_count, struct lifegen_error *error)
{
    pixels->depth = png_depth_for(color_count);
    pixels->width_px = width_px;
    pixels->line_bytes = 1 + ((size_t)width_px * (size_t)pixels->depth + 7) / 8;
    pixels->checksum = adler32(0, NULL, 0);
    pixels->repeat_checksum = 0;
    buffer_append(&pixels->stream, zlib_header, sizeof zlib_header);
    pixels->has_zlib = (pixels->has_zlib ? deflateReset(&pixels->zlib)
                                         : deflateInit2(&pixels->zlib, Z_BEST_SPEED, Z_DEFLATED, -WINDOW_BITS,
                                                        MEMORY_LEVEL, Z_RLE)) == Z_OK;
    return pixels->has_zlib || fail_memory(error);
}

static void deflate_lines(struct png_pixels *pixels, int flush)
{
    z_stream *zlib = &pixels->zlib;
    zlib->next_in = pixels->lines.bytes;
    zlib->avail_in = (uInt)pixels->lines.size;
    pixels->lines.size = 0;
    do {
        zlib->next_out = buffer_room(&pixels->stream, BATCH_BYTES);
        if (!zlib->next_out)
            return;
        zlib->avail_out = BATCH_BYTES;
        deflate(zlib, flush); /* with room to write in, it cannot fail */
        pixels->stream.size += BATCH_BYTES - zlib->avail_out;
    } while (zlib->avail_out == 0);
}

/* Eight pixels to `depth` bytes, the leftmost in the highest bits. */
static inline void pack_eight(uint64_t indexes, int depth, uint8_t *packed)
{
    if (depth == 1) {
        *packed = (uint8_t)(indexes * 0x8040201008040201U >> 56);
    } else if (depth == 2) {
        packed[0] = (uint8_t)((uint32_t)indexes * 0x40100401U >> 24);
        packed[1] = (uint8_t)((uint32_t)(indexes >> 32) * 0x40100401U >> 24);
    } else {
        uint64_t pairs = (indexes << 4 | indexes >> 8) & 0x00ff00ff00ff00ffU;
        pairs = (pairs | pairs >> 8) & 0x0000ffff0000ffffU;
        uint32_t bytes = htole32((uint32_t)(pairs | pairs >> 16));
        memcpy(packed, &bytes, sizeof bytes);
    }
}

static inline void pack_row(const uint8_t *row, int width_px, int depth, uint8_t *packed)
{
#pragma GCC unroll 4
    for (; width_px >= 8; width_px -= 8, row += 8, packed += depth)
        pack_eight(load_eight(row), depth, packed);
    if (width_px)
        pack_eight(load_eight(row) & ~(UINT64_MAX << 8 * width_px), depth, packed);
}

static void add_to_checksum(struct png_pixels *pixels, const uint8_t *line)
{
    if (*line == FILTER_NONE) {
        pixels->checksum = adler32_z(pixels->checksum, line, pixels->line_bytes);
        return;
    }
    if (!pixels->repeat_checksum)
        pixels->repeat_checksum = adler32_z(adler32(0, NULL, 0), line, pixels->line_bytes);
    pixels->checksum = adler32_combine(pixels->checksum, pixels->repeat_checksum, (z_off_t)pixels->line_bytes);
}

void png_pixels_add_row(struct png_pixels *pixels, const uint8_t *row)
{
    uint8_t *line = buffer_room(&pixels->lines, pixels->line_bytes + sizeof(uint32_t));
    if (!line)
        return;
    *line++ = row ? FILTER_NONE : FILTER_UP;
    if (!row)
        memset(line, 0, pixels->line_bytes - 1);
    else if (pixels->depth == 1)
        pack_row(row, pixels->width_px, 1, line);
    else if (pixels->depth == 2)
        pack_row(row, pixels->width_px, 2, line);
    else if (pixels->depth == 4)
        pack_row(row, pixels->width_px, 4, line);
    else
        memcpy(line, row, pixels->line_bytes - 1);
    add_to_checksum(pixels, line - 1);
    pixels->lines.size += pixels->line_bytes;
    if (pixels->lines.size + pixels->line_bytes > REWIND_BYTES)
        deflate_lines(pixels, Z_FULL_FLUSH);
}

bool png_pixels_end(struct png_pixels *pixels, struct lifegen_error *error)
{
    deflate_lines(pixels, Z_FINISH);
    buffer_append(&pixels->stream, &(uint32_t){htobe32((uint32_t)pixels->checksum)}, sizeof(uint32_t));
    return buffer_check(&pixels->lines, error) && buffer_check(&pixels->stream, error);
}

static void add_rows(struct png_pixels *pixels, const struct frame *frame, struct rect area, int64_t top,
                     int64_t bottom)
{
    for (int64_t y = top; y < bottom; y++)
        png_pixels_add_row(pixels,
                           y > area.top && frame->rows[y] == frame->rows[y - 1] ? NULL : frame->rows[y] + area.left);
}

/* zlib starts afresh at each rewind, so parts that are cut there join up into the bytes that one thread would give. */
struct parts {
    const struct frame *frame;
    struct rect area;
    int64_t rows_each;
    struct png_pixels *pixels;
};

static int64_t count_rows(const struct parts *parts, int part)
{
    return min_int64(parts->rows_each, (int64_t)rect_height(parts->area) - part * parts->rows_each);
}

static bool compress_part(void *context, int part, __attribute__((unused)) int worker)
{
    const struct parts *parts = context;
    int64_t top = parts->area.top + part * parts->rows_each;
    add_rows(&parts->pixels[part], parts->frame, parts->area, top, top + count_rows(parts, part));
    return true;
}

/* Leaves `whole` as if it had been given every row, with those after the last rewind still waiting. */
static bool join_part(struct png_pixels *whole, const struct png_pixels *part, int64_t rows,
                      struct lifegen_error *error)
{
    if (!buffer_check(&part->lines, error) || !buffer_check(&part->stream, error))
        return false;
    whole->checksum = adler32_combine(whole->checksum, part->checksum, (z_off_t)((size_t)rows * part->line_bytes));
    buffer_append(&whole->stream, part->stream.bytes + sizeof zlib_header, part->stream.size - sizeof zlib_header);
    buffer_append(&whole->lines, part->lines.bytes, part->lines.size);
    return true;
}

static bool add_parts(struct png_pixels *whole, struct parts parts, struct lifegen_error *error)
{
    int count = (int)ceiling_divide((int64_t)rect_height(parts.area), parts.rows_each);
    struct crew *crew = NULL;
    bool added =
        (parts.pixels = allocate((size_t)count, sizeof *parts.pixels, error)) && (crew = crew_create(count, error));
    for (int part = 0; added && part < count; part++)
        added = png_pixels_begin(&parts.pixels[part], whole->width_px, parts.frame->canvas->color_count, error);
    added = added && crew_run(crew, compress_part, &parts, count);
    crew_free(crew);
    for (int part = 0; parts.pixels && part < count; part++) {
        added = added && join_part(whole, &parts.pixels[part], count_rows(&parts, part), error);
        png_pixels_free(&parts.pixels[part]);
    }
    free(parts.pixels);
    return added;
}

bool png_pixels_compress(struct png_pixels *pixels, const struct frame *frame, struct rect area, int threads,
                         struct lifegen_error *error)
{
    if (!png_pixels_begin(pixels, (int)rect_width(area), frame->canvas->color_count, error))
        return false;
    int64_t rewind_rows = max_int64(1, REWIND_BYTES / (int64_t)pixels->line_bytes);
    int64_t rewinds = ceiling_divide((int64_t)rect_height(area), rewind_rows);
    int64_t part_count = min_int64(threads, rewinds / MIN_PART_REWINDS);
    if (part_count < 2)
        add_rows(pixels, frame, area, area.top, area.bottom);
    else if (!add_parts(pixels, (struct parts){frame, area, ceiling_divide(rewinds, part_count) * rewind_rows, NULL},
                        error))
        return false;
    return png_pixels_end(pixels, error);
}

void png_pixels_free(struct png_pixels *pixels)
{
    if (pixels->has_zlib)
        deflateEnd(&pixels->zlib);
    buffer_free(&pixels->lines);
    buffer_free(&pixels->stream);
}

bool png_sink_open(struct sink *sink, struct lifegen_error *error)
{
    struct png_sink *png = (struct png_sink *)sink;
    png->workers = allocate((size_t)sink->worker_count, sizeof *png->workers, error);
    return png->workers && png_append_header(&png->header, png_layout_of(sink->recording->canvas),
                                             &sink->destination->provenance, error);
}

void png_sink_close(struct sink *sink)
{
    struct png_sink *png = (struct png_sink *)sink;
    for (int i = 0; png->workers && i < sink->worker_count; i++)
        png_pixels_free(&png->workers[i]);
    free(png->workers);
    buffer_free(&png->header);
}
