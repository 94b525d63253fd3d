#include "render/font.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_MODULE_H

#include "base/embed.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

DECLARE_EMBEDDED(font);

/* Hinting costs more start-up time than a whole small picture, and differs between builds of FreeType. */
static const FT_Int32 load_flags = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;

enum {
    UNITS_PER_PX = 64, /* FreeType's */
    PHASE_UNITS = 16,  /* a glyph is drawn at quarters of a pixel, which keeps the spacing even */
    MAX_GLYPH_EMS = 8,
    GROUP_PX = 16, /* glyphs are padded to whole groups, which are stamped as vectors */
    STRIDE_SLOTS = 127,
};

struct glyph {
    FT_UInt index;
    int phase;
    int left_px, top_px;
    struct stencil shape;
};

/* How the pen crosses one character. */
struct stride {
    int32_t character; /* 0 in an empty slot */
    FT_UInt after;     /* the glyph before, if it may be kerned */
    FT_UInt glyph;     /* 0 if the font lacks it */
    FT_Pos offset, length;
};

struct font {
    /* Short of memory, FreeType may quietly do without a table, such as kerning, so its allocations are watched. */
    struct FT_MemoryRec_ memory;
    bool ran_out;
    FT_Library library;
    FT_Face face;
    const char *name;
    int size_px;
    struct stride strides[STRIDE_SLOTS]; /* the latest, by hash, since a title is set again for every frame */
    struct glyph *glyphs;                /* those drawn so far: a few dozen */
    size_t glyph_count, glyph_capacity;
    int glyph_size_px;
};

/* Where a walk along a text has got to. */
struct pen {
    const char *cursor;
    FT_Pos position; /* after the glyph */
    FT_Pos glyph_start;
    FT_UInt glyph;        /* 0 if the font lacks it */
    FT_UInt kerning_with; /* 0 for none */
};

static bool succeeded(const struct font *font, FT_Error code, struct lifegen_error *error)
{
    if (font->ran_out)
        return fail_memory(error);
    return !code || fail_input(error, "%s is not a usable font; give --font a TrueType or OpenType file", font->name);
}

static void *noting_failure(FT_Memory memory, void *block)
{
    ((struct font *)memory->user)->ran_out |= !block;
    return block;
}

static void *allocate_block(FT_Memory memory, long size)
{
    return noting_failure(memory, malloc(size));
}

static void *resize_block(FT_Memory memory, __attribute__((unused)) long old_size, long size, void *block)
{
    return noting_failure(memory, realloc(block, size));
}

static void free_block(__attribute__((unused)) FT_Memory memory, void *block)
{
    free(block);
}

static bool open_face(struct font *font, const char *file, struct lifegen_error *error)
{
    if (file && access(file, R_OK) != 0)
        return fail_input(error, "cannot read the font %s: %s", file, strerror(errno));
    font->memory = (struct FT_MemoryRec_){font, allocate_block, free_block, resize_block};
    if (!succeeded(font, FT_New_Library(&font->memory, &font->library), error))
        return false;
    FT_Add_Default_Modules(font->library);
    FT_Error code = file
                        ? FT_New_Face(font->library, file, 0, &font->face)
                        : FT_New_Memory_Face(font->library, embedded_font, (FT_Long)embedded_font_size, 0, &font->face);
    return succeeded(font, code || !FT_IS_SCALABLE(font->face), error);
}

struct font *font_open(const char *file, int size_px, struct lifegen_error *error)
{
    struct font *font = allocate(1, sizeof *font, error);
    if (!font)
        return NULL;
    font->name = file ? file : "DejaVu Sans";
    if (open_face(font, file, error) && font_resize(font, size_px, error))
        return font;
    font_free(font);
    return NULL;
}

static void forget_glyphs(struct font *font)
{
    while (font->glyph_count)
        free(font->glyphs[--font->glyph_count].shape.pixels);
}

void font_free(struct font *font)
{
    if (!font)
        return;
    forget_glyphs(font);
    free(font->glyphs);
    FT_Done_Library(font->library);
    free(font);
}

bool font_resize(struct font *font, int size_px, struct lifegen_error *error)
{
    if (size_px == font->size_px)
        return true;
    memset(font->strides, 0, sizeof font->strides);
    font->size_px = size_px;
    return succeeded(font, FT_Set_Pixel_Sizes(font->face, 0, size_px), error);
}

static FT_UInt glyph_index(const struct font *font, int32_t character)
{
    return character == TEXT_BAD_CHARACTER ? 0 : FT_Get_Char_Index(font->face, character);
}

bool font_check(const struct font *font, const char *text, struct lifegen_error *error)
{
    while (*text) {
        const char *start = text;
        int32_t character = text_next_character(&text);
        if (!glyph_index(font, character))
            return fail_input(error, "the font %s has no '%.*s' (U+%04X); give --font one that has", font->name,
                              (int)(text - start), start, (unsigned)character);
    }
    return true;
}

static bool get_advance(const struct font *font, FT_UInt glyph, FT_Pos *advance, struct lifegen_error *error)
{
    FT_Fixed fixed = 0;
    bool found = succeeded(font, FT_Get_Advance(font->face, glyph, load_flags, &fixed), error);
    *advance = fixed / (0x10000 / UNITS_PER_PX);
    return found;
}

static bool is_digit(int32_t character)
{
    return character >= '0' && character <= '9';
}

/* A digit sits in the middle of a whole number of pixels, as wide as a 0, and is not kerned. */
static bool measure_stride(const struct font *font, struct stride *stride, struct lifegen_error *error)
{
    FT_Pos advance = 0;
    FT_Vector kerning = {0};
    stride->glyph = glyph_index(font, stride->character);
    if (!stride->glyph)
        return true;
    if (!get_advance(font, stride->glyph, &advance, error))
        return false;
    FT_Pos room = advance;
    if (is_digit(stride->character)) {
        if (!get_advance(font, glyph_index(font, '0'), &room, error))
            return false;
        room = (room + UNITS_PER_PX / 2) / UNITS_PER_PX * UNITS_PER_PX;
    } else if (stride->after &&
               !succeeded(font, FT_Get_Kerning(font->face, stride->after, stride->glyph, FT_KERNING_UNFITTED, &kerning),
                          error)) {
        return false;
    }
    stride->offset = kerning.x + (room - advance) / 2;
    stride->length = kerning.x + room;
    return true;
}

static bool move_pen(struct font *font, struct pen *pen, struct lifegen_error *error)
{
    int32_t character = text_next_character(&pen->cursor);
    struct stride *stride = &font->strides[((uint32_t)character + 37 * pen->kerning_with) % STRIDE_SLOTS];
    if (stride->character != character || stride->after != pen->kerning_with) {
        struct stride measured = {.character = character, .after = pen->kerning_with};
        if (!measure_stride(font, &measured, error))
            return false;
        *stride = measured;
    }
    pen->glyph = stride->glyph;
    pen->glyph_start = pen->position + stride->offset;
    pen->position += stride->length;
    if (pen->glyph)
        pen->kerning_with = is_digit(character) ? 0 : pen->glyph;
    return true;
}

bool font_measure(struct font *font, const char *text, int *width_px, struct lifegen_error *error)
{
    struct pen pen = {.cursor = text};
    while (*pen.cursor) {
        if (!move_pen(font, &pen, error))
            return false;
    }
    *width_px = (int)ceiling_divide(pen.position, UNITS_PER_PX);
    return true;
}

static bool render_glyph(struct font *font, struct glyph *glyph, struct lifegen_error *error)
{
    FT_GlyphSlot slot = font->face->glyph;
    FT_Set_Transform(font->face, NULL, &(FT_Vector){.x = glyph->phase});
    if (!succeeded(font, FT_Load_Glyph(font->face, glyph->index, load_flags), error))
        return false;
    bool is_absurd =
        max_int64(slot->metrics.width, slot->metrics.height) / UNITS_PER_PX > MAX_GLYPH_EMS * font->size_px;
    if (!succeeded(font, is_absurd ? FT_Err_Invalid_Outline : FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL), error))
        return false;
    const FT_Bitmap *bitmap = &slot->bitmap;
    glyph->left_px = slot->bitmap_left;
    glyph->top_px = slot->bitmap_top;
    int width = (int)ceiling_divide(bitmap->width, GROUP_PX) * GROUP_PX;
    glyph->shape = (struct stencil){allocate((size_t)bitmap->rows * width, 1, error), width, (int)bitmap->rows};
    if (!glyph->shape.pixels)
        return false;
    for (int y = 0; bitmap->width && y < glyph->shape.height_px; y++)
        memcpy(glyph->shape.pixels + y * glyph->shape.width_px, bitmap->buffer + y * bitmap->pitch, bitmap->width);
    return true;
}

static const struct glyph *find_glyph(struct font *font, FT_UInt index, int phase, struct lifegen_error *error)
{
    for (size_t i = 0; i < font->glyph_count; i++) {
        if (font->glyphs[i].index == index && font->glyphs[i].phase == phase)
            return &font->glyphs[i];
    }
    if (!reserve(&font->glyphs, &font->glyph_capacity, font->glyph_count + 1, sizeof *font->glyphs, error))
        return NULL;
    struct glyph *glyph = &font->glyphs[font->glyph_count];
    *glyph = (struct glyph){.index = index, .phase = phase};
    if (!render_glyph(font, glyph, error))
        return NULL;
    font->glyph_count++;
    return glyph;
}

static inline void add_shades(uint8_t *restrict to, const uint8_t *restrict from, int count)
{
    for (int x = 0; x < count; x++) {
        uint8_t room = UINT8_MAX - to[x];
        to[x] += from[x] < room ? from[x] : room;
    }
}

static void stamp(struct stencil target, const uint8_t *shades, struct rect place)
{
    struct rect shown = rect_intersection(place, (struct rect){0, 0, target.width_px, target.height_px});
    int width = (int)rect_width(shown);
    for (int64_t y = shown.top; y < shown.bottom; y++) {
        const uint8_t *from = shades + (y - place.top) * rect_width(place) + (shown.left - place.left);
        uint8_t *to = target.pixels + y * target.width_px + shown.left;
        int x = 0;
        for (; x + GROUP_PX <= width; x += GROUP_PX)
            add_shades(to + x, from + x, GROUP_PX);
        add_shades(to + x, from + x, width - x);
    }
}

bool font_typeset(struct font *font, const char *text, struct line *line, struct lifegen_error *error)
{
    int baseline = (font->size_px * 36 + 50) / 100;
    struct pen pen = {.cursor = text};
    line->count = 0;
    /* Not on resizing, since a title tries other sizes on its way to the one it had before. */
    if (font->glyph_size_px != font->size_px)
        forget_glyphs(font);
    font->glyph_size_px = font->size_px;
    if (!reserve(&line->letters, &line->capacity, strlen(text) + 1, sizeof *line->letters, error))
        return false;
    while (*pen.cursor) {
        if (!move_pen(font, &pen, error))
            return false;
        if (!pen.glyph)
            continue;
        int64_t start = pen.glyph_start + PHASE_UNITS / 2;
        int phase = (int)floor_modulo(start, UNITS_PER_PX) / PHASE_UNITS * PHASE_UNITS;
        const struct glyph *glyph = find_glyph(font, pen.glyph, phase, error);
        if (!glyph)
            return false;
        struct rect ink = {0, 0, glyph->shape.width_px, glyph->shape.height_px};
        line->letters[line->count++] =
            (struct letter){glyph->shape.pixels, rect_moved(ink, floor_divide(start, UNITS_PER_PX) + glyph->left_px,
                                                            baseline - glyph->top_px)};
    }
    line->width_px = (int)ceiling_divide(pen.position, UNITS_PER_PX);
    return true;
}

void line_draw(const struct line *line, struct stencil stencil, int left_px, int middle_px)
{
    for (size_t i = 0; i < line->count; i++)
        stamp(stencil, line->letters[i].shades, rect_moved(line->letters[i].ink, left_px, middle_px));
}

void line_free(struct line *line)
{
    free(line->letters);
}

bool font_draw(struct font *font, const char *text, struct stencil stencil, int left_px, int middle_px,
               struct lifegen_error *error)
{
    struct line line = {0};
    bool is_set = font_typeset(font, text, &line, error);
    if (is_set)
        line_draw(&line, stencil, left_px, middle_px);
    line_free(&line);
    return is_set;
}
