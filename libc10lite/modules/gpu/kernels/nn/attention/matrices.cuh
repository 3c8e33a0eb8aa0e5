/* The matrices of attention's tensors, and their copies in the form that the BLAS takes.
 *
 * A group is the query's heads that share their keys and values; without grouped queries it is one
 * head. In a copy, a group is one matrix, in which the heads of each query are adjacent rows. So a
 * product serves all the heads, and a block of rows is still a block of queries. */
#pragma once

#include "device/numbers.cuh"
#include "device/tensors.cuh"
#include "kernels/linalg/matmul.h"

namespace {

constexpr int MAX_BATCH_DIMS = 6; /* after merging; each enlarges the kernels' arguments */

/* A tensor as a batch of groups. Strides count elements, and are 0 where it is broadcast. */
struct Matrices {
    void *data;
    c10l_dtype dtype;
    int ndim; /* of the groups, innermost first. Above MAX_BATCH_DIMS the rest is unusable. */
    int64_t sizes[MAX_BATCH_DIMS];
    int64_t strides[MAX_BATCH_DIMS];
    int64_t heads; /* that it has in a group: all, or one that they share */
    int64_t head_stride;
    int64_t length;
    int64_t row_stride;
    int64_t width;
    int64_t column_stride;

    __device__ int64_t offset(int64_t group, int64_t head, int64_t row) const {
        int64_t total = head * head_stride + row * row_stride;
#pragma unroll
        for (int d = 0; d < MAX_BATCH_DIMS; d++) {
            if (d == ndim)
                break;
            const int64_t rest = d + 1 < ndim ? group / sizes[d] : 0;
            total += (group - rest * sizes[d]) * strides[d];
            group = rest;
        }
        return total;
    }

    void add_outer_dim(int64_t size, int64_t stride) {
        if (size == 1 || ndim > MAX_BATCH_DIMS)
            return;
        if (ndim > 0 && stride == sizes[ndim - 1] * strides[ndim - 1]) {
            sizes[ndim - 1] *= size;
        } else if (++ndim <= MAX_BATCH_DIMS) {
            sizes[ndim - 1] = size;
            strides[ndim - 1] = stride;
        }
    }
};

/* `back` is 1 for the last dimension. One that is missing is broadcast. */
int64_t size_from_end(const c10l_tensor *tensor, int64_t back) {
    return back <= c10l_dim(tensor) ? c10l_size(tensor, -back) : 1;
}

int64_t stride_from_end(const c10l_tensor *tensor, int64_t back) {
    return size_from_end(tensor, back) == 1 ? 0 : c10l_stride(tensor, -back);
}

/* For the batch of attention's `output`, which is not empty, in groups of `heads`. */
Matrices matrices_of(const c10l_tensor *tensor, const c10l_tensor *output, int64_t heads) {
    Matrices matrices = {};
    matrices.data = c10l_data(tensor);
    matrices.dtype = c10l_tensor_dtype(tensor);
    matrices.heads = size_from_end(tensor, 3) == size_from_end(output, 3) ? heads : 1;
    matrices.head_stride = matrices.heads > 1 ? stride_from_end(tensor, 3) : 0;
    matrices.length = size_from_end(tensor, 2);
    matrices.row_stride = stride_from_end(tensor, 2);
    matrices.width = size_from_end(tensor, 1);
    matrices.column_stride = stride_from_end(tensor, 1);
    for (int64_t back = 3; back <= c10l_dim(output); back++) {
        const int64_t step = back == 3 ? matrices.heads : 1;
        const int64_t groups = size_from_end(output, back) / (back == 3 ? heads : 1);
        const int64_t own = size_from_end(tensor, back) / step;
        matrices.add_outer_dim(groups / own, 0);
        matrices.add_outer_dim(own, stride_from_end(tensor, back) * step);
    }
    return matrices;
}

struct Range {
    int64_t first;
    int64_t count;
};

/* They read a whole sector of halves at once, and share out the cost of finding a row. */
constexpr int THREADS_PER_ROW = 16;

/* A grid-stride loop over the first `length` rows of each head of some groups. It calls
 * `body(index of the group in the range, row of its copy, column, offset in the tensor)`. */
template <typename Body>
__device__ void for_each_element(const Matrices &matrices, Range groups, int64_t length,
                                 Body body) {
    const int64_t rows = length * matrices.heads;
    for (int64_t i = grid_thread() / THREADS_PER_ROW; i < groups.count * rows;
         i += grid_stride() / THREADS_PER_ROW) {
        const int64_t group = i / rows, row = i % rows;
        const int64_t start =
            matrices.offset(groups.first + group, row % matrices.heads, row / matrices.heads);
        for (int64_t column = threadIdx.x % THREADS_PER_ROW; column < matrices.width;
             column += THREADS_PER_ROW)
            body(group, row, column, start + column * matrices.column_stride);
    }
}

unsigned blocks_for_rows(const c10l_plan *plan, const Matrices &matrices, Range groups,
                         int64_t length) {
    const int64_t rows = matrices.width > 0 ? groups.count * length * matrices.heads : 0;
    return blocks_for(plan, rows, BLOCK_SIZE / THREADS_PER_ROW);
}

__global__ void gather_rows(const Matrices from, Range groups, int64_t length, cuda_matrices to,
                            c10l_dtype dtype) {
    for_each_element(
        from, groups, length, [&](int64_t group, int64_t row, int64_t column, int64_t offset) {
            store_float(to.data, dtype, group * to.batch_stride + row * to.row_stride + column,
                        load_float(from.data, from.dtype, offset));
        });
}

/* `from` has `rows` rows of float32 in each matrix, and the rest are zeros. */
__global__ void scatter_rows(cuda_matrices from, int64_t rows, const Matrices to, Range groups) {
    const auto *sums = reinterpret_cast<const float *>(from.data);
    for_each_element(to, groups, to.length,
                     [&](int64_t group, int64_t row, int64_t column, int64_t offset) {
                         const int64_t at = group * from.batch_stride + row * from.row_stride;
                         store_float(to.data, to.dtype, offset, row < rows ? sums[at + column] : 0);
                     });
}

c10l_status fill_with_zeros(const c10l_plan *plan, const Matrices &matrices, Range groups) {
    return launch(plan, scatter_rows, blocks_for_rows(plan, matrices, groups, matrices.length),
                  BLOCK_SIZE, cuda_matrices{}, int64_t{0}, matrices, groups);
}

/* A batch of matrices as an operand of a product. */
struct Operand {
    cuda_matrices matrices;
    c10l_dtype dtype;
    int64_t rows;
    int64_t columns;

    Operand rows_in(Range range) const {
        Operand part = *this;
        part.matrices.data += range.first * matrices.row_stride * c10l_dtype_size(dtype);
        part.rows = range.count;
        return part;
    }

    Operand transposed() const {
        return {{matrices.data, matrices.batch_stride, matrices.column_stride, matrices.row_stride},
                dtype,
                columns,
                rows};
    }
};

c10l_tensor *new_matrices(const c10l_plan *plan, int64_t count, int64_t rows, int64_t columns,
                          c10l_dtype dtype) {
    const int64_t sizes[] = {count, rows, columns};
    return c10l_plan_scratch(plan, sizes, 3, dtype);
}

/* Contiguous matrices at the start of a scratch tensor. */
Operand dense_in(const c10l_tensor *scratch, int64_t rows, int64_t columns) {
    return {{data_of<char>(scratch), rows * columns, columns, 1},
            c10l_tensor_dtype(scratch),
            rows,
            columns};
}

/* The first `length` rows of an input's heads as a factor, for up to `capacity` groups at a time.
 * They are copied only if the BLAS cannot read them where they lie. */
class Factor {
  public:
    Factor(const c10l_plan *plan, const Matrices &input, int64_t length, int64_t capacity,
           c10l_dtype dtype)
        : plan_(plan), input_(input), length_(length),
          copy_(serves_as_it_is(input, dtype)
                    ? C10L_NONE
                    : new_matrices(plan, capacity, length * input.heads, input.width, dtype)) {
    }

    c10l_status load(Range groups, Operand *operand) const {
        CUDA_TRY(copy_.status());
        if (copy_ == C10L_NONE) {
            const int64_t start = groups.first * input_.strides[0] * c10l_dtype_size(input_.dtype);
            char *data = static_cast<char *>(input_.data) + start;
            *operand = {{data, input_.strides[0], input_.row_stride, 1},
                        input_.dtype,
                        length_,
                        input_.width};
            return C10L_OK;
        }
        *operand = dense_in(copy_, length_ * input_.heads, input_.width);
        return launch(plan_, gather_rows, blocks_for_rows(plan_, input_, groups, length_),
                      BLOCK_SIZE, input_, groups, length_, operand->matrices, operand->dtype);
    }

  private:
    static bool serves_as_it_is(const Matrices &input, c10l_dtype dtype) {
        return input.dtype == dtype && input.ndim <= 1 && input.heads == 1 && input.length > 0 &&
               input.width > 0 && input.column_stride == 1 && input.row_stride >= input.width;
    }

    const c10l_plan *plan_;
    Matrices input_;
    int64_t length_;
    Owned copy_;
};

/* Float32 sums for the first `length` rows of an output's heads, for up to `capacity` groups at a
 * time. Its other rows are zeros. */
class Result {
  public:
    Result(const c10l_plan *plan, const Matrices &output, int64_t length, int64_t capacity)
        : plan_(plan), output_(output), rows_(length * output.heads),
          sums_(new_matrices(plan, capacity, rows_, output.width, C10L_FLOAT32)) {
    }

    c10l_status status() const {
        return sums_.status();
    }

    Operand sums() const {
        return dense_in(sums_, rows_, output_.width);
    }

    c10l_status store(Range groups) const {
        return launch(plan_, scatter_rows, blocks_for_rows(plan_, output_, groups, output_.length),
                      BLOCK_SIZE, sums().matrices, rows_, output_, groups);
    }

  private:
    const c10l_plan *plan_;
    Matrices output_;
    int64_t rows_;
    Owned sums_;
};

} // namespace
