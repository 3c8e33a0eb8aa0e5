#include "base/error.h"
#include "thread/guard.h"

#include <inttypes.h>

static c10l_status check_keys(const char *function, c10l_keyset keys) {
    if (keys >> C10L_KEY_COUNT != 0)
        return c10l_fail(C10L_ERROR_VALUE, "%s: 0x%" PRIx64 " is not a set of keys", function,
                         keys);
    if ((keys & C10I_BACKEND_KEYS) != 0)
        return c10l_fail(C10L_ERROR_VALUE,
                         "%s: a back end's key comes from the tensors and cannot be set", function);
    return C10L_OK;
}

c10l_keyset c10l_included_keys(void) {
    return c10i_state()->settings.words[C10I_WORD_INCLUDED] ^ C10I_DEFAULT_INCLUDED;
}

c10l_keyset c10l_excluded_keys(void) {
    return c10i_state()->settings.words[C10I_WORD_EXCLUDED];
}

c10l_guard c10l_include_keys_begin(c10l_keyset keys) {
    const c10i_field field = {C10I_WORD_INCLUDED, keys, keys ^ C10I_DEFAULT_INCLUDED};
    return check_keys("include_keys", keys) == C10L_OK ? c10i_guard_begin(&field, 1) : 0;
}

c10l_guard c10l_exclude_keys_begin(c10l_keyset keys) {
    const c10i_field field = {C10I_WORD_EXCLUDED, keys, keys};
    return check_keys("exclude_keys", keys) == C10L_OK ? c10i_guard_begin(&field, 1) : 0;
}
