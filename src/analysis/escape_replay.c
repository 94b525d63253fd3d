/* Runs the parts of a proved escape by themselves, to learn their period and how far back they go. */
#include "analysis/escape.h"

/* The parts that keep one pace make a convoy, which the first of its courses stands for. */
static bool leads_convoy(const struct escape *escape, const struct course *course)
{
    for (const struct course *other = escape->courses; other < course; other++)
        if (other->dx == course->dx && other->dy == course->dy)
            return false;
    return true;
}

static struct universe *isolate_convoy(const struct escape *escape, const struct course *leader,
                                       const struct universe *relative, struct lifegen_error *error)
{
    const struct parts *parts = &escape->parts;
    struct cell_set set = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < parts->before.count; i++) {
        const struct part *part = &parts->items[parts->before.cells[i].part];
        if (part->dx == leader->dx && part->dy == leader->dy)
            ok = cell_set_add(&set, parts->before.cells[i], error);
    }
    struct universe *convoy =
        ok ? cell_set_to_universe(&set, relative, &relative->grid, escape->generation, error) : NULL;
    cell_set_free(&set);
    return convoy;
}

struct universe *escape_isolate_body(const struct escape *escape, const struct universe *relative,
                                     struct lifegen_error *error)
{
    return isolate_convoy(escape, &(struct course){0}, relative, error);
}

static bool read_sorted(struct cell_set *set, struct universe *universe, int64_t dx, int64_t dy,
                        struct lifegen_error *error)
{
    set->count = 0;
    return cell_set_add_universe(set, universe, dx, dy, error) && cell_set_sort(set, error);
}

/* Guns aside, to hold a set's cells is not enough: there must be no others. */
static bool accounts_for(const struct escape *escape, const struct cell_set *later, const struct cell_set *earlier)
{
    return (escape->has_gun || later->count == earlier->count) && cell_set_includes(later, earlier);
}

static bool convoy_period(const struct escape *escape, const struct course *leader, const struct universe *relative,
                          int64_t *period, struct lifegen_error *error)
{
    struct cell_set first = {0}, later = {0};
    struct universe *convoy = isolate_convoy(escape, leader, relative, error);
    bool ok = convoy && read_sorted(&first, convoy, 0, 0, error);
    int64_t span = escape->span, phases = max_int(relative->rule->phase_count, 1);
    for (*period = phases; ok && *period < span; *period += phases) {
        if (span % *period)
            continue;
        int64_t repeats = span / *period;
        cell_count population = 0;
        ok = universe_step(convoy, escape->generation + *period - convoy->generation, error) &&
             universe_population(convoy, &population, error);
        if (escape->has_gun ? population < first.count : population != first.count)
            continue;
        ok = ok && read_sorted(&later, convoy, -leader->dx / repeats, -leader->dy / repeats, error);
        if (ok && accounts_for(escape, &later, &first))
            break;
    }
    universe_free(convoy);
    cell_set_free(&first);
    cell_set_free(&later);
    return ok;
}

bool escape_period(const struct escape *escape, const struct universe *relative, int64_t *period,
                   struct lifegen_error *error)
{
    if (!rect_is_empty(escape->body))
        return convoy_period(escape, &(struct course){0}, relative, period, error);
    *period = 1;
    for (size_t i = 0; i < escape->course_count; i++) {
        int64_t own = 1;
        if (leads_convoy(escape, &escape->courses[i]) &&
            !convoy_period(escape, &escape->courses[i], relative, &own, error))
            return false;
        *period *= own / greatest_common_divisor(*period, own);
    }
    return true;
}

bool escape_explains(const struct escape *escape, struct universe *earlier, bool *explains, struct lifegen_error *error)
{
    int64_t offset = earlier->generation - escape->generation, spans = floor_divide(offset, escape->span);
    struct cell_set expected = {0}, actual = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < escape->course_count; i++) {
        const struct course *course = &escape->courses[i];
        if (!leads_convoy(escape, course))
            continue;
        struct universe *convoy = isolate_convoy(escape, course, earlier, error);
        ok = convoy && universe_step(convoy, floor_modulo(offset, escape->span), error) &&
             cell_set_add_universe(&expected, convoy, spans * course->dx, spans * course->dy, error);
        universe_free(convoy);
    }
    cell_count population = 0;
    ok = ok && cell_set_sort(&expected, error) && universe_population(earlier, &population, error);
    *explains = false;
    if (ok && population <= expected.count) {
        ok = read_sorted(&actual, earlier, 0, 0, error);
        *explains = ok && accounts_for(escape, &expected, &actual);
    }
    cell_set_free(&expected);
    cell_set_free(&actual);
    return ok;
}
