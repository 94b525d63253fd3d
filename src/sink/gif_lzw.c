/* Picks how to code a frame. Most have their rows laid end to end as runs, a group of equal rows at a time, for the
 * parser. */
#include "sink/gif_lzw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sink/gif_parser.h"
#include "sink/gif_sparse.h"

enum { MAX_GROUP_RUNS = 1 << 15, SURVEY_ROWS = 16, OPAQUE_RUNS_PERCENT = 125, RUNS_A_LEARNING_CODE = 4 };

/* The sparse coder has a chance with runs this long on average, and this few beside those of the changes. */
enum { SPARSE_RUN_CELLS = 6, SPARSE_RUNS_PERCENT = 130 };

struct lzw {
    struct parser *parser;
    uint32_t transparent_index;
    uint8_t *scratch;
    struct pixel_run *row;  /* the group's first */
    struct pixel_run *runs; /* what the parser left, then the group, then the end mark */
    size_t capacity;
    int count;

    struct sparse_coder *sparse_coder; /* NULL until a frame suits it */
};

struct lzw *lzw_create(const struct canvas *canvas, int index_bits, struct lifegen_error *error)
{
    struct lzw *lzw = allocate(1, sizeof *lzw, error);
    if (lzw && (lzw->parser = parser_create(canvas->color_count + 1, index_bits, error)) &&
        (lzw->scratch = allocate(gif_runs_scratch_bytes(canvas->width_px), 1, error)) &&
        (lzw->row = allocate((size_t)canvas->width_px, sizeof *lzw->row, error))) {
        lzw->transparent_index = (uint32_t)canvas->color_count;
        return lzw;
    }
    lzw_free(lzw);
    return NULL;
}

void lzw_free(struct lzw *lzw)
{
    if (!lzw)
        return;
    parser_free(lzw->parser);
    sparse_coder_free(lzw->sparse_coder);
    free(lzw->scratch);
    free(lzw->row);
    free(lzw->runs);
    free(lzw);
}

/* What is being coded. */
struct view {
    const struct frame *frame, *previous;
    struct rect area;
};

/* The width of the stretches that are one colour in both frames. */
static int shared_run_px(const struct view *view, int role)
{
    const struct band *band = &view->frame->bands[role], *old = view->previous ? &view->previous->bands[role] : band;
    bool has_moved = old->run_px != band->run_px || (old->origin_px - band->origin_px) % band->run_px != 0;
    return has_moved ? 1 : band->run_px;
}

static int find_row_runs(struct lzw *lzw, const struct view *view, int role, int y, bool is_opaque)
{
    const struct band *band = &view->frame->bands[role];
    struct rect changed = band->changed;
    uint32_t left_px = (uint32_t)(changed.left - view->area.left);
    int cell_px = shared_run_px(view, role);
    struct row_span span = {
        .now = view->frame->rows[y] + changed.left,
        .before = is_opaque ? NULL : view->previous->rows[y] + changed.left,
        .width_px = (int)rect_width(changed),
        .cell_px = cell_px,
        .first_cell_px = cell_px - (int)floor_modulo(changed.left - band->origin_px, cell_px),
    };
    return gif_find_runs(&span, lzw->transparent_index, left_px, lzw->scratch, lzw->row);
}

/* How to code a band, judging from some of its rows. */
struct survey {
    bool is_opaque, is_sparse;
    int64_t runs; /* an estimate */
};

/* LZW learns a run one pixel longer with each code, so a plain area costs the root of twice its pixels. An opaque band
 * with transparency round it has two such runs to learn. */
static int64_t codes_for_second_ground(struct rect band, struct rect area)
{
    double inside = rect_cell_count(band), all = rect_cell_count(area);
    return (int64_t)(sqrt(2 * inside) + sqrt(2 * (all - inside)) - sqrt(2 * all));
}

/* Among whole cells at rest, transparency is one more index to tell apart, so it must save a good share of the runs.
 * Cells that have moved, or have blended edges, give many kinds of run either way. */
static bool is_smaller_opaque(const struct view *view, int role, int64_t opaque_runs, int64_t changed_runs)
{
    int64_t learning = codes_for_second_ground(view->frame->bands[role].changed, view->area);
    if (shared_run_px(view, role) != view->frame->canvas->cell_px)
        return opaque_runs + learning < changed_runs;
    return 100 * (opaque_runs + RUNS_A_LEARNING_CODE * learning) < OPAQUE_RUNS_PERCENT * changed_runs;
}

static struct survey survey_band(struct lzw *lzw, const struct view *view, int role)
{
    struct rect changed = view->frame->bands[role].changed;
    int64_t step = (changed.bottom - changed.top) / SURVEY_ROWS | 1, opaque_runs = 0, changed_runs = 0;
    for (int64_t y = changed.top + step / 2; y < changed.bottom; y += step) {
        opaque_runs += step * find_row_runs(lzw, view, role, (int)y, true);
        changed_runs += step * find_row_runs(lzw, view, role, (int)y, !view->previous);
    }
    bool is_opaque = !view->previous || is_smaller_opaque(view, role, opaque_runs, changed_runs);
    bool is_sparse =
        (double)(opaque_runs * SPARSE_RUN_CELLS * view->frame->canvas->cell_px) <= rect_cell_count(changed) &&
        100 * opaque_runs < SPARSE_RUNS_PERCENT * changed_runs;
    return (struct survey){is_opaque, is_sparse, is_opaque ? opaque_runs : changed_runs};
}

static inline void add_run(struct lzw *lzw, uint32_t end, uint32_t index)
{
    lzw->count -= lzw->count && lzw->runs[lzw->count - 1].index == index;
    lzw->runs[lzw->count++] = (struct pixel_run){end, index};
}

/* The row's runs cover the band's changes, and the rest of the area's width is transparent. */
static void add_row(struct lzw *lzw, int row_count, uint32_t start, uint32_t left_px, uint32_t width_px)
{
    const struct pixel_run *row = lzw->row;
    if (left_px)
        add_run(lzw, start + left_px, lzw->transparent_index);
    add_run(lzw, start + row[0].end, row[0].index);
    struct pixel_run *runs = lzw->runs + lzw->count - 1;
    for (int i = 1; i < row_count; i++)
        runs[i] = (struct pixel_run){start + row[i].end, row[i].index};
    lzw->count += row_count - 1;
    if (row[row_count - 1].end < width_px)
        add_run(lzw, start + width_px, lzw->transparent_index);
}

static bool make_room(struct lzw *lzw, int count, struct lifegen_error *error)
{
    return reserve(&lzw->runs, &lzw->capacity, (size_t)lzw->count + (size_t)count + 1, sizeof *lzw->runs, error);
}

/* Ends the runs with a mark that no string matches. */
static struct passage close_runs(struct lzw *lzw)
{
    struct pixel_run *mark = lzw->runs + lzw->count;
    *mark = (struct pixel_run){mark[-1].end + 1, lzw->transparent_index + 1};
    return (struct passage){.next = lzw->runs, .stop = mark, .periodic = mark};
}

static int count_equal_rows(const struct view *view, int top, int bottom)
{
    const uint8_t **rows = view->frame->rows, **old_rows = view->previous ? view->previous->rows : rows;
    int y = top + 1;
    while (y < bottom && rows[y] == rows[top] && old_rows[y] == old_rows[top])
        y++;
    return y - top;
}

static bool add_unchanged_rows(struct lzw *lzw, const struct view *view, int64_t bottom, struct lifegen_error *error)
{
    uint32_t end = (uint32_t)(bottom - view->area.top) * (uint32_t)rect_width(view->area);
    if (!make_room(lzw, 1, error))
        return false;
    if (end > (lzw->count ? lzw->runs[lzw->count - 1].end : 0))
        add_run(lzw, end, lzw->transparent_index);
    return true;
}

static bool encode_band(struct lzw *lzw, const struct view *view, int role, bool is_opaque, struct lifegen_error *error)
{
    struct rect changed = view->frame->bands[role].changed;
    uint32_t width_px = (uint32_t)rect_width(view->area), left_px = (uint32_t)(changed.left - view->area.left);
    for (int y = (int)changed.top; y < changed.bottom;) {
        int row_count = find_row_runs(lzw, view, role, y, is_opaque);
        int rows = count_equal_rows(view, y, min_int((int)changed.bottom, y + 1 + MAX_GROUP_RUNS / row_count));
        if (!make_room(lzw, rows * (row_count + 2), error))
            return false;
        int first = lzw->count, period_runs = 0;
        for (int bottom = y + rows; y < bottom; y++) {
            int before = lzw->count;
            add_row(lzw, row_count, (uint32_t)(y - view->area.top) * width_px, left_px, width_px);
            period_runs = lzw->count - before;
        }
        struct passage passage = close_runs(lzw);
        passage.stop--;
        if (rows > 1 && period_runs) {
            passage.periodic = lzw->runs + first;
            passage.period_runs = period_runs;
            passage.period_px = width_px;
        }
        parser_advance(lzw->parser, &passage);
        lzw->count -= (int)(passage.next - lzw->runs);
        memmove(lzw->runs, passage.next, (size_t)lzw->count * sizeof *lzw->runs);
    }
    return true;
}

static bool encode_runs(struct lzw *lzw, const struct view *view, struct survey board, struct buffer *codes,
                        struct lifegen_error *error)
{
    lzw->count = 0;
    parser_begin(lzw->parser, shared_run_px(view, BAND_BOARD), board.runs, codes);
    for (int role = 0; role < BAND_COUNT; role++) {
        struct rect changed = view->frame->bands[role].changed;
        bool is_opaque = role == BAND_BOARD ? board.is_opaque : !view->previous;
        if (!rect_is_empty(changed) && !(add_unchanged_rows(lzw, view, changed.top, error) &&
                                         encode_band(lzw, view, role, is_opaque, error) && buffer_check(codes, error)))
            return false;
    }
    if (!add_unchanged_rows(lzw, view, view->area.bottom, error))
        return false;
    struct passage passage = close_runs(lzw);
    parser_end(lzw->parser, &passage);
    return buffer_check(codes, error);
}

static bool shows_two_tone_cells(const struct view *view)
{
    const struct canvas *canvas = view->frame->canvas;
    const struct band *band = &view->frame->bands[BAND_BOARD];
    return view->previous && canvas->color_count == 2 && shared_run_px(view, BAND_BOARD) == canvas->cell_px &&
           rect_equal(view->area, band->changed) && (view->area.left - band->origin_px) % canvas->cell_px == 0;
}

bool lzw_encode(struct lzw *lzw, const struct frame *frame, const struct frame *previous, struct rect area,
                struct buffer *codes, bool *is_interlaced, struct lifegen_error *error)
{
    struct view view = {frame, previous, area};
    struct survey board = survey_band(lzw, &view, BAND_BOARD);
    if (board.is_sparse && shows_two_tone_cells(&view)) {
        if ((!lzw->sparse_coder && !(lzw->sparse_coder = sparse_coder_create(error))) ||
            !sparse_coder_try(lzw->sparse_coder, frame, previous, area, codes, error))
            return false;
    }
    *is_interlaced = codes->size > 0;
    return *is_interlaced || encode_runs(lzw, &view, board, codes, error);
}
