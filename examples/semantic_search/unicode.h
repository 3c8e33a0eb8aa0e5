/* As much of Unicode as BERT's tokenizer needs. README.md says what it leaves out. */
#pragma once

#include <stdbool.h>
#include <wchar.h>

_Static_assert(WCHAR_MAX >= 0x10FFFF, "a wchar_t must hold any character");

enum { MAX_UTF8_BYTES = 4, MAX_FOLDED = 3 };

/* Both return the character's length in bytes. Decoding gives 0 at a NUL and at invalid UTF-8. */
int utf8_decode(const char *text, wchar_t *c);
int utf8_encode(wchar_t c, char *bytes);

/* Writes `c` in lower case and without accents, and returns how many characters that takes:
 * none, if `c` is itself an accent. */
int fold(wchar_t c, wchar_t folded[MAX_FOLDED]);

typedef enum { IGNORED, SPACE, WHOLE_WORD, PART_OF_WORD } character_role;

character_role role_of(wchar_t c);

bool is_ideograph(wchar_t c);
