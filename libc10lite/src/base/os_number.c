/* Parses numbers in the C locale. */
#include "base/os_number.h"

#include <locale.h>
#include <stdlib.h>

double c10i_parse_double(const char *text, const char **end) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *end = text;
    if (!plain)
        return 0;
    const double value = strtod_l(text, (char **)end, plain);
    freelocale(plain);
    return value;
}
