#include <glib.h>

#include "intake/mail/quotes.h"

static void assert_strips(const char *reply, const char *own)
{
    g_autofree char *stripped = quotes_strip(reply);
    g_assert_cmpstr(stripped, ==, own);
}

static void test_quoted_mail_goes(void)
{
    const char *const tails[] = {
        "On Fri, 25 Dec 2026 at 10:02, Shop <help@shop.test> wrote:\n> Old\n>\n> text\n",
        "On Fri, Dec 25, 2026 at 10:02 AM Shop <\r\nhelp@shop.test> wrote:\r\n\r\n> Old\r\n",
        "Am 25.12.2026 um 10:02 schrieb Shop:\n> Alt\n",
        "Le 25 déc. 2026 à 10:02, Shop <help@shop.test> a écrit :\n\n> Vieux",
        "> On 25 Dec 2026, at 10:02, Shop wrote:\n> \n> Old\n",
        "On 25 Dec 2026, Shop wrote:\nOld, and not marked\n",
        "-----Original Message-----\nFrom: Shop\nOld\n",
        "________________________________\nFrom: Shop <help@shop.test>\nSent: Friday\n\nOld\n",
        "Von: Shop\r\nGesendet: Freitag\r\n\r\nAlt",
        "Sent from my iPhone\n\n> Old\n",
        "-- \nA signature\n",
        "On Monday, TechStore wrote:\n> Old\n",
        "TechStore <help@shop.test> writes:\n\n> Old\n",
        "пт, 25 дек. 2026 г. в 10:02, Shop <\nhelp@shop.test>:\n\n> Old\n",
        "Shop <help@shop.test> 于2026年12月25日周五 10:02写道：\n\n> Old\n",
        "    On Friday, December 25, 2026 at 10:02 AM, Shop <help@shop.test> wrote:  \n\n Old\n",
        "De: Shop\nEnviado el: viernes\n\nOld\n",
        "________________________________\n差出人: Shop <help@shop.test>\n\nOld\n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(tails); i++) {
        g_autofree char *reply = g_strconcat("It works.\n\n", tails[i], NULL);
        assert_strips(reply, "It works.");
    }
}

static void test_own_words_stay(void)
{
    assert_strips("On 3 May 2026, Shop wrote:\n> Which colour?\nBlue.\n> Which size?\nLarge.",
                  "Blue.\nLarge.");
    assert_strips("On Monday at 10:30 it showed this:\nError 5",
                  "On Monday at 10:30 it showed this:\nError 5");
    assert_strips("From: the kitchen\nit is 3 > 2 -- really",
                  "From: the kitchen\nit is 3 > 2 -- really");
    assert_strips("On 3 May 2026 it broke.\nOn 4 May 2026, Shop wrote:\n> Old",
                  "On 3 May 2026 it broke.");
    assert_strips("Sent from my iPhone\n\n> Which colour?\n\nBlue.", "> Which colour?\n\nBlue.");
    assert_strips("It says\n> Error 5\nWhy?\n\nOn 4 May 2026, Shop wrote:\n> Old",
                  "It says\n> Error 5\nWhy?");

    const char *const whole[] = {
        "Sent from my office on Monday\nand not there yet",
        "Here is the bill from 2026:",
        "The page shows:\n\n> Error 5\n> Try again",
        "Move it.\nFrom: 1 Old Road\nTo: 2 New Street",
        "See this.\n\n---------- Forwarded message ---------\nFrom: Post\nDate: Friday\n\nLost",
        "See this.\n\nBegin forwarded message:\n\n> From: Post\n> Lost",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(whole); i++)
        assert_strips(whole[i], whole[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/quotes/quoted-mail-goes", test_quoted_mail_goes);
    g_test_add_func("/quotes/own-words-stay", test_own_words_stay);
    return g_test_run();
}
