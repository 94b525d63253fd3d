#include "sink/png_chunks.h"

#include <png.h>
#include <string.h>

#include "base/memory.h"

#define COMMAND_KEY "lifegen command"
#define INPUTS_KEY "lifegen inputs"

enum { SIGNATURE_BYTES = 8 };

struct png_layout png_layout_of(const struct canvas *canvas)
{
    return (struct png_layout){canvas->width_px, canvas->height_px, canvas->colors, canvas->color_count};
}

int png_depth_for(int color_count)
{
    return color_count <= 2 ? 1 : color_count <= 4 ? 2 : color_count <= 16 ? 4 : 8;
}

bool png_check_canvas(const struct recording *recording, struct lifegen_error *error)
{
    const struct canvas *canvas = recording->canvas;
    return max_int(canvas->width_px, canvas->height_px) <= PNG_MAX_SIDE_PX ||
           fail_input(error, "a PNG holds %d pixels a side, and this picture is %dx%d; lower --cell", PNG_MAX_SIDE_PX,
                      canvas->width_px, canvas->height_px);
}

/* libpng gives up by a long jump, and carries on after some failed allocations; either way `has_failed` tells. */
struct session {
    png_structp png;
    png_infop info;
    struct lifegen_error *error;
    bool has_failed, lacks_memory;
};

static void on_error(png_structp png, png_const_charp message)
{
    struct session *session = png_get_error_ptr(png);
    session->has_failed = true;
    fail_run(session->error, "libpng failed: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size)
{
    /* libpng asks for, and clears, whatever length a chunk claims. */
    if (size > 2 * (size_t)PROVENANCE_MAX_BYTES)
        return NULL;
    struct session *session = png_get_mem_ptr(png);
    void *memory = allocate(size, 1, session->error);
    session->lacks_memory |= !memory;
    return memory;
}

static void on_write(png_structp png, png_bytep bytes, size_t count)
{
    buffer_append(png_get_io_ptr(png), bytes, count);
}

static void on_flush(png_structp png)
{
    (void)png;
}

static bool begin_writing(struct session *session, struct buffer *file)
{
    session->png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, session, on_error, on_warning, session, on_allocate, NULL);
    session->info = png_create_info_struct(session->png);
    png_set_write_fn(session->png, file, on_write, on_flush);
    return session->info != NULL;
}

static bool end_writing(struct session *session, const struct buffer *file)
{
    bool has_begun = session->info != NULL;
    png_destroy_write_struct(&session->png, &session->info);
    if (session->lacks_memory || file->failed)
        return fail_memory(session->error);
    if (!has_begun)
        return fail_run(session->error, "the installed libpng is not version " PNG_LIBPNG_VER_STRING " or like it");
    return !session->has_failed;
}

static void set_text(struct session *session, const char *key, const char *text)
{
    png_text entry = {.compression = PNG_ITXT_COMPRESSION_NONE, .key = (char *)key, .text = (char *)text};
    if (text)
        png_set_text(session->png, session->info, &entry, 1);
}

static void write_header(struct session *session, const struct png_layout *layout, const struct provenance *provenance)
{
    if (setjmp(png_jmpbuf(session->png)))
        return;
    png_color palette[PNG_MAX_PALETTE_LENGTH];
    for (int i = 0; i < layout->color_count; i++)
        palette[i] = (png_color){layout->colors[i].red, layout->colors[i].green, layout->colors[i].blue};
    png_set_IHDR(session->png, session->info, (png_uint_32)layout->width_px, (png_uint_32)layout->height_px,
                 png_depth_for(layout->color_count), PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(session->png, session->info, palette, layout->color_count);
    set_text(session, COMMAND_KEY, provenance->command);
    set_text(session, INPUTS_KEY, provenance->inputs);
    png_write_info(session->png, session->info);
}

bool png_append_header(struct buffer *file, struct png_layout layout, const struct provenance *provenance,
                       struct lifegen_error *error)
{
    struct session session = {.error = error};
    if (begin_writing(&session, file))
        write_header(&session, &layout, provenance);
    return end_writing(&session, file);
}

static void write_chunk(struct session *session, const char *name, const void *content, size_t size)
{
    if (!setjmp(png_jmpbuf(session->png)))
        png_write_chunk(session->png, (png_const_bytep)name, content, size);
}

bool png_append_chunk(struct buffer *file, const char *name, const void *content, size_t size,
                      struct lifegen_error *error)
{
    struct session session = {.error = error};
    if (begin_writing(&session, file))
        write_chunk(&session, name, content, size);
    return end_writing(&session, file);
}

bool png_recognises(const uint8_t *head, size_t size)
{
    return size >= SIGNATURE_BYTES && png_sig_cmp(head, 0, SIGNATURE_BYTES) == 0;
}

static void read_header(struct session *session, FILE *file)
{
    if (setjmp(png_jmpbuf(session->png)))
        return;
    png_init_io(session->png, file);
    /* Of the optional chunks only text matters, and not much of it: a compressed one may swell a thousandfold. */
    png_set_keep_unknown_chunks(session->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(session->png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iTXt", 1);
    png_set_chunk_cache_max(session->png, 32);
    png_set_chunk_malloc_max(session->png, PROVENANCE_MAX_BYTES);
    png_read_info(session->png, session->info);
}

static bool copy_entry(const struct session *session, const char *key, char **copy)
{
    png_textp entries = NULL;
    int count = png_get_text(session->png, session->info, &entries, NULL);
    for (int i = 0; i < count; i++)
        if (strcmp(entries[i].key, key) == 0)
            return (*copy = copy_text(entries[i].text, session->error)) != NULL;
    return true;
}

/* A damaged file has no command past the damage, which the pattern reader then describes. */
bool png_read_provenance(FILE *file, struct provenance *provenance, struct lifegen_error *error)
{
    struct session session = {.error = error};
    session.png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning, &session, on_allocate, NULL);
    session.info = png_create_info_struct(session.png);
    if (session.info)
        read_header(&session, file);
    bool copied = !session.lacks_memory && copy_entry(&session, COMMAND_KEY, &provenance->command) &&
                  copy_entry(&session, INPUTS_KEY, &provenance->inputs);
    png_destroy_read_struct(&session.png, &session.info, NULL);
    return copied || fail_memory(error);
}
