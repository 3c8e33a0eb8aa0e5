/* Random numbers on the device, against the CPU's for the same seed. */
#include "gpu/samples.h"

#include <math.h>

#define GENERATOR C10L_DEFAULT_GENERATOR

typedef enum distribution {
    RAND,
    UNIFORM,
    NARROW_UNIFORM,
    RANDINT,
    RANDOM,
    BERNOULLI_P,
    BERNOULLI,
    BERNOULLI_EACH,
    RANDN, /* from here on, the math functions are the device's */
    NORMAL,
    NORMAL_SIZED,
    NORMAL_EACH,
    LOG_NORMAL,
    CAUCHY,
    EXPONENTIAL,
    DISTRIBUTIONS
} distribution;

static c10l_tensor *filled(c10l_tensor *x, c10l_status status) {
    CHECK_OK(status);
    return x;
}

/* Fills x, or makes a tensor like it. `p` has probabilities that broadcast to it. */
static c10l_tensor *one_draw(distribution kind, c10l_tensor *x, c10l_tensor *p) {
    const int64_t *sizes = c10l_sizes(x);
    const int64_t ndim = c10l_dim(x);
    const c10l_dtype dtype = c10l_tensor_dtype(x);
    const c10l_device device = c10l_tensor_device(x);
    switch (kind) {
    case RAND:
        return MADE(c10l_rand_with(sizes, ndim, GENERATOR, dtype, device));
    case UNIFORM:
        return filled(x, c10l_uniform_(x, -0.3, 7.1, GENERATOR));
    case NARROW_UNIFORM:
        return filled(x, c10l_uniform_(x, 1.001, 1.02, GENERATOR));
    case RANDINT:
        return MADE(c10l_randint_with(0, dtype == C10L_BOOL ? 2 : 101, sizes, ndim, GENERATOR,
                                      dtype, device));
    case RANDOM:
        return filled(x, c10l_random_(x, 0, NULL, GENERATOR));
    case BERNOULLI_P:
        return filled(x, c10l_bernoulli_p_(x, 0.3, GENERATOR));
    case BERNOULLI:
        return MADE(c10l_bernoulli(p));
    case BERNOULLI_EACH:
        return filled(x, c10l_bernoulli_each_(x, p, GENERATOR));
    case RANDN:
        return MADE(c10l_randn_with(sizes, ndim, GENERATOR, dtype, device));
    case NORMAL:
        return filled(x, c10l_normal_(x, 1.5, 0.5, GENERATOR));
    case NORMAL_SIZED:
        return MADE(c10l_normal_sized_with(-1, 0.1, sizes, ndim, GENERATOR, dtype, device));
    case NORMAL_EACH:
        return MADE(c10l_normal_each(x, p, GENERATOR));
    case LOG_NORMAL:
        return filled(x, c10l_log_normal_with_(x, 0.2, 0.4, GENERATOR));
    case CAUCHY:
        return filled(x, c10l_cauchy_with_(x, 0.25, 0.5, GENERATOR));
    default:
        return filled(x, c10l_exponential_with_(x, 1.5, GENERATOR));
    }
}

/* The seed and the draw's number both need their high words. */
static const c10l_generator_state start = {0x123456789ABCDEF, 0x500000007};

static void check_one_draw_was_taken(void) {
    c10l_generator_state state;
    CHECK_OK(c10l_generator_get_state(GENERATOR, &state));
    CHECK_EQ(state.draws, start.draws + 1);
}

static c10l_tensor *drawn(c10l_tensor *const *inputs, const void *kind) {
    CHECK_OK(c10l_generator_set_state(GENERATOR, &start));
    c10l_tensor *result = one_draw(*(const distribution *)kind, inputs[0], inputs[1]);
    check_one_draw_was_taken();
    return result;
}

static c10l_tensor *probabilities(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    return MADE(c10l_sigmoid(random_tensor(dtype, sizes, ndim)));
}

TEST(each_distribution_gives_the_values_of_the_cpu) {
    for (distribution kind = RAND; kind < DISTRIBUTIONS; kind++) {
        for (int i = 0; i < COUNT_OF(float_dtypes); i++) {
            const c10l_dtype dtype = float_dtypes[i];
            const double tolerance = kind < RANDN ? 0 : tolerance_of(dtype);
            const sample_layout layout = (i + (int)kind) % BROADCAST;
            CHECK_LIKE_CPU(tolerance, drawn, &kind, laid_out(layout, dtype, INTS(13, 13, 19)),
                           probabilities(dtype, INTS(13, 1)));
            CHECK_LIKE_CPU(tolerance, drawn, &kind, random_tensor(dtype, NULL, 0),
                           probabilities(dtype, NULL, 0));
        }
    }
}

TEST(random_integers_take_each_dtype) {
    const distribution kinds[] = {RANDINT, RANDOM, BERNOULLI_P, BERNOULLI_EACH};
    for (c10l_dtype dtype = C10L_BOOL; dtype <= C10L_FLOAT64; dtype++) {
        for (int i = 0; i < COUNT_OF(kinds); i++)
            CHECK_LIKE_CPU(0, drawn, &kinds[i], laid_out(i % BROADCAST, dtype, INTS(7, 11)),
                           probabilities(C10L_FLOAT32, INTS(11)));
    }
}

static c10l_tensor *drawn_between(c10l_tensor *const *inputs, const void *context) {
    const int64_t *bounds = context;
    CHECK_OK(c10l_generator_set_state(GENERATOR, &start));
    return filled(inputs[0],
                  c10l_random_(inputs[0], bounds[0], bounds[1] ? &bounds[1] : NULL, GENERATOR));
}

TEST(wide_ranges_of_integers_are_retried_as_on_the_cpu) {
    const int64_t bounds[][2] = {{INT64_MIN, 5}, {INT64_MIN, 0 /* no end */}, {-7, -2}};
    for (int i = 0; i < COUNT_OF(bounds); i++)
        CHECK_LIKE_CPU(0, drawn_between, bounds[i], counting(C10L_INT64, INTS(101)));
}

TEST(a_normal_takes_a_number_as_one_parameter) {
    CHECK_LIKE_CPU(1e-6, drawn, &(distribution){NORMAL_EACH}, random_tensor(C10L_FLOAT32, INTS(41)),
                   MADE(c10l_tensor_from_number(C10L_FLOAT(0.5))));
}

static c10l_tensor *on_device(c10l_tensor *tensor) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, cuda_device(), false));
}

static void check_next_wait_fails(const char *message) {
    CHECK_ERROR(c10l_stream_synchronize(c10l_current_stream(cuda_device())), C10L_ERROR_RUNTIME,
                message);
    CHECK_OK(c10l_stream_synchronize(c10l_current_stream(cuda_device())));
}

TEST(a_bad_parameter_is_an_error_at_the_next_wait) {
    const double bad[] = {-0.5, NAN};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        c10l_tensor *p = on_device(vector_of(C10L_FLOAT32, REALS(0.5, bad[i], 1)));
        MADE(c10l_bernoulli(p));
        check_next_wait_fails("each probability must be from 0 to 1");
        MADE(c10l_normal_each(p, p, GENERATOR));
        check_next_wait_fails("each std must be at least 0");
    }
}

static c10l_tensor *permutation(c10l_tensor *const *inputs, const void *count) {
    CHECK_OK(c10l_generator_set_state(GENERATOR, &start));
    c10l_tensor *result =
        MADE(c10l_randperm_with(*(const int64_t *)count, GENERATOR, c10l_tensor_dtype(inputs[0]),
                                c10l_tensor_device(inputs[0])));
    check_one_draw_was_taken();
    return result;
}

TEST(randperm_gives_the_order_of_the_cpu) {
    const int64_t counts[] = {1, 2, 3, 127, 6201};
    const c10l_dtype dtypes[] = {C10L_INT64, C10L_BFLOAT16, C10L_FLOAT64, C10L_INT8, C10L_INT64};
    for (int i = 0; i < COUNT_OF(counts); i++)
        CHECK_LIKE_CPU(0, permutation, &counts[i], counting(dtypes[i], INTS(1)));
}

typedef struct choosing {
    int64_t samples;
    bool replacement;
} choosing;

static c10l_tensor *chosen(c10l_tensor *const *inputs, const void *context) {
    const choosing *how = context;
    CHECK_OK(c10l_generator_set_state(GENERATOR, &start));
    c10l_tensor *result =
        MADE(c10l_multinomial_with(inputs[0], how->samples, how->replacement, GENERATOR));
    check_one_draw_was_taken();
    return result;
}

TEST(multinomial_makes_the_choices_of_the_cpu) {
    for (int i = 0; i < COUNT_OF(float_dtypes); i++) {
        c10l_tensor *sparse = MADE(c10l_relu(laid_out(REVERSED, float_dtypes[i], INTS(9, 37))));
        CHECK_LIKE_CPU(0, chosen, (&(choosing){101, true}), sparse);
        CHECK_LIKE_CPU(0, chosen, (&(choosing){37, false}), sparse);
    }
    c10l_tensor *vocabulary = probabilities(C10L_FLOAT32, INTS(2, 5003));
    CHECK_LIKE_CPU(0, chosen, (&(choosing){5, false}), vocabulary);
    CHECK_LIKE_CPU(0, chosen, (&(choosing){1500, true}), vocabulary);
    CHECK_LIKE_CPU(0, chosen, (&(choosing){1, false}), probabilities(C10L_FLOAT32, INTS(1)));
}

TEST(bad_weights_give_categories_in_range_and_an_error_at_the_next_wait) {
    const double bad[][2] = {{-1, 1}, {NAN, 1}, {1, INFINITY}, {0, 0}};
    for (int i = 0; i < 2 * COUNT_OF(bad); i++) {
        c10l_tensor *weights = on_device(vector_of(C10L_FLOAT32, bad[i / 2], 2));
        c10l_tensor *result = chosen(&weights, &(choosing){2, i % 2});
        check_next_wait_fails("weights must be finite, at least 0 and not all 0");
        const double *found = values_of(MADE(c10l_to_device(result, C10L_INT64, C10L_CPU, false)));
        CHECK(found[0] >= 0 && found[0] < 2 && found[1] >= 0 && found[1] < 2);
    }
}
