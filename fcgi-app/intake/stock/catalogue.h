/* Telling which product some words mean. The database shortlists; the choice is made here. */
#pragma once

#include "base/json.h"
#include "intake/stock/words.h"

typedef struct product {
    json_object *row; /* {id, name, category, specs, stock, unit, case_size, aliases} */
    const char *name;
    GArray *name_words, *category_words, *spec_words; /* without marks */
    GPtrArray *aliases;                               /* each cut like the name */
} Product;

/* An array of Product, which borrows the rows. */
GPtrArray *catalogue_new(json_object *rows);

/* A run of words that speaks of a product. */
struct mention {
    size_t end; /* the index after its last word */
    const Product *product;
    const Product *rivals[3]; /* others that fit as well; NULL from the first place unused */
    double confidence;
    bool is_by_kind;   /* no word of the name was said */
    bool lacks_number; /* it stops where the name has a number, as "iPhone" does of "iPhone 14" */
};

/* The longest mention that begins at `start`. A reserved word counts only inside a name. */
bool catalogue_find_mention(const GPtrArray *catalogue, const GArray *words, size_t start,
                            struct mention *mention);

/* The product that a line of a bill describes, or NULL if none is clearly the best. */
const Product *catalogue_match(const GPtrArray *catalogue, const char *description,
                               double *confidence);
