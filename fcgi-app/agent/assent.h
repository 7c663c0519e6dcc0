/* The one reader of a yes or a no. */
#pragma once

enum assent {
    ASSENT_NONE,
    ASSENT_NO,        /* it starts with a no, whatever follows */
    ASSENT_YES_AND,   /* it starts with a yes, and says more that is no condition */
    ASSENT_MILD,      /* "ok", "please" */
    ASSENT_CLEAR_YES, /* nothing else but courtesy, the question's own words, or a new question */
};

/* `echo` has the words of the question that a yes may repeat: "cancel ORD-7". It may be NULL. */
enum assent assent_read(const char *text, const char *echo);
