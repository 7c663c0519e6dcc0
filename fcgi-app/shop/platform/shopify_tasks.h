/* Carrying out approved tasks on Shopify. struct connector has the contract. */
#pragma once

#include "shop/platform/connector.h"

bool shopify_cancel(Platform *platform, json_object *task, GError **error);
bool shopify_readdress(Platform *platform, json_object *task, GError **error);
bool shopify_refund(Platform *platform, json_object *task, GError **error);
bool shopify_move_stock(Platform *platform, json_object *task, GError **error);
