#include "calls/roles.h"

#include "base/common.h"

#include <stdio.h>
#include <string.h>

/* The first that fits is taken. */
static const role roles[] = {
    {"attention", " query ", "nHld"},
    {"attention", " key ", "nhsd"},
    {"attention", " value ", "nhse"},
    {"attention", " attn_mask ", "ls"},
    {"cdist", " x1 ", "*ld"},
    {"cdist", " x2 ", "*sd"},
    {"cdist", " compute_mode ", "use_mm_for_euclid_dist|donot_use_mm_for_euclid_dist"},
    {"binary_cross_entropy", " input target weight ", "*"},
    {"soft_cross_entropy", " target ", "nc*"},
    {"cross_entropy", " input ", "nc*"},
    {"cross_entropy", " target ", "n*", HOLDS_INDICES},
    {"cross_entropy", " weight ", "c"},
    {"nll_loss", " input ", "nc*"},
    {"nll_loss", " target ", "n*", HOLDS_INDICES},
    {"nll_loss", " weight ", "c"},
    {"conv1d", " input ", "nCw"},
    {"conv1d", " weight ", "Ocj"},
    {"conv1d", " stride dilation ", "+"},
    {"conv2d", " input input_size ", "nChw"},
    {"conv2d", " weight weight_size ", "Ocij"},
    {"conv", " bias ", "O"},
    {"d.padding", " padding ", "valid|same"},
    {"conv1d", " padding ", "?"},
    {"pool2d", " self input_size ", "nchw"},
    {"2d", " kernel_size stride dilation output_size ", "++"},
    {"2d", " padding ", "??"},
    {"embedding", " weight ", "cd"},
    {"embedding", " input ", "*", HOLDS_INDICES},
    {"einsum", " equation ", "...,...|...|ij,ij->i|ij,kj|...i,...i->...|ii|i...,j...->ji"},
    {"addmm", " self ", "nm"},
    {"bmm", " self ", "bnk"},
    {"bmm", " mat2 ", "bkm"},
    {"::mm", " self ", "nk"},
    {"::mv", " self ", "nk"},
    {"::dot", " self tensor ", "k"},
    {"::outer", " self ", "n"},
    {"matmul", " self ", "*nk"},
    {"matmul", " other ", "*km"},
    {"linear", " input ", "*k"},
    {"linear", " weight ", "mk"},
    {"linear", " bias ", "m"},
    {"layer_norm", " input grad ", "*hw"},
    {"layer_norm", " normalized_shape weight bias ", "hw"},
    {"rms_norm", " input ", "*w"},
    {"rms_norm", " normalized_shape weight ", "w"},
    {"_norm", " input grad ", "nC*"},
    {"_norm", " weight bias running_mean running_var ", "C"},
    {"bincount", " self ", "n", HOLDS_INDICES},
    {"bincount", " weights ", "n"},
    {"bitwise", " self other out ", "*", HOLDS_INTEGERS},
    {"view_as_complex", " self ", "*2"},
    {"view_as_real", " self ", "*", HOLDS_COMPLEX},
    {"::imag", " self ", "*", HOLDS_COMPLEX},
    {"::complex", " out ", "*", HOLDS_COMPLEX},
    {"index_select", " index ", "k", HOLDS_INDICES},
    {"index_add", " self source ", "k*"},
    {"index_add", " index ", "k", HOLDS_INDICES},
    {"index_put", " values ", ""},
    {"one_hot", " tensor ", "*", HOLDS_INDICES},
    {"::repeat_interleave.", " repeats ", "1", HOLDS_INDICES},
    {"repeated_indices", " repeats ", "k", HOLDS_INDICES},
    {"::repeat", " repeats ", "+++"},
    {"meshgrid", " tensors ", "+"},
    {"multinomial", " self ", "nk"},
    {"::pad", " pad ", "????"},
    {"permute", " dims ", "^"},
    {"as_strided", " size stride ", "??"},
    {"::expand", " size ", "k*"},
    {"unflatten", " self ", "K*"},
    {"unflatten", " sizes ", "kg"},
    {"split_with_sizes", " self ", "k*"},
    {"split_with_sizes", " split_sizes ", "0k"},
    {"::roll", " shifts ", "?"},
    {"::arg", " out ", "*", HOLDS_INDICES},
    {"", " mat1 ", "nk"},
    {"", " mat2 ", "km"},
    {"", " vec vec2 ", "k"},
    {"", " groups num_groups ", "g"},
    {"", " index indices ", "*", HOLDS_INDICES},
    {"", " mask condition ", "*", HOLDS_TRUTHS},
    {"", " dim dims dim0 dim1 dim2 dimension start_dim end_dim source destination ", "#"},
    {"", " approximate ", "none|tanh"},
    {"", " indexing ", "ij|xy"},
    {"", " mode ", "constant|reflect|replicate|circular"},
    {"", " reduce ", "add|multiply"},
    {"", " reduction ", "mean|sum|none"},
    {"", " rounding_mode ", "floor|trunc"},
};

const role *find_role(const c10l_schema *schema, const c10l_param *param) {
    static const role common_shape = {.pattern = "*"};
    char name[64];
    snprintf(name, sizeof name, " %s ", param->name);
    for (int i = 0; i < C10I_COUNT_OF(roles); i++) {
        if (strstr(schema->name, roles[i].op) && strstr(roles[i].params, name))
            return &roles[i];
    }
    return &common_shape;
}
