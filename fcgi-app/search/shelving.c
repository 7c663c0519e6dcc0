#include "search/shelving.h"

#include "base/text.h"
#include "text/sentences.h"

/* A catalogue shares out this many sentences. The rest of a description is found by its words. */
#define CATALOGUE_SENTENCES 120000
#define MOST_PRODUCT_SENTENCES 40
#define LONGEST_UNIT_CHARS 600

static void add(IndexWriter *writer, enum unit_kind kind, const char *text)
{
    g_autofree char *shortened = text_shorten(text, LONGEST_UNIT_CHARS);

    index_writer_add(writer, kind, shortened);
}

/* Adds at most `room` sentences, and returns the room that is left. */
static size_t add_sentences(IndexWriter *writer, const char *text, size_t room)
{
    g_auto(GStrv) sentences = text && room > 0 ? sentences_split(text) : NULL;

    if (text && room == 0)
        index_writer_add_words(writer, text);
    for (char **sentence = sentences; sentence && *sentence; sentence++) {
        if (room == 0) {
            index_writer_add_words(writer, *sentence);
        } else {
            add(writer, UNIT_SENTENCE, *sentence);
            room--;
        }
    }
    return room;
}

static void shelve_entry(IndexWriter *writer, json_object *entry)
{
    const char *question = json_get_text(entry, "question"),
               *answer = json_get_text(entry, "answer");
    struct source *source =
        index_writer_begin_source(writer, SOURCE_FAQ, json_get_text(entry, "id"), question, NULL);

    source->body = index_writer_keep(writer, answer);
    add(writer, UNIT_PHRASING, question);
    JSON_FOREACH (phrasing, json_get(entry, "phrasings"))
        add(writer, UNIT_PHRASING, json_object_get_string(phrasing));
    index_writer_begin_block(writer, question);
    add_sentences(writer, answer, G_MAXSIZE);
}

static bool has_same(json_object *a, json_object *b, const char *key)
{
    return g_strcmp0(json_get_text(a, key), json_get_text(b, key)) == 0;
}

static void shelve_page(IndexWriter *writer, json_object *page)
{
    const char *title = json_get_text(page, "title");
    json_object *last = NULL;

    index_writer_begin_source(writer, SOURCE_PAGE, json_get_text(page, "id"), title,
                              json_get_text(page, "url"));
    JSON_FOREACH (block, json_get(page, "blocks")) {
        const char *kind = json_get_text(block, "kind"), *text = json_get_text(block, "text");
        bool is_paragraph = g_strcmp0(kind, "text") == 0;

        /* The items of one list, or the rows of one table, are one block here. */
        if (is_paragraph || !has_same(block, last, "kind") || !has_same(block, last, "heading"))
            index_writer_begin_block(writer, json_get_text(block, "heading") ?: title);
        if (is_paragraph)
            add_sentences(writer, text, G_MAXSIZE);
        else
            add(writer, g_strcmp0(kind, "row") == 0 ? UNIT_ROW : UNIT_ITEM, text);
        last = block;
    }
}

void shelve_text(IndexWriter *writer, json_object *text)
{
    (json_get(text, "blocks") ? shelve_page : shelve_entry)(writer, text);
}

void shelve_product(IndexWriter *writer, json_object *product)
{
    const char *title = json_get_text(product, "title"), *labels = json_get_text(product, "labels");
    const char *warranty = json_get_text(product, "warranty");
    g_autofree char *warranty_line = warranty ? g_strconcat("Warranty: ", warranty, NULL) : NULL;
    struct source *source = index_writer_begin_source(writer, SOURCE_PRODUCT, NULL, title, NULL);
    size_t room =
        MIN(CATALOGUE_SENTENCES / MAX(json_get_int(product, "of"), 1), MOST_PRODUCT_SENTENCES);

    if (json_get(product, "least_price")) {
        source->least_price = (float)json_get_double(product, "least_price");
        source->most_price = (float)json_get_double(product, "most_price");
    }
    source->is_on_sale = json_get_bool(product, "is_on_sale");
    add(writer, UNIT_TITLE, title);
    index_writer_begin_block(writer, title);
    if (!text_is_blank(labels))
        add(writer, UNIT_LABELS, labels);
    index_writer_add_words(writer, json_get_text(product, "options") ?: "");
    JSON_FOREACH (code, json_get(product, "codes"))
        index_writer_add_code(writer, json_object_get_string(code));
    room = add_sentences(writer, json_get_text(product, "description"), room);
    room = add_sentences(writer, json_get_text(product, "specs"), room);
    add_sentences(writer, warranty_line, room);
}
