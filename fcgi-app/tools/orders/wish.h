/* Reads a wish to change an order from a customer's words, for the built-in planner. */
#pragma once

#include <stdbool.h>

/* "cancel", "address" or "return". NULL if the message wishes none, or only asks about one. */
const char *wish_change(const char *message);

/* The postal address that the message gives, or NULL. If one was asked for, it may stand alone. */
char *wish_address(const char *message, bool was_asked);

/* The order number in a text that holds no address, or NULL. */
char *wish_order_number(const char *text);
