/* Each operand becomes a term: a tensor with one dimension for each label in a set, in the order of
 * the labels. Two terms at a time are then replaced by their product, until one is left. */
#include "base/memory.h"
#include "op_table.h"
#include "ops/linalg/einsum_equation.h"
#include "tensor/shape.h"

#include <c10lite/guard.h>
#include <inttypes.h>
#include <string.h>

/* The next pair is chosen among so many terms, which bounds the time that the choice takes. */
enum { MOST_CANDIDATES = 32 };

typedef uint64_t label_set;

typedef struct term {
    c10l_tensor *tensor; /* owned */
    label_set labels;
} term;

typedef struct contraction {
    c10i_labels labels;
    int64_t sizes[C10L_MAX_DIMS]; /* of each label */
    label_set output;
    bool has_one_dtype;
    term *terms;
    int64_t count;
} contraction;

/* The labels that at least two terms have, and at least three. */
typedef struct sharing {
    label_set twice;
    label_set thrice;
} sharing;

static label_set only(int label) {
    return (label_set)1 << label;
}

/* Appends the dimensions that a tensor with the labels `all` has for `some` of them. */
static void append_dims(c10i_shape *dims, label_set all, label_set some) {
    for (; some; some &= some - 1)
        dims->sizes[dims->ndim++] = __builtin_popcountll(all & (only(__builtin_ctzll(some)) - 1));
}

/* Appends a size for each label in `all`, which is 1 unless the label is `present`. */
static void append_sizes(c10i_shape *shape, const contraction *job, label_set all,
                         label_set present) {
    for (; all; all &= all - 1) {
        const int label = __builtin_ctzll(all);
        shape->sizes[shape->ndim++] = present & only(label) ? job->sizes[label] : 1;
    }
}

static c10l_status replace(term *old, c10l_tensor *tensor, label_set labels) {
    c10l_release(old->tensor);
    *old = (term){tensor, labels};
    return c10i_status_of(tensor);
}

static c10l_status broadcast_sizes(contraction *job, int64_t number, const c10l_tensor *operand,
                                   const c10i_subscripts *subscripts) {
    for (int32_t d = 0; d < operand->ndim; d++) {
        const int label = subscripts->labels[d];
        const int64_t size = operand->sizes[d];
        const uint8_t *first = memchr(subscripts->labels, label, (size_t)d);
        const int64_t known =
            first ? operand->sizes[first - subscripts->labels] : job->sizes[label];
        const char letter[] = {job->labels.letters[label], 0};
        if (size != known && (first || (size != 1 && known != 1)))
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "subscript %s has size %" PRId64 " in dimension %d of operand %" PRId64
                             ", but size %" PRId64 " before that",
                             *letter == '.' ? "..." : letter, size, d, number, known);
        if (size != 1)
            job->sizes[label] = size;
    }
    return C10L_OK;
}

/* A diagonal replaces its two dimensions by a last one. */
static c10l_status take_diagonals(term *made, c10i_subscripts *subscripts) {
    uint8_t *labels = subscripts->labels;
    for (int32_t d = 1; d < subscripts->count; d++) {
        const uint8_t label = labels[d];
        const uint8_t *found = memchr(labels, label, (size_t)d);
        if (!found)
            continue;
        const int32_t first = (int32_t)(found - labels);
        C10I_TRY(replace(made, c10l_diagonal_dims(made->tensor, 0, first, d), 0));
        int32_t kept = 0;
        for (int32_t i = 0; i < subscripts->count; i++) {
            if (i != first && i != d)
                labels[kept++] = labels[i];
        }
        labels[kept] = label;
        subscripts->count = kept + 1;
        d = 0;
    }
    return C10L_OK;
}

/* Among several operands, a dimension of size 1 is dropped, which is all that broadcasting needs.
 */
static c10l_status make_term(const contraction *job, term *made, c10i_subscripts *subscripts) {
    C10I_TRY(take_diagonals(made, subscripts));
    label_set all = 0;
    label_set kept = 0;
    for (int32_t d = 0; d < subscripts->count; d++) {
        all |= only(subscripts->labels[d]);
        if (job->count == 1 || made->tensor->sizes[d] != 1)
            kept |= only(subscripts->labels[d]);
    }
    int64_t order[C10L_MAX_DIMS];
    for (int32_t d = 0; d < subscripts->count; d++)
        order[__builtin_popcountll(all & (only(subscripts->labels[d]) - 1))] = d;
    C10I_TRY(replace(made, c10l_permute(made->tensor, order, subscripts->count), all));
    return kept == all ? C10L_OK : replace(made, c10l_squeeze(made->tensor), kept);
}

static sharing find_sharing(const contraction *job) {
    sharing shared = {0};
    label_set once = 0;
    for (int64_t i = 0; i < job->count; i++) {
        shared.thrice |= shared.twice & job->terms[i].labels;
        shared.twice |= once & job->terms[i].labels;
        once |= job->terms[i].labels;
    }
    return shared;
}

static c10l_status sum_unshared_labels(contraction *job) {
    const label_set needed = job->output | find_sharing(job).twice;
    for (term *each = job->terms; each < job->terms + job->count; each++) {
        c10i_shape dims = {0};
        append_dims(&dims, each->labels, each->labels & ~needed);
        if (dims.ndim == 0)
            continue;
        c10l_tensor *sum =
            c10l_sum_dims(each->tensor, dims.sizes, dims.ndim, false, C10L_DTYPE_AUTO);
        C10I_TRY(replace(each, sum, each->labels & needed));
    }
    return C10L_OK;
}

/* The labels of two terms that nothing else needs. */
static label_set summed_labels(const contraction *job, sharing shared, label_set a, label_set b) {
    return a & b & ~(job->output | shared.thrice);
}

static double volume(const contraction *job, label_set labels) {
    double product = 1;
    for (; labels; labels &= labels - 1)
        product *= (double)job->sizes[__builtin_ctzll(labels)];
    return product;
}

/* The pair that takes the fewest multiplications and writes. Outer products wait until last. */
static void choose_pair(const contraction *job, sharing shared, int64_t *first, int64_t *second) {
    bool best_is_outer = true;
    double best_cost = __builtin_inf();
    *first = 0;
    *second = 1;
    for (int64_t j = 1; j < c10i_min(job->count, MOST_CANDIDATES); j++) {
        for (int64_t i = 0; i < j; i++) {
            const label_set a = job->terms[i].labels;
            const label_set b = job->terms[j].labels;
            const bool is_outer = (a & b) == 0;
            const double cost =
                volume(job, a | b) + volume(job, (a | b) & ~summed_labels(job, shared, a, b));
            if (is_outer == best_is_outer ? cost < best_cost : best_is_outer) {
                best_is_outer = is_outer;
                best_cost = cost;
                *first = i;
                *second = j;
            }
        }
    }
}

/* The functions from here to `product` return tensors that are deferred to its scope. */

/* A view with a dimension for each of `labels`, which include the term's own. */
static c10l_tensor *aligned(const contraction *job, term of, label_set labels) {
    c10i_shape shape = {0};
    append_sizes(&shape, job, labels, of.labels);
    return c10l_defer(c10l_view(of.tensor, shape.sizes, shape.ndim));
}

/* Matrices over two groups of labels. The others are the batch, and are not flattened. */
static c10l_tensor *as_matrices(const contraction *job, term of, label_set rows,
                                label_set columns) {
    const label_set groups[] = {of.labels & ~(rows | columns), rows, columns};
    c10i_shape order = {0};
    c10i_shape sizes = {0};
    for (int i = 0; i < C10I_COUNT_OF(groups); i++) {
        append_dims(&order, of.labels, groups[i]);
        append_sizes(&sizes, job, groups[i], groups[i]);
    }
    const int batch_ndim = __builtin_popcountll(groups[0]);
    const int row_ndim = __builtin_popcountll(rows);
    int64_t shape[C10L_MAX_DIMS + 2];
    memcpy(shape, sizes.sizes, sizeof sizes.sizes);
    shape[batch_ndim] = c10i_product(sizes.sizes + batch_ndim, row_ndim);
    shape[batch_ndim + 1] =
        c10i_product(sizes.sizes + batch_ndim + row_ndim, __builtin_popcountll(columns));
    c10l_tensor *permuted = c10l_defer(c10l_permute(of.tensor, order.sizes, order.ndim));
    return c10l_defer(c10l_reshape(permuted, shape, batch_ndim + 2));
}

/* Whether the columns come before the rows in memory, which decides the views that the result
 * allows. PyTorch puts them first if all labels that `a` lacks come before its rows, and counts
 * those of size 1 too. We also do if that makes the result contiguous. */
static bool should_swap(const contraction *job, label_set a, label_set b, label_set summed) {
    const label_set rows = a & ~b;
    const label_set columns = b & ~a;
    if (!rows || !columns || columns > only(__builtin_ctzll(rows)))
        return false;
    const label_set all = UINT64_MAX >> (64 - job->labels.count);
    const label_set batch = a & b & ~summed;
    return (all & ~a) < only(__builtin_ctzll(rows)) || batch < only(__builtin_ctzll(columns));
}

static c10l_tensor *contracted(const contraction *job, term a, term b, label_set summed) {
    const label_set rows = a.labels & ~b.labels;
    const label_set columns = b.labels & ~a.labels;
    if (should_swap(job, a.labels, b.labels, summed))
        return contracted(job, b, a, summed);

    /* A sum may have widened one of them to int64. */
    if (job->has_one_dtype && a.tensor->dtype != b.tensor->dtype) {
        a.tensor = c10l_defer(c10l_to(a.tensor, C10L_INT64));
        b.tensor = c10l_defer(c10l_to(b.tensor, C10L_INT64));
    }
    c10l_tensor *left = as_matrices(job, a, rows, summed);
    c10l_tensor *matrices = c10l_defer(c10l_matmul(left, as_matrices(job, b, summed, columns)));

    const label_set groups[] = {a.labels & b.labels & ~summed, rows, columns};
    c10i_shape places = {0};
    c10i_shape shape = {0};
    for (int i = 0; i < C10I_COUNT_OF(groups); i++) {
        append_dims(&places, groups[0] | rows | columns, groups[i]);
        append_sizes(&shape, job, groups[i], groups[i]);
    }
    int64_t order[C10L_MAX_DIMS];
    for (int32_t d = 0; d < places.ndim; d++)
        order[places.sizes[d]] = d;
    c10l_tensor *unflattened = c10l_defer(c10l_view(matrices, shape.sizes, shape.ndim));
    return c10l_defer(c10l_permute(unflattened, order, shape.ndim));
}

static c10l_tensor *product(const contraction *job, term a, term b, label_set summed) {
    const c10l_guard scope = c10l_scope_begin();
    if (!scope)
        return NULL;
    C10L_SCOPED(scope);
    if (summed)
        return c10l_retain(contracted(job, a, b, summed));
    c10l_tensor *left = aligned(job, a, a.labels | b.labels);
    return c10l_mul(left, aligned(job, b, a.labels | b.labels));
}

static c10l_status multiply_one_pair(contraction *job) {
    const sharing shared = find_sharing(job);
    int64_t first;
    int64_t second;
    choose_pair(job, shared, &first, &second);
    const term a = job->terms[first];
    const term b = job->terms[second];
    const label_set summed = summed_labels(job, shared, a.labels, b.labels);
    C10I_TRY(
        replace(&job->terms[first], product(job, a, b, summed), (a.labels | b.labels) & ~summed));
    c10l_release(b.tensor);
    job->terms[second] = job->terms[--job->count];
    return C10L_OK;
}

/* Leaves the result as the only term. */
static c10l_status contract(contraction *job, const c10l_einsum_args *args,
                            c10i_subscripts *subscripts) {
    C10I_TRY(c10i_parse_einsum(args->equation, args->tensors, subscripts, &job->labels));
    for (int label = 0; label < job->labels.count; label++) {
        job->sizes[label] = 1;
        job->output |= label < job->labels.output_count ? only(label) : 0;
    }
    job->count = args->tensors.count;
    for (int64_t i = 0; i < job->count; i++) {
        c10l_tensor *operand = args->tensors.items[i];
        job->has_one_dtype &= operand->dtype == args->tensors.items[0]->dtype;
        job->terms[i].tensor = c10l_retain(operand);
        C10I_TRY(broadcast_sizes(job, i, operand, &subscripts[i]));
        C10I_TRY(make_term(job, &job->terms[i], &subscripts[i]));
    }
    C10I_TRY(sum_unshared_labels(job));
    while (job->count > 1)
        C10I_TRY(multiply_one_pair(job));
    return C10L_OK;
}

c10l_tensor *c10i_einsum_composite(c10l_einsum_args *args) {
    const size_t count = (size_t)args->tensors.count;
    if (count == 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "expected at least one operand");
    contraction job = {.has_one_dtype = true, .terms = c10i_calloc(count, sizeof(term))};
    c10i_subscripts *subscripts = job.terms ? c10i_calloc(count, sizeof *subscripts) : NULL;
    c10l_tensor *result = NULL;
    if (subscripts && contract(&job, args, subscripts) == C10L_OK) {
        const term last = job.terms[0];
        result = last.labels == job.output
                     ? c10l_retain(last.tensor)
                     : c10l_view(last.tensor, job.sizes, job.labels.output_count);
    }
    for (int64_t i = 0; i < job.count; i++)
        c10l_release(job.terms[i].tensor);
    free(subscripts);
    free(job.terms);
    return result;
}
