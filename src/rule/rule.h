/* A rule, however it was spelled. It is immutable, so threads may share it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/color.h"
#include "base/error.h"
#include "rule/grid.h"

enum {
    RULE_MAX_STATES = 256,
    RULE_MAX_RANGE = 500,
    RULE_MAX_FILE_BYTES = 32 << 20,
    RULE_MAX_TRANSITIONS = 1 << 20,  /* of a table, once variables and symmetries are expanded */
    RULE_MAX_TABLE_BYTES = 64 << 20, /* while a table is compiled */
};

/* In the first three, `states` above 2 means Generations: only state 1 counts as a neighbour, and a cell that does not
 * survive counts up through the other states to 0 before it can be born again. */
enum rule_family {
    RULE_TOTALISTIC, /* B/S, and any Hensel or MAP rule that equals one */
    RULE_MAP,        /* Hensel and MAP */
    RULE_LARGER,     /* Larger than Life and HROT */
    RULE_CYCLIC,
    RULE_ELEMENTARY,
    RULE_TREE, /* rule files, WireWorld and History */
};

enum neighbourhood {
    NEIGHBOURHOOD_MOORE,       /* a square */
    NEIGHBOURHOOD_VON_NEUMANN, /* a diamond */
    NEIGHBOURHOOD_HEXAGONAL,   /* Moore without NE and SW; range 1 only */
    NEIGHBOURHOOD_CIRCULAR,    /* distance under range + 1/2 */
};

/* One generation of a range-1 rule, in terms of live and not live. */
struct rule_phase {
    uint16_t birth, survival; /* totalistic: bit n is for n live neighbours */
    uint8_t next[512];        /* 0 or 1, by the 3x3 block in row order: NW is 256, the centre 16, SE 1 */
};

/* A decision diagram. Start with node = root, and for each input in turn take node = branches[node + input's state];
 * after the last input, `node` is the next state. The inputs are NW NE SW SE N W E S C, or N W E S C for von Neumann.
 */
struct rule_tree {
    uint32_t *branches;
    size_t branch_count;
    uint32_t root;
};

struct rule {
    enum rule_family family;
    enum neighbourhood neighbourhood;
    int states;
    int range;
    char *text; /* as Golly writes it, without a grid suffix */

    /* Totalistic, map, and even elementary rules (as Golly runs those in the plane). Generation g becomes g + 1 by
     * phases[g % phase_count]. B0 is already emulated here, so no phase gives birth in empty space. */
    struct rule_phase phases[2];
    int phase_count;
    bool emulates_b0;

    /* Larger: 0 or 1 for each count from 0 to max_count. Counts include the cell itself, whatever the spelling. */
    uint8_t *born, *survives;
    int max_count;

    int threshold; /* cyclic: a cell takes the next state when at least this many neighbours have it */
    int number;    /* elementary: Wolfram's code */

    struct rule_tree tree;

    bool has_colors; /* the rule brings a colour for every state */
    struct color colors[RULE_MAX_STATES];

    char *file;        /* the .rule file that defined it, or NULL */
    uint32_t file_crc; /* of that file's bytes */
};

/* Where NAME.rule is looked for, before an installed Golly's folder. */
struct rule_search {
    const char *pattern_folder; /* or NULL */
    const char *const *folders;
    size_t folder_count;
    bool allows_path; /* the text was typed by the user, so it may be the path of a file */
};

/* Takes a name or a rule string. `grid` gets the suffix, or is zeroed. `search` may be NULL. */
struct rule *rule_parse(const char *text, const struct rule_search *search, struct grid *grid,
                        struct lifegen_error *error);
void rule_free(struct rule *rule);

/* Whether empty space stays empty, as an unbounded universe needs. */
bool rule_keeps_space_empty(const struct rule *rule);

struct rule_name {
    const char *name;
    const char *text;
    const char *description;
};

/* Ends with a NULL name. */
extern const struct rule_name rule_names[];
