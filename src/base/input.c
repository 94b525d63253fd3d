#define ZLIB_CONST
#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16, TRUSTED_BYTES = 16 << 20, GZIP_WINDOW = MAX_WBITS + 16 };

static bool fail_too_large(const char *what, size_t limit_bytes, struct lifegen_error *error)
{
    return fail_input(error, "%s is over the limit of %zu MiB", what, limit_bytes >> 20);
}

static bool fail_reading(struct lifegen_error *error)
{
    return fail_input(error, "cannot read it: %s", strerror(errno));
}

static bool read_all(int descriptor, size_t limit_bytes, struct buffer *content, struct lifegen_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_reading(error);
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    while (expected <= limit_bytes && content->size <= limit_bytes) {
        size_t wanted = expected && content->size <= expected ? expected - content->size + 1 : CHUNK_BYTES;
        uint8_t *room = buffer_room(content, wanted);
        if (!room)
            return fail_memory(error);
        ssize_t count = read(descriptor, room, wanted);
        if (count <= 0)
            return count == 0 || fail_reading(error);
        content->size += (size_t)count;
    }
    return fail_too_large("its size", limit_bytes, error);
}

bool input_read(const char *path, size_t limit_bytes, struct buffer *content, struct lifegen_error *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(STDIN_FILENO, limit_bytes, content, error) || input_blame("standard input", 0, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool succeeded = descriptor < 0 ? fail_reading(error) : read_all(descriptor, limit_bytes, content, error);
    if (descriptor >= 0)
        close(descriptor);
    return succeeded || input_blame(path, 0, error);
}

const char *input_add_crc(const char *path, uint32_t *crc, uint64_t *size_bytes)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return "it is not a file";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return strerror(errno);
    uint8_t bytes[CHUNK_BYTES];
    ssize_t count;
    while ((count = read(descriptor, bytes, sizeof bytes)) > 0) {
        *crc = (uint32_t)crc32_z(*crc, bytes, (size_t)count);
        *size_bytes += (uint64_t)count;
    }
    const char *reason = count ? strerror(errno) : NULL;
    close(descriptor);
    return reason;
}

bool input_is_gzip(struct span bytes)
{
    return span_starts_with(bytes, "\x1f\x8b");
}

/* A whole file ends with its size. Room for that saves copying, as far as it can be believed. */
static uInt first_room(const z_stream *stream, size_t kept_bytes)
{
    enum { USUAL_RATIO = 64 };
    uint64_t claimed = stream->avail_in < 8 ? 0 : load_eight(stream->next_in + stream->avail_in - 8) >> 32;
    return claimed < kept_bytes && claimed / USUAL_RATIO < stream->avail_in ? (uInt)claimed + 1 : CHUNK_BYTES;
}

/* Past `kept_bytes`, it only counts. */
static bool inflate_members(z_stream *stream, size_t kept_bytes, size_t limit_bytes, struct buffer *content,
                            size_t *total, struct lifegen_error *error)
{
    for (*total = 0; *total <= limit_bytes;) {
        uInt room = *total ? CHUNK_BYTES : first_room(stream, kept_bytes);
        stream->next_out = buffer_room(content, room);
        stream->avail_out = room;
        int result = stream->next_out ? inflate(stream, Z_NO_FLUSH) : Z_MEM_ERROR;
        *total += room - stream->avail_out;
        if (*total <= kept_bytes)
            content->size = *total;
        if (result == Z_STREAM_END) {
            const char *rest = (const char *)stream->next_in;
            if (*total <= limit_bytes && !input_is_gzip((struct span){rest, rest + stream->avail_in}))
                return true;
            inflateReset(stream);
        } else if (result == Z_MEM_ERROR) {
            return fail_memory(error);
        } else if (result != Z_OK) {
            return fail_input(error, "the compressed data %s; copy or download the file again",
                              result == Z_BUF_ERROR ? "ends early" : "is damaged");
        }
    }
    return fail_too_large("its decompressed size", limit_bytes, error);
}

static bool inflate_all(struct span bytes, size_t kept_bytes, size_t limit_bytes, struct buffer *content, size_t *total,
                        struct lifegen_error *error)
{
    z_stream stream = {.next_in = (const Bytef *)bytes.start, .avail_in = (uInt)span_length(bytes)};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return fail_memory(error);
    content->size = 0;
    bool succeeded = inflate_members(&stream, kept_bytes, limit_bytes, content, total, error);
    inflateEnd(&stream);
    return succeeded;
}

/* Large content is measured before it is kept, so that refusing it takes little memory. */
bool input_gunzip(struct span bytes, size_t limit_bytes, struct buffer *content, struct lifegen_error *error)
{
    size_t total = 0;
    return inflate_all(bytes, TRUSTED_BYTES, limit_bytes, content, &total, error) &&
           (total == content->size || inflate_all(bytes, total, limit_bytes, content, &total, error));
}

bool input_check_text(struct span bytes, struct lifegen_error *error)
{
    struct span text = lines_of(bytes).text;
    span_skip_spaces(&text);
    if (span_is_empty(text))
        return fail_input(error, "the file is empty");
    return !memchr(text.start, '\0', span_length(text)) || fail_input(error, "it is not plain text; save it as UTF-8");
}

bool input_blame(const char *file, int line, struct lifegen_error *error)
{
    if (line && error->status == LIFEGEN_BAD_INPUT)
        return fail_within(error, "%s, line %d: ", file, line);
    return fail_within(error, "%s: ", file);
}
