/* Philox, and the random ops. */
#include "support/test.h"
#include <c10lite/philox.h>

#include <string.h>

/* From the known-answer file of Random123, the authors' own library. */
TEST(philox_gives_its_published_values) {
    static const struct {
        uint64_t block;
        c10l_generator_state state;
        uint32_t words[C10L_PHILOX_WORDS];
    } known[] = {
        {0, {0, 0}, {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}},
        {UINT64_MAX, {UINT64_MAX, UINT64_MAX}, {0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD}},
        {0x85A308D3243F6A88,
         {0x299F31D0A4093822, 0x0370734413198A2E},
         {0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1}},
    };
    for (int i = 0; i < COUNT_OF(known); i++) {
        uint32_t words[C10L_PHILOX_WORDS];
        c10l_philox(words, known[i].state, known[i].block);
        CHECK(memcmp(words, known[i].words, sizeof words) == 0);
    }
}

static const c10l_generator_state start = {0xFEDCBA9876543210, 0x123456789};

/* Above the grain, and no multiple of any vector or chunk. */
enum { ROWS = 131, COLUMNS = 133 };

typedef struct random_call {
    c10l_tensor *(*op)(c10l_tensor *fractions);
    c10l_tensor *fractions; /* from 0 to 1 */
} random_call;

static c10l_tensor *call_from_start(void *context) {
    const random_call *call = context;
    CHECK_OK(c10l_generator_set_state(C10L_DEFAULT_GENERATOR, &start));
    c10l_tensor *result = call->op(call->fractions);
    c10l_generator_state after;
    CHECK_OK(c10l_generator_get_state(C10L_DEFAULT_GENERATOR, &after));
    CHECK_EQ(after.draws - start.draws, result != NULL);
    return result;
}

static c10l_tensor *all_of_int64(c10l_tensor *like) {
    c10l_tensor *result = c10l_empty_like_with(like, C10L_INT64, C10L_CPU);
    CHECK_OK(c10l_random_(result, INT64_MIN, NULL, C10L_DEFAULT_GENERATOR));
    return result;
}

TEST(the_vector_code_gives_the_words_of_the_plain_formula) {
    random_call call = {all_of_int64, counting(C10L_FLOAT32, INTS(ROWS * COLUMNS))};
    const uint64_t *values = c10l_data(CHECK_SAME_BITS_EVERYWHERE(call_from_start, &call));
    for (uint64_t i = 0; i < ROWS * COLUMNS; i++) {
        uint32_t words[C10L_PHILOX_WORDS];
        c10l_philox(words, start, i / 2);
        CHECK(values[i] - (uint64_t)INT64_MIN == c10l_wide_word(words + i % 2 * 2));
    }
}

static c10l_tensor *integers(c10l_tensor *like) {
    return c10l_randint_like(like, -3, 100);
}

static c10l_tensor *normal_around(c10l_tensor *fractions) {
    return c10l_normal_each(fractions, fractions, C10L_DEFAULT_GENERATOR);
}

static c10l_tensor *coin_flips(c10l_tensor *like) {
    return c10l_bernoulli_p(like, 0.3, C10L_DEFAULT_GENERATOR);
}

static c10l_tensor *permutation(c10l_tensor *like) {
    return c10l_randperm_with(c10l_numel(like), C10L_DEFAULT_GENERATOR, C10L_INT32, C10L_CPU);
}

static c10l_tensor *choices(c10l_tensor *weights) {
    return c10l_multinomial(weights, 9);
}

static c10l_tensor *dropped(c10l_tensor *input) {
    return c10l_dropout(input, 0.3, true);
}

static c10l_tensor *filled(c10l_tensor *result, c10l_status status) {
    if (status == C10L_OK)
        return result;
    c10l_release(result);
    return NULL;
}

static c10l_tensor *cauchy(c10l_tensor *like) {
    c10l_tensor *result = c10l_empty_like(like);
    return filled(result, c10l_cauchy_(result));
}

static c10l_tensor *exponential(c10l_tensor *like) {
    c10l_tensor *result = c10l_empty_like(like);
    return filled(result, c10l_exponential_(result));
}

static c10l_tensor *geometric(c10l_tensor *like) {
    c10l_tensor *result = c10l_empty_like(like);
    return filled(result, c10l_geometric_(result, 0.1));
}

static c10l_tensor *log_normal(c10l_tensor *like) {
    c10l_tensor *result = c10l_empty_like(like);
    return filled(result, c10l_log_normal_(result));
}

/* From 0 to 200, for which the samplers take all of their paths. It is deferred. */
static c10l_tensor *spread_out(c10l_tensor *fractions) {
    return c10l_defer(c10l_mul_scalar(fractions, C10L_INT(200)));
}

static c10l_tensor *poisson(c10l_tensor *fractions) {
    C10L_SCOPED(c10l_scope_begin());
    return c10l_poisson(spread_out(fractions));
}

static c10l_tensor *binomial(c10l_tensor *fractions) {
    C10L_SCOPED(c10l_scope_begin());
    return c10l_binomial(spread_out(fractions), fractions);
}

static c10l_tensor *(*const random_ops[])(c10l_tensor *) = {
    c10l_rand_like, c10l_randn_like, c10l_bernoulli, integers,
    normal_around,  coin_flips,      permutation,    choices,
    dropped,        cauchy,          exponential,    geometric,
    log_normal,     poisson,         binomial,       c10l__standard_gamma,
};

static c10l_tensor *fractions_of(c10l_dtype dtype, int64_t rows, int64_t columns) {
    return MADE(c10l_sigmoid(random_tensor(dtype, INTS(rows, columns))));
}

TEST(random_ops_give_the_same_bits_everywhere_and_in_any_layout) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16, C10L_FLOAT64};
    for (int k = 0; k < COUNT_OF(dtypes); k++) {
        c10l_tensor *transposed =
            MADE(c10l_transpose(fractions_of(dtypes[k], COLUMNS, ROWS), 0, 1));
        for (int i = 0; i < COUNT_OF(random_ops); i++) {
            random_call call = {random_ops[i], MADE(c10l_contiguous(transposed))};
            c10l_tensor *expected = CHECK_SAME_BITS_EVERYWHERE(call_from_start, &call);
            call.fractions = transposed;
            CHECK(same_bits(MADE(call_from_start(&call)), expected));
        }
    }
}

TEST(random_ops_survive_allocation_failures_and_then_take_no_draw) {
    c10l_tensor *fractions = fractions_of(C10L_FLOAT16, 2, 1100);
    for (int i = 0; i < COUNT_OF(random_ops); i++) {
        random_call call = {random_ops[i], fractions};
        CHECK_SURVIVES_ALLOCATION_FAILURES(call_from_start, &call);
    }
}

TEST(random_fills_stay_inside_their_tensor) {
    for (int64_t count = 1; count <= 70; count += 23) {
        c10l_tensor *guarded = random_tensor(C10L_FLOAT32, INTS(count));
        CHECK_OK(c10l_normal_(guarded, 5, 0, C10L_DEFAULT_GENERATOR));
        CHECK(values_of(guarded)[count - 1] == 5);
        CHECK_OK(c10l_uniform_(guarded, 1, 1, C10L_DEFAULT_GENERATOR));
        CHECK_OK(c10l_bernoulli_out(guarded, guarded));
        CHECK(values_of(guarded)[count - 1] == 1);
    }
}

static c10l_tensor *gamma_slopes(void *context) {
    c10l_tensor *const *arguments = context;
    return c10l__standard_gamma_grad(arguments[0], arguments[1]);
}

TEST(slopes_of_gamma_values_have_the_same_bits_everywhere) {
    c10l_tensor *concentrations = spread_out(fractions_of(C10L_FLOAT32, 31, COLUMNS));
    c10l_tensor *arguments[] = {concentrations, MADE(c10l__standard_gamma(concentrations))};
    CHECK_SHAPE(CHECK_SAME_BITS_EVERYWHERE(gamma_slopes, arguments), 31, COLUMNS);
}
