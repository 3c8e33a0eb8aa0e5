/* What autocast does with each op. The lists are PyTorch's, which differ for the CPU. */
#include "op_table.h"
#include "ops/core/ambient.h"

typedef struct listing {
    c10i_autocast_policy on_cpu;
    c10i_autocast_policy elsewhere;
    const char *names; /* each between spaces, and standing for all its overloads */
} listing;

static const listing listings[] = {
    {C10I_AUTOCAST_HALF, C10I_AUTOCAST_HALF,
     " addbmm addmm baddbmm bmm conv1d conv2d conv3d conv_transpose1d conv_transpose2d"
     " conv_transpose3d linalg_vecdot linear matmul mm prelu scaled_dot_product_attention"
     " _native_multi_head_attention multi_head_attention_forward chain_matmul linalg_multi_dot"
     " coo_mm gru gru_cell lstm lstm_cell rnn_relu rnn_relu_cell rnn_tanh rnn_tanh_cell "},
    {C10I_AUTOCAST_NONE, C10I_AUTOCAST_HALF, " addmv addr convolution mv "},
    {C10I_AUTOCAST_STEPS, C10I_AUTOCAST_HALF, " einsum "},
    {C10I_AUTOCAST_FLOAT32, C10I_AUTOCAST_FLOAT32,
     " binary_cross_entropy_with_logits cdist cosine_embedding_loss cross_entropy"
     " hinge_embedding_loss huber_loss weighted_huber_loss kl_div batchmean_kl_div l1_loss"
     " margin_ranking_loss mse_loss multi_margin_loss multilabel_margin_loss nll_loss"
     " poisson_nll_loss prod smooth_l1_loss soft_margin_loss triplet_margin_loss "},
    {C10I_AUTOCAST_FLOAT32, C10I_AUTOCAST_NONE,
     " adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d max_pool3d max_unpool2d max_unpool3d"
     " cholesky cholesky_inverse cholesky_solve inverse lu_solve pinverse qr svd triangular_solve"
     " linalg_cholesky linalg_cholesky_ex linalg_cond linalg_eig linalg_eigh linalg_eigvals"
     " linalg_eigvalsh linalg_inv linalg_inv_ex linalg_lstsq linalg_matrix_rank linalg_qr"
     " linalg_solve linalg_svd linalg_svdvals linalg_tensorinv linalg_tensorsolve"
     " linalg_det linalg_lu_factor_ex linalg_solve_ex pca_lowrank svd_lowrank"
     " fft_fft fft_fft2 fft_fftn fft_hfft fft_ifft fft_ifft2 fft_ifftn fft_ihfft fft_irfft"
     " fft_irfft2 fft_irfftn fft_rfft fft_rfft2 fft_rfftn stft"
     " ctc_loss nanquantile polar quantile trace view_as_complex reflection_pad1d reflection_pad2d"
     " replication_pad1d replication_pad2d replication_pad3d "},
    {C10I_AUTOCAST_NONE, C10I_AUTOCAST_FLOAT32,
     " acos asin cosh erfinv exp expm1 log log10 log1p log2 pow reciprocal rsqrt sinh softplus tan"
     " cumprod cumsum logsumexp log_softmax softmax sum cosine_similarity dist pdist renorm"
     " group_norm layer_norm native_layer_norm rms_norm norm nuclear_norm linalg_matrix_norm"
     " linalg_vector_norm interpolate upsample_bicubic2d upsample_bilinear2d upsample_linear1d"
     " upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_trilinear3d"
     " _upsample_bicubic2d_aa _upsample_bilinear2d_aa _upsample_nearest_exact1d"
     " _upsample_nearest_exact2d _upsample_nearest_exact3d "},
    {C10I_AUTOCAST_WIDEST, C10I_AUTOCAST_NONE, " cat index_copy stack "},
    {C10I_AUTOCAST_NONE, C10I_AUTOCAST_WIDEST,
     " addcdiv addcmul atan2 bilinear cross dot index_put scatter_add vdot "},
    {C10I_AUTOCAST_FLOAT32, C10I_AUTOCAST_WIDEST,
     " grid_sample grid_sampler grid_sampler_2d grid_sampler_3d "},
    {C10I_AUTOCAST_STEPS, C10I_AUTOCAST_WIDEST, " tensordot "},
    {C10I_AUTOCAST_FLOAT32, C10I_AUTOCAST_UNSAFE, " binary_cross_entropy "},
};

static bool lists(const char *names, const char *name, size_t length) {
    for (const char *space = names; space[1]; space = strchr(space + 1, ' ')) {
        if (strncmp(space + 1, name, length) == 0 && space[1 + length] == ' ')
            return true;
    }
    return false;
}

static c10i_autocast_policy look_up(const c10l_op *op, bool on_cpu) {
    const char *name = op->schema->name + strlen("aten::");
    const size_t length = strcspn(name, ".");
    const bool chooses_dtype = strcmp(name + length, ".dtype") == 0;
    for (int i = 0; i < C10I_COUNT_OF(listings) && !op->writes && !chooses_dtype; i++) {
        if (lists(listings[i].names, name, length))
            return on_cpu ? listings[i].on_cpu : listings[i].elsewhere;
    }
    return C10I_AUTOCAST_NONE;
}

c10i_autocast_policy c10i_autocast_policy_of(const c10l_op *op, bool on_cpu) {
    /* 0 until it is first needed. Relaxed: all threads find the same. */
    _Atomic uint8_t *known = &c10i_ops[op - c10i_ops].autocast_policies[on_cpu];
    if (atomic_load_explicit(known, memory_order_relaxed) == 0)
        atomic_store_explicit(known, look_up(op, on_cpu), memory_order_relaxed);
    return atomic_load_explicit(known, memory_order_relaxed);
}
