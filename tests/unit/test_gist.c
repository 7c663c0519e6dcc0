#include <glib.h>

#include "intake/mail/gist.h"

static void test_the_frame_goes(void)
{
    static const char *const cases[][3] = {
        {"Question", "Hi there,\n\nDo you ship\nto Spain?\n\nKind regards,\nAnn Lee\n0113 496 0000",
         "Do you ship to Spain?"},
        {"", "Good morning. Do you ship to Spain?\n\nAnn", "Do you ship to Spain?"},
        {"", "hi do you ship to spain", "do you ship to spain"},
        {"", "High chairs: are any left?", "High chairs: are any left?"},
        {"Contact form", "Name: Ann\nEmail: a@b.test\nMessage: Any mugs?", "Any mugs?"},
        {"", "Any mugs?\nThanks,\nAnn\n\nPS I need six", "Any mugs?\nPS I need six"},
        {"", "I was wondering whether mugs are in stock.", "mugs are in stock?"},
        {"Where is order #1042?", "", "Where is order #1042?"},
        {"About #1042", "Any news?", "Order #1042: Any news?"},
        {"Re: Welcome", "Any mugs?\n\nOn 3 May 2026, Shop <a@b.test> wrote:\n> Need help?",
         "Any mugs?"},
        {"Trail tent", "Is it waterproof?", "Trail tent: Is it waterproof?"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *gist = gist_of_letter(cases[i][0], cases[i][1]);
        g_assert_cmpstr(gist, ==, cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gist/the-frame-goes", test_the_frame_goes);
    return g_test_run();
}
