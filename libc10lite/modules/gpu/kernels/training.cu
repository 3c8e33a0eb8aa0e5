/* Three families that are compiled together, since nvcc spends seconds on each file's headers. */
#include "kernels/nn/loss/class_loss.cuh"
#include "kernels/nn/norm/layer_norm.cuh"
#include "kernels/optim/step.cuh"

c10l_status cuda_register_training(void) {
    return register_kernels({
        {"adam_step_", untyped<optimizer::adam_step>},
        {"native_cross_entropy", untyped<class_loss::cross_entropy>},
        {"native_cross_entropy_backward", untyped<class_loss::backward>},
        {"native_layer_norm", untyped<row_norm::layer_norm>},
        {"native_layer_norm_backward", untyped<row_norm::backward>},
        {"native_nll_loss", untyped<class_loss::nll_loss>},
        {"native_rms_norm", untyped<row_norm::rms_norm>},
        {"sgd_step_", untyped<optimizer::sgd_step>},
    });
}
