/* The one reader of order numbers in what customers write. */
#pragma once

#include <glib.h>

/* How much the talk already suggests that a number is an order's. */
enum order_context {
    ORDER_UNEXPECTED, /* it must be written as one: "order 42", "#1042", "ORD-7" */
    ORDER_IN_MIND,    /* four digits will do too, unless they are an amount or a date */
    ORDER_AWAITED,    /* and so will two */
};

/* The numbers as they were typed, in order. Only those of the surest kind found are given. */
GStrv order_numbers(const char *text, enum order_context context);

/* The first of them, or NULL. */
char *order_number(const char *text, enum order_context context);

/* The first reference of a ticket or a hand-over, such as TKT-7KQ2, or NULL. */
char *ticket_reference(const char *text);
