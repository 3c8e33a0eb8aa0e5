/* The stack machine of Python's pickle format, without its power to run anything. */
#include "io/pickle.h"

#include "base/memory.h"
#include "io/entry_list.h"
#include "io/zip.h"

#include <string.h>

/* A tensor takes about 30. The limit keeps every index within an int32_t. */
enum { MAX_INSTRUCTIONS = 1 << 25 };
enum { HIGHEST_PROTOCOL = 5, MARK = -1, TO_MARK = -1 };

typedef enum pickle_action {
    UNKNOWN,
    CHECK_PROTOCOL,
    STOP,
    DISCARD,
    PUSH_MARK,
    PUSH_OTHER,
    PUSH_FALSE,
    PUSH_TRUE,
    PUSH_UNSIGNED,
    PUSH_SIGNED,
    PUSH_DECIMAL,
    PUSH_TEXT,
    PUSH_CONTAINER,
    PUSH_GLOBAL,
    PUSH_OBJECT,
    PUSH_PERSISTENT,
    APPEND,
    SET_ITEMS,
    SET_STATE,
    REMEMBER,
    RECALL,
} pickle_action;

/* What follows an opcode: `width` bytes; a count of that width and so many bytes; `width` lines. */
typedef enum operand_form { FIXED, COUNTED, LINES } operand_form;

typedef struct instruction {
    uint8_t action;
    int8_t taken; /* the number of values that it takes off the stack, or TO_MARK */
    uint8_t form, width;
} instruction;

/* By opcode, with the names that Python's pickletools gives them. */
static const instruction instructions[256] = {
    [0x80] = {CHECK_PROTOCOL, 0, FIXED, 1}, /* PROTO */
    [0x95] = {DISCARD, 0, FIXED, 8},        /* FRAME */
    ['.'] = {STOP, 1},
    ['0'] = {DISCARD, 1},        /* POP */
    ['1'] = {DISCARD, TO_MARK},  /* POP_MARK */
    [0x90] = {DISCARD, TO_MARK}, /* ADDITEMS */
    ['('] = {PUSH_MARK},
    ['N'] = {PUSH_OTHER},                 /* NONE */
    ['G'] = {PUSH_OTHER, 0, FIXED, 8},    /* BINFLOAT */
    ['C'] = {PUSH_OTHER, 0, COUNTED, 1},  /* SHORT_BINBYTES */
    ['B'] = {PUSH_OTHER, 0, COUNTED, 4},  /* BINBYTES */
    [0x8E] = {PUSH_OTHER, 0, COUNTED, 8}, /* BINBYTES8 */
    [0x96] = {PUSH_OTHER, 0, COUNTED, 8}, /* BYTEARRAY8 */
    [0x82] = {PUSH_OTHER, 0, FIXED, 1},   /* EXT1 */
    [0x83] = {PUSH_OTHER, 0, FIXED, 2},   /* EXT2 */
    [0x84] = {PUSH_OTHER, 0, FIXED, 4},   /* EXT4 */
    [0x8F] = {PUSH_OTHER},                /* EMPTY_SET */
    [0x91] = {PUSH_OTHER, TO_MARK},       /* FROZENSET */
    [0x88] = {PUSH_TRUE},
    [0x89] = {PUSH_FALSE},
    ['K'] = {PUSH_UNSIGNED, 0, FIXED, 1},  /* BININT1 */
    ['M'] = {PUSH_UNSIGNED, 0, FIXED, 2},  /* BININT2 */
    ['J'] = {PUSH_SIGNED, 0, FIXED, 4},    /* BININT */
    [0x8A] = {PUSH_SIGNED, 0, COUNTED, 1}, /* LONG1 */
    [0x8B] = {PUSH_SIGNED, 0, COUNTED, 4}, /* LONG4 */
    ['I'] = {PUSH_DECIMAL, 0, LINES, 1},   /* INT */
    ['L'] = {PUSH_DECIMAL, 0, LINES, 1},   /* LONG */
    [0x8C] = {PUSH_TEXT, 0, COUNTED, 1},   /* SHORT_BINUNICODE */
    ['X'] = {PUSH_TEXT, 0, COUNTED, 4},    /* BINUNICODE */
    [0x8D] = {PUSH_TEXT, 0, COUNTED, 8},   /* BINUNICODE8 */
    [']'] = {PUSH_CONTAINER},              /* EMPTY_LIST */
    ['}'] = {PUSH_CONTAINER},              /* EMPTY_DICT */
    [')'] = {PUSH_CONTAINER},              /* EMPTY_TUPLE */
    [0x85] = {PUSH_CONTAINER, 1},          /* TUPLE1 */
    [0x86] = {PUSH_CONTAINER, 2},          /* TUPLE2 */
    [0x87] = {PUSH_CONTAINER, 3},          /* TUPLE3 */
    ['t'] = {PUSH_CONTAINER, TO_MARK},     /* TUPLE */
    ['c'] = {PUSH_GLOBAL, 0, LINES, 2},    /* GLOBAL */
    [0x93] = {PUSH_GLOBAL, 2},             /* STACK_GLOBAL */
    ['R'] = {PUSH_OBJECT, 2},              /* REDUCE */
    [0x81] = {PUSH_OBJECT, 2},             /* NEWOBJ */
    [0x92] = {PUSH_OBJECT, 3},             /* NEWOBJ_EX */
    ['Q'] = {PUSH_PERSISTENT, 1},          /* BINPERSID */
    ['a'] = {APPEND, 1},                   /* APPEND */
    ['e'] = {APPEND, TO_MARK},             /* APPENDS */
    ['s'] = {SET_ITEMS, 2},                /* SETITEM */
    ['u'] = {SET_ITEMS, TO_MARK},          /* SETITEMS */
    ['b'] = {SET_STATE, 1},                /* BUILD */
    [0x94] = {REMEMBER},                   /* MEMOIZE */
    ['q'] = {REMEMBER, 0, FIXED, 1},       /* BINPUT */
    ['r'] = {REMEMBER, 0, FIXED, 4},       /* LONG_BINPUT */
    ['h'] = {RECALL, 0, FIXED, 1},         /* BINGET */
    ['j'] = {RECALL, 0, FIXED, 4},         /* LONG_BINGET */
};

typedef struct machine {
    const char *start, *next, *end;
    c10i_entry_list values, items;
    c10i_entry_list stack, memo; /* of int32_t: the index of a value, or on the stack a MARK */

    /* Of the current instruction. What it took lies above the stack's top, until the next push. */
    const char *operand;
    size_t operand_bytes;
    const int32_t *taken;
    size_t taken_count;
} machine;

static c10l_status fail_damaged(const machine *m, const char *cause) {
    return c10l_fail(C10L_ERROR_FORMAT, "the pickle is damaged at byte %td: %s", m->next - m->start,
                     cause);
}

static c10l_status take_bytes(machine *m, uint64_t count) {
    if (count > (uint64_t)(m->end - m->next))
        return fail_damaged(m, "it is cut short");
    m->operand = m->next;
    m->operand_bytes = count;
    m->next += count;
    return C10L_OK;
}

static uint64_t operand_number(const machine *m) {
    return c10i_little_endian(m->operand, (int)m->operand_bytes);
}

static c10l_status take_operand(machine *m, instruction step) {
    if (step.form != LINES) {
        C10I_TRY(take_bytes(m, step.width));
        return step.form == COUNTED ? take_bytes(m, operand_number(m)) : C10L_OK;
    }
    size_t length = 0;
    for (int lines = 0; lines < step.width; length++) {
        if (m->next + length == m->end)
            return fail_damaged(m, "it is cut short");
        lines += m->next[length] == '\n';
    }
    return take_bytes(m, length);
}

static c10l_status take_values(machine *m, int wanted) {
    const int32_t *stack = m->stack.items;
    const size_t most = wanted == TO_MARK ? SIZE_MAX : (size_t)wanted;
    for (m->taken_count = 0; m->taken_count < most && stack[m->stack.count - 1] != MARK;
         m->taken_count++)
        m->stack.count--;
    m->taken = stack + m->stack.count;
    /* The mark at the bottom is ours. */
    if (wanted == TO_MARK ? m->stack.count == 1 : m->taken_count < most)
        return fail_damaged(m, "a value or a mark is missing");
    m->stack.count -= wanted == TO_MARK;
    return C10L_OK;
}

static int32_t top_of(const machine *m) {
    return *(int32_t *)c10i_entry_at(&m->stack, m->stack.count - 1);
}

static c10i_pickled *value_at(const machine *m, int32_t index) {
    return c10i_entry_at(&m->values, index == MARK ? 0 : (size_t)index);
}

static c10l_status push_index(machine *m, int32_t index) {
    return c10i_entry_append(&m->stack, &index);
}

static c10l_status push(machine *m, c10i_pickled value) {
    C10I_TRY(c10i_entry_append(&m->values, &value));
    return push_index(m, (int32_t)m->values.count - 1);
}

static c10l_status push_number(machine *m, c10i_pickled_kind kind, int64_t number) {
    return push(m, (c10i_pickled){kind, .number = number});
}

static c10l_status push_text(machine *m, const char *chars, size_t length) {
    return push(m, (c10i_pickled){C10I_PICKLED_TEXT, .chars = chars, .length = length});
}

static c10l_status push_signed(machine *m) {
    if (m->operand_bytes > sizeof(int64_t))
        return push_index(m, 0);
    const uint64_t sign = m->operand_bytes ? (uint64_t)1 << (8 * m->operand_bytes - 1) : 0;
    return push_number(m, C10I_PICKLED_INT, (int64_t)((operand_number(m) ^ sign) - sign));
}

/* Protocol 1 has bools, as 00 and 01, and large integers in this form. */
static c10l_status push_decimal(machine *m) {
    char digits[sizeof "999999999999999999L\n"] = "";
    if (m->operand_bytes >= sizeof digits)
        return push_index(m, 0);
    memcpy(digits, m->operand, m->operand_bytes);
    const bool is_bool = digits[0] == '0' && digits[1] != '\n';
    return push_number(m, is_bool ? C10I_PICKLED_BOOL : C10I_PICKLED_INT,
                       strtoll(digits, NULL, 10));
}

static c10l_status push_global(machine *m) {
    if (m->taken_count == 0) {
        const size_t length =
            (size_t)((char *)memchr(m->operand, '\n', m->operand_bytes) - m->operand);
        C10I_TRY(push_text(m, m->operand, length));
        C10I_TRY(push_text(m, m->operand + length + 1, m->operand_bytes - length - 2));
        C10I_TRY(take_values(m, 2));
    }
    const int32_t module = m->taken[0], name = m->taken[1];
    if (value_at(m, module)->kind != C10I_PICKLED_TEXT ||
        value_at(m, name)->kind != C10I_PICKLED_TEXT)
        return fail_damaged(m, "a name is no string");
    return push(m, (c10i_pickled){C10I_PICKLED_GLOBAL, .module = module, .name = name});
}

/* Adds what the instruction took. */
static c10l_status add_items(machine *m, c10i_pickled *holder, bool has_keys) {
    if (holder->kind != C10I_PICKLED_CONTAINER && holder->kind != C10I_PICKLED_OBJECT)
        return fail_damaged(m, "items have no container");
    if (has_keys && m->taken_count % 2 != 0)
        return fail_damaged(m, "a key has no value");
    for (size_t i = has_keys; i < m->taken_count; i += 1 + has_keys) {
        const int32_t index = (int32_t)m->items.count;
        const c10i_pickled_item item = {has_keys ? m->taken[i - 1] : C10I_NO_KEY, m->taken[i], 0};
        C10I_TRY(c10i_entry_append(&m->items, &item));
        c10i_pickled_item *items = m->items.items;
        *(holder->last_item ? &items[holder->last_item].next : &holder->first_item) = index;
        holder->last_item = index;
    }
    return C10L_OK;
}

static c10l_status push_container(machine *m) {
    c10i_pickled container = {C10I_PICKLED_CONTAINER};
    C10I_TRY(add_items(m, &container, false));
    return push(m, container);
}

static c10l_status set_state(machine *m) {
    c10i_pickled *object = value_at(m, top_of(m));
    if (object->kind != C10I_PICKLED_OBJECT)
        return fail_damaged(m, "a state has no object");
    object->state = m->taken[0];
    return C10L_OK;
}

/* Python numbers the memo's entries in order, so it needs no room for any other number. */
static c10l_status remember(machine *m) {
    const int32_t index = top_of(m);
    if (index == MARK || (m->operand_bytes > 0 && operand_number(m) != m->memo.count))
        return fail_damaged(m, "an entry of the memo is out of place");
    return c10i_entry_append(&m->memo, &index);
}

static c10l_status recall(machine *m) {
    if (operand_number(m) >= m->memo.count)
        return fail_damaged(m, "an entry of the memo is missing");
    return push_index(m, *(int32_t *)c10i_entry_at(&m->memo, operand_number(m)));
}

static c10l_status perform(machine *m, pickle_action action) {
    switch (action) {
    case UNKNOWN:
        break;
    case CHECK_PROTOCOL:
        return operand_number(m) <= HIGHEST_PROTOCOL ? C10L_OK
                                                     : fail_damaged(m, "unknown protocol");
    case STOP:
    case DISCARD:
        return C10L_OK;
    case PUSH_MARK:
        return push_index(m, MARK);
    case PUSH_OTHER:
        return push_index(m, 0);
    case PUSH_FALSE:
    case PUSH_TRUE:
        return push_number(m, C10I_PICKLED_BOOL, action == PUSH_TRUE);
    case PUSH_UNSIGNED:
        return push_number(m, C10I_PICKLED_INT, (int64_t)operand_number(m));
    case PUSH_SIGNED:
        return push_signed(m);
    case PUSH_DECIMAL:
        return push_decimal(m);
    case PUSH_TEXT:
        return push_text(m, m->operand, m->operand_bytes);
    case PUSH_CONTAINER:
        return push_container(m);
    case PUSH_GLOBAL:
        return push_global(m);
    case PUSH_OBJECT:
        return push(m, (c10i_pickled){C10I_PICKLED_OBJECT, .callee = m->taken[0],
                                      .arguments = m->taken[1]});
    case PUSH_PERSISTENT:
        return push(m, (c10i_pickled){C10I_PICKLED_PERSISTENT, .id = m->taken[0]});
    case APPEND:
    case SET_ITEMS:
        return add_items(m, value_at(m, top_of(m)), action == SET_ITEMS);
    case SET_STATE:
        return set_state(m);
    case REMEMBER:
        return remember(m);
    case RECALL:
        return recall(m);
    }
    return fail_damaged(m, "unknown instruction");
}

static c10l_status run(machine *m, int32_t *root) {
    C10I_TRY(c10i_entry_append(&m->values, &(c10i_pickled){C10I_PICKLED_OTHER}));
    C10I_TRY(c10i_entry_append(&m->items, &(c10i_pickled_item){0}));
    C10I_TRY(push_index(m, MARK));
    for (int count = 0; count < MAX_INSTRUCTIONS; count++) {
        C10I_TRY(take_bytes(m, 1));
        const instruction step = instructions[operand_number(m)];
        C10I_TRY(take_operand(m, step));
        C10I_TRY(take_values(m, step.taken));
        C10I_TRY(perform(m, step.action));
        if (step.action == STOP) {
            *root = m->taken[0];
            return C10L_OK;
        }
    }
    return c10l_fail(C10L_ERROR_FORMAT, "the pickle has more than %d instructions",
                     MAX_INSTRUCTIONS);
}

c10l_status c10i_pickle_read(c10i_pickle *pickle, const char *data, int64_t bytes) {
    machine m = {
        .start = data,
        .next = data,
        .end = data + bytes,
        .values.item_size = sizeof(c10i_pickled),
        .items.item_size = sizeof(c10i_pickled_item),
        .stack.item_size = sizeof(int32_t),
        .memo.item_size = sizeof(int32_t),
    };
    int32_t root = 0;
    const c10l_status status = run(&m, &root);
    *pickle = (c10i_pickle){m.values.items, m.items.items, (int32_t)m.values.count, root};
    free(m.stack.items);
    free(m.memo.items);
    return status;
}

void c10i_pickle_clear(c10i_pickle *pickle) {
    free(pickle->values);
    free(pickle->items);
    *pickle = (c10i_pickle){0};
}

int c10i_pickle_unpack(const c10i_pickle *pickle, const c10i_pickled *sequence,
                       const c10i_pickled **items, int capacity) {
    int count = 0;
    int32_t next = sequence->first_item;
    for (; next && count < capacity && pickle->items[next].key == C10I_NO_KEY;
         next = pickle->items[next].next)
        items[count++] = &pickle->values[pickle->items[next].value];
    for (int i = count; i < capacity; i++)
        items[i] = &pickle->values[0];
    return sequence->kind == C10I_PICKLED_CONTAINER && !next ? count : -1;
}

bool c10i_pickled_is_text(const c10i_pickled *value, const char *text) {
    return value->kind == C10I_PICKLED_TEXT && value->length == strlen(text) &&
           memcmp(value->chars, text, value->length) == 0;
}
