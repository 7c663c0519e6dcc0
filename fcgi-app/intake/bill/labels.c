#include "intake/bill/labels.h"

#include <string.h>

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

static const struct {
    enum sense sense;
    const char *words;
} vocabulary[] = {
    {TOTAL, "|total|totals|tot|ttl|tl|summe|gesamt|gesamtbetrag|gesamtsumme|rechnungsbetrag|"
            "endbetrag|totale|totaal|jumlah|"},
    {SUB, "|sub|subtotal|subttl|zwischensumme|netto|nettobetrag|sous|ht|taxable|imponible|"},
    {FINAL, "|grand|due|payable|pay|nett|rounded|final|ttc|brutto|payer|pagar|"},
    {INCLUDING, "|incl|inc|inclusive|including|inkl|with|after|"},
    {EXCLUDING, "|excl|exc|ex|exclusive|excluding|excluded|before|without|includes|included|"},
    {TAX, "|tax|taxes|vat|gst|cgst|sgst|igst|hst|pst|sst|mwst|ust|tva|iva|btw|"},
    {CHARGE, "|shipping|delivery|freight|carriage|postage|handling|service|serv|svc|charge|"
             "charges|chg|surcharge|fee|tip|versand|versandkosten|transport|"},
    {DISCOUNT,
     "|discount|discounts|disc|saving|savings|saved|rebate|rabatt|remise|voucher|coupon|"},
    {ROUNDING, "|rounding|round|rnd|adj|adjustment|"},
    {PAID, "|cash|tendered|tender|paid|payment|received|visa|master|mastercard|amex|card|credit|"
           "debit|deposit|tunai|"},
    {CHANGE, "|change|balance|baki|"},
    {COUNT, "|qty|quantity|item|items|pcs|units|count|weight|points|"},
    {AMOUNT, "|amount|amt|betrag|montant|importe|"},
    {SUMMARY, "|summary|analysis|breakdown|"},
    {DETAILS, "|tel|phone|telephone|fax|mobile|date|dated|datum|time|invoice|inv|receipt|bill|"
              "rechnung|facture|factura|order|ref|reference|account|iban|bank|reg|cashier|page|"
              "terms|supplier|vendor|customer|member|pax|gstin|carried|brought|forward|übertrag|"},
    {NEUTRAL, "|rm|myr|usd|eur|gbp|inr|rs|of|in|to|and|the|sales|sale|net|gross|off|less|add|at|"
              "goods|value|sr|zr|price|you|your|on|for|no|type|rate|standard|supplies|"},
};

static const char *const column_names[] = {
    [COLUMN_ITEM] = "|item|items|description|desc|product|products|particulars|article|artikel|"
                    "bezeichnung|désignation|details|goods|name|",
    [COLUMN_QUANTITY] = "|qty|quantity|qnty|units|pcs|menge|anzahl|qté|quantité|cantidad|shipped|",
    [COLUMN_RATE] = "|price|rate|unit|each|cost|rsp|preis|einzelpreis|prix|precio|",
    [COLUMN_AMOUNT] = "|amount|amt|total|value|net|betrag|gesamt|summe|montant|importe|",
};

/* A scanner reads "Total" as "Tota!" or "Totai": one letter in four may be wrong. */
static bool is_misread(const char *word, const char *meant)
{
    size_t length = strlen(meant), read = strlen(word);
    size_t wrong = MAX(length, read) - MIN(length, read);

    for (size_t i = 0; i < MIN(length, read); i++)
        wrong += word[i] != meant[i];
    return wrong <= length / 4;
}

static enum sense sense_of(const char *word)
{
    static const struct {
        const char *word;
        enum sense sense;
    } often_misread[] = {
        {"total", TOTAL},         {"subtotal", SUB},        {"rounding", ROUNDING},
        {"inclusive", INCLUDING}, {"excluding", EXCLUDING}, {"discount", DISCOUNT},
        {"change", CHANGE},       {"amount", AMOUNT},       {"summary", SUMMARY},
        {"payment", PAID},        {"rounded", FINAL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++)
        if (is_listed(word, vocabulary[i].words))
            return vocabulary[i].sense;
    for (size_t i = 0; i < G_N_ELEMENTS(often_misread); i++)
        if (is_misread(word, often_misread[i].word))
            return often_misread[i].sense;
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

int label_find_column(const Line *line, enum column column)
{
    for (size_t i = 0; i < line->cells->len; i++) {
        g_auto(GStrv) words = words_of(cell_at(line, i));

        for (char **word = words; *word; word++)
            if (**word && is_listed(*word, column_names[column]))
                return i;
    }
    return -1;
}

struct reading {
    enum sense senses;
    enum sense first; /* of the first word that is not neutral */
    int known, unknown;
    bool leads;
};

static void read_cell(const Cell *cell, struct reading *reading)
{
    g_auto(GStrv) words = words_of(cell);

    for (char **word = words; *word; word++) {
        enum sense sense = strlen(*word) > 1 ? sense_of(*word) : 0;

        reading->senses |= sense;
        reading->known += sense && sense != NEUTRAL;
        reading->unknown += !sense && strlen(*word) > 3;
        if (!reading->first && sense != NEUTRAL) {
            reading->first = sense;
            reading->leads = reading->unknown == 0;
        }
    }
}

/* Of two labels on one line, as in "Items 4  Total 30.00", the last figure has the second. */
static struct reading read_label(const Line *line)
{
    struct reading last = {0}, next = {0};

    for (size_t i = 0; i < line->cells->len; i++) {
        const Cell *cell = cell_at(line, i);

        if (!cell->is_figure) {
            read_cell(cell, &next);
        } else if (!cell->is_percent && next.known > 0) {
            last = next;
            next = (struct reading){0};
        } else if (!cell->is_percent) {
            last.unknown += next.unknown;
            next.unknown = last.known > 0 ? 0 : next.unknown;
        }
    }
    return last.known > 0 ? last : next;
}

static enum label label_of_total(const struct reading *r)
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

static enum label label_of(const struct reading *r)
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
    if (r->unknown >= r->known + (r->first == TOTAL || r->first == TAX || r->first == CHARGE))
        return r->first == DETAILS ? LABEL_DETAILS : LABEL_NONE;
    if (r->senses & (TOTAL | SUB) || (r->senses & AMOUNT && r->senses & (INCLUDING | EXCLUDING)))
        return label_of_total(r);
    if ((is_owed && r->senses & (AMOUNT | CHANGE) && r->first != CHANGE) ||
        (r->senses & ~NEUTRAL) == FINAL || (r->senses & ~(NEUTRAL | DETAILS)) == AMOUNT)
        return LABEL_TOTAL;
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (r->senses & plain[i].sense)
            return plain[i].label;
    return LABEL_NONE;
}

static bool names_columns(const Line *line)
{
    int count = 0;

    for (size_t i = 0; i < line->cells->len; i++)
        if (cell_at(line, i)->is_figure)
            return false;
    for (enum column column = COLUMN_ITEM; column <= COLUMN_AMOUNT; column++)
        count += label_find_column(line, column) >= 0;
    return count >= 2 + (label_find_column(line, COLUMN_AMOUNT) == 0);
}

void label_line(Line *line)
{
    struct reading reading = read_label(line);

    line->label =
        !(reading.senses & SUMMARY) && names_columns(line) ? LABEL_COLUMNS : label_of(&reading);
    line->label_leads = reading.leads;
    line->is_final = reading.senses & (FINAL | INCLUDING | ROUNDING);
    /* "Balance due" is what is owed; a bare "Balance" is the change. */
    if (line->label == LABEL_CHANGE && line->is_final && strcasestr(line->text, "balance"))
        line->label = LABEL_TOTAL;
}
