#include "support/test.h"

#include <pthread.h>

static c10l_generator_state state_of(c10l_generator *generator) {
    c10l_generator_state state;
    CHECK_OK(c10l_generator_get_state(generator, &state));
    return state;
}

static c10l_tensor *four_numbers(c10l_generator *generator) {
    return MADE(c10l_rand_with(INTS(4), generator, C10L_FLOAT32, C10L_CPU));
}

TEST(the_default_generator_has_the_stream_of_its_seed) {
    c10l_generator *generator = MADE(c10l_generator_new(5));
    c10l_manual_seed(5);
    c10l_tensor *first = MADE(c10l_rand(INTS(4)));
    CHECK(same_bits(first, four_numbers(generator)));
    CHECK(!same_bits(first, four_numbers(generator)));
    CHECK_EQ(state_of(generator).draws, 2);
    CHECK_EQ(state_of(C10L_DEFAULT_GENERATOR).draws, 1);
}

TEST(a_saved_state_resumes_the_stream_and_any_change_to_it_is_refused) {
    c10l_generator *generator = MADE(c10l_generator_new(5));
    four_numbers(generator);
    c10l_tensor *saved = MADE(c10l_generator_save(generator));
    c10l_tensor *next = four_numbers(generator);

    uint8_t *bytes = c10l_data(saved);
    for (int64_t i = 0; i < c10l_numel(saved); i++) {
        bytes[i] ^= 1;
        CHECK_ERROR(c10l_generator_load(generator, saved), C10L_ERROR_RUNTIME,
                    i < 8 ? "format tag" : "damaged");
        bytes[i] ^= 1;
    }
    CHECK_ERROR(c10l_generator_load(generator, next), C10L_ERROR_TYPE, "uint8");
    CHECK(c10l_generator_load(generator, NULL) != C10L_OK && !c10l_generator_save(NULL));
    c10l_clear_error();
    CHECK_EQ(state_of(generator).draws, 2);
    CHECK_OK(c10l_generator_load(generator, saved));
    CHECK(same_bits(next, four_numbers(generator)));
}

TEST(only_the_latest_draw_can_be_undone) {
    c10l_generator *generator = MADE(c10l_generator_new(5));
    c10l_generator_state first;
    c10l_generator_state second;
    CHECK_OK(c10l_generator_draw(generator, &first));
    CHECK_OK(c10l_generator_draw(generator, &second));
    CHECK_OK(c10l_generator_undo_draw(generator, &first));
    CHECK_EQ(state_of(generator).draws, 2);
    CHECK_OK(c10l_generator_undo_draw(generator, &second));
    CHECK_EQ(state_of(generator).draws, 1);
}

enum { THREADS = 4, DRAWS_EACH = 500 };

typedef struct drawer {
    pthread_t thread;
    c10l_generator *generator;
    int64_t sum; /* it wraps around */
} drawer;

static void *draw_numbers(void *context) {
    drawer *self = context;
    for (int i = 0; i < DRAWS_EACH; i++) {
        c10l_tensor *number =
            c10l_randint_with(0, INT64_MAX, INTS(1), self->generator, C10L_INT64, C10L_CPU);
        CHECK(number);
        self->sum += *(int64_t *)c10l_data(number);
        c10l_release(number);
    }
    return NULL;
}

TEST(threads_on_one_generator_get_each_draw_once) {
    c10l_generator *shared = MADE(c10l_generator_new(9));
    drawer alone = {.generator = MADE(c10l_generator_new(9))};
    drawer drawers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        drawers[i] = (drawer){.generator = shared};
        CHECK(pthread_create(&drawers[i].thread, NULL, draw_numbers, &drawers[i]) == 0);
    }
    int64_t sum = 0;
    for (int i = 0; i < THREADS; i++) {
        draw_numbers(&alone);
        CHECK(pthread_join(drawers[i].thread, NULL) == 0);
        sum += drawers[i].sum;
    }
    CHECK_EQ(sum, alone.sum);
    CHECK_EQ(state_of(shared).draws, THREADS * DRAWS_EACH);
}

static c10l_value boxed(c10l_generator *generator) {
    return (c10l_value){.tag = C10L_TAG_GENERATOR, .generator = generator};
}

/* A mode for rand alone, which notes the generator and passes the call on. */
static c10l_status note_generator(void *noted, const c10l_op *op, c10l_keyset keys,
                                  const c10l_value *args, c10l_value *results) {
    (void)keys;
    *(c10l_value *)noted = args[1];
    return c10l_op_call(op, args, c10l_op_schema(op)->param_count, results);
}

TEST(a_generator_passes_through_a_mode) {
    allow_lasting_allocations(); /* in this file, the records of ops and kernels */
    c10l_generator *generator = MADE(c10l_generator_new(5));
    c10l_tensor *expected = four_numbers(MADE(c10l_generator_new(5)));
    c10l_value noted;
    C10L_SCOPED(c10l_dispatch_mode_begin(note_generator, &noted, NULL));
    CHECK(same_bits(four_numbers(generator), expected));
    CHECK(noted.tag == C10L_TAG_GENERATOR && noted.generator == generator);
    four_numbers(C10L_DEFAULT_GENERATOR);
    CHECK_EQ(noted.tag, C10L_TAG_NONE);
    CHECK_EQ(c10l_use_count(generator), 1);
}

static c10l_status echo(void *context, const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                        c10l_value *results) {
    (void)context, (void)op, (void)keys;
    return c10l_value_copy(results, args);
}

TEST(an_op_defined_at_run_time_takes_and_returns_a_generator) {
    allow_lasting_allocations();
    const c10l_op *op = c10l_registration_op(
        MADE(c10l_op_define("test::echo_generator(Generator? generator=None) -> Generator?")));
    MADE(c10l_register_composite(op, echo, NULL, NULL));
    c10l_generator *generator = MADE(c10l_generator_new(5));
    c10l_value argument = boxed(generator);
    c10l_value result;
    CHECK_OK(c10l_op_call(op, &argument, 1, &result));
    CHECK(result.generator == generator && c10l_use_count(generator) == 2);
    c10l_value_clear(&result);
    CHECK_EQ(c10l_use_count(generator), 1);

    CHECK_OK(c10l_op_call(op, NULL, 0, &result));
    CHECK_EQ(result.tag, C10L_TAG_NONE);
    argument = (c10l_value){.tag = C10L_TAG_INT};
    CHECK_ERROR(c10l_op_call(op, &argument, 1, &result), C10L_ERROR_TYPE, "Generator");
    CHECK(!c10l_op_define("test::bad(Generator generator=1) -> ()"));
    c10l_clear_error();
}
