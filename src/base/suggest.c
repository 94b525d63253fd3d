#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"

enum { LONGEST_NAME = 48 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours each cost 1. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = min_int(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = min_int(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = min_int(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

struct suggestion suggestion_for(const char *typed)
{
    return (struct suggestion){.typed = typed, .distance = 2 + (int)strnlen(typed, LONGEST_NAME) / 4};
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
    int distance = edit_distance(suggestion->typed, (int)strnlen(suggestion->typed, LONGEST_NAME), name,
                                 (int)strnlen(name, LONGEST_NAME));
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean %s?", name);
    }
}
