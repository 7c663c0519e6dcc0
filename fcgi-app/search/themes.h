/*
 * "I'm a nurse, do I get anything off?" has little in common with "Discounts: emergency workers
 * save 12%". But all shops are asked much the same, so data/themes.txt pairs the usual questions
 * with the usual answers, and a question of a known theme is searched for by those answers too.
 */
#pragma once

#include "search/examples.h"
#include "search/index.h"

#define MOST_THEMES 3
#define GOOD_FIT 0.4F /* see themes_fit() */

/* What a question's answer will probably be like. All zeros expect nothing. */
struct expectation {
    const Index *themes;
    float chance; /* that the question has any of them */
    size_t count;
    struct {
        guint32 source;
        float chance;
    } likeliest[MOST_THEMES];
};

/* Appends a struct example for each phrase of the file, which it cuts up and they point into.
 * Returns the number of themes. */
size_t themes_read(char *file, GArray *examples);

struct expectation themes_expect(const Index *themes, struct vector question);

/* How like the expected answers a text is: a cosine, times the chance of the theme. */
float themes_fit(const struct expectation *expected, struct vector text);
