/* c10lite: all of the interface but internal_ops.h, and the inline helpers for kernels in vec.h,
 * formulas.h, philox.h and block_codes.h. */
#ifndef C10LITE_C10LITE_H
#define C10LITE_C10LITE_H

#include <c10lite/anomaly.h>
#include <c10lite/api.h>
#include <c10lite/autocast.h>
#include <c10lite/autograd.h>
#include <c10lite/backend.h>
#include <c10lite/clip.h>
#include <c10lite/compare.h>
#include <c10lite/convert.h>
#include <c10lite/cpu.h>
#include <c10lite/cpu_fallback.h>
#include <c10lite/custom_function.h>
#include <c10lite/deep_copy.h>
#include <c10lite/default_device.h>
#include <c10lite/device.h>
#include <c10lite/device_memory.h>
#include <c10lite/dispatch.h>
#include <c10lite/dlpack.h>
#include <c10lite/dtype.h>
#include <c10lite/dtype_limits.h>
#include <c10lite/error.h>
#include <c10lite/forward_ad.h>
#include <c10lite/future.h>
#include <c10lite/generator.h>
#include <c10lite/grad_mode.h>
#include <c10lite/group.h>
#include <c10lite/guard.h>
#include <c10lite/keys.h>
#include <c10lite/library.h>
#include <c10lite/node_hooks.h>
#include <c10lite/object.h>
#include <c10lite/op_args.h>
#include <c10lite/ops.h>
#include <c10lite/parallel.h>
#include <c10lite/plan.h>
#include <c10lite/pool.h>
#include <c10lite/print.h>
#include <c10lite/profiler.h>
#include <c10lite/program.h>
#include <c10lite/safetensors.h>
#include <c10lite/saved_tensors.h>
#include <c10lite/scalar.h>
#include <c10lite/snapshot.h>
#include <c10lite/state_dict.h>
#include <c10lite/storage.h>
#include <c10lite/stream.h>
#include <c10lite/subscript.h>
#include <c10lite/sym_int.h>
#include <c10lite/tensor.h>
#include <c10lite/transport.h>
#include <c10lite/value.h>

#endif
