/* Puts each block of a document under its headings. */
#pragma once

#include "base/json.h"
#include "text/blocks.h"

/* A list of {heading, section, kind, text}, as data.page_block has them. Changes `blocks`. */
json_object *outline_blocks(GArray *blocks);
