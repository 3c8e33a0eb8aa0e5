/* Devices as numbers and as text, the current device, and device guards. */
#include "base/error.h"
#include "base/library.h"
#include "device/module.h"
#include "device/registry.h"
#include "thread/guard.h"

#include <c10lite/object.h>
#include <stdlib.h>
#include <string.h>

enum {
    INDEX_MASK = (1 << C10I_DEVICE_INDEX_BITS) - 1,
    MAX_INDEX_DIGITS = 9, /* so that the number fits an int32_t */
};

c10l_device c10l_device_make(c10l_device_type type, int32_t index) {
    if (!c10l_device_type_name(type)) {
        c10l_fail(C10L_ERROR_VALUE, "device: %d is not a device type", type);
        return C10L_DEVICE_INVALID;
    }
    if (index < -1 || index >= C10L_MAX_DEVICES) {
        c10l_fail(C10L_ERROR_RUNTIME, "device: the index must be from 0 to %d, got %d",
                  C10L_MAX_DEVICES - 1, index);
        return C10L_DEVICE_INVALID;
    }
    return type << C10I_DEVICE_INDEX_BITS | (index + 1);
}

c10l_device_type c10l_device_get_type(c10l_device device) {
    return c10i_device_type(device);
}

int32_t c10l_device_get_index(c10l_device device) {
    return device < 0 ? -1 : (device & INDEX_MASK) - 1;
}

bool c10i_is_device(c10l_device device) {
    return c10l_device_type_name(c10i_device_type(device)) &&
           c10l_device_get_index(device) < C10L_MAX_DEVICES;
}

static c10l_device_type find_type(const char *name, size_t length) {
    for (c10l_device_type type = 0; type < C10L_MAX_DEVICE_TYPES; type++) {
        const char *known = c10l_device_type_name(type);
        if (known && strlen(known) == length && strncmp(known, name, length) == 0)
            return type;
    }
    return -1;
}

static C10I_COLD c10l_device fail_to_parse(const char *text, const char *reason) {
    c10i_text names = {""};
    for (c10l_device_type type = 0; c10l_device_type_name(type); type++)
        c10i_text_append(&names, "%s%s", type ? ", " : "", c10l_device_type_name(type));
    c10l_fail(C10L_ERROR_RUNTIME,
              "device: expected one of %s, with or without an index as in 'cuda:0', got '%s'%s%s",
              names.chars, text, *reason ? "; " : "", reason);
    return C10L_DEVICE_INVALID;
}

/* A module that fails may have registered its name, but not all its kernels. */
static atomic_bool is_half_loaded[C10L_MAX_DEVICE_TYPES];

static c10l_device_type load_type(const char *text, size_t length) {
    if (!c10i_is_backend_name(text, length))
        return fail_to_parse(text, "");
    c10i_text name = {""};
    c10i_text_append(&name, "%.*s", (int)length, text);
    const c10l_status status = c10i_load_module(name.chars, "devices");
    const c10l_device_type type = find_type(text, length);
    if (type >= 0)
        is_half_loaded[type] = status != C10L_OK;
    if (status == C10L_OK && type < 0)
        return fail_to_parse(text, "the module of that name has registered no such back end");
    if (status != C10L_OK && status != C10L_ERROR_OUT_OF_MEMORY) {
        c10i_error_record cause;
        c10i_error_move_out(&cause);
        fail_to_parse(text, cause.message);
        c10l_release(cause.cause);
    }
    return status == C10L_OK ? type : -1;
}

static c10l_device_type find_or_load_type(const char *text, size_t length) {
    const c10l_device_type known = find_type(text, length);
    /* A module registers its name before its kernels, and may not have finished. */
    if (known > C10L_DEVICE_TYPE_CUDA)
        c10i_await_libraries();
    return known >= 0 && !is_half_loaded[known] ? known : load_type(text, length);
}

c10l_device c10l_device_parse(const char *text) {
    if (!text) {
        c10i_null_argument("device_parse", "text");
        return C10L_DEVICE_INVALID;
    }
    const size_t name_length = strcspn(text, ":");
    const c10l_device_type type = find_or_load_type(text, name_length);
    if (type < 0)
        return C10L_DEVICE_INVALID;
    if (text[name_length] == '\0')
        return c10l_device_make(type, -1);

    const char *digits = text + name_length + 1;
    const size_t digit_count = strspn(digits, "0123456789");
    if (digit_count == 0 || digit_count > MAX_INDEX_DIGITS || digits[digit_count] != '\0')
        return fail_to_parse(text, "");
    return c10l_device_make(type, (int32_t)strtol(digits, NULL, 10));
}

c10i_text c10i_format_device(c10l_device device) {
    c10i_text text = {""};
    const char *name = c10l_device_type_name(c10i_device_type(device));
    c10i_text_append(&text, "%s", name ? name : "invalid");
    if (c10l_device_get_index(device) >= 0)
        c10i_text_append(&text, ":%d", c10l_device_get_index(device));
    return text;
}

static c10l_status check_exists(c10l_device_type type, int32_t index) {
    const char *name = c10l_device_type_name(type);
    if (!name)
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a device type", type);
    const c10l_backend *backend = c10i_find_backend(type);
    C10I_TRY(c10i_status_of(backend));
    const int32_t count = c10l_device_count(type);
    if (count == 0 && backend->absence_reason)
        return c10l_fail(C10L_ERROR_RUNTIME, "there is no '%s' device: %s", name,
                         backend->absence_reason());
    if (index < 0 || index >= count)
        return c10l_fail(C10L_ERROR_RUNTIME, "there is no device %s:%d; the back end has %d", name,
                         index, count);
    return C10L_OK;
}

int32_t c10l_current_device(c10l_device_type type) {
    if (type < 0 || type >= C10L_MAX_DEVICE_TYPES) {
        c10l_fail(C10L_ERROR_VALUE, "current_device: %d is not a device type", type);
        return -1;
    }
    const uint64_t devices = c10i_settings_of(c10i_state())->words[C10I_WORD_DEVICES];
    return (int32_t)(devices >> (type * C10I_DEVICE_INDEX_BITS) & INDEX_MASK);
}

c10l_status c10l_set_current_device(c10l_device_type type, int32_t index) {
    C10I_TRY(check_exists(type, index));
    c10i_set_field(c10i_device_field(c10l_device_make(type, index)));
    return C10L_OK;
}

c10i_field c10i_device_field(c10l_device device) {
    const int shift = c10i_device_type(device) * C10I_DEVICE_INDEX_BITS;
    return (c10i_field){C10I_WORD_DEVICES, (uint64_t)INDEX_MASK << shift,
                        (uint64_t)c10i_backend_index(device) << shift};
}

c10l_status c10i_accept_device(c10l_device *device) {
    if (*device == C10L_DEVICE_INVALID && c10l_last_error() != C10L_OK)
        return c10l_last_error();
    if (!c10i_is_device(*device))
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a device", *device);
    return c10i_resolve_device(device);
}

static c10l_status optional_field(c10l_device device, c10i_field *field) {
    *field = (c10i_field){C10I_WORD_DEVICES, 0, 0};
    if (device == C10L_DEVICE_AUTO)
        return C10L_OK;
    C10I_TRY(c10i_accept_device(&device));
    *field = c10i_device_field(device);
    return C10L_OK;
}

c10l_guard c10l_optional_device_begin(c10l_device device) {
    c10i_field field;
    return optional_field(device, &field) == C10L_OK ? c10i_guard_begin(&field, 1) : 0;
}

c10l_guard c10l_device_begin(c10l_device device) {
    return c10i_accept_device(&device) == C10L_OK ? c10l_optional_device_begin(device) : 0;
}

c10l_status c10l_device_guard_reset(c10l_guard guard, c10l_device device) {
    c10i_field field;
    C10I_TRY(optional_field(device, &field));
    return c10i_guard_reset(guard, field);
}

c10l_status c10i_resolve_device(c10l_device *device) {
    if (*device == C10L_CPU)
        return C10L_OK;
    const c10l_device_type type = c10i_device_type(*device);
    int32_t index = c10l_device_get_index(*device);
    if (index < 0)
        index = c10l_current_device(type);
    C10I_TRY(check_exists(type, index));
    *device = c10l_device_make(type, c10i_is_accelerator(type) ? index : -1);
    return C10L_OK;
}

int32_t c10i_backend_index(c10l_device device) {
    return (int32_t)c10i_max(c10l_device_get_index(device), 0);
}

c10i_field c10i_stream_field(c10l_device device, uint16_t stream) {
    const int position = c10i_device_type(device) * C10L_MAX_DEVICES + c10i_backend_index(device);
    const int shift = position % C10I_STREAMS_PER_WORD * C10I_STREAM_NUMBER_BITS;
    return (c10i_field){C10I_WORD_STREAMS + position / C10I_STREAMS_PER_WORD,
                        (uint64_t)UINT16_MAX << shift, (uint64_t)stream << shift};
}

uint16_t c10i_current_stream(c10l_device device) {
    const c10i_field field = c10i_stream_field(device, 0);
    return (uint16_t)(c10i_settings_of(c10i_state())->words[field.word] >>
                      __builtin_ctzll(field.mask));
}
