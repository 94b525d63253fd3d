#include "support/specimen.h"

#include <stdio.h>

#include "base/memory.h"
#include "support/check.h"

static void keep_notice(void *context, const char *message)
{
    struct specimen *specimen = context;
    snprintf(specimen->notice, sizeof specimen->notice, "%s", message);
}

struct specimen *specimen_create(const char *rule, enum engine engine)
{
    struct lifegen_error error;
    struct grid grid;
    struct specimen *specimen = allocate(1, sizeof *specimen, &error);
    assert_succeeds(specimen);
    specimen->host = host_default();
    specimen->host.notice = keep_notice;
    specimen->host.context = specimen;
    specimen->rule = rule_parse(rule, NULL, &grid, &error);
    assert_succeeds(specimen->rule);
    specimen->universe = universe_create(engine, specimen->rule, &grid, 0, &specimen->host, &error);
    assert_succeeds(specimen->universe);
    return specimen;
}

void specimen_place(struct specimen *specimen, const char *source, enum transform transform, int64_t left, int64_t top)
{
    struct lifegen_error error;
    struct pattern pattern = {0};
    assert_succeeds(pattern_load(source, &pattern, &error));
    assert_succeeds(pattern_place(&pattern, transform, left, top, &error));
    assert_succeeds(universe_add_pattern(specimen->universe, &pattern, &error));
    pattern_free(&pattern);
}

struct specimen *specimen_of(const char *rule, const char *source)
{
    struct specimen *specimen = specimen_create(rule, ENGINE_AUTO);
    specimen_place(specimen, source, TRANSFORM_NONE, 0, 0);
    return specimen;
}

void specimen_step(struct specimen *specimen, int64_t generations)
{
    struct lifegen_error error;
    assert_succeeds(universe_step(specimen->universe, generations, &error));
}

void specimen_free(struct specimen *specimen)
{
    universe_free(specimen->universe);
    rule_free(specimen->rule);
    free(specimen);
}
