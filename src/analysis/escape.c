#include "analysis/escape.h"

#include <stdlib.h>

#include "base/memory.h"

static bool add_course(struct escape *escape, struct course course, struct lifegen_error *error)
{
    if (!reserve(&escape->courses, &escape->course_capacity, escape->course_count + 1, sizeof course, error))
        return false;
    escape->courses[escape->course_count++] = course;
    return true;
}

static bool moves(const struct course *course)
{
    return course->dx || course->dy;
}

/* Whether `a` is wholly past `b` along the axis, and neither heads towards the other. */
static bool leads_along(struct course a, struct course b, wide_int axis_x, wide_int axis_y)
{
    wide_int a_least =
        axis_x * (axis_x > 0 ? a.box.left : a.box.right) + axis_y * (axis_y > 0 ? a.box.top : a.box.bottom);
    wide_int b_most =
        axis_x * (axis_x > 0 ? b.box.right : b.box.left) + axis_y * (axis_y > 0 ? b.box.bottom : b.box.top);
    return a_least > b_most && axis_x * a.dx + axis_y * a.dy >= 0 && axis_x * b.dx + axis_y * b.dy <= 0;
}

/* The ground that a box sweeps is convex, so two are apart only if an axis across one of their sides parts them. */
static bool paths_are_apart(struct course a, struct course b)
{
    const int64_t axes[][2] = {{1, 0}, {0, 1}, {a.dy, -a.dx}, {b.dy, -b.dx}};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (leads_along(a, b, axes[i][0], axes[i][1]) || leads_along(b, a, axes[i][0], axes[i][1]))
            return true;
    return false;
}

static bool never_runs_into(struct course mover, struct course other)
{
    if (mover.dx == other.dx && mover.dy == other.dy)
        return true;
    if (mover.trail || other.trail) {
        /* A stream keeps the ground that it has covered, so timing is no help. */
        other.box = rect_moved(other.box, -other.trail * other.dx, -other.trail * other.dy);
        return paths_are_apart(mover, other);
    }
    mover.dx -= other.dx;
    mover.dy -= other.dy;
    return paths_are_apart(mover, (struct course){.box = other.box});
}

static int compare_movers_first(const void *a, const void *b)
{
    return moves(b) - moves(a);
}

/* False too where everything keeps one pace: that is a plain repeat. */
static bool all_drift_apart(struct escape *escape)
{
    struct course *courses = escape->courses, hull = {0};
    size_t count = escape->course_count, movers = 0;
    bool paces_differ = false;
    for (size_t i = 0; i < count; i++) {
        paces_differ |= courses[i].dx != courses->dx || courses[i].dy != courses->dy;
        if (moves(&courses[i]))
            movers++;
        else
            hull.box = rect_union(hull.box, courses[i].box);
    }
    if (!paces_differ)
        return false;
    qsort(courses, count, sizeof *courses, compare_movers_first);
    for (size_t i = 0; i < movers; i++) {
        size_t obstacles = never_runs_into(courses[i], hull) ? movers : count;
        for (size_t k = 0; k < obstacles; k++)
            if (!never_runs_into(courses[i], courses[k]))
                return false;
    }
    return true;
}

/* Flags the cells that follow a head in step, and returns the longest such line; 0 if any is too short for a stream. */
static int64_t peel_stream(const struct part *gun, const struct part *head, bool *in_stream)
{
    int64_t longest = 0;
    for (size_t i = 0; i < head->before.count; i++) {
        struct cell cell = head->before.cells[i];
        cell.part = gun->before.cells->part;
        int64_t length = 0;
        for (;; length++) {
            cell.x -= head->dx;
            cell.y -= head->dy;
            const struct cell *follower = cell_set_find(&gun->before, cell);
            if (!follower)
                break;
            in_stream[follower - gun->before.cells] = true;
        }
        if (length < 2)
            return 0;
        longest = max_int64(longest, length);
    }
    return longest;
}

/* Runs, alone, the cells that a growing part gained. */
static bool find_heads(const struct escape *escape, const struct part *gun, const struct universe *relative,
                       struct parts *heads, struct lifegen_error *error)
{
    struct cell_set gained = {0};
    bool ok = true;
    for (size_t i = 0, kept = 0; ok && i < gun->after.count; i++) {
        struct cell cell = gun->after.cells[i];
        if (kept < gun->before.count && rect_equal(cell_rect(cell), cell_rect(gun->before.cells[kept])))
            kept++;
        else
            ok = cell_set_add(&gained, cell, error);
    }
    int64_t generation = escape->generation + escape->span;
    struct universe *alone = ok ? cell_set_to_universe(&gained, relative, &relative->grid, generation, error) : NULL;
    ok = alone && parts_find(heads, alone, escape->span, error);
    universe_free(alone);
    cell_set_free(&gained);
    return ok;
}

/* A gun gains only ships, each at the head of a stream of its like. What is left without the streams is its core. */
static bool add_gun(struct escape *escape, const struct part *gun, const struct universe *relative,
                    struct lifegen_error *error)
{
    struct parts heads = {0};
    bool *in_stream = allocate(gun->before.count, sizeof *in_stream, error);
    bool ok = in_stream && find_heads(escape, gun, relative, &heads, error);
    for (size_t i = 0; ok && escape->proved && i < heads.count; i++) {
        const struct part *head = &heads.items[i];
        int64_t trail = part_is_ship(head) ? peel_stream(gun, head, in_stream) : 0;
        escape->has_gun = part_is_ship(head);
        escape->proved = trail > 0;
        struct rect box = rect_moved(head->box, -head->dx, -head->dy);
        ok = add_course(escape, (struct course){box, head->dx, head->dy, trail}, error);
    }
    struct rect core = {0};
    for (size_t i = 0; ok && i < gun->before.count; i++)
        if (!in_stream[i])
            core = rect_union(core, cell_rect(gun->before.cells[i]));
    free(in_stream);
    parts_free(&heads);
    escape->proved &= !rect_is_empty(core);
    escape->body = rect_union(escape->body, core);
    struct rect reach = rect_intersection(rect_padded(core, escape->span * relative->rule->range), gun->box);
    return ok && add_course(escape, (struct course){.box = reach}, error);
}

static bool add_repeater(struct escape *escape, const struct part *part, struct lifegen_error *error)
{
    for (size_t i = 0; !part_is_ship(part) && i < part->before.count; i++)
        escape->body = rect_union(escape->body, cell_rect(part->before.cells[i]));
    return add_course(escape, (struct course){part->box, part->dx, part->dy, 0}, error);
}

bool escape_prove(struct escape *escape, struct universe *universe, int64_t span, struct lifegen_error *error)
{
    *escape = (struct escape){.generation = universe->generation, .span = span};
    if (!parts_find(&escape->parts, universe, span, error))
        return false;
    const struct parts *parts = &escape->parts;
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].kind == PART_CHANGES)
            return true;
    escape->proved = true;
    for (size_t i = 0; escape->proved && i < parts->count; i++) {
        const struct part *part = &parts->items[i];
        if (!(part->kind == PART_GROWS ? add_gun(escape, part, universe, error) : add_repeater(escape, part, error)))
            return false;
    }
    escape->proved = escape->proved && all_drift_apart(escape);
    return true;
}

/* The spans, which may be negative, until an interval that moves has passed another. */
static wide_int spans_to_pass(wide_int low, wide_int high, int64_t pace, int64_t window_low, int64_t window_high)
{
    if (!pace)
        return high <= window_low || low >= window_high ? -COORDINATE_LIMIT : COORDINATE_LIMIT;
    wide_int distance = pace > 0 ? window_high - low : high - window_low;
    return distance / llabs(pace) + (distance % llabs(pace) > 0);
}

int64_t escape_clears(const struct escape *escape, struct rect window, int64_t earliest)
{
    wide_int latest = earliest;
    for (size_t i = 0; i < escape->course_count; i++) {
        const struct course *course = &escape->courses[i];
        wide_int across = spans_to_pass(course->box.left, course->box.right, course->dx, window.left, window.right);
        wide_int down = spans_to_pass(course->box.top, course->box.bottom, course->dy, window.top, window.bottom);
        wide_int generation = escape->generation + (across < down ? across : down) * escape->span;
        if (moves(course) && generation > latest)
            latest = generation;
    }
    return latest < COORDINATE_LIMIT ? (int64_t)latest : COORDINATE_LIMIT;
}

void escape_free(struct escape *escape)
{
    parts_free(&escape->parts);
    free(escape->courses);
    *escape = (struct escape){0};
}
