#include "text/tables.h"

#include "text/date.h"
#include "text/money.h"
#include "text/number.h"

void text_build_tables(void)
{
    number_of_word("one");
    money_is_code("usd");
    date_month("may");
}
