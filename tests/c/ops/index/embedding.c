/* The lookup of embedding. */
#include "support/test.h"

TEST(embedding_takes_rows_and_no_negative_index) {
    c10l_tensor *weight = counting(C10L_BFLOAT16, INTS(3, 2));
    c10l_tensor *ids = MADE(c10l_view(vector_of(C10L_INT32, REALS(2, 0)), INTS(1, 2)));
    c10l_tensor *rows = MADE(c10l_embedding(ids, weight));
    CHECK_SHAPE(rows, 1, 2, 2);
    CHECK_VALUES(rows, 4, 5, 0, 1);
    CHECK(same_bits(MADE(c10l_embedding_lookup(ids, weight, &(int64_t){-1}, true, false)), rows));
    CHECK_ERROR(!c10l_embedding_lookup(ids, weight, &(int64_t){3}, false, false), C10L_ERROR_INDEX,
                "padding_idx");
    CHECK_ERROR(!c10l_embedding(vector_of(C10L_INT64, REALS(-1)), weight), C10L_ERROR_INDEX,
                "index -1 is out of bounds for dimension 0 with size 3");
}
