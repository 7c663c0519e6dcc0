/* The first stage of reading a reply: takes out reasoning and the chat template's own tokens. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct tag_filter {
    GString *pending; /* what may yet turn out to be a tag */
    bool in_reasoning;
    bool past_reasoning;
    bool past_end;
};

/*
 * Appends to `out` what is left of the piece. Returns true if it held a lone closing tag, which
 * makes all before it reasoning: `out` then begins anew.
 */
bool tag_filter_feed(struct tag_filter *filter, const char *piece, size_t length, bool is_last,
                     GString *out);
