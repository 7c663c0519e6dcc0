/* Puts a product's price, stock and variants into words. */
#pragma once

#include "base/json.h"

/* An offer is described in agent/search/offer.h. */
void offer_word(json_object *offer, bool in_list, GString *out);

/* {title, url, image_url, price, was, availability}: what the chat shows as a card. */
json_object *offer_card(json_object *offer);
