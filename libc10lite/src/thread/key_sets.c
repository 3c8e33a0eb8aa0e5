/* The dispatch keys that a thread adds to each call or removes from it. */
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
    return c10i_settings_of(c10i_state())->words[C10I_WORD_INCLUDED] ^ C10I_DEFAULT_INCLUDED;
}

c10l_keyset c10l_excluded_keys(void) {
    return c10i_settings_of(c10i_state())->words[C10I_WORD_EXCLUDED];
}

c10l_guard c10l_include_keys_begin(c10l_keyset keys) {
    const c10i_field field = {C10I_WORD_INCLUDED, keys, keys ^ C10I_DEFAULT_INCLUDED};
    return check_keys("include_keys", keys) == C10L_OK ? c10i_guard_begin(&field, 1) : 0;
}

c10l_guard c10l_exclude_keys_begin(c10l_keyset keys) {
    const c10i_field field = {C10I_WORD_EXCLUDED, keys, keys};
    return check_keys("exclude_keys", keys) == C10L_OK ? c10i_guard_begin(&field, 1) : 0;
}

static bool is_in_range(c10l_key key) {
    return key >= 0 && key < C10L_KEY_COUNT;
}

bool c10l_is_key_included(c10l_key key) {
    return is_in_range(key) && (c10l_included_keys() & C10L_KEY_BIT(key)) != 0;
}

bool c10l_is_key_excluded(c10l_key key) {
    return is_in_range(key) && (c10l_excluded_keys() & C10L_KEY_BIT(key)) != 0;
}

static c10l_status set_key(const char *function, c10i_word word, c10l_key key, uint64_t value) {
    if (!is_in_range(key))
        return c10l_fail(C10L_ERROR_VALUE, "%s: %d is not a dispatch key", function, key);
    C10I_TRY(check_keys(function, C10L_KEY_BIT(key)));
    c10i_set_field((c10i_field){word, C10L_KEY_BIT(key), value});
    return C10L_OK;
}

c10l_status c10l_set_key_included(c10l_key key, bool included) {
    const uint64_t value = included ? UINT64_MAX : 0;
    return set_key("set_key_included", C10I_WORD_INCLUDED, key, value ^ C10I_DEFAULT_INCLUDED);
}

c10l_status c10l_set_key_excluded(c10l_key key, bool excluded) {
    return set_key("set_key_excluded", C10I_WORD_EXCLUDED, key, excluded ? UINT64_MAX : 0);
}

c10l_guard c10l_below_autograd_begin(void) {
    return c10l_exclude_keys_begin(C10L_KEY_BIT(C10L_KEY_AUTOGRAD));
}

c10l_guard c10l_below_inplace_or_view_begin(void) {
    return c10l_exclude_keys_begin(C10L_KEY_BIT(C10L_KEY_AUTOGRAD) |
                                   C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW));
}
