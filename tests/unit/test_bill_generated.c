/* Bills made up in many layouts are read right, or else they draw a warning. */
#include <math.h>
#include <string.h>

#include "intake/bill/bill.h"

#define BILLS 250
#define SEED 20417
#define MOST_ROWS 5
#define PRICED_PRODUCTS 8 /* the first in the catalogue, which have a last cost */
#define ONE_OF(...) one_of((const char *const[]){__VA_ARGS__, NULL})

enum field {
    INDEX,
    CODE,
    NAME,
    UNIT,
    ORDERED,
    QUANTITY,
    TO_FOLLOW,
    RATE,
    DISCOUNT,
    AMOUNT,
    FIELDS
};
enum ruling {
    ALIGNED,
    SPACED,
    TWO_SPACES,
    BARS,
    TABS,
    COMMAS,
    RULINGS
};

struct layout {
    enum field fields[FIELDS];
    int count;
    bool has[FIELDS];
    enum ruling ruling;
    bool has_header, has_cents, has_decimal_comma, has_sections, wraps;
    const char *sign;
};

struct goods {
    json_object *product;
    int quantity, ordered, discount;
    double rate, amount;
};

static GRand *dice;
static json_object *products;

static bool one_in(int n)
{
    return g_rand_int_range(dice, 0, n) == 0;
}

static const char *one_of(const char *const *choices)
{
    return choices[g_rand_int_range(dice, 0, (int)g_strv_length((char **)choices))];
}

static void swap(struct layout *layout, enum field a, enum field b)
{
    for (int i = 0; i < layout->count && layout->has[a] && layout->has[b]; i++)
        if (layout->fields[i] == a || layout->fields[i] == b)
            layout->fields[i] = layout->fields[i] == a ? b : a;
}

static struct layout make_layout(void)
{
    struct layout layout = {.ruling = g_rand_int_range(dice, 0, RULINGS),
                            .has_header = !one_in(5),
                            .has_cents = !one_in(4),
                            .has_decimal_comma = one_in(4),
                            .has_sections = one_in(6),
                            .sign = ONE_OF("", "", "", "$", "£", "Rs ")};
    bool is_priced = !one_in(6), has_orders = layout.has_header && one_in(5);
    const bool has[FIELDS] = {one_in(3),
                              one_in(5),
                              true,
                              one_in(3),
                              has_orders,
                              true,
                              has_orders && one_in(2),
                              is_priced && !one_in(8),
                              is_priced && layout.has_header && one_in(8),
                              is_priced};

    layout.has_header |= layout.ruling == COMMAS;
    layout.wraps = layout.ruling == ALIGNED && layout.has_header && one_in(3);
    for (enum field field = 0; field < FIELDS; field++)
        if ((layout.has[field] = has[field]))
            layout.fields[layout.count++] = field;
    if (one_in(2))
        swap(&layout, UNIT, QUANTITY);
    if (one_in(4) && (layout.has_header || !layout.has[UNIT]))
        swap(&layout, QUANTITY, RATE);
    else if (one_in(4) && !layout.has[UNIT] && !has_orders)
        swap(&layout, QUANTITY, NAME);
    return layout;
}

static const char *name_column(const struct layout *layout, enum field field)
{
    switch (field) {
    case INDEX:
        return ONE_OF("No", "#", "Pos.", "Line", "S.No");
    case CODE:
        return ONE_OF("Code", "SKU", "Item No", "Art.-Nr.");
    case NAME:
        return ONE_OF("Description", "Item", "Product", "Particulars", "Bezeichnung", "Vare");
    case UNIT:
        return ONE_OF("Unit", "UOM", "U/M");
    case ORDERED:
        return ONE_OF("Ordered", "Qty Ord", "Order Qty");
    case QUANTITY:
        return layout->has[ORDERED] ? ONE_OF("Shipped", "Delivered", "Supplied")
                                    : ONE_OF("Qty", "Quantity", "QTY", "Menge", "Qté");
    case TO_FOLLOW:
        return ONE_OF("B/O", "To follow", "Backordered");
    case RATE:
        return ONE_OF("Price", "Unit price", "Rate", "Each", "Preis", "U/P");
    case DISCOUNT:
        return ONE_OF("Disc", "Disc %", "Discount");
    default:
        return ONE_OF("Amount", "Total", "Line total", "Net", "Betrag");
    }
}

static char *write_money(const struct layout *layout, double sum)
{
    char *text = g_strdup_printf("%s%.*f", layout->sign,
                                 layout->has_cents || sum != round(sum) ? 2 : 0, sum);

    return layout->has_decimal_comma && layout->ruling != COMMAS ? g_strdelimit(text, ".", ',')
                                                                 : text;
}

static char *write_field(const struct layout *layout, enum field field, const struct goods *goods,
                         int row)
{
    switch (field) {
    case INDEX:
        return g_strdup_printf("%d", row + 1);
    case CODE:
        return g_strdup_printf("%s%d", ONE_OF("AB-", "X", "40"), g_rand_int_range(dice, 100, 999));
    case NAME:
        return g_strdup(json_get_text(goods->product, "name"));
    case UNIT:
        return g_strdup(ONE_OF("pcs", "EA", "Nos", "each"));
    case ORDERED:
        return g_strdup_printf("%d", goods->ordered);
    case QUANTITY:
        return g_strdup_printf("%d", goods->quantity);
    case TO_FOLLOW:
        return g_strdup_printf("%d", goods->ordered - goods->quantity);
    case RATE:
        return write_money(layout, goods->rate);
    case DISCOUNT:
        return g_strdup_printf("%d%%", goods->discount);
    default:
        return write_money(layout, goods->amount);
    }
}

static void write_cell(GString *out, const struct layout *layout, int column, const char *text)
{
    static const char *const between[] = {"  ", " ", "  ", " | ", "\t", ","};
    bool is_name = layout->fields[column] == NAME;
    int width = layout->ruling != ALIGNED ? 0
                : is_name                 ? -26
                                          : 11 + (int)strlen(text) - (int)g_utf8_strlen(text, -1);

    g_string_append_printf(out, "%s%*s%s", column ? between[layout->ruling] : "", width, text,
                           column + 1 == layout->count ? "\n" : "");
}

static void write_row(GString *out, const struct layout *layout, const struct goods *goods, int row)
{
    for (int i = 0; i < layout->count; i++) {
        g_autofree char *text = write_field(layout, layout->fields[i], goods, row);

        write_cell(out, layout, i, text);
    }
    for (int i = 0; i < layout->count && layout->wraps; i++)
        write_cell(out, layout, i,
                   layout->fields[i] == NAME
                       ? ONE_OF("retail boxed", "black, 2026 model", "EU plug")
                       : "");
}

static void write_sum(GString *out, const struct layout *layout, const char *label, double sum)
{
    g_autofree char *money = write_money(layout, round(sum * 100) / 100);

    if (layout->has[AMOUNT])
        g_string_append_printf(out, "%s%s%s\n", label, layout->ruling == COMMAS ? "," : "   ",
                               money);
}

static struct goods make_goods(const struct layout *layout, json_object *product)
{
    struct goods goods = {product, g_rand_int_range(dice, 1, one_in(4) ? 150 : 16)};
    /* Some suppliers bill in another currency, so the last cost may mislead. */
    double cost = one_in(5)
                      ? g_rand_int_range(dice, 2, 3000)
                      : json_get_double(product, "unit_cost") * g_rand_double_range(dice, 0.8, 1.2);

    goods.ordered = goods.quantity + (one_in(2) ? g_rand_int_range(dice, 1, 9) : 0);
    goods.discount = layout->has[DISCOUNT] ? 5 * g_rand_int_range(dice, 0, 4) : 0;
    goods.rate = layout->has_cents ? round(cost * 20) / 20 : round(cost);
    goods.amount = round(goods.quantity * goods.rate * (100 - goods.discount)) / 100;
    return goods;
}

static char *make_bill(struct goods *all, int count)
{
    struct layout layout = make_layout();
    GString *out = g_string_new(ONE_OF("Lakeside Ltd\nInvoice 881\n\n",
                                       "Delta Parts\n14 Dock Road\nDate 03/11/2026\n", ""));
    int first = g_rand_int_range(dice, 0, PRICED_PRODUCTS);
    double sum = 0, section = 0;

    for (int i = 0; i < layout.count && layout.has_header; i++)
        write_cell(out, &layout, i, name_column(&layout, layout.fields[i]));
    for (int row = 0; row < count; row++) {
        all[row] = make_goods(&layout, json_at(products, (first + row) % PRICED_PRODUCTS));
        write_row(out, &layout, &all[row], row);
        sum += all[row].amount;
        section += all[row].amount;
        if (layout.has_sections && (row % 2 || row + 1 == count)) {
            write_sum(out, &layout, "Subtotal", section);
            section = 0;
        }
    }
    if (one_in(3)) {
        write_sum(out, &layout, "VAT 20%", sum / 5);
        sum += round(sum * 20) / 100;
    }
    if (layout.has_sections || !one_in(5))
        write_sum(out, &layout, ONE_OF("Total", "Total due", "Grand Total"), sum);
    return g_string_free(out, FALSE);
}

static json_object *whole_catalogue(G_GNUC_UNUSED const char *description, G_GNUC_UNUSED void *data)
{
    return catalogue_merge(NULL, products);
}

static bool is_right(json_object *bill, const struct goods *all, size_t count)
{
    bool right = json_length(json_get(bill, "rows")) == count;

    JSON_FOREACH (row, right ? json_get(bill, "rows") : NULL)
        right &= json_get_int(row, "product_id") == json_get_int(all[row_index].product, "id") &&
                 json_get_double(row, "quantity") == all[row_index].quantity;
    return right;
}

/* The database adds warnings of its own, for a row that has no product or no quantity among others.
 */
static bool is_warned(json_object *bill)
{
    bool warned =
        json_length(json_get(bill, "warnings")) > 0 || json_length(json_get(bill, "rows")) == 0;

    JSON_FOREACH (row, json_get(bill, "rows"))
        warned |=
            json_get(row, "doubt") || !json_get(row, "product_id") || !json_get(row, "quantity");
    return warned;
}

static void test_right_or_warned(void)
{
    int bills = g_test_thorough() ? 20 * BILLS : BILLS, right = 0, plain = 0;

    for (int i = 0; i < bills; i++) {
        struct goods all[MOST_ROWS];
        int count = g_rand_int_range(dice, 1, MOST_ROWS + 1);
        g_autofree char *text = make_bill(all, count);
        g_autoptr(json_object) bill = bill_parse(text, false, &(struct bill_shop){whole_catalogue});

        right += is_right(bill, all, count);
        plain += is_right(bill, all, count) && !is_warned(bill);
        if (!is_right(bill, all, count) && !is_warned(bill)) {
            g_test_message("%s\nwas read as %s", text, json_dump(json_get(bill, "rows")));
            g_test_fail();
        }
    }
    g_test_message("Of %d bills, %d were right, %d of them without a warning.", bills, right,
                   plain);
    g_assert_cmpint(plain, >=, bills * 9 / 10);
}

int main(int argc, char **argv)
{
    g_autofree char *catalogue = NULL;

    g_test_init(&argc, &argv, NULL);
    g_assert_true(g_file_get_contents("tests/cases/stock-catalogue.json", &catalogue, NULL, NULL));
    products = json_parse(catalogue, -1, NULL);
    /* With `-m thorough`, GLib's seed makes new bills at each run. */
    dice = g_rand_new_with_seed(g_test_thorough() ? g_test_rand_int() : SEED);
    g_test_add_func("/bill/generated", test_right_or_warned);
    return g_test_run();
}
