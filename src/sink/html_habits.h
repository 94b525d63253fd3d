/* What a block did the last few times that it had the same colour and the same live neighbours. The writer and the
 * player learn this from the frames alike, so a page holds only the surprises, and knows no rule. */
#pragma once

#include <stdint.h>

enum {
    HABIT_WINDOW_BITS = 9, /* three columns of three blocks, each live or not */
    HABIT_MAX_TRUST = 3,
};

/* All zeroes expects that nothing changes. */
struct html_habits {
    struct habit {
        uint8_t change; /* what is added to the palette index */
        uint8_t trust;  /* how many surprises it outlasts */
    } by_surroundings[256 << HABIT_WINDOW_BITS];
};

/* Returns by how much `change` differs from the habit, and learns from it. */
static inline uint8_t habits_surprise(struct html_habits *habits, unsigned index, unsigned window, uint8_t change)
{
    struct habit *habit = &habits->by_surroundings[index << HABIT_WINDOW_BITS | window];
    uint8_t surprise = change - habit->change;
    if (!surprise) {
        if (habit->trust < HABIT_MAX_TRUST)
            habit->trust++;
    } else if (habit->trust) {
        habit->trust--;
    } else {
        habit->change = change;
    }
    return surprise;
}
