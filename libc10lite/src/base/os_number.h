/* Reading numbers from text, independently of the locale. */
#pragma once

/* strtod with '.' as the decimal point, whatever the program's locale. */
double c10i_parse_double(const char *text, const char **end);
