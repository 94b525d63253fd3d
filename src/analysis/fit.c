/* One view for the whole run: the union of the body at a few dozen frames. */
#include <math.h>

#include "analysis/body.h"
#include "analysis/path.h"

enum {
    LOOKS = 48,
    CHEAP_CELLS = 2000,    /* a pattern this small is taken apart at every look */
    LOOKS_PER_COSTLY = 12, /* a larger one, only this often */
    THIN_CELLS_ACROSS = 4,
    MAX_THIN_CELLS = 1 << 19,
    SPECK_DIVISOR = 100,
    SLOW_GROWTH_DIVISOR = 24 /* growth by this part of the side is lost in the room round the view */
};

struct survey {
    struct rect found;   /* bodies */
    struct rect trusted; /* bounds that were too close to `found` to hide a stray */
    struct rect ships;   /* of the looks that met nothing else */
    double largest_side; /* of any one look's body */
};

/* A gun's stream, shown whole, would be a hairline, so a thin pattern is worth taking apart at a greater size. */
static cell_count most_cells_to_take_apart(const struct universe *universe, struct rect bounds)
{
    double thin_cells = fmin(THIN_CELLS_ACROSS * rect_longer_side(bounds), MAX_THIN_CELLS);
    return universe->generation ? (cell_count)fmax(BODY_MAX_CELLS, thin_cells) : CHEAP_CELLS;
}

static bool look(struct survey *survey, struct universe *universe, int index, bool is_last, struct lifegen_error *error)
{
    struct rect bounds;
    cell_count population = 0;
    if (!universe_bounds(universe, &bounds, error) || !universe_population(universe, &population, error))
        return false;
    bool is_cheap = population <= CHEAP_CELLS;
    double slack = is_cheap ? 0 : rect_longer_side(survey->found) / 8;
    if (rect_contains(rect_grown(survey->found, slack, slack), bounds)) {
        survey->trusted = rect_union(survey->trusted, bounds);
        return true;
    }
    if (!is_cheap && !is_last && index % LOOKS_PER_COSTLY)
        return true;
    struct body body;
    if (!body_find(universe, most_cells_to_take_apart(universe, bounds), &body, error))
        return false;
    survey->largest_side = fmax(survey->largest_side, rect_longer_side(body.box));
    if (body.only_ships)
        survey->ships = rect_union(survey->ships, body.box);
    if (body.only_ships && (index == 0 || (is_last && body.one_pace)))
        survey->trusted = rect_union(survey->trusted, body.box);
    if (!body.only_ships)
        survey->found = rect_union(survey->found, index == 0 || is_last ? body.outskirts : body.box);
    return true;
}

bool fit_find(struct universe *start, const struct timeline *timeline, struct rect *fit, struct lifegen_error *error)
{
    struct survey survey = {0};
    if (!look(&survey, start, 0, timeline->frames == 1, error))
        return false;
    double light_cells = (double)timeline->generations * start->rule->range;
    bool needs_future = timeline->frames > 1 && light_cells * SLOW_GROWTH_DIVISOR > rect_longer_side(survey.found);
    struct universe *universe = needs_future ? universe_clone(start, error) : NULL;
    bool ok = universe || !needs_future;
    for (int64_t frame = 0, index = 1; universe && ok && frame < timeline->frames - 1; index++) {
        int64_t next = survey_next_frame(timeline, frame, LOOKS);
        ok = universe_step(universe, generations_between(timeline, frame, next), error) &&
             look(&survey, universe, (int)index, next == timeline->frames - 1, error);
        frame = next;
    }
    universe_free(universe);
    *fit = rect_union(survey.trusted, rect_is_empty(survey.found) ? survey.ships : survey.found);
    if (ok && rect_longer_side(*fit) > SPECK_DIVISOR * survey.largest_side)
        host_notice(start->host, "the pattern is a speck beside its whole path; --view follow keeps close to it");
    return ok;
}
