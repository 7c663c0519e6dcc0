#include "intake/bill/labels.h"

#include <string.h>

#include "intake/bill/header.h"
#include "text/money.h"
#include "text/wordlist.h"

/* What a single word says. A label is the sum of its words. */
enum sense {
    TOTAL = 1 << 0,
    SUB = 1 << 1,
    FINAL = 1 << 2,
    INCLUDING = 1 << 3,
    EXCLUDING = 1 << 4,
    TAX = 1 << 5,
    CHARGE = 1 << 6,
    DISCOUNT = 1 << 7,
    ROUNDING = 1 << 8,
    PAID = 1 << 9,
    CHANGE = 1 << 10,
    COUNT = 1 << 11,
    AMOUNT = 1 << 12,
    SUMMARY = 1 << 13,
    DETAILS = 1 << 14,
    NEUTRAL = 1 << 15,
};

/* The groups of data/words/bill-labels.txt, in the order of the senses' bits. */
static const char *const groups[] = {
    "total",    "sub",  "final",  "including", "excluding", "tax",     "charge",  "discount",
    "rounding", "paid", "change", "count",     "amount",    "summary", "details", "neutral",
};

/* A scanner reads "Total" as "Tota!", "Totai" or "otal": one letter in four may be wrong or lost.
 */
static bool is_misread(const char *word, const char *meant)
{
    size_t length = strlen(meant), read = strlen(word);
    size_t from_start = MAX(length, read) - MIN(length, read), from_end = from_start;

    for (size_t i = 0; i < MIN(length, read); i++) {
        from_start += word[i] != meant[i];
        from_end += word[read - 1 - i] != meant[length - 1 - i];
    }
    return MIN(from_start, from_end) <= length / 4;
}

static enum sense sense_of(const char *word)
{
    const char *group = money_currency(word) ? "neutral" : wordlist_group_of("bill-labels", word);

    for (const char *const *meant = wordlist_phrases("bill-labels", "often misread");
         !group && *meant; meant++)
        if (is_misread(word, *meant))
            group = wordlist_group_of("bill-labels", *meant);
    for (size_t i = 0; group && i < G_N_ELEMENTS(groups); i++)
        if (g_str_equal(group, groups[i]))
            return 1 << i;
    return 0;
}

static GStrv words_of(const Cell *cell)
{
    g_autofree char *lower = g_utf8_strdown(cell->text, -1);

    for (char *c = lower; *c; c++)
        if (*c == '0' && c > lower && g_ascii_isalpha(c[-1]))
            *c = 'o';
        else if (!g_ascii_isalpha(*c) && (guchar)*c < 0x80)
            *c = ' ';
    return g_strsplit(lower, " ", -1);
}

struct wording {
    enum sense senses;
    enum sense first; /* of the first word that is not neutral */
    int known, unknown;
    bool leads, has_money;
};

static void read_cell(const Cell *cell, struct wording *wording)
{
    g_auto(GStrv) words = words_of(cell);

    for (char **word = words; *word; word++) {
        enum sense sense = strlen(*word) > 1 ? sense_of(*word) : 0;

        wording->senses |= sense;
        wording->known += sense && sense != NEUTRAL;
        wording->unknown += !sense && strlen(*word) > 3;
        if (!wording->first && sense != NEUTRAL) {
            wording->first = sense;
            wording->leads = wording->unknown == 0;
        }
    }
}

/* Of two labels on one line, as in "Items 4  Total 30.00", the last figure has the second. */
static struct wording read_label(const Line *line)
{
    struct wording last = {0}, next = {0};

    for (size_t i = 0; i < line->cells->len; i++) {
        const Cell *cell = cell_at(line, i);

        if (!cell->is_figure) {
            read_cell(cell, &next);
        } else if (!cell->is_percent && next.known > 0) {
            last = next;
            next = (struct wording){0};
        } else if (!cell->is_percent) {
            last.unknown += next.unknown;
            next.unknown = last.known > 0 ? 0 : next.unknown;
        }
    }
    return last.known > 0 ? last : next;
}

static enum label label_of_total(const struct wording *r)
{
    if (r->senses & COUNT)
        return LABEL_COUNT;
    if (r->first == TAX || (r->senses & TAX && !(r->senses & (INCLUDING | EXCLUDING | SUB))))
        return LABEL_TAX;
    if (r->senses & (SUB | EXCLUDING))
        return LABEL_SUBTOTAL;
    if (r->senses & INCLUDING)
        return LABEL_TOTAL;
    if (r->senses & DISCOUNT)
        return LABEL_DISCOUNT;
    return r->senses & PAID ? LABEL_PAID : LABEL_TOTAL;
}

static enum label label_of(const struct wording *r)
{
    static const struct {
        enum sense sense;
        enum label label;
    } plain[] = {
        {DISCOUNT, LABEL_DISCOUNT}, {ROUNDING, LABEL_ROUNDING}, {CHANGE, LABEL_CHANGE},
        {TAX, LABEL_TAX},           {CHARGE, LABEL_CHARGE},     {PAID, LABEL_PAID},
        {DETAILS, LABEL_DETAILS},   {COUNT, LABEL_COUNT},
    };
    bool is_owed =
        r->senses & FINAL && r->senses & ~(FINAL | NEUTRAL) && !(r->senses & (PAID | TAX));

    if (r->senses & SUMMARY && r->senses & (TAX | AMOUNT))
        return LABEL_TAX_TABLE;
    /* "Colgate Total" and "Cash box with key" are goods. */
    if (r->unknown >= r->known + ((r->first & (TOTAL | SUB | TAX | CHARGE)) != 0))
        return r->first == DETAILS ? LABEL_DETAILS : LABEL_NONE;
    if (r->first == DETAILS && r->senses & (CHANGE | PAID) && !(r->senses & TOTAL))
        return LABEL_DETAILS;
    if (r->senses & (TOTAL | SUB) || (r->senses & AMOUNT && r->senses & (INCLUDING | EXCLUDING)))
        return label_of_total(r);
    if ((is_owed && r->senses & (AMOUNT | CHANGE) && r->first != CHANGE) ||
        (r->senses & ~NEUTRAL) == FINAL || (r->senses & ~(NEUTRAL | DETAILS)) == AMOUNT)
        return LABEL_TOTAL;
    /* "Delivery note 5512" and "Credit note 56" are no sums. */
    if (r->senses & DETAILS && r->senses & (CHARGE | PAID) && !r->has_money)
        return LABEL_DETAILS;
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (r->senses & plain[i].sense)
            return plain[i].label;
    return LABEL_NONE;
}

static void label_line(Line *line)
{
    struct wording wording = read_label(line);
    struct header header;

    wording.has_money = line_has_money(line);
    line->label = !(wording.senses & SUMMARY) && header_read(line, &header) ? LABEL_COLUMNS
                                                                            : label_of(&wording);
    line->label_leads = wording.leads;
    line->is_payable = wording.senses & FINAL;
    line->is_final = wording.senses & (FINAL | INCLUDING | ROUNDING);
    /* "Balance due" is what is owed; a bare "Balance" is the change. */
    if (line->label == LABEL_CHANGE && line->is_final && strcasestr(line->text, "balance"))
        line->label = LABEL_TOTAL;
}

void labels_assign(GArray *lines)
{
    for (size_t i = 0; i < lines->len; i++)
        label_line(line_at(lines, i));
}
