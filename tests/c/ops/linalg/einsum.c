/* einsum and its equations. */
#include "support/test.h"

#include <string.h>

TEST(einsum_multiplies_sums_and_takes_diagonals) {
    c10l_tensor *square = counting(C10L_FLOAT32, INTS(2, 2));
    c10l_tensor *vector = vector_of(C10L_FLOAT32, REALS(1, 10));
    CHECK_VALUES(MADE(c10l_einsum("ii", TENSORS(square))), 3);
    CHECK_VALUES(MADE(c10l_einsum("ij,jk->ki", TENSORS(square, square))), 2, 6, 3, 11);
    CHECK_VALUES(MADE(c10l_einsum("i, ...ij, j", TENSORS(vector, square, vector))), 330);
}

TEST(einsum_needs_an_equation_and_operands) {
    c10l_tensor *vector = counting(C10L_FLOAT32, INTS(2));
    CHECK_ERROR(!c10l_einsum("", NULL, 0), C10L_ERROR_VALUE, "at least one operand");
    CHECK_ERROR(!c10l_einsum("i\xFF", TENSORS(vector)), C10L_ERROR_RUNTIME,
                "position 1 of the equation: byte 0xFF");
}

/* Three operands, whose subscripts get a few random edits. */
TEST(einsum_takes_or_refuses_any_equation) {
    static const char *const seeds[] = {"ab,bc,...c->a...", "aa,...a,b...", "A b,bA,.....->b"};
    static const char alphabet[] = "abcA.,-> \x80";
    c10l_tensor *const operands[] = {counting(C10L_INT32, INTS(2, 2)),
                                     counting(C10L_INT32, INTS(1, 2)),
                                     counting(C10L_INT32, INTS(2, 0, 1))};
    int taken = 0;
    for (int round = 0; round < 3000; round++) {
        char equation[32];
        const char *seed = seeds[round % COUNT_OF(seeds)];
        memcpy(equation, seed, strlen(seed) + 1);
        for (uint64_t edits = random_below(3); edits > 0; edits--)
            equation[random_below(strlen(seed))] = alphabet[random_below(sizeof alphabet)];
        c10l_tensor *result = c10l_einsum(equation, operands, COUNT_OF(operands));
        if (!result)
            CHECK_ERROR(true, C10L_ERROR_RUNTIME, "einsum: ");
        taken += result != NULL;
        c10l_release(result);
    }
    CHECK(taken > 500 && taken < 2500);
}

static c10l_tensor *run_einsum(void *operands) {
    return c10l_einsum("iij,jkx,kl,m->mli", operands, 4);
}

TEST(einsum_survives_allocation_failures) {
    c10l_tensor *operands[] = {counting(C10L_INT32, INTS(2, 2, 3)),
                               counting(C10L_INT32, INTS(3, 4, 2)),
                               counting(C10L_INT32, INTS(4, 1)), counting(C10L_INT32, INTS(2))};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_einsum, operands);
}
