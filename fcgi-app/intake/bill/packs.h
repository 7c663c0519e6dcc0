/* Rows that count boxes, dozens or kilos of a product that the shop counts another way. */
#pragma once

#include "intake/bill/row.h"

struct packing {
    double pieces; /* how many of the shop's units one of the row's is */
    char *note;    /* how that was worked out, or NULL */
    char *doubt;   /* why the owner should check it, or NULL */
};

/* Of a row whose chosen reading has a quantity. */
struct packing packs_read(const Row *row);
