"""Calls of ATen that op_db's samples do not make, or make only in their plainest way."""

from itertools import product

import torch
from torch import nn
from torch.nn.utils.rnn import pack_sequence

aten = torch.ops.aten


def lists_that_are_empty_or_short():
    x, image = torch.randn(3, 1, 4), torch.randn(2, 3, 6, 7)
    for op in (aten.sum.dim_IntList, aten.mean.dim, aten.amax, aten.amin, aten.var.dim):
        op(x, [])
    for op in (aten.std.correction, aten.count_nonzero.dim_IntList, aten.squeeze.dims, aten.flip):
        op(x, [])
    for op in (aten.all.dims, aten.any.dims):
        op(x > 0, [])
    aten.norm.ScalarOpt_dim(x, None, [])
    aten.linalg_vector_norm(x, 3, [])
    aten.frobenius_norm.dim(x, [0, 2])
    aten.roll(x, [2], [])
    for op in (aten.max_pool2d, aten.avg_pool2d, aten.max_pool2d_with_indices):
        op(image, [3], [], [1])
    aten.conv2d(image, torch.randn(2, 3, 3, 3), None, [2], [1], [1])
    aten.index.Tensor(image, [None, torch.tensor([True, False, True])])
    aten.index.Tensor(image, [torch.tensor([1]), image[0, :, :, 0] > 0])
    aten.index_put_(image.clone(), [image > 0], torch.tensor(1.0))


def memory_formats():
    image = torch.randn(2, 3, 4, 5)
    layouts = (image, image.contiguous(memory_format=torch.channels_last), image.mT)
    for x, wanted in product(layouts, (torch.contiguous_format, torch.channels_last)):
        for op in (aten.clone, aten.contiguous, aten.empty_like, aten.zeros_like, aten.rand_like):
            op(x, memory_format=wanted)
        aten.randint_like(x, 2, 3, memory_format=wanted)
        aten.randn_like(x, memory_format=wanted)
        aten.empty(x.shape, memory_format=wanted)
        aten.to.dtype(x, torch.float32, memory_format=wanted)
        aten.to.other(x, torch.ones(1).double(), memory_format=wanted)


def results_that_are_arguments():
    x = torch.randn(2, 3, 4)
    for op in (aten.dropout, aten.feature_dropout, aten.alpha_dropout, aten.feature_alpha_dropout):
        op(x, 0.5, False)
    for op in (aten.conj, aten.conj_physical, aten.adjoint, aten.positive, aten.ravel):
        op(x)
    for op in (aten.is_conj, aten.is_neg, aten.detach_, aten.lift, aten.lift_fresh_copy):
        op(x)
    aten.type_as(x, x + 1)
    aten.sum_to_size(x, x.shape)
    aten.einsum("abc->cab", [x])
    aten.cartesian_prod([x[0, 0]])
    aten.diff(x, 0)
    aten.rrelu(x)
    aten.pad(x, [0, 0])
    aten.pad(x, [-1, -1])
    aten.view.dtype(x, torch.int32)


def draws_with_one_outcome():
    x = torch.randn(300)
    aten.randint(1, [300])
    aten.randint.low(3, 4, [300])
    aten.randint_like(x, 1)
    aten.randint_like.low_dtype(x, 3, 4)
    getattr(aten.random_, "from")(x.clone(), 3, 4)
    aten.random_.to(x.clone(), 1)
    aten.uniform_(x.clone(), 2.0, 2.0)
    aten.normal_(x.clone(), 2.0, 0.0)
    aten.normal.Tensor_float(x, 0.0)
    aten.normal.float_Tensor(2.0, torch.zeros(300))
    aten.normal.float_float(2.0, 0.0, [300])
    aten.bernoulli.Tensor(x, (x > 0).float())
    aten.bernoulli_.float(x.clone(), 1.0)
    aten.binomial(torch.full([300], 3.0), torch.ones(300))
    aten.randperm(5)
    for op in (aten.poisson, aten._standard_gamma, aten._sample_dirichlet):
        op(x.abs())
    aten._standard_gamma_grad(torch.tensor([0.5, 1.0]), torch.tensor([0.25, 0.5]))


def recurrent_layers():
    x = torch.randn(4, 2, 3)
    for kind in (nn.LSTM, nn.GRU, nn.RNN, lambda *args: nn.RNN(*args, "relu")):
        kind(3, 5, 2)(x)
        kind(3, 5, 2)(pack_sequence([x[:, 0], x[:2, 1]]))
    for cell in (
        nn.LSTMCell(3, 5),
        nn.GRUCell(3, 5),
        nn.RNNCell(3, 5),
        nn.RNNCell(3, 5, True, "relu"),
    ):
        cell(x[0])


def rare_ops():
    x, square, image = torch.randn(4, 5), torch.randn(3, 3), torch.randn(1, 2, 6, 7)
    for op in (aten.bartlett_window, aten.blackman_window, aten.hann_window):
        op(7, False, dtype=torch.float64)
    aten.hamming_window(7, False, 0.5, 0.25)
    aten.kaiser_window(7, False, 3.0)
    aten.fft_fftfreq(5, 0.5)
    aten.fft_rfftfreq(5, 0.5)
    for op in (aten.det, aten.slogdet, aten.inverse, aten.nuclear_norm):
        op(square)
    aten.nuclear_norm.dim(x, [1, 0])
    aten.elu_backward(x, 2, 3, 0.5, True, x.flip(0))
    aten.view_copy.dtype(x, torch.int32)
    aten.matrix_power(square, 3)
    aten.linalg_norm.ord_str(square, "nuc")
    aten.linalg_cond.p_str(square, "fro")
    aten.vander(x[0], 3, True)
    aten.float_power_.Scalar(x.double(), 2)
    aten.unique_dim(x.round(), 1, True, True, True)
    aten.unique_dim_consecutive(x.round(), 1, True, True)
    aten.histogram.bin_ct(x, 4)
    aten.fill_diagonal_(x.clone(), 2)
    aten.slice_scatter(x, x[:2] + 1, 0, 1, 4, 2)
    aten.narrow.Tensor(x, 1, torch.tensor(1), 3)
    aten.gradient.scalarint(x, spacing=2, dim=1)
    aten.gradient.scalararray(x, spacing=2, dim=[1])
    aten.gradient.tensorarrayint(x, spacing=[torch.arange(5.0) ** 2], dim=1)
    aten.is_same_size(x, square)
    aten.affine_grid_generator(torch.randn(1, 2, 3), image.shape, False)
    aten._upsample_nearest_exact1d.vec(image[0], [4], None)
    aten._upsample_bicubic2d_aa.vec(image, [3, 4], False, None)
    aten._upsample_lanczos2d_aa.vec(image, [3, 4], False, None)
    scores, targets = torch.randn(5, 1, 3).log_softmax(2), torch.tensor([[1, 2]])
    aten.ctc_loss.IntList(scores, targets, [5], [2])
    aten.ctc_loss.Tensor(scores, targets, torch.tensor([5]), torch.tensor([2]))


def sizes_and_asserts():
    x = torch.randn(4, 5)[1:].t()
    for op in (aten.sym_numel, aten.sym_storage_offset, aten.sym_is_contiguous):
        op.default(x)
    aten.sym_size.int(x, 1)
    aten.sym_stride.int(x, 1)
    aten._assert_scalar(True, "holds")
    aten._assert_async.msg(torch.tensor(True), "holds")
    aten._assert_tensor_metadata(x, [5, 3], dtype=torch.float32)
    aten.sym_constrain_range(3, min=1, max=3)
    aten.sym_constrain_range_for_size(3, min=1, max=3)


def private_ops():
    x, index = torch.randn(4, 8), torch.tensor([2, 0])
    for op in (aten.detach_copy, aten.lift_fresh, aten._conj_physical):
        op(x)
    aten._is_all_true(x > 0)
    aten._is_any_true(x > 0)
    aten._unsafe_index_put(x, [index], x[:2] + 1)
    aten._weight_norm(x, torch.randn(4, 1))
    aten.norm_except_dim(x, 2, 1)
    aten.chain_matmul([x, x.t(), x])
    aten.native_dropout(x, 0.5, False)
    aten._native_batch_norm_legit_functional(x, None, None, x[0], x[1].abs(), True, 0.1, 1e-5)
    aten._scaled_dot_product_flash_attention_for_cpu(*torch.randn(3, 1, 2, 4, 8), is_causal=True)
    aten._int_mm((9 * x).char(), (9 * x).char().t())
    aten.pad_sequence([x, x[:2]], True, 2.0, "left")
    aten.rrelu_with_noise_functional(x, torch.zeros(4, 8))
    aten.select_copy.int(x, 1, 2)
    aten.slice_copy.Tensor(x, 1, 2, 7, 2)
    aten.split_copy.Tensor(x, 3)
    aten.nonzero_static(x > 0, size=5)
    aten._grouped_mm(x, torch.randn(2, 8, 4), torch.tensor([1, 4], dtype=torch.int32))
    layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).requires_grad_(False)
    attention, batch = layer.self_attn, x[None]
    aten._native_multi_head_attention(batch, batch, batch, 8, 2, *attention.parameters())
    parts = (layer.norm1, layer.norm2, layer.linear1, layer.linear2)
    weights = [weight for part in parts for weight in part.parameters()]
    aten._transformer_encoder_layer_fwd(
        batch, 8, 2, *attention.parameters(), False, False, 1e-5, *weights
    )


def make_further_calls():
    private_ops()
    lists_that_are_empty_or_short()
    memory_formats()
    results_that_are_arguments()
    draws_with_one_outcome()
    recurrent_layers()
    rare_ops()
    sizes_and_asserts()
