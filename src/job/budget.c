#include "job/budget.h"

#include <inttypes.h>
#include <math.h>

enum { SMALLEST_SIDE_PX = 96 };

/* The take's frames are not needed after it finishes, so neither is the copy. */
static bool attempt(struct take *take, struct lifegen_error *error)
{
    take->is_held_back = true;
    take->scene.start = universe_clone(take->job->universe, error);
    bool has_run = take->scene.start && take_run(take, error);
    universe_free(take->scene.start);
    take->scene.start = NULL;
    return has_run;
}

static bool lower_quality(struct take *take)
{
    if (!(take->outputs[0]->type->uses & USES_QUALITY) || take->quality == QUALITY_SMALLEST)
        return false;
    take->quality = take->quality == QUALITY_FAST ? QUALITY_BALANCED : take->quality + 1;
    return true;
}

/* A file shrinks no faster than its area, so scaling by the root of the excess skips no size that would fit. */
static bool shrink_picture(struct take *take, double scale)
{
    const struct canvas *canvas = take->recording.canvas;
    struct look *look = &take->look;
    if (!look->width_px && canvas->cell_px > 0) {
        int cell_px = max_int(1, min_int(canvas->cell_px - 1, (int)ceil(canvas->cell_px * scale)));
        /* Video keeps colour for pairs of pixels, so odd cells would blur. */
        bool is_video = take->outputs[0]->type->uses & USES_QUALITY;
        look->cell_px = is_video && cell_px > 1 ? cell_px & ~1 : cell_px;
        return canvas->cell_px > 1;
    }
    int short_side_px = min_int(canvas->width_px, canvas->height_px);
    scale = fmax(fmin(scale, 0.85), (double)SMALLEST_SIDE_PX / short_side_px);
    look->cell_px = 0;
    look->width_px = (int)(canvas->width_px * scale) & ~1;
    look->height_px = (int)(canvas->height_px * scale) & ~1;
    return short_side_px > SMALLEST_SIDE_PX + 2;
}

static bool fail_over_budget(const struct take *take, uint64_t budget_bytes, uint64_t least_bytes,
                             struct lifegen_error *error)
{
    /* A longer number in the stored command takes a few bytes more. */
    return fail_run(error, "%s does not fit in %" PRIu64 " bytes even at its smallest; --max-size %" PRIu64 "kB would",
                    take->outputs[0]->path, budget_bytes, (least_bytes + 100) / 1000 + 1);
}

static void report_losses(const struct take *take, const struct canvas *wanted, bool lost_quality)
{
    const struct canvas *canvas = take->recording.canvas;
    char picture[96] = "";
    if (canvas->cell_px && wanted->cell_px && canvas->cell_px != wanted->cell_px)
        snprintf(picture, sizeof picture, "the cell size from %d to %d px", wanted->cell_px, canvas->cell_px);
    else if (canvas->width_px != wanted->width_px)
        snprintf(picture, sizeof picture, "the picture from %dx%d to %dx%d", wanted->width_px, wanted->height_px,
                 canvas->width_px, canvas->height_px);
    if (lost_quality || *picture)
        host_notice(take->job->host, "%s: to meet --max-size, lowered %s%s%s", take->outputs[0]->path,
                    lost_quality ? "the quality" : "", lost_quality && *picture ? " and " : "", picture);
}

bool budget_run(struct take *take, uint64_t budget_bytes, struct lifegen_error *error)
{
    enum quality wanted_quality = take->quality;
    if (!attempt(take, error))
        return false;
    struct canvas wanted = *take->recording.canvas;
    uint64_t least_bytes = UINT64_MAX;
    for (uint64_t bytes; (bytes = take->outputs[0]->size_bytes) > budget_bytes;) {
        least_bytes = bytes < least_bytes ? bytes : least_bytes;
        if (!lower_quality(take) && !shrink_picture(take, sqrt((double)budget_bytes / (double)bytes)))
            return fail_over_budget(take, budget_bytes, least_bytes, error);
        if (!attempt(take, error))
            return false;
    }
    report_losses(take, &wanted, take->quality != wanted_quality);
    return true;
}
