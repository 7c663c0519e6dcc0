/*
 * What the agent says to customers. The sentences stand in data/replies/en/, where "ticket.opened"
 * is the key `opened` of the group [ticket] in any of the files.
 */
#pragma once

#include "base/json.h"

/* Reads the sentences, once. A process calls it before it forks, and to hear of a broken file. */
bool replies_load(GError **error);

bool replies_has(const char *key);

/*
 * Appends a sentence as Markdown. Each {name} in it stands for that member of `facts`, shown letter
 * for letter, and each {group.key} for another sentence. `facts` may be NULL.
 */
void replies_add(GString *out, const char *key, json_object *facts);

/* The same, as a text of its own. */
char *replies_text(const char *key, json_object *facts);

/* The same, with the facts as pairs of name and text: replies_add_with(out, key, "id", id, NULL).
 */
#define replies_add_with(out, key, ...)                                                            \
    do {                                                                                           \
        g_autoptr(json_object) facts_ = json_texts(__VA_ARGS__);                                   \
        replies_add(out, key, facts_);                                                             \
    } while (0)
