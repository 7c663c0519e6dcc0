/* The shop's own pages, into the database. sql/functions/knowledge/pages.sql has the rules. */
#pragma once

#include "db/db.h"

/*
 * What page_read() gives, for a file of any format. `name` is its path or address, and titles it
 * if nothing else does. `content_type` is the server's header, or NULL.
 */
json_object *page_read_file(GBytes *content, const char *content_type, const char *name,
                            GError **error);

/*
 * Stores a platform's page from the HTML of its body, under the desk's login. `source` is any key
 * that stays the same, and `url` may be NULL. A body with no text leaves no page.
 */
bool page_store_html(Db *db, const char *source, const char *title, const char *url,
                     const char *html, GError **error);
