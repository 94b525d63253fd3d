/* "Did you mean": offer every known name, then quote the hint in the error. */
#pragma once

struct suggestion {
    const char *typed;
    int distance;
    char hint[96]; /* "; did you mean NAME?", or empty while nothing is close */
};

struct suggestion suggestion_for(const char *typed);
void suggestion_offer(struct suggestion *suggestion, const char *name);
