/* How texts stand to each of their words: whether they say it, deny it, or set limits to it. */
#pragma once

#include "agent/facts/stretch.h"

enum stance {
    STANCE_NONE = 0,
    STANCE_SAID = 1 << 0,
    STANCE_DENIED = 1 << 1,  /* "batteries are not included", "with no nuts" */
    STANCE_LIMITED = 1 << 2, /* its sentence has a denial, or a word such as "only" */
};

typedef GHashTable Stances;

Stances *stances_new(void);
void stances_add(Stances *stances, struct stretch text);

/* Of all the word's uses together, in any of its forms. */
enum stance stances_on(Stances *stances, const char *word);

/* Whether the stretch has a "not" or the like. The "No" of "a No-Pull Harness" is none. */
bool stretch_denies(struct stretch stretch);

/* Whether it denies, or has a word such as "only" or "separately". */
bool stretch_limits(struct stretch stretch);
