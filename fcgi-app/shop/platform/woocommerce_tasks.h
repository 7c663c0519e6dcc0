/* Carrying out approved tasks on WooCommerce. struct connector has the contract. */
#pragma once

#include "shop/platform/connector.h"

bool woo_cancel(Platform *platform, json_object *task, GError **error);
bool woo_readdress(Platform *platform, json_object *task, GError **error);
bool woo_refund(Platform *platform, json_object *task, GError **error);
bool woo_move_stock(Platform *platform, json_object *task, GError **error);
