/* Dispatch keys. A call runs the kernel of the highest key in
 * (its tensors' keys | the thread's included keys) - the thread's excluded keys. */
#ifndef C10LITE_KEYS_H
#define C10LITE_KEYS_H

#include <c10lite/guard.h>

typedef int32_t c10l_key;
enum {
    /* Keys 0 to 7 are the back ends: a device type is its own key. */
    C10L_KEY_CPU = 0,
    C10L_KEY_META = 1,
    C10L_KEY_CUDA = 2,
    C10L_KEY_INPLACE_OR_VIEW = 16,
    C10L_KEY_AUTOGRAD = 20,
    C10L_KEY_AUTOCAST_CPU = 21,
    C10L_KEY_AUTOCAST_CUDA = 22,
    C10L_KEY_AUTOCAST_OTHER = 23, /* for all other accelerators */
    /* Four keys that the library never uses. */
    C10L_KEY_USER0 = 24,
    C10L_KEY_USER1 = 25,
    C10L_KEY_USER2 = 26,
    C10L_KEY_USER3 = 27,
    C10L_KEY_DEFAULT_DEVICE = 28,
    C10L_KEY_PROFILER = 29,
    C10L_KEY_MODE = 31,
    C10L_KEY_COUNT = 32,
};

/* Bit k stands for key k. */
typedef uint64_t c10l_keyset;
#define C10L_KEY_BIT(key) ((c10l_keyset)1 << (key))

/* The name of a key, or NULL (which is no error) for a number that is not one. It lives forever. */
C10L_API const char *c10l_key_name(c10l_key key);

/* C10L_KEY_INPLACE_OR_VIEW is included by default; nothing is excluded. */
C10L_API c10l_keyset c10l_included_keys(void);
C10L_API c10l_keyset c10l_excluded_keys(void);

/* Back-end keys come from tensors alone, so they can be neither included nor excluded. */
C10L_API c10l_guard c10l_include_keys_begin(c10l_keyset keys);
C10L_API c10l_guard c10l_exclude_keys_begin(c10l_keyset keys);

/* One key at a time. The getters give false for a number that is no key. */
C10L_API bool c10l_is_key_included(c10l_key key);
C10L_API bool c10l_is_key_excluded(c10l_key key);
C10L_API c10l_status c10l_set_key_included(c10l_key key, bool included);
C10L_API c10l_status c10l_set_key_excluded(c10l_key key, bool excluded);

/* For a kernel that has done the work of those keys itself. The first excludes C10L_KEY_AUTOGRAD;
 * the second also C10L_KEY_INPLACE_OR_VIEW. */
C10L_API c10l_guard c10l_below_autograd_begin(void);
C10L_API c10l_guard c10l_below_inplace_or_view_begin(void);

#endif
