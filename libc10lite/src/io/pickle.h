/* Reading a pickle as plain data. A call that it asks for is written down, and never made. */
#pragma once

#include "base/error.h"

typedef enum c10i_pickled_kind {
    C10I_PICKLED_OTHER, /* None, a float, bytes, a set, an integer of over 64 bits */
    C10I_PICKLED_BOOL,
    C10I_PICKLED_INT,
    C10I_PICKLED_TEXT,
    C10I_PICKLED_GLOBAL,     /* the name of a class or a function */
    C10I_PICKLED_CONTAINER,  /* a tuple, a list or a dict */
    C10I_PICKLED_OBJECT,     /* the result of a call; it has items if it is like a list or a dict */
    C10I_PICKLED_PERSISTENT, /* something that is stored outside the pickle */
} c10i_pickled_kind;

/* Values and items refer to each other by index, and may be shared or form cycles. Value 0 stands
 * for all that are C10I_PICKLED_OTHER. Item 0 ends a chain. */
typedef struct c10i_pickled {
    c10i_pickled_kind kind;
    int32_t first_item, last_item;
    union {
        int64_t number;
        struct {
            const char *chars; /* in the pickle, so not terminated, and not checked to be UTF-8 */
            size_t length;
        };
        struct {
            int32_t module, name; /* both are texts */
        };
        struct {
            int32_t callee, arguments, state;
        };
        int32_t id; /* of what is persistent */
    };
} c10i_pickled;

enum { C10I_NO_KEY = -1 };

typedef struct c10i_pickled_item {
    int32_t key; /* C10I_NO_KEY in a sequence */
    int32_t value, next;
} c10i_pickled_item;

typedef struct c10i_pickle {
    c10i_pickled *values;
    c10i_pickled_item *items;
    int32_t value_count, root;
} c10i_pickle;

/* Reads protocols 1 to 5, in time and memory linear in `bytes`. `data` must outlive the pickle.
 * Clear it whether or not that succeeds. */
c10l_status c10i_pickle_read(c10i_pickle *pickle, const char *data, int64_t bytes);
void c10i_pickle_clear(c10i_pickle *pickle);

/* Fills `items` with a sequence's first items, and then with value 0. Returns their count, or -1 if
 * there are more or it is no sequence. */
int c10i_pickle_unpack(const c10i_pickle *pickle, const c10i_pickled *sequence,
                       const c10i_pickled **items, int capacity);

bool c10i_pickled_is_text(const c10i_pickled *value, const char *text);
