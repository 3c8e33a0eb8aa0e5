#include "tensor/iter.h"
#include "support/test.h"

static void build(c10l_iter *iter, c10l_tensor *const *operands, int64_t count) {
    c10i_iter_start(iter, operands[0]->sizes, operands[0]->ndim);
    for (int64_t k = 0; k < count; k++)
        c10i_iter_add(iter, operands[k]);
    c10i_iter_simplify(iter);
}

TEST(operands_in_one_order_merge_to_one_dimension) {
    c10l_tensor *x = MADE(c10l_permute(counting(C10L_FLOAT32, INTS(2, 1, 3, 4)), INTS(3, 0, 1, 2)));
    c10l_iter iter;
    build(&iter, TENSORS(x, x, counting(C10L_INT64, NULL, 0)));
    CHECK(iter.ndim == 1 && iter.sizes[0] == 24);
    CHECK(iter.strides[0][0] == 4 && iter.strides[0][1] == 4 && iter.strides[0][2] == 0);
}

TEST(a_broadcast_operand_keeps_dimensions_apart) {
    c10l_iter iter;
    build(&iter,
          TENSORS(counting(C10L_FLOAT32, INTS(2, 3, 4, 5)), counting(C10L_INT8, INTS(4, 5))));
    CHECK(iter.ndim == 2 && iter.sizes[0] == 20 && iter.sizes[1] == 6);
    CHECK(iter.strides[0][1] == 1 && iter.strides[1][0] == 80 && iter.strides[1][1] == 0);
}

TEST(a_cursor_steps_to_where_it_would_seek) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3, 4, 5));
    c10l_tensor *turned = MADE(c10l_permute(counting(C10L_FLOAT32, INTS(5, 4, 3)), INTS(2, 1, 0)));
    const double *expected = values_of(turned);
    c10l_iter iter;
    build(&iter, TENSORS(x, turned));
    c10i_cursor stepped;
    c10i_cursor_seek(&stepped, &iter, 0, 0);
    for (int64_t position = 0; position < iter.numel; position++, c10i_cursor_next(&stepped)) {
        c10i_cursor sought;
        c10i_cursor_seek(&sought, &iter, 0, position);
        CHECK(sought.data[0] == stepped.data[0] && sought.data[1] == stepped.data[1]);
        CHECK(*(float *)stepped.data[0] == (float)position);
        CHECK(*(float *)stepped.data[1] == expected[position]);
    }
}

TEST(a_result_has_the_memory_order_of_its_inputs) {
    c10l_tensor *channels_last =
        MADE(c10l_permute(counting(C10L_FLOAT32, INTS(2, 4, 5, 3)), INTS(0, 3, 1, 2)));
    c10l_tensor *sum = MADE(c10l_add(counting(C10L_FLOAT32, INTS(3, 1, 1)), channels_last));
    for (int d = 0; d < 4; d++)
        CHECK_EQ(c10l_stride(sum, d), c10l_stride(channels_last, d));
}
