/* Cuts what the shop has written into the units of an index. */
#pragma once

#include "base/json.h"
#include "search/index_writer.h"

/*
 * An FAQ entry, {id, question, answer, phrasings}, or a page, {id, title, url, blocks}, whose
 * blocks are {heading, section, kind, text}.
 */
void shelve_text(IndexWriter *writer, json_object *text);

/*
 * {title, of, labels, options, description, specs, warranty, least_price, most_price, is_on_sale},
 * where `of` is the number of products in the catalogue.
 */
void shelve_product(IndexWriter *writer, json_object *product);
