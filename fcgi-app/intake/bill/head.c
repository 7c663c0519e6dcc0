#include "intake/bill/head.h"

#include <string.h>

#include "base/text.h"
#include "text/date.h"
#include "text/wordlist.h"

#define HEAD_LINES 8
#define MAX_FIELD_CHARS 120
#define TITLES "${credit note}|${quotation}|${delivery note}|${invoice}"
#define PATTERN(text) wordlist_pattern("bill-titles", text)

void head_set(json_object *bill, const char *key, const char *text)
{
    g_autofree char *cut = text_is_blank(text) ? NULL : text_shorten(text, MAX_FIELD_CHARS);

    json_set_text(bill, key, cut);
}

static bool is_below_head(const Line *line)
{
    return line->is_row || line->label == LABEL_COLUMNS;
}

/* The first title counts, since a credit note names its invoice, and an invoice its delivery note.
 */
const char *head_paper(const GArray *lines)
{
    const char *pattern =
        PATTERN("(?:^\\W*|  |\\t| [-|/] )(?:(?:${kind}) )?(" TITLES ")(?![\\pL]| to\\b| date\\b)");
    const char *found = NULL;

    for (size_t i = 0; i < MIN(lines->len, 3 * HEAD_LINES) && !is_below_head(line_at(lines, i));
         i++) {
        g_autofree char *title = text_find(line_at(lines, i)->text, pattern);
        g_autofree char *lower = title ? g_utf8_strdown(title, -1) : NULL;
        const char *paper = lower ? wordlist_group_of("bill-titles", lower) : NULL;

        if (!g_strcmp0(paper, "invoice"))
            return !g_strcmp0(found, "quotation") ? NULL : found;
        /* An invoice may quote its order before it gives its own number. */
        if (paper &&
            (!g_str_equal(paper, "quotation") || !strpbrk(line_at(lines, i)->text, "0123456789")))
            return paper;
        found = found ?: paper;
    }
    return found;
}

static char *find_supplier(const char *text, const GArray *lines)
{
    char *labelled = text_find(text, PATTERN("(?m)^[^\\w\\n]*(?:${supplier})(?: name)?\\W{0,3}?"
                                             "[:|][ \\t*]*(\\w.*?)(?: {2,}|\\t|\\r|$)"));
    const char *not_a_name = PATTERN("\\b(?:" TITLES "|${no name})(?:nr|\\b)");
    g_autofree char *first = NULL;

    for (size_t i = 0; !labelled && i < MIN(lines->len, HEAD_LINES); i++) {
        const Line *line = line_at(lines, i);
        g_autofree char *name = text_find(line->text, "(\\w.*?)(?: {3,}|\\t|[;,| ]*$)");

        if (is_below_head(line) || line->is_name ||
            text_matches(line->text, PATTERN("^\\W*(?:${before to})? ?to\\b")))
            break;
        if (name && i < 3 && text_matches(name, PATTERN("\\w{2} .*\\b(?:${company}|co\\.$)\\b")))
            return g_steal_pointer(&name);
        if (!first && name && text_matches(name, "\\pL{4}") && !text_matches(name, not_a_name))
            first = g_steal_pointer(&name);
    }
    return labelled ?: g_steal_pointer(&first);
}

static char *find_number(const char *text, const char *paper)
{
    g_autofree char *pattern = g_strdup_printf(
        "\\b(?:${%s})(?:s?-?(?:nummer|nr)|\\b)[ \\t.-]*(?:${number})?[ \\t.:#|;,*]*"
        "((?:[a-z]{1,3} (?=\\d{4}))?(?=[a-z/-]{0,12}\\d)[a-z0-9][a-z0-9/-]*(?![.,]\\d)\\b.{0,20})",
        paper);
    g_autofree char *rest = text_find(text, PATTERN(pattern));

    if (!rest || (date_read(rest).length > 0 && date_find(rest, &(struct date){0}) == rest))
        return NULL;
    return text_find(rest, "^(?:[a-z]{1,3} (?=\\d{4}))?[a-z0-9/-]*[a-z0-9]");
}

static void read_date(const char *text, json_object *bill)
{
    g_autofree char *labelled =
        text_find(text, "(?<!due |delivery |order )\\b(?:dated?|datum)\\W{0,6}(\\w.{5,24})");
    struct date date;
    const char *at = labelled ? date_find(labelled, &date) : NULL;
    g_autofree char *printed =
        (at = at ?: date_find(text, &date)) ? g_strndup(at, date.length) : NULL;
    const GDate *readings[] = {&date.day_first, &date.month_first};

    head_set(bill, "date", printed);
    json_set(bill, "days", json_object_new_array());
    for (size_t i = 0; printed && i < G_N_ELEMENTS(readings); i++) {
        char day[sizeof "2000-01-01"];

        if (g_date_valid(readings[i]) && g_date_strftime(day, sizeof day, "%F", readings[i]))
            json_object_array_add(json_get(bill, "days"), json_object_new_string(day));
    }
}

void head_read(const char *text, const GArray *lines, json_object *bill)
{
    const char *paper = head_paper(lines);
    g_autofree char *supplier = find_supplier(text, lines);
    g_autofree char *number = find_number(text, paper ?: "invoice");
    g_autofree char *order = text_find(
        text, "\\bP\\.?[O0]\\.?(?: ?(?:no|number|ref))?[-. :#]{0,4}(?:PO-?)?(\\d{4,9})\\b");

    head_set(bill, "supplier", supplier);
    head_set(bill, "number", number);
    head_set(bill, "paper", paper);
    head_set(bill, "order_number", order);
    read_date(text, bill);
}
