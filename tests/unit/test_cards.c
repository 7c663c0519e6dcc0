#include <glib.h>

#include "base/cards.h"

static void assert_masks(const char *text, const char *expected)
{
    g_autofree char *masked = cards_mask(text);
    g_assert_cmpstr(masked, ==, expected ? expected : text);
}

/* These are the card networks' published test numbers. */
static void test_cards_are_masked(void)
{
    assert_masks("pay with 4111111111111111.", "pay with [card ending 1111].");
    assert_masks("4242 4242 4242 4242 12/28", "[card ending 4242] 12/28");
    assert_masks("5555-5555-5555-4444 or 3782 822463 10005",
                 "[card ending 4444] or [card ending 0005]");
    assert_masks("order 482910 6011\u00a01111\u00a01111\u00a01117 é",
                 "order 482910 [card ending 1117] é");
    assert_masks("visa4111 - 1111 - 1111 - 1111", "visa[card ending 1111]");
}

static void test_other_numbers_stay(void)
{
    assert_masks("4111 1111 1111 1112", NULL);
    assert_masks("tracking 9400111899223197428490 and 1234567890", NULL);
    assert_masks("call +1 415 555 0132, ORD-482910", NULL);
    assert_masks("", NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cards/masked", test_cards_are_masked);
    g_test_add_func("/cards/others-stay", test_other_numbers_stay);
    return g_test_run();
}
