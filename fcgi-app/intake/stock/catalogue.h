/* Telling which product some words mean. The database shortlists; the choice is made here. */
#pragma once

#include "base/json.h"
#include "intake/stock/words.h"

typedef struct product {
    json_object *row; /* {id, name, category, specs, aliases} and its figures */
    const char *name;
    GArray *name_words, *category_words, *spec_words; /* without marks */
    GPtrArray *aliases;                               /* each cut like the name */
} Product;

/* An array of Product, which borrows the rows. */
GPtrArray *catalogue_new(json_object *rows);

/* Takes over `rows`, and adds those of `more` that it lacks. Either may be NULL. */
json_object *catalogue_merge(json_object *rows, json_object *more);

/* Whether the word, or its plural or singular, is in the name. */
bool product_name_has(const Product *product, const char *word);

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

/* The greatest share of any product's name that is in the text, from 0 to 1. */
double catalogue_coverage(const GPtrArray *catalogue, const char *text);

/* Whether words that follow the product's name make it another thing, as "sleeve" does. */
bool catalogue_is_accessory(const Product *product, const char *words);

/* Whether the word is one such as "sleeve" or "cables". */
bool catalogue_is_accessory_word(const char *word);
