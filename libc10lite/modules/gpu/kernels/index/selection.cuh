/* The elements that indices select from a tensor, in one form for the ops that read or write them.
 *
 * Their shape has two kinds of dimensions. Along the columns, whole slices move alike. The others
 * make up the positions, and each position gets the number of a row: where its slice starts in the
 * tensor, in units of the largest stride that serves for all. */
#pragma once

#include "kernels/index/indexed_copy.cuh"

#include <numeric>

namespace {

/* An index tensor or a mask. Its last dimension lies along the selection's dimension `end - 1`. */
struct PlacedIndex {
    const c10l_tensor *tensor;
    int64_t end;
    Extent extent; /* of the dimension that it indexes; a mask has none */
};

bool is_mask(c10l_dtype dtype) {
    return dtype == C10L_BOOL || dtype == C10L_UINT8;
}

/* The stride in bytes along dimension `d` of a shape, of a tensor that is broadcast to the
 * dimensions before `end`. */
int64_t broadcast_stride(const c10l_tensor *tensor, int64_t end, int64_t d) {
    const int64_t own = d - end + c10l_dim(tensor);
    return own >= 0 && d < end && c10l_size(tensor, own) > 1 ? byte_stride(tensor, own) : 0;
}

struct Selection {
    struct Dim {
        int64_t size;
        int64_t stride; /* in the tensor; 0 where only the indices move */
        bool is_column;
    };

    const char *op;
    const c10l_tensor *tensor;
    bool wraps_negative;
    int ndim = 0;
    int index_count = 0;
    Dim dims[C10L_MAX_DIMS] = {};
    PlacedIndex indices[C10L_MAX_DIMS] = {};

    /* Adds a dimension of the tensor that is kept whole. */
    void keep(int64_t d, bool is_column = true) {
        dims[ndim++] = {c10l_size(tensor, d), byte_stride(tensor, d), is_column};
    }

    bool is_empty() const {
        for (int d = 0; d < ndim; d++) {
            if (dims[d].size == 0)
                return true;
        }
        return false;
    }

    /* Whether the kernels take it. */
    bool is_supported() const {
        for (int k = 0; k < index_count; k++) {
            const c10l_dtype dtype = c10l_tensor_dtype(indices[k].tensor);
            if (!is_index(dtype) && !is_mask(dtype))
                return false;
        }
        return ndim < ByteWalk::MAX_DIMS;
    }

    /* The distance in positions between neighbours along a dimension. For -1, their number. */
    int64_t position_step(int dim) const {
        int64_t step = dim >= 0 && dims[dim].is_column ? 0 : 1;
        for (int d = dim + 1; d < ndim; d++)
            step *= dims[d].is_column ? 1 : dims[d].size;
        return step;
    }

    int64_t positions() const {
        return position_step(-1);
    }

    /* The number of rows, and their stride. */
    Extent rows() const {
        int64_t span = 0, unit = 0;
        const auto cover = [&](int64_t size, int64_t stride) {
            span += (size - 1) * stride;
            unit = size > 1 ? std::gcd(unit, stride) : unit;
        };
        for (int d = 0; d < ndim; d++)
            cover(dims[d].is_column ? 1 : dims[d].size, dims[d].stride);
        for (int k = 0; k < index_count; k++)
            cover(indices[k].extent.size, indices[k].extent.stride);
        return unit == 0 ? Extent{} : Extent{span / unit + 1, unit};
    }

    /* Adds the columns, or else the other dimensions, to a walk. `strides(d)` gives Offsets. */
    template <typename Strides> ByteWalk walk_of(bool columns, const Strides &strides) const {
        ByteWalk walk(1, {});
        for (int d = ndim - 1; d >= 0; d--) {
            if (dims[d].is_column == columns)
                walk.add(dims[d].size, strides(d));
        }
        walk.drop_leading_unit_dim();
        return walk;
    }
};

/* What integer tensors pick, as in `index`. Their broadcast shape replaces their dimensions if
 * those are adjacent, and else comes first. The library has checked the shapes. */
Selection select_by_subscripts(const char *op, const c10l_tensor *tensor, c10l_tensors indices) {
    Selection selection = {op, tensor, true};
    const auto is_indexed = [&](int64_t d) {
        return d < indices.count && indices.items[d] != C10L_NONE;
    };
    int64_t first = 0, last = -1, index_ndim = 0;
    for (int64_t d = 0; d < indices.count; d++) {
        if (!is_indexed(d))
            continue;
        const c10l_tensor *index = indices.items[d];
        first = last < 0 ? d : first;
        last = d;
        index_ndim = c10l_dim(index) > index_ndim ? c10l_dim(index) : index_ndim;
        selection.indices[selection.index_count++] = {index, 0, extent_of(tensor, d)};
    }
    const int64_t place = last - first + 1 == selection.index_count ? first : 0;
    for (int64_t d = 0; d < place; d++)
        selection.keep(d);
    for (int64_t d = 0; d < index_ndim; d++)
        selection.dims[selection.ndim++] = {1, 0, false};
    for (int k = 0; k < selection.index_count; k++) {
        PlacedIndex &index = selection.indices[k];
        index.end = selection.ndim;
        Selection::Dim *dims = selection.dims + index.end - c10l_dim(index.tensor);
        for (int64_t d = 0; d < c10l_dim(index.tensor); d++)
            dims[d].size = dims[d].size == 1 ? c10l_size(index.tensor, d) : dims[d].size;
    }
    for (int64_t d = place; d < c10l_dim(tensor); d++) {
        if (!is_indexed(d))
            selection.keep(d);
    }
    return selection;
}

/* What a mask picks from the dimensions from `dim` on. Every element of it is a position. */
Selection select_by_mask(const char *op, const c10l_tensor *tensor, int64_t dim,
                         const c10l_tensor *mask) {
    Selection selection = {op, tensor, false};
    const int64_t end = dim + c10l_dim(mask);
    for (int64_t d = 0; d < c10l_dim(tensor); d++)
        selection.keep(d, d < dim || d >= end);
    selection.indices[selection.index_count++] = {mask, end, {}};
    return selection;
}

/* What gather would read, for an index that has elements. Where that is expanded, as index_copy's
 * is, the dimension is a column. */
Selection select_along(const char *op, const c10l_tensor *tensor, int64_t dim,
                       const c10l_tensor *index) {
    Selection selection = {op, tensor, false};
    for (int64_t d = 0; d < c10l_dim(index); d++)
        selection.dims[selection.ndim++] = {c10l_size(index, d),
                                            d == dim ? 0 : byte_stride(tensor, d),
                                            d != dim && c10l_stride(index, d) == 0};
    selection.indices[selection.index_count++] = {index, selection.ndim, extent_of(tensor, dim)};
    return selection;
}

struct RowTerm {
    const char *indices; /* at the walk's `extra` offset */
    c10l_dtype dtype;
    bool is_mask;
    bool wraps_negative;
    bool is_first; /* so it starts from the walk's `to` offset */
    Extent extent; /* with its stride in rows */
    int64_t no_row;
};

/* Adds one index tensor's part to the row of each position. */
__global__ void add_to_rows(int64_t *rows, const RowTerm term, const ByteWalk positions,
                            const IndexCheck check) {
    for (int64_t i = grid_thread(); i < positions.count; i += grid_stride()) {
        const Offsets at = positions.at(i);
        const int64_t row = term.is_first ? at.to : rows[i];
        if (term.is_mask) {
            rows[i] = term.indices[at.extra] ? row : term.no_row;
            continue;
        }
        const int64_t index = from_front(load_index(term.indices + at.extra, term.dtype, 0),
                                         term.extent.size, term.wraps_negative);
        const bool has_row = check.accepts(index, term.extent.size) && row != term.no_row;
        rows[i] = has_row ? row + index * term.extent.stride : term.no_row;
    }
}

/* The row of each position of a selection that is not empty. A position with a bad index, or that
 * a mask leaves out, gets the number just past the last row. */
class SelectedRows : public Owned {
  public:
    SelectedRows(const c10l_plan *plan, const Selection &selection)
        : Owned(vector_of(plan, selection.positions())), plan_(plan), selection_(selection) {
    }

    c10l_status find() const {
        CUDA_TRY(status());
        IndexCheck check;
        CUDA_TRY(make_index_check(plan_, selection_.op, &check));
        const Extent rows = selection_.rows();
        const auto in_rows = [&](int64_t stride) { return rows.stride ? stride / rows.stride : 0; };
        for (int k = 0; k < selection_.index_count; k++) {
            const PlacedIndex &index = selection_.indices[k];
            const c10l_dtype dtype = c10l_tensor_dtype(index.tensor);
            const RowTerm term = {data_of<char>(index.tensor),
                                  dtype,
                                  is_mask(dtype),
                                  selection_.wraps_negative,
                                  k == 0,
                                  {index.extent.size, in_rows(index.extent.stride)},
                                  rows.size};
            const ByteWalk walk = selection_.walk_of(false, [&](int d) {
                return Offsets{in_rows(selection_.dims[d].stride), 0,
                               broadcast_stride(index.tensor, index.end, d)};
            });
            CUDA_TRY(launch(plan_, add_to_rows, blocks_for(plan_, walk.count, BLOCK_SIZE),
                            BLOCK_SIZE, data_of<int64_t>(*this), term, walk, check));
        }
        return C10L_OK;
    }

    /* Extends a walk to all selected elements. `extra` is the place of the row's number. The
     * tensor is at one end, and `other_stride(d)` gives the other. */
    template <typename Strides>
    ByteWalk elements(ByteWalk walk, bool writes_tensor, const Strides &other_stride) const {
        for (int d = selection_.ndim - 1; d >= 0; d--) {
            const Selection::Dim &dim = selection_.dims[d];
            const int64_t own = dim.is_column ? dim.stride : 0;
            const int64_t extra = selection_.position_step(d) * int64_t{sizeof(int64_t)};
            walk.add(dim.size, writes_tensor ? Offsets{own, other_stride(d), extra}
                                             : Offsets{other_stride(d), own, extra});
        }
        return walk;
    }

    /* Copies between the selected elements and `other`, whose layout `other_stride(d)` gives. */
    template <typename Strides>
    c10l_status copy(bool writes_tensor, const c10l_tensor *other,
                     const Strides &other_stride) const {
        const c10l_tensor *tensor = selection_.tensor;
        const IndexedCopy job = {data_of<char>(writes_tensor ? tensor : other),
                                 data_of<char>(writes_tensor ? other : tensor),
                                 data_of<char>(*this),
                                 selection_.rows(),
                                 C10L_INT64,
                                 false,
                                 writes_tensor};
        return launch_indexed_copy(
            plan_, job, elements(ByteWalk::over_bytes(tensor), writes_tensor, other_stride), {});
    }

  private:
    static c10l_tensor *vector_of(const c10l_plan *plan, int64_t count) {
        return c10l_plan_scratch(plan, &count, 1, C10L_INT64);
    }

    const c10l_plan *plan_;
    const Selection &selection_;
};

} // namespace
