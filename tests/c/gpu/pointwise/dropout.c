/* Dropout on the device, which has the CPU's bits for a seed. */
#include "gpu/samples.h"

#include <math.h>

typedef struct dropping {
    double p;
    bool train;
    bool gives_mask;
} dropping;

static c10l_tensor *dropped(c10l_tensor *const *inputs, const void *context) {
    const dropping *how = context;
    c10l_tensor *output, *mask;
    c10l_manual_seed(21);
    CHECK_OK(c10l_native_dropout(inputs[0], how->p, how->train, &output, &mask));
    MADE(output);
    MADE(mask);
    c10l_generator_state state;
    CHECK_OK(c10l_generator_get_state(C10L_DEFAULT_GENERATOR, &state));
    CHECK_EQ(state.draws, how->train && how->p > 0);
    return how->gives_mask ? mask : output;
}

TEST(dropout_keeps_the_elements_that_the_cpu_keeps) {
    for (int i = 0; i < COUNT_OF(float_dtypes); i++) {
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            c10l_tensor *x = laid_out(layout, float_dtypes[i], INTS(13, 23, 23));
            CHECK_LIKE_CPU(0, dropped, (&(dropping){0.3, true, false}), x);
            CHECK_LIKE_CPU(0, dropped, (&(dropping){0.3, true, true}), x);
        }
    }
}

TEST(dropout_takes_the_extreme_probabilities_and_values) {
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1, NAN, INFINITY, -2, 0));
    const dropping ways[] = {{0, true},       {1, true},       {0.5, false},
                             {0, true, true}, {1, true, true}, {0.5, false, true}};
    for (int i = 0; i < COUNT_OF(ways); i++)
        CHECK_LIKE_CPU(0, dropped, &ways[i], x);
    CHECK_LIKE_CPU(0, dropped, (&(dropping){0.1, true}), random_tensor(C10L_FLOAT16, NULL, 0));
}

static c10l_tensor *dropout_gradient(c10l_tensor *const *inputs, const void *context) {
    return gradient_from(dropped(inputs, context), inputs[1], inputs[0]);
}

TEST(the_gradient_of_dropout_has_the_same_mask) {
    for (int i = 0; i < COUNT_OF(float_dtypes); i++) {
        c10l_tensor *x = random_tensor(float_dtypes[i], INTS(33, 35));
        CHECK_OK(c10l_set_requires_grad(x, true));
        CHECK_LIKE_CPU(0, dropout_gradient, (&(dropping){0.25, true}), x,
                       laid_out(REVERSED, float_dtypes[i], INTS(33, 35)));
    }
}
