/* The rules of support, one function for each kind of fact. */
#include "agent/facts/match.h"

#include <math.h>
#include <string.h>

#include "text/money.h"
#include "text/speller.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

static bool equal(double a, double b)
{
    return fabs(a - b) <= 1e-12 * fabs(a);
}

static bool same_text(const char *a, const char *b)
{
    return a && b && g_str_equal(a, b);
}

static bool same_value(const struct fact *a, const struct fact *b)
{
    return equal(a->value, b->value) || (a->other && equal(a->other, b->value)) ||
           (b->other && equal(a->value, b->other));
}

/* A tool's "$" is the shop's own dollar, so it does not support a price in any other. */
static bool same_currency(const char *said, const char *known, const char *shops)
{
    if (!said || !known || g_str_equal(said, known))
        return true;

    g_autofree char *own = g_ascii_strdown(shops ?: "usd", -1);
    const char *meant = money_may_mean(known, own) ? own : money_likeliest_code(known);

    return meant && money_may_mean(said, meant);
}

/* "Pro 14 in stock" and "Pro 14" in quotation marks count nothing and measure nothing. */
static bool same_name(const struct fact *said, const struct fact *known)
{
    bool may_be_name = said->kind == FACT_NUMBER || same_text(said->unit, UNIT_PIECE) ||
                       same_text(said->unit, UNIT_INCH);

    return may_be_name && (said->in_name || known->in_name) && known->kind != FACT_MONEY &&
           same_text(said->before, known->before) && equal(said->written, known->written);
}

static bool match_quantity(const struct fact *said, const struct fact *known)
{
    return known->kind == FACT_QUANTITY && same_text(said->unit, known->unit) &&
           same_value(said, known);
}

/* A number without a unit may be a count or, if it counts nothing, a price; never a measure. */
static bool match_number(const struct fact *said, const struct fact *known)
{
    switch (known->kind) {
    case FACT_NUMBER:
        return equal(said->value, known->value) &&
               !(known->in_name && said->may_be_stock && said->unit);
    case FACT_MONEY:
        return !said->unit && !said->in_name && equal(said->value, known->value);
    case FACT_QUANTITY: /* a unit in another script cannot be told from a noun */
        return equal(said->value, known->written) && !said->in_name &&
               ((said->may_be_stock && same_text(known->unit, UNIT_PIECE)) ||
                (said->unit && (guchar)*said->unit >= 0x80));
    case FACT_DATE:
        return said->value == known->year ||
               (same_text(said->before, "the") && said->value == (int)known->value % 100);
    case FACT_NAME:
    case FACT_REFERENCE:
        return same_text(said->key, known->key) ||
               (said->value >= 1000 && !said->unit &&
                said->value == g_ascii_strtod(known->key + strspn(known->key, LETTERS), NULL));
    default:
        return false;
    }
}

static bool match_date(const struct fact *said, const struct fact *known)
{
    if (known->kind != FACT_DATE || (said->year && known->year && said->year != known->year))
        return false;
    return same_value(said, known) || said->value == known->value - fmod(known->value, 100);
}

/* A shop's "5:00" may be in the afternoon, but its "9:00" is not at night. */
static bool match_time(const struct fact *said, const struct fact *known)
{
    struct fact plain = {.value = known->value};

    return known->kind == FACT_TIME && same_value(said, known->value < 7 * 60 ? known : &plain);
}

static bool match_weekday(const struct fact *said, const struct fact *known)
{
    if (known->kind != FACT_DATE)
        return known->kind == FACT_WEEKDAY && said->value == known->value;

    int month = (int)known->value / 100, day = (int)known->value % 100;
    GDate date = {0};

    if (!g_date_valid_dmy(day, month, known->year))
        return false;
    g_date_set_dmy(&date, day, month, known->year);
    return g_date_get_weekday(&date) == said->value;
}

static bool match_near_day(const struct fact *said, const struct fact *known, const char *time_zone)
{
    if (known->kind != FACT_DATE)
        return known->kind == FACT_NEAR_DAY && said->value == known->value &&
               said->other == known->other;

    g_autoptr(GTimeZone) zone =
        g_time_zone_new_identifier(time_zone ?: "UTC") ?: g_time_zone_new_utc();
    g_autoptr(GDateTime) now = g_date_time_new_now(zone);

    for (int days = (int)said->value; days <= said->other; days++) {
        g_autoptr(GDateTime) then = g_date_time_add_days(now, days);
        struct fact date = {FACT_DATE,
                            g_date_time_get_month(then) * 100 + g_date_time_get_day_of_month(then),
                            .year = g_date_time_get_year(then)};

        if (match_date(&date, known))
            return true;
    }
    return false;
}

static enum role role_of(const struct fact *fact)
{
    bool is_order = fact->kind == FACT_REFERENCE && g_str_has_prefix(fact->key, "ord");

    return is_order && (!fact->role || fact->role == ROLE_CONTACT) ? ROLE_ORDER : fact->role;
}

/* People leave out a reference's prefix, and a phone number's country code. */
static bool is_short_for(const char *brief, const char *full, enum role role)
{
    if (strlen(brief) < 3 || !g_str_has_suffix(full, brief))
        return false;

    size_t dropped = strlen(full) - strlen(brief);

    if (role == ROLE_ORDER || role == ROLE_TICKET)
        return dropped <= strspn(full, LETTERS) && (dropped == 3 || g_ascii_isdigit(*brief));
    return role == ROLE_CONTACT && dropped <= 3 && strlen(brief) >= 9;
}

static bool match_reference(const struct fact *said, const struct fact *known)
{
    enum role role = role_of(known);

    if (known->kind == FACT_NUMBER)
        return same_text(said->key, known->key) ||
               (!said->role && !said->key[strspn(said->key, DIGITS)] &&
                known->value == g_ascii_strtod(said->key, NULL));
    if ((known->kind != FACT_REFERENCE && known->kind != FACT_NAME) ||
        (said->kind == FACT_REFERENCE && said->role && role && role_of(said) != role))
        return false;
    /* Neither a product's name nor any old word in capitals is a discount code. */
    if (said->role == ROLE_CODE && known->kind == FACT_NAME)
        return false;
    role = role ?: role_of(said);
    return g_str_equal(said->key, known->key) || is_short_for(said->key, known->key, role) ||
           (role == ROLE_CONTACT && is_short_for(known->key, said->key, role));
}

/* A known link or address also supports its bare host, but no other page of it. */
static bool match_link(const struct fact *said, const struct fact *known)
{
    if (known->kind == FACT_EMAIL)
        return g_str_equal(said->key, strchr(known->key, '@') + 1);
    return known->kind == FACT_LINK && (g_str_equal(said->key, known->key) ||
                                        (strcspn(known->key, "/?#") == strlen(said->key) &&
                                         g_str_has_prefix(known->key, said->key)));
}

bool match_shop_fact(const struct fact *said, const struct fact *known, struct locale locale)
{
    switch (said->kind) {
    case FACT_MONEY:
        return known->kind == FACT_MONEY && same_value(said, known) &&
               same_currency(said->unit, known->unit, locale.currency);
    case FACT_PERCENT:
        return known->kind == FACT_PERCENT && same_value(said, known);
    case FACT_TIME:
        return match_time(said, known);
    case FACT_QUANTITY:
        return match_quantity(said, known) || same_name(said, known);
    case FACT_NUMBER:
        return match_number(said, known) || same_name(said, known);
    case FACT_DATE:
        return match_date(said, known);
    case FACT_WEEKDAY:
        return match_weekday(said, known);
    case FACT_NEAR_DAY:
        return match_near_day(said, known, locale.time_zone);
    case FACT_NAME:
    case FACT_REFERENCE:
        return match_reference(said, known);
    case FACT_LINK:
        return match_link(said, known);
    case FACT_EMAIL:
        return known->kind == FACT_EMAIL && g_str_equal(said->key, known->key);
    default:
        return false;
    }
}

/* One of the two must call it an order number, and neither may call it anything else. */
static bool match_own_order(const struct fact *said, const struct fact *typed)
{
    enum role says = role_of(said), types = role_of(typed);

    if ((says && says != ROLE_ORDER) || (types && types != ROLE_ORDER) || (!says && !types))
        return false;

    const char *digits = said->key + strspn(said->key, LETTERS);

    if (typed->kind == FACT_NUMBER)
        return !digits[strspn(digits, DIGITS)] && typed->value == g_ascii_strtod(digits, NULL);
    return typed->kind == FACT_REFERENCE &&
           (g_str_equal(said->key, typed->key) || is_short_for(said->key, typed->key, ROLE_ORDER) ||
            is_short_for(typed->key, said->key, ROLE_ORDER));
}

bool match_customer_fact(const struct fact *said, const struct fact *typed, bool gives_address)
{
    switch (said->kind) {
    case FACT_EMAIL:
        return said->role != ROLE_CONTACT && same_text(said->key, typed->key);
    case FACT_NAME:
        return typed->role != ROLE_CODE && same_text(said->key, typed->key);
    case FACT_REFERENCE:
        return match_own_order(said, typed) ||
               (gives_address && !said->role && !typed->role && same_text(said->key, typed->key) &&
                strlen(said->key) <= 6 && strspn(said->key, LETTERS) <= 2);
    case FACT_NUMBER:
        if (gives_address && typed->kind == FACT_NUMBER && equal(said->value, typed->value))
            return said->value >= 10000 || match_noun(said, typed) ||
                   same_text(said->before, typed->before);
        return said->in_name && same_name(said, typed);
    default:
        return false;
    }
}

bool match_noun(const struct fact *a, const struct fact *b)
{
    return a->kind == FACT_NUMBER && b->kind == FACT_NUMBER && a->unit && b->unit &&
           same_noun(a->unit, b->unit);
}

bool match_loosely(const struct fact *a, const struct fact *b)
{
    if (a->kind >= FACT_NAME || b->kind >= FACT_NAME)
        return same_text(a->key, b->key);
    return equal(a->value, b->value) || (a->written && equal(a->written, b->written));
}
