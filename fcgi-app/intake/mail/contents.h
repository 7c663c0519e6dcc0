/* What a mail says, and the files that it carries. */
#pragma once

#include "base/json.h"
#include "base/mime.h"

/*
 * Adds `subject`, `text`, `new_text` and `files`, as letter.h describes them. Card numbers are
 * masked there and in `message` itself; returns whether there were any.
 */
bool contents_read(json_object *letter, GMimeMessage *message);
