#include "device/registry.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

/* Two devices with no kernels, whose memory holds each byte complemented. */
static int32_t two_devices(void) {
    return 2;
}

static c10l_status allocate(int32_t index, size_t bytes, void **data) {
    if (posix_memalign(data, 64, bytes) == 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "mirror:%d is full", index);
}

static void deallocate(int32_t index, void *data, size_t bytes) {
    (void)index, (void)bytes;
    free(data);
}

static c10l_status copy(int32_t index, void *stream, c10l_copy_kind kind, void *to,
                        const void *from, size_t bytes) {
    (void)index, (void)stream;
    const uint8_t flip = kind == C10L_COPY_ON_DEVICE ? 0 : 0xFF;
    for (size_t i = 0; i < bytes; i++)
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i] ^ flip;
    return C10L_OK;
}

static bool reaches_any_peer(int32_t index, int32_t peer) {
    (void)index, (void)peer;
    return true;
}

static const c10l_backend mirror = {sizeof mirror, "mirror",   two_devices,
                                    allocate,      deallocate, copy};

static c10l_device_type mirror_type(void) {
    static c10l_device_type type;
    if (type == 0)
        CHECK_OK(c10l_register_backend(&mirror, &type));
    return type;
}

TEST(the_cpu_is_the_first_entry) {
    CHECK(strcmp(c10l_device_type_name(0), "cpu") == 0);
    CHECK_EQ(c10l_device_count(C10L_DEVICE_TYPE_CPU), 1);
    CHECK_EQ(c10l_device_parse("cpu"), C10L_CPU);
    c10l_tensor *x = MADE(c10l_ones_with(INTS(1), C10L_DTYPE_AUTO, c10l_device_parse("cpu:0")));
    CHECK_EQ(c10l_tensor_device(x), C10L_CPU);
}

TEST(a_missing_back_end_is_named) {
    allow_lasting_allocations(); /* the module's, where there is one */
    CHECK_ERROR(!c10l_empty_with(INTS(1), C10L_FLOAT32, c10l_device_parse("cuda:15")),
                C10L_ERROR_RUNTIME, "cuda");
}

TEST(a_misspelt_device_is_named) {
    const char *const bad[] = {"", "gpu", "cpu:", "cpu:-1", "cpu:1x", "CPU", "cpu:99999999999"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        CHECK_ERROR(!c10l_empty_with(INTS(1), C10L_FLOAT32, c10l_device_parse(bad[i])),
                    C10L_ERROR_RUNTIME, "expected one of cpu, meta, cuda");
    CHECK_ERROR(!c10l_empty_with(INTS(1), C10L_FLOAT32, c10l_device_make(mirror_type(), 2)),
                C10L_ERROR_RUNTIME, "there is no device mirror:2");
}

TEST(a_bad_table_is_refused) {
    c10l_device_type type = mirror_type();
    CHECK_ERROR(c10l_register_backend(&mirror, &type), C10L_ERROR_RUNTIME, "already registered");
    c10l_backend table = mirror;
    table.name = "Bad name";
    CHECK_ERROR(c10l_register_backend(&table, &type), C10L_ERROR_VALUE, "'Bad name'");
    table = (c10l_backend){.struct_size = sizeof table, .name = "hollow"};
    CHECK_ERROR(c10l_register_backend(&table, &type), C10L_ERROR_VALUE, "is NULL");
    table = mirror;
    table.reaches_peer = reaches_any_peer;
    CHECK_ERROR(c10l_register_backend(&table, &type), C10L_ERROR_VALUE, "is NULL");
    table.struct_size = 8;
    CHECK_ERROR(c10l_register_backend(&table, &type), C10L_ERROR_VALUE, "struct_size is 8");
}

static c10l_tensor *there_and_back(c10l_tensor *source) {
    const c10l_guard scope = c10l_scope_begin();
    if (!scope)
        return NULL; /* or an outer scope would keep the tensors until the cache has been emptied */
    C10L_SCOPED(scope);
    c10l_tensor *first =
        c10l_defer(c10l_to_device(source, C10L_INT16, c10l_device_parse("mirror:0"), false));
    c10l_tensor *second =
        c10l_defer(c10l_to_device(first, C10L_INT32, c10l_device_parse("mirror:1"), false));
    return c10l_to_device(second, C10L_FLOAT64, C10L_CPU, false);
}

static c10l_tensor *round_trip(void *source) {
    c10l_tensor *result = there_and_back(source);
    CHECK_OK(c10l_empty_cache(mirror_type()));
    return result;
}

TEST(tensors_move_through_the_table) {
    mirror_type();
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK_VALUES(MADE(round_trip(x)), 0, 1, 2, 3, 4, 5);
    CHECK_VALUES(MADE(round_trip(MADE(c10l_t(x)))), 0, 3, 1, 4, 2, 5);
    CHECK_SURVIVES_ALLOCATION_FAILURES(round_trip, x);
}

static c10l_status copy_to_peer(int32_t index, void *stream, int32_t peer, void *to,
                                const void *from, size_t bytes) {
    (void)peer;
    return copy(index, stream, C10L_COPY_ON_DEVICE, to, from, bytes);
}

static c10l_tensor *by_way_of_a_peer(void *source) {
    const c10l_device peer = c10l_device_parse("peers:1");
    c10l_tensor *copy = c10l_to_device(source, C10L_DTYPE_AUTO, peer, false);
    c10l_tensor *result = c10l_to_device(copy, C10L_DTYPE_AUTO, C10L_CPU, false);
    c10l_release(copy);
    CHECK_OK(c10l_empty_cache(c10l_device_get_type(peer)));
    return result;
}

TEST(a_direct_copy_to_a_peer_survives_a_lack_of_memory) {
    allow_lasting_allocations(); /* the cache */
    c10l_backend table = mirror;
    table.name = "peers";
    table.reaches_peer = reaches_any_peer;
    table.copy_to_peer = copy_to_peer;
    c10l_device_type type;
    CHECK_OK(c10l_register_backend(&table, &type));
    c10l_tensor *host = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *x = MADE(c10l_to_device(host, C10L_DTYPE_AUTO, c10l_device_make(type, 0), false));
    CHECK_VALUES(MADE(by_way_of_a_peer(x)), 0, 1, 2, 3, 4, 5);
    CHECK_SURVIVES_ALLOCATION_FAILURES(by_way_of_a_peer, x);
    CHECK_SURVIVES_ALLOCATION_FAILURES(by_way_of_a_peer, MADE(c10l_t(x)));
}

TEST(a_table_of_the_first_release_ends_before_the_peers_and_still_works) {
    allow_lasting_allocations(); /* the cache */
    c10l_backend table = mirror;
    table.name = "older";
    table.struct_size = offsetof(c10l_backend, reaches_peer);
    memset((char *)&table + table.struct_size, 0xFF, sizeof table - table.struct_size);
    c10l_device_type type;
    CHECK_OK(c10l_register_backend(&table, &type));
    const c10l_backend *kept = c10i_backend(type);
    CHECK(!kept->reaches_peer && !kept->copy_to_peer && !kept->item_waits_for_device);
    const c10l_device first = c10l_device_make(type, 0);
    CHECK_ERROR(c10l_device_get_properties(first, &(c10l_device_properties){0}),
                C10L_ERROR_NOT_IMPLEMENTED, "'older' devices do not tell their properties");
    CHECK_ERROR(c10l_device_free_bytes(first, &(size_t){0}), C10L_ERROR_NOT_IMPLEMENTED,
                "'older' devices do not tell their free memory");

    c10l_tensor *x = counting(C10L_INT32, INTS(3));
    for (int32_t index = 0; index < 2; index++)
        x = MADE(c10l_to_device(x, C10L_DTYPE_AUTO, c10l_device_make(type, index), false));
    CHECK_VALUES(MADE(c10l_to_device(x, C10L_DTYPE_AUTO, C10L_CPU, false)), 0, 1, 2);
    int64_t value;
    CHECK(c10l_item_int64(MADE(c10l_select(x, 0, 2)), &value) == C10L_OK && value == 2);
}

TEST(a_device_tensor_has_its_back_ends_key_and_the_current_index) {
    allow_lasting_allocations(); /* the cache */
    const c10l_device_type type = mirror_type();
    CHECK_OK(c10l_set_current_device(type, 1));
    c10l_tensor *host = counting(C10L_UINT8, INTS(3));
    c10l_tensor *x = MADE(c10l_to_device(host, C10L_DTYPE_AUTO, c10l_device_make(type, -1), false));
    CHECK_OK(c10l_set_current_device(type, 0));
    CHECK_EQ(c10l_tensor_device(x), c10l_device_make(type, 1));
    CHECK(c10l_tensor_keys(x) & C10L_KEY_BIT(type));
    CHECK_EQ(((uint8_t *)c10l_data(x))[2], 253);

    int64_t value;
    CHECK_OK(c10l_item_int64(MADE(c10l_select(x, 0, 2)), &value));
    CHECK_EQ(value, 2);
    CHECK_ERROR(!c10l_neg(x), C10L_ERROR_NOT_IMPLEMENTED,
                "neg: no kernel for the key mirror; it has kernels for CPU, Meta");
}

TEST(a_device_tensor_is_printed_but_not_exported) {
    allow_lasting_allocations();
    c10l_tensor *host = counting(C10L_INT64, INTS(2, 2));
    c10l_tensor *x =
        MADE(c10l_to_device(host, C10L_DTYPE_AUTO, c10l_device_make(mirror_type(), 1), false));
    c10l_tensor *column = MADE(c10l_select(x, 1, 1));
    const char *text = c10l_string_chars(MADE(c10l_tensor_to_string(column)));
    CHECK(strcmp(text, "tensor([1, 3], device='mirror:1')") == 0);
    CHECK_ERROR(!c10l_to_dlpack(x, false), C10L_ERROR_BUFFER, "on mirror:1");
}

TEST(a_synchronous_device_has_one_stream_that_is_always_done) {
    const c10l_device device = c10l_device_make(mirror_type(), 1);
    const c10l_stream stream = c10l_stream_from_pool(device, 0);
    CHECK_EQ(stream, c10l_default_stream(device));
    c10l_event *event = MADE(c10l_event_new(true));
    CHECK_OK(c10l_event_record(event, stream));
    bool is_done = false;
    CHECK(c10l_event_query(event, &is_done) == C10L_OK && is_done);
    CHECK_OK(c10l_stream_wait_event(c10l_default_stream(C10L_CPU), event));
    CHECK_ERROR(!c10l_pin_memory(counting(C10L_INT8, INTS(1)), mirror_type()), C10L_ERROR_RUNTIME,
                "'mirror' has no pinned memory");
}
