#include "search/sizes.h"

#include "search/variants.h"
#include "text/words.h"

#define MOST_SIZES 16

/* The first unit of its description, which follows its title and any labels. */
static guint32 find_description(const Index *index, const struct source *product)
{
    guint32 unit = product->first_unit;

    while (unit < product->end_unit && index->units[unit].kind <= UNIT_LABELS)
        unit++;
    return unit;
}

/* Unrelated goods may share a stock sentence, but not half of their titles. */
static bool are_named_alike(const Index *index, guint32 a, guint32 b)
{
    g_auto(GStrv) first = words_split(index_text(index, index->sources[a].title));
    g_auto(GStrv) second = words_split(index_text(index, index->sources[b].title));
    guint shared = 0;

    for (char **word = first; *word; word++)
        shared += g_strv_contains((const char *const *)second, *word);
    return 2 * shared >= MIN(g_strv_length(first), g_strv_length(second));
}

bool sizes_are_alike(const Index *index, guint32 a, guint32 b)
{
    guint32 first = find_description(index, &index->sources[a]);
    guint32 second = find_description(index, &index->sources[b]);
    guint32 count = index->sources[a].end_unit - first;
    bool is_alike = count > 0 && count == index->sources[b].end_unit - second;

    for (guint32 i = 0; is_alike && i < count; i++)
        is_alike = g_str_equal(index_text(index, index->units[first + i].text),
                               index_text(index, index->units[second + i].text));
    return a == b || (is_alike && are_named_alike(index, a, b));
}

bool sizes_are_of_one(const Index *index, const GArray *products)
{
    const guint32 *each = (const guint32 *)products->data;

    for (guint i = 1; i < products->len; i++)
        if (!sizes_are_alike(index, each[0], each[i]))
            return false;
    return products->len > 1;
}

GArray *sizes_of(const Index *index, guint32 product)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 other = 0; other < index->head->source_count && sizes->len <= MOST_SIZES; other++)
        if (sizes_are_alike(index, product, other))
            g_array_append_val(sizes, other);
    return sizes->len <= MOST_SIZES ? sizes
                                    : g_array_append_val(g_array_set_size(sizes, 0), product);
}

/* Each stands as a variant, with its title for its one option. */
static json_object *as_variant(const Index *index, const struct source *product)
{
    json_object *variant = json_object_new_object();

    json_set_double(variant, "price", product->least_price);
    json_set(variant, "options", json_object_new_array());
    json_object_array_add(json_get(variant, "options"),
                          json_texts("value", index_text(index, product->title), NULL));
    return variant;
}

bool sizes_choose(const Index *index, Query *query, GArray *products)
{
    g_autoptr(json_object) variants = json_object_new_array();
    guint32 *each = (guint32 *)products->data;
    guint kept = 0;

    for (guint i = 0; i < products->len; i++)
        json_object_array_add(variants, as_variant(index, &index->sources[each[i]]));

    g_autoptr(json_object) choice = variants_choose(query, "", variants, NULL);

    JSON_FOREACH (variant, variants)
        if (variants_is_chosen(variant, choice))
            each[kept++] = each[variant_index];
    g_array_set_size(products, kept);
    return kept < json_length(variants);
}
