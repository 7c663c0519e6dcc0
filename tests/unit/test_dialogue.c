/* The readers that the dialogue rests on, its state, and the reading of a message by words alone.
 */
#include "agent/assent.h"
#include "agent/builtin/clauses.h"
#include "agent/builtin/reading.h"
#include "agent/dialogue.h"
#include "text/language.h"
#include "text/order_number.h"
#include "text/postal.h"
#include "text/replies.h"
#include "tools/orders/returns.h"

/* Reports every row that differs, and not just the first. */
static void expect(const char *input, const char *got, const char *wanted)
{
    if (g_strcmp0(got, wanted) != 0) {
        g_test_message("\"%s\" gave \"%s\", not \"%s\"", input, got, wanted);
        g_test_fail();
    }
}

static void test_assent(void)
{
    static const char *const names[] = {"none", "no", "yes and", "mild", "yes"};
    static const char *const rows[][2] = {
        {"Yes, thank you very much", "yes"},
        {"yep go ahead and cancel ORD-77", "yes"},
        {"No problem, go ahead", "yes"},
        {"That would be great, cheers!", "yes"},
        {"Yes please. How long does a refund take?", "yes"},
        {"yes please greg@example.com", "yes"},
        {"sí, por favor", "yes"},
        {"ok", "mild"},
        {"yes, cancel ORD-78", "yes and"},
        {"yes, but only if it is late", "none"},
        {"Yes. Or should I wait for it?", "none"},
        {"yes?", "none"},
        {"yeah, no", "none"},
        {"I'm not sure", "none"},
        {"I don't understand", "none"},
        {"my wife said yes", "none"},
        {"thanks", "none"},
        {"", "none"},
        {"hmm, no thanks", "no"},
        {"please don't", "no"},
        {"actually I'll keep it", "no"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        expect(rows[i][0], names[assent_read(rows[i][0], "cancel ORD-77")], rows[i][1]);
}

static void test_order_numbers(void)
{
    static const struct {
        const char *text;
        enum order_context context;
        const char *numbers;
    } rows[] = {
        {"where is order 42?", ORDER_UNEXPECTED, "42"},
        {"order no. 7314, or was it #7315", ORDER_UNEXPECTED, "7314 #7315"},
        {"ORD 482 910 never came", ORDER_UNEXPECTED, "ORD 482 910"},
        {"wo bleibt meine Bestellung 7309", ORDER_UNEXPECTED, "7309"},
        {"can I order 200 mugs", ORDER_IN_MIND, ""},
        {"I paid £1200 on 12/03/2026 for 1000 ml, says a1234@example.com", ORDER_AWAITED, ""},
        {"ring 07700 900123 or +44 20 7946 0000", ORDER_AWAITED, ""},
        {"000000123 0124", ORDER_UNEXPECTED, "000000123"},
        {"ticket TKT-2B45", ORDER_AWAITED, ""},
        {"7308 says delivered", ORDER_UNEXPECTED, ""},
        {"I bought 12, it was AB-7308.", ORDER_AWAITED, "AB-7308"},
        {"it's 42", ORDER_IN_MIND, ""},
        {"it's 42", ORDER_AWAITED, "42"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(GStrv) numbers = order_numbers(rows[i].text, rows[i].context);
        g_autofree char *joined = g_strjoinv(" ", numbers);

        expect(rows[i].text, joined, rows[i].numbers);
    }
}

static void test_awaited_addresses(void)
{
    static const char *const rows[][2] = {
        {"Rose Cottage, Little Snoring", "Rose Cottage, Little Snoring"},
        {"It's 12 Well Lane, York. Please leave it with the neighbour.", "12 Well Lane, York"},
        {"4 St. Mary's Road, Bath and I hope it is not too late", "4 St. Mary's Road, Bath"},
        {"5 Elm St. Please ring twice.", "5 Elm St"},
        {"88 Oak Road, Boise, ID 83702. im abby@example.com", "88 Oak Road, Boise, ID 83702"},
        {"flat 2, 9 mill road, newcastle upon tyne thanks",
         "flat 2, 9 mill road, newcastle upon tyne"},
        {"The Old Forge\nStoke on Trent\nThanks", "The Old Forge\nStoke on Trent"},
        {"move order 7319 from 1 Old Road to 2 Park Road", "2 Park Road"},
        {"hang on, let me check", NULL},
        {"ok, one moment", NULL},
        {"my phone is 07700 900123, by the way", NULL},
        {"I don't know it yet", NULL},
        {"7319", NULL},
        {"", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *address = postal_find(rows[i][0], true);

        expect(rows[i][0], address, rows[i][1]);
    }
    g_assert_null(postal_find("ive put the wrong house number on 26419!", false));
}

static void test_corrected_addresses(void)
{
    static const char *const rows[][2] = {
        {"sorry, it's 14 not 12", "14 Elm St, Leeds LS1 4AB"},
        {"not 12, number 21b", "21b Elm St, Leeds LS1 4AB"},
        {"oops I meant 14 Elm St", "14 Elm St, Leeds LS1 4AB"},
        {"no, 3 Oak Road, York", "3 Oak Road, York"},
        {"sorry, that is wrong", NULL},
        {"it's flat 2 actually", NULL},
        {"sorry, Low Street", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *address = postal_correct("12 Elm St, Leeds LS1 4AB", rows[i][0]);

        expect(rows[i][0], address, rows[i][1]);
    }
}

static void test_returned_items(void)
{
    static const char *const rows[][2] = {
        {"the teapot, it drips", "[1]"},        {"the blue mug", "[2]"}, {"both mugs", "[2,3]"},
        {"the red mug, not the teapot", "[3]"}, {"1 and 3", "[1,3]"},    {"all of it", "[1,2,3]"},
        {"it is no good at all", "null"},
    };
    g_autoptr(json_object) choices = json_parse(
        "[{\"line\": 1, \"name\": \"Glass Teapot\"}, {\"line\": 2, \"name\": \"Mug - Blue\"},"
        " {\"line\": 3, \"name\": \"Mug - Red\"}]",
        -1, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(json_object) lines = returns_pick(choices, rows[i][0], true);

        expect(rows[i][0], json_dump(lines), rows[i][1]);
    }
}

static void test_languages(void)
{
    expect("German", language_foreign("Wie lange dauert der Versand?"), "de");
    expect("Russian", language_foreign("Где мой заказ?"), "other");
    expect("a French name", language_foreign("do you have the Eau de la Vie in stock"), NULL);
}

static void test_clauses(void)
{
    g_auto(GStrv) parts =
        clauses_split("hi. order no. 73 came, can I swap it? salt and pepper too");
    g_autofree char *joined = g_strjoinv("|", parts);

    g_assert_cmpstr(joined, ==, "hi.|order no. 73 came,|can I swap it?|salt and pepper too");
}

static void test_reading_without_the_encoder(void)
{
    static const char *const rows[][2] = {
        {"my lamp arrived broken", "problem"},
        {"what if my lamp arrives broken?", "question"},
        {"Where is order 42? And do you ship abroad?", "order question"},
        {"please cancel order 1042", "cancel"},
        {"could I speak to a person", "person"},
    };
    const Settings settings = {0};
    g_autoptr(Labeller) intents = intents_learn(&(Services){.settings = &settings}, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GPtrArray) requests = reading_new(intents, rows[i][0]);
        g_autoptr(GString) names = g_string_new(NULL);

        for (guint r = 0; r < requests->len; r++)
            g_string_append_printf(names, "%s%s", r ? " " : "",
                                   intent_name(((Clause *)requests->pdata[r])->intent));
        expect(rows[i][0], names->str, rows[i][1]);
    }
}

static Turn *next_turn(Turn *previous)
{
    Turn *turn = turn_new(previous->services, NULL, "", NULL);

    dialogue_resume(turn, previous->state);
    turn_free(previous);
    return turn;
}

static void test_a_confirmation_waits_behind_an_offer(void)
{
    Services services = {.settings = &(Settings){0}};
    g_autoptr(Turn) turn = turn_new(&services, NULL, "", NULL);

    dialogue_await(turn, "confirmation",
                   json_texts("reminder", "Not yet.", "again", "Shall I?", NULL));
    turn = next_turn(turn);
    dialogue_offer_ticket(turn, "A side question");
    dialogue_remind(turn);
    g_assert_cmpstr(turn->answer->str, ==, "Not yet.");

    turn = next_turn(turn);
    g_assert_null(dialogue_asks(turn, "confirmation"));
    dialogue_settle(turn, "ticket_consent");
    dialogue_remind(turn);
    g_assert_cmpstr(turn->answer->str, ==, "Not yet. Shall I?");

    for (int answers = 0; answers < 3; answers++)
        turn = next_turn(turn);
    g_assert_null(dialogue_question(turn));
}

static void test_facts_stay_text(void)
{
    g_autoptr(GString) out = g_string_new(NULL);

    replies_add_with(out, "standing.pending", "id", "*{talk.thanks}*", NULL);
    g_assert_cmpstr(out->str, ==, "Ticket \\*{talk.thanks}\\* is waiting for an answer from you.");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dialogue/assent", test_assent);
    g_test_add_func("/dialogue/order-numbers", test_order_numbers);
    g_test_add_func("/dialogue/awaited-addresses", test_awaited_addresses);
    g_test_add_func("/dialogue/corrected-addresses", test_corrected_addresses);
    g_test_add_func("/dialogue/returned-items", test_returned_items);
    g_test_add_func("/dialogue/languages", test_languages);
    g_test_add_func("/dialogue/clauses", test_clauses);
    g_test_add_func("/dialogue/reading-without-the-encoder", test_reading_without_the_encoder);
    g_test_add_func("/dialogue/a-confirmation-waits", test_a_confirmation_waits_behind_an_offer);
    g_test_add_func("/dialogue/facts-stay-text", test_facts_stay_text);
    return g_test_run();
}
