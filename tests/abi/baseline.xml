<abi-corpus version='2.1'>
<elf-variable-symbols>
<elf-symbol name='C10L_ALLOW_UNUSED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_BFLOAT16_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_BOOL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_CHANNELS_LAST_3D_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_CHANNELS_LAST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_COMPLEX128_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_COMPLEX32_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_COMPLEX64_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_CONTIGUOUS_FORMAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_COPY_ON_DEVICE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_COPY_TO_DEVICE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_COPY_TO_HOST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_CPU_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_CREATE_GRAPH_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DECLINED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DEVICE_AUTO_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DEVICE_INVALID_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DEVICE_TYPE_CPU_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DEVICE_TYPE_CUDA_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DEVICE_TYPE_META_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_BFLOAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_BOOL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_COMPLEX_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_COPY_ALWAYS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_COPY_IF_NEEDED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_COPY_NEVER_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_CPU_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_CUDA_HOST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_CUDA_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_EXTENSION_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_FLOAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_INT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_IS_COPIED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_MAJOR_VERSION_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_MINOR_VERSION_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_READ_ONLY_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_ROCM_HOST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DL_UINT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DTYPE_AUTO_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_DTYPE_INVALID_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_BUFFER_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_CANCELLED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_FILE_NOT_FOUND_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_FOREIGN_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_FORMAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_INDEX_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_IO_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_NOT_IMPLEMENTED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_OUT_OF_MEMORY_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_RUNTIME_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_TIMEOUT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_TYPE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_ERROR_VALUE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FALLBACK_ALLOW_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FALLBACK_DEFAULT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FALLBACK_ERROR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FALLBACK_WARN_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FLOAT16_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FLOAT32_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FLOAT64_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_FORMAT_AUTO_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_INT16_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_INT32_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_INT64_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_INT8_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_AUTOGRAD_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_CPU_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_CUDA_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_INPLACE_OR_VIEW_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_META_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_MODE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_PROFILER_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_USER0_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_USER1_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_USER2_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_KEY_USER3_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_LAYOUT_AUTO_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_DEVICES_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_DEVICE_TYPES_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_DIMS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_OPERANDS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_OUTPUTS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_PARAMS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_PRINT_PRECISION_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_RANKS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_RESULTS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_THREADS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_MAX_TRANSFERS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_NOTATION_AUTO_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_NOTATION_FIXED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_NOTATION_SCIENTIFIC_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_OK_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_OUTPUT_CONSTANT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_OUTPUT_WRITTEN_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PARAM_HAS_DEFAULT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PARAM_KEYWORD_ONLY_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PARAM_LIST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PARAM_OPTIONAL_ITEMS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PARAM_OPTIONAL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PARAM_WRITTEN_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PRESERVE_FORMAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PROFILE_BY_OP_AND_SHAPES_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PROFILE_BY_OP_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_PROFILE_EACH_CALL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_QUANTIZE_FLOAT16_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_QUANTIZE_INT4_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_QUANTIZE_INT6_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_QUANTIZE_INT8_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_QUANTIZE_NONE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_REDUCE_AVG_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_REDUCE_MAX_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_REDUCE_MIN_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_REDUCE_PRODUCT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_REDUCE_SUM_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_RETAIN_GRAPH_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SCALAR_BOOL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SCALAR_COMPLEX_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SCALAR_FLOAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SCALAR_INT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SCALAR_NONE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SCALAR_UINT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_STREAM_POOL_SIZE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_STRIDED_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SUBSCRIPT_ELLIPSIS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SUBSCRIPT_INTEGER_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SUBSCRIPT_NEW_AXIS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SUBSCRIPT_SLICE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_SUBSCRIPT_TENSOR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_BOOL_LIST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_BOOL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_DEVICE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_DTYPE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_FLOAT_LIST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_FLOAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_GENERATOR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_INT_LIST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_INT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_LAYOUT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_MEMORY_FORMAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_NONE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_SCALAR_LIST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_SCALAR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_STRING_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_TENSOR_LIST_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TAG_TENSOR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TRANSPORT_CHANNELS_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_BOOL_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_DEVICE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_DTYPE_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_FLOAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_GENERATOR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_INT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_LAYOUT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_MEMORY_FORMAT_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_SCALAR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_STRING_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_TYPE_TENSOR_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_UINT16_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_UINT32_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_UINT64_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='C10L_UINT8_constant' size='4' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_abs__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_abs_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_abs_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_abs_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_acos__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_acos_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_acos_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_acos_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adam_step__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adam_step_args_layout' size='96' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adam_step_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adaptive_avg_pool2d_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adaptive_avg_pool2d_backward_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adaptive_avg_pool2d_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adaptive_avg_pool2d_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adaptive_avg_pool2d_uneven_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_adaptive_avg_pool2d_uneven_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_alpha__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_alpha_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_alpha_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp_alpha__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp_alpha_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp_alpha_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp_args_layout' size='120' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_clamp_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_add_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv_value__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv_value_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcdiv_value_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul_value__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul_value_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addcmul_value_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm_args_layout' size='96' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm_scaled__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm_scaled_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm_scaled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_addmm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_gather_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_reduce_quantized_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_reduce_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_all_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_allclose_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_allclose_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amax_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amax_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amax_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amax_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amax_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amin_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amin_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amin_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amin_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_amin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_any_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_any_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_any_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_any_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_any_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_arange_args_layout' size='112' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_arange_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_arange_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_arange_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_arange_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmax_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmax_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmax_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmax_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmax_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmin_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmin_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmin_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmin_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argmin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argsort_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argsort_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_argsort_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_as_strided_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_as_strided_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_asin__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_asin_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_asin_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_asin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan2__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan2_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan2_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan2_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_atan_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_args_layout' size='88' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_backward_args_layout' size='96' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_avg_pool2d_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_backend_layout' size='168' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_backward_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_barrier_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_batch_norm_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_batch_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_below_autograd_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_below_inplace_or_view_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_each__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_each_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_each_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_each_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_p__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_p_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_p_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_p_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bernoulli_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_binary_cross_entropy_with_logits_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_binary_cross_entropy_with_logits_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_binary_cross_entropy_with_logits_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bincount_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bincount_sized_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bincount_sized_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bincount_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bincount_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_and__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_and_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_and_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_and_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_and_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_and_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_left_shift__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_left_shift_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_left_shift_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_left_shift_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_left_shift_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_left_shift_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_not__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_not_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_not_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_not_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_or__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_or_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_or_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_or_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_or_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_or_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_right_shift__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_right_shift_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_right_shift_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_right_shift_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_right_shift_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_right_shift_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_xor__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_xor_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_xor_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_xor_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_xor_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bitwise_xor_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bmm_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bmm_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_bmm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_broadcast_to_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_broadcast_to_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_broadcast_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_can_cast_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_capsule_new_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_capsule_pointer_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cat_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cat_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cat_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cdist_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cdist_backward_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cdist_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cdist_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cdist_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ceil__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ceil_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ceil_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ceil_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_chunk_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_chunk_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_tensors__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_tensors_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_tensors_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_tensors_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clamp_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clear_error_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clone_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_clone_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_complex_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_complex_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_complex_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conj_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conj_physical__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conj_physical_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conj_physical_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conj_physical_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conj_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_contiguous_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_contiguous_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv1d_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv1d_padding_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv1d_padding_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv1d_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv1d_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_backward_input_args_layout' size='88' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_backward_input_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_backward_weight_args_layout' size='88' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_backward_weight_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_padding_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_padding_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_conv2d_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy_async__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy_async_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy_layout_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy_on_device__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_copy_on_device_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cos__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cos_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cos_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cos_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cosh__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cosh_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cosh_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cosh_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cosine_similarity_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cosine_similarity_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_count_nonzero_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_count_nonzero_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_count_nonzero_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cpu_cached_bytes_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cpu_capability_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cpu_empty_cache_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cpu_fallback_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cross_entropy_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cross_entropy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cross_entropy_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum_dtype__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum_dtype_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_cumsum_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_current_device_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_current_stream_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_custom_function_layout' size='112' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_data_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_deep_copy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_default_print_options_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_default_stream_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_defer_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_derivative_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_detach__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_detach_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_detach_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_from_dlpack_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_get_index_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_get_type_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_guard_reset_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_make_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_memory_stats_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_parse_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_query_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_synchronize_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_device_type_name_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_diagonal_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_diagonal_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_diagonal_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dispatch_mode_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_mode__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_mode_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_mode_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_div_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dl_legacy_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dl_managed_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dl_tensor_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dlpack_type_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dot_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dot_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dot_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dropout__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dropout_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dropout_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dropout_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dropout_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dtype_is_complex_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dtype_is_floating_point_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dtype_is_signed_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dtype_name_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_dtype_size_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_einsum_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_einsum_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_element_load_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_element_store_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu_alpha__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu_alpha_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu_alpha_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_elu_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_dense_backward_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_dense_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_lookup_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_lookup_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_embedding_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_cache_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_like_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_empty_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_enable_grad_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_endpoint_layout' size='336' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_enter_blocking_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_enter_dual_level_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eq__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eq_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eq_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eq_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eq_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eq_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_equal_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_equal_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_erf__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_erf_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_erf_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_erf_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_error_message_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_error_restore_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_error_status_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_error_take_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_event_device_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_event_elapsed_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_event_new_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_event_query_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_event_record_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_event_synchronize_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exclude_keys_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_excluded_keys_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exit_blocking_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exit_dual_level_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp2__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp2_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp2_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp2_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_exp_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expand_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expand_as_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expand_as_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expand_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expm1__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expm1_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expm1_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_expm1_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eye_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eye_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eye_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eye_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_eye_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fail_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fallback_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fallback_options_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fft_fftshift_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fft_fftshift_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fft_fftshift_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fft_ifftshift_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fft_ifftshift_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fft_ifftshift_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fill__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fill_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fill_tensor__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fill_tensor_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_finfo_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_flatten_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_flatten_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_flatten_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_flip_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_flip_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_float_limits_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floats_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_divide__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_divide_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_divide_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_divide_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_divide_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_divide_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_floor_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fmod__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fmod_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fmod_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fmod_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fmod_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fmod_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_forward_grad_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_fresh_seed_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_from_dlpack_legacy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_from_dlpack_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_like_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_full_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_future_cancel_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_future_is_done_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_future_result_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_future_then_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_future_wait_for_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_future_wait_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gather_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gather_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gather_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gather_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gather_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ge__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ge_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ge_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ge_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ge_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ge_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_approximate_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_approximate_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_backward_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gelu_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_draw_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_get_state_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_load_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_new_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_save_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_set_state_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_state_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_generator_undo_draw_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_get_default_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_get_fallback_policy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_get_num_interop_threads_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_get_num_threads_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_get_thread_num_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_grad_mode_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_grad_node_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_grad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gradients_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_group_join_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_group_norm_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_group_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_group_options_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_group_rank_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_group_size_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gt__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gt_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gt_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gt_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gt_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_gt_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_guard_end_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_guard_is_live_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_has_format_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_has_tangent_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_hook_remove_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_iinfo_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_imag_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_imag_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_in_dual_level_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_in_launch_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_in_parallel_region_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_include_keys_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_included_keys_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add_alpha__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add_alpha_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add_alpha_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_add_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_put__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_put_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_put_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_put_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_put_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_select_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_select_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_select_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_index_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_inference_mode_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_int_limits_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ints_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_capsule_of_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_contiguous_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_differentiated_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_flush_denormal_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_forward_grad_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_grad_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_inference_mode_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_inference_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_key_excluded_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_key_included_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_leaf_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_multithreading_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_number_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_pinned_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_read_only_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_is_wrapped_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isclose_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isclose_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isclose_within_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isfinite_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isfinite_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isinf_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isinf_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isnan_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_isnan_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_item_double_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_item_int64_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_item_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_iter_layout' size='2624' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_key_name_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_l1_loss_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_l1_loss_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_l1_loss_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_last_error_cause_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_last_error_message_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_last_error_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_launch_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_launch_without_state_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_layer_norm_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_layer_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_le__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_le_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_le_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_le_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_le_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_le_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_backward_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_slope__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_slope_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_slope_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_leaky_relu_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lerp__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lerp_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lerp_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lerp_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linear_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linear_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linear_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linspace_args_layout' size='88' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linspace_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linspace_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linspace_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_linspace_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_load_library_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log10__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log10_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log10_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log10_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log1p__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log1p_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log1p_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log1p_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log2__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log2_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log2_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log2_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_backward_data_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_backward_data_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_dtype_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_softmax_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_log_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_and__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_and_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_and_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_and_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_not__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_not_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_not_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_not_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_or__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_or_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_or_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_or_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_xor__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_xor_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_xor_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logical_xor_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logsumexp_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logsumexp_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_logsumexp_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lt__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lt_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lt_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lt_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lt_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_lt_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_make_dual_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_manual_seed_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mark_wrapped_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mask_coordinates_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mask_coordinates_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill_tensor__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill_tensor_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill_tensor_inplace_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill_tensor_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_fill_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_select_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_select_out_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_select_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_masked_select_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_matmul_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_matmul_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_matmul_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_dim_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_backward_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_indices_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_indices_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_values_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_values_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_max_pool2d_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_maximum_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_maximum_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_maximum_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mean_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mean_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mean_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mean_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mean_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_memory_stat_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_memory_stats_layout' size='208' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_meshgrid_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_meshgrid_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_meshgrid_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_min_dim_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_min_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_min_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_minimum_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_minimum_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_minimum_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mm_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mm_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_movedim_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_movedim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mse_loss_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mse_loss_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mse_loss_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mul__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mul_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mul_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mul_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mul_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mul_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_multinomial_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_multinomial_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_multinomial_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_multinomial_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_multinomial_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_multithreading_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mv_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mv_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_mv_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nan_to_num_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_narrow_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_narrow_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_attention_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_attention_backward_args_layout' size='104' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_attention_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_attention_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_batch_norm_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_batch_norm_backward_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_batch_norm_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_batch_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_binary_cross_entropy_with_logits_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_binary_cross_entropy_with_logits_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_cross_entropy_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_cross_entropy_backward_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_cross_entropy_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_cross_entropy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_dropout_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_dropout_backward_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_dropout_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_dropout_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_dropout_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_group_norm_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_group_norm_backward_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_group_norm_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_group_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_layer_norm_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_layer_norm_backward_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_layer_norm_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_layer_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_mse_loss_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_mse_loss_backward_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_mse_loss_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_mse_loss_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_nll_loss_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_nll_loss_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_rms_norm_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_rms_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_soft_cross_entropy_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_soft_cross_entropy_backward_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_soft_cross_entropy_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_native_soft_cross_entropy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ne__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ne_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ne_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ne_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ne_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ne_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_neg__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_neg_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_neg_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_neg_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_empty_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_empty_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_empty_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_full_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_full_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_full_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_ones_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_ones_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_ones_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_zeros_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_zeros_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_new_zeros_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nll_loss_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nll_loss_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nll_loss_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_no_grad_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_node_input_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_node_input_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_node_name_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_none_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nonzero_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nonzero_numpy_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nonzero_numpy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nonzero_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_nonzero_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_norm_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_norm_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_norm_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_norm_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_each_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_each_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_each_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_sized_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_sized_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_sized_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_sized_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normal_sized_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normalize_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normalize_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_normalize_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_numel_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_one_hot_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_one_hot_classes_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_one_hot_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_like_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_ones_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_call_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_define_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_explain_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_find_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_is_composite_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_is_defined_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_keys_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_next_overload_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_next_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_redispatch_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_op_schema_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_optional_device_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_optional_float_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_optional_int_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_outer_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_outer_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_outer_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pad_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pad_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_parallel_for_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_parallel_reduce_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_param_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_permute_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_permute_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pin_memory_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pinned_memory_stats_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_plan_contiguous_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_plan_copy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_plan_layout' size='2704' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_plan_scratch_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_destroy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_has_this_thread_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_idle_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_new_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_options_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_run_indexed_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_run_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_shutdown_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_size_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pool_wait_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pow__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pow_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pow_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pow_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pow_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_pow_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_primal_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_print_options_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_prod_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_prod_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_prod_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_prod_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_prod_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_export_chrome_trace_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_new_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_record_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_records_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_stop_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_profile_table_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_promote_types_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_like_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rand_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_like_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randint_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_like_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randn_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_random__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_random_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randperm_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randperm_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randperm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randperm_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_randperm_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_real_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_real_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reciprocal__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reciprocal_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reciprocal_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reciprocal_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_record_function_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_record_stream_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_recv_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reduce_scatter_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_backend_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_composite_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_derivative_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_device_kernel_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_fallback_fallthrough_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_fallback_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_fallthrough_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_final_hook_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_hook_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_internal_kernel_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_kernel_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_register_transport_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_registration_op_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_release_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_relu__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_relu_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_relu_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_remainder__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_remainder_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_remainder_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_remainder_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_remainder_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_remainder_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_indices_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_indices_sized_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_indices_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_tensor_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_tensor_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_tensor_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_interleave_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeat_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeated_indices_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_repeated_indices_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_replace_data_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_requires_grad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reset_fallback_counts_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reset_peak_memory_stats_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reshape_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_reshape_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_resolve_conj_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_resolve_conj_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_result_type_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_retain_grad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_retain_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_retains_grad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rms_norm_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rms_norm_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_roll_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_roll_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_roll_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round_decimals__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round_decimals_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round_decimals_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_round_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rsqrt__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rsqrt_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rsqrt_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_rsqrt_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_contains_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_metadata_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_metadata_key_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_metadata_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_name_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_open_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_save_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_safetensors_tensor_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scalar_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scalars_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scaled_dot_product_attention_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scaled_dot_product_attention_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scaled_dot_product_attention_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_add__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_add_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_add_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_add_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_value_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scatter_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_schema_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_scope_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_select_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_select_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_send_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_current_device_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_current_stream_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_default_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_error_cause_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_error_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_fallback_policy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_flush_denormal_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_forward_grad_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_grad_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_grad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_key_excluded_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_key_included_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_multithreading_enabled_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_num_interop_threads_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_num_threads_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_requires_grad_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_set_warning_handler_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sgd_step__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sgd_step_args_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sgd_step_with__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_shares_storage_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sigmoid__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sigmoid_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sigmoid_backward_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sigmoid_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sigmoid_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sigmoid_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sign__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sign_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sign_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sign_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_silu__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_silu_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_silu_backward_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_silu_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_silu_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_silu_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sin__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sin_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sin_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sinh__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sinh_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sinh_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sinh_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_size_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sizes_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_slice_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_slice_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_snapshot_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_snapshot_take_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_backward_data_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_backward_data_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_dtype_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softmax_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softplus_args_layout' size='80' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softplus_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softplus_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softplus_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_softplus_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sort_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sort_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sort_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sort_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sort_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_split_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_split_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_split_with_sizes_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_split_with_sizes_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sqrt__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sqrt_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sqrt_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sqrt_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_square__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_square_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_square_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_square_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_squeeze_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_squeeze_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_squeeze_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stack_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stack_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stack_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_std_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_std_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_std_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_std_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_std_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_storage_bytes_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_storage_id_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_storage_offset_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_device_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_from_handle_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_from_pool_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_handle_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_priority_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_query_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_synchronize_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_wait_event_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stream_wait_stream_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_stride_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_strides_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_string_chars_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_alpha__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_alpha_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_alpha_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_args_layout' size='56' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_scalar__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sub_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_subscript_assign_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_subscript_item_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_subscript_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sum_args_layout' size='40' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sum_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sum_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sum_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_sum_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_t_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_t_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tan__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tan_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tan_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tan_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tangent_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tanh__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tanh_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tanh_backward_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tanh_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tanh_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tanh_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_device_begin_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_device_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_from_blob_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_from_data_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_from_number_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_keys_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_list_get_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_list_items_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_list_size_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_print_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_to_data_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_to_string_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_to_string_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensor_version_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tensors_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_threshold_backward_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_threshold_backward_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_async_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_async_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_device_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_dlpack_legacy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_dlpack_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_format_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_format_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_to_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_topk_args_layout' size='48' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_topk_dim_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_topk_dim_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_topk_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_topk_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_transport_layout' size='64' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_transpose_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_transpose_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tril__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tril_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tril_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_tril_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_triu__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_triu_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_triu_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_triu_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_trunc__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_trunc_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_trunc_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_trunc_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_type_as_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_type_as_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unbind_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unbind_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unflatten_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unflatten_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unfold_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unfold_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_uniform__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_uniform_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unsqueeze_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_unsqueeze_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_untracked_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_use_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_value_clear_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_value_copy_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_value_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_var_args_layout' size='72' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_var_dims_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_var_dims_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_var_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_var_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_version_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_args_layout' size='24' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_as_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_as_complex_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_as_complex_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_as_real_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_as_real_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_as_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_dtype_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_dtype_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_view_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_weak_lock_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_weak_new_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_weak_release_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_weak_use_count_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_where_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_where_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_where_scalar_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_where_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zero__type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zero_args_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_args_layout' size='32' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_like_args_layout' size='16' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_like_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_like_with_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_with_out_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='c10l_zeros_with_type' size='8' type='object-type' is-defined='yes'/>
</elf-variable-symbols>
<abi-instr address-size='64' language='LANG_C11'>
<type-decl name='bool' size-in-bits='8' id='c894953d'/>
<array-type-def dimensions='1' type-id='5c569483' size-in-bits='128' id='dd2ea244'>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<array-type-def dimensions='1' type-id='e1e7ed77' size-in-bits='256' id='5cbce077'>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<type-decl name='char' size-in-bits='8' id='a84c031d'/>
<array-type-def dimensions='1' type-id='26a90f95' size-in-bits='256' id='06290605'>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8' id='89feb1ec'>
<subrange length='1' type-id='f0981eeb' id='52f813b4'/>
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='160' id='664ac0b7'>
<subrange length='20' type-id='f0981eeb' id='fdca39cf'/>
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='512' id='59daf3ef'>
<subrange length='64' type-id='f0981eeb' id='b10be967'/>
</array-type-def>
<type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
<enum-decl name='C10L_ALLOW_UNUSED_enum' id='4b82e30b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ALLOW_UNUSED_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_BFLOAT16_enum' id='39aad0f6'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_BFLOAT16_value' value='7'/>
</enum-decl>
<enum-decl name='C10L_BOOL_enum' id='16c226d3'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_BOOL_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_CHANNELS_LAST_3D_enum' id='560398bc'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_CHANNELS_LAST_3D_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_CHANNELS_LAST_enum' id='a791ce72'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_CHANNELS_LAST_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_COMPLEX128_enum' id='35c9ef64'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_COMPLEX128_value' value='15'/>
</enum-decl>
<enum-decl name='C10L_COMPLEX32_enum' id='79594352'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_COMPLEX32_value' value='13'/>
</enum-decl>
<enum-decl name='C10L_COMPLEX64_enum' id='b4d1f34b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_COMPLEX64_value' value='14'/>
</enum-decl>
<enum-decl name='C10L_CONTIGUOUS_FORMAT_enum' id='8b20e6a3'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_CONTIGUOUS_FORMAT_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_COPY_ON_DEVICE_enum' id='b1c88141'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_COPY_ON_DEVICE_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_COPY_TO_DEVICE_enum' id='98e319d5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_COPY_TO_DEVICE_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_COPY_TO_HOST_enum' id='15d53fc1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_COPY_TO_HOST_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_CPU_enum' id='5da25b97'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_CPU_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_CREATE_GRAPH_enum' id='d92d5b26'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_CREATE_GRAPH_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_DECLINED_enum' id='2dbd2009'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DECLINED_value' value='-1'/>
</enum-decl>
<enum-decl name='C10L_DEVICE_AUTO_enum' id='2c6a7aed'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DEVICE_AUTO_value' value='-1'/>
</enum-decl>
<enum-decl name='C10L_DEVICE_INVALID_enum' id='15f035c1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DEVICE_INVALID_value' value='-2'/>
</enum-decl>
<enum-decl name='C10L_DEVICE_TYPE_CPU_enum' id='e415227b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DEVICE_TYPE_CPU_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_DEVICE_TYPE_CUDA_enum' id='3014d81a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DEVICE_TYPE_CUDA_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_DEVICE_TYPE_META_enum' id='2b97ec28'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DEVICE_TYPE_META_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_DL_BFLOAT_enum' id='684bc94e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_BFLOAT_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_DL_BOOL_enum' id='4a77b512'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_BOOL_value' value='6'/>
</enum-decl>
<enum-decl name='C10L_DL_COMPLEX_enum' id='b256e65e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_COMPLEX_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_DL_COPY_ALWAYS_enum' id='7ca727df'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_COPY_ALWAYS_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_DL_COPY_IF_NEEDED_enum' id='82617d0f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_COPY_IF_NEEDED_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_DL_COPY_NEVER_enum' id='0f2de2ee'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_COPY_NEVER_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_DL_CPU_enum' id='c0a1bf04'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_CPU_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_DL_CUDA_HOST_enum' id='0aad740c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_CUDA_HOST_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_DL_CUDA_enum' id='02c660cb'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_CUDA_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_DL_EXTENSION_enum' id='e7d17829'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_EXTENSION_value' value='12'/>
</enum-decl>
<enum-decl name='C10L_DL_FLOAT_enum' id='9a0fdec0'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_FLOAT_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_DL_INT_enum' id='3b07f861'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_INT_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_DL_IS_COPIED_enum' id='c3bdf689'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_IS_COPIED_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_DL_MAJOR_VERSION_enum' id='3cffe884'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_MAJOR_VERSION_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_DL_MINOR_VERSION_enum' id='3b0a7c50'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_MINOR_VERSION_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_DL_READ_ONLY_enum' id='75c2fb23'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_READ_ONLY_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_DL_ROCM_HOST_enum' id='93ce8168'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_ROCM_HOST_value' value='11'/>
</enum-decl>
<enum-decl name='C10L_DL_UINT_enum' id='7b5514c2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DL_UINT_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_DTYPE_AUTO_enum' id='e905af25'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DTYPE_AUTO_value' value='-1'/>
</enum-decl>
<enum-decl name='C10L_DTYPE_INVALID_enum' id='3b7daa19'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_DTYPE_INVALID_value' value='-2'/>
</enum-decl>
<enum-decl name='C10L_ERROR_BUFFER_enum' id='e1ea7a98'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_BUFFER_value' value='13'/>
</enum-decl>
<enum-decl name='C10L_ERROR_CANCELLED_enum' id='c0ba1afb'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_CANCELLED_value' value='11'/>
</enum-decl>
<enum-decl name='C10L_ERROR_FILE_NOT_FOUND_enum' id='9c6f3483'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_FILE_NOT_FOUND_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_ERROR_FOREIGN_enum' id='cd43c0a2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_FOREIGN_value' value='12'/>
</enum-decl>
<enum-decl name='C10L_ERROR_FORMAT_enum' id='64eb73ef'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_FORMAT_value' value='9'/>
</enum-decl>
<enum-decl name='C10L_ERROR_INDEX_enum' id='a0802b16'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_INDEX_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_ERROR_IO_enum' id='af0f2842'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_IO_value' value='7'/>
</enum-decl>
<enum-decl name='C10L_ERROR_NOT_IMPLEMENTED_enum' id='3c0db7bc'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_NOT_IMPLEMENTED_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_ERROR_OUT_OF_MEMORY_enum' id='546bd618'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_OUT_OF_MEMORY_value' value='6'/>
</enum-decl>
<enum-decl name='C10L_ERROR_RUNTIME_enum' id='149544ba'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_RUNTIME_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_ERROR_TIMEOUT_enum' id='c072995b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_TIMEOUT_value' value='10'/>
</enum-decl>
<enum-decl name='C10L_ERROR_TYPE_enum' id='cd4f13e2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_TYPE_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_ERROR_VALUE_enum' id='d34222e5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_ERROR_VALUE_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_FALLBACK_ALLOW_enum' id='efa8159b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FALLBACK_ALLOW_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_FALLBACK_DEFAULT_enum' id='13a9c98f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FALLBACK_DEFAULT_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_FALLBACK_ERROR_enum' id='ae08ef0a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FALLBACK_ERROR_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_FALLBACK_WARN_enum' id='b541217c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FALLBACK_WARN_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_FLOAT16_enum' id='912840be'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FLOAT16_value' value='6'/>
</enum-decl>
<enum-decl name='C10L_FLOAT32_enum' id='ec6aa734'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FLOAT32_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_FLOAT64_enum' id='c5acffa1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FLOAT64_value' value='9'/>
</enum-decl>
<enum-decl name='C10L_FORMAT_AUTO_enum' id='5e6dacf8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_FORMAT_AUTO_value' value='-1'/>
</enum-decl>
<enum-decl name='C10L_INT16_enum' id='662bc84f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_INT16_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_INT32_enum' id='c1e55419'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_INT32_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_INT64_enum' id='871a0788'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_INT64_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_INT8_enum' id='9cd21122'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_INT8_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_KEY_AUTOGRAD_enum' id='096a1cda'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_AUTOGRAD_value' value='20'/>
</enum-decl>
<enum-decl name='C10L_KEY_CPU_enum' id='d3fbf3fb'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_CPU_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_KEY_CUDA_enum' id='5870a49a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_CUDA_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_KEY_INPLACE_OR_VIEW_enum' id='c9ea2deb'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_INPLACE_OR_VIEW_value' value='16'/>
</enum-decl>
<enum-decl name='C10L_KEY_META_enum' id='53f3b8a8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_META_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_KEY_MODE_enum' id='82f18796'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_MODE_value' value='31'/>
</enum-decl>
<enum-decl name='C10L_KEY_PROFILER_enum' id='bdbce124'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_PROFILER_value' value='29'/>
</enum-decl>
<enum-decl name='C10L_KEY_USER0_enum' id='1d4b05fa'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_USER0_value' value='24'/>
</enum-decl>
<enum-decl name='C10L_KEY_USER1_enum' id='89441f0b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_USER1_value' value='25'/>
</enum-decl>
<enum-decl name='C10L_KEY_USER2_enum' id='384130d0'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_USER2_value' value='26'/>
</enum-decl>
<enum-decl name='C10L_KEY_USER3_enum' id='9cbab969'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_KEY_USER3_value' value='27'/>
</enum-decl>
<enum-decl name='C10L_LAYOUT_AUTO_enum' id='a4a5c881'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_LAYOUT_AUTO_value' value='-1'/>
</enum-decl>
<enum-decl name='C10L_MAX_DEVICES_enum' id='abbdb9ab'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_DEVICES_value' value='16'/>
</enum-decl>
<enum-decl name='C10L_MAX_DEVICE_TYPES_enum' id='1b3f73b6'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_DEVICE_TYPES_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_MAX_DIMS_enum' id='b3589cd3'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_DIMS_value' value='64'/>
</enum-decl>
<enum-decl name='C10L_MAX_OPERANDS_enum' id='29998f50'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_OPERANDS_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_MAX_OUTPUTS_enum' id='785cb12c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_OUTPUTS_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_MAX_PARAMS_enum' id='278101d4'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_PARAMS_value' value='32'/>
</enum-decl>
<enum-decl name='C10L_MAX_PRINT_PRECISION_enum' id='1efdbcba'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_PRINT_PRECISION_value' value='1000'/>
</enum-decl>
<enum-decl name='C10L_MAX_RANKS_enum' id='3403f543'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_RANKS_value' value='64'/>
</enum-decl>
<enum-decl name='C10L_MAX_RESULTS_enum' id='e84e272c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_RESULTS_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_MAX_THREADS_enum' id='d749b5c1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_THREADS_value' value='1024'/>
</enum-decl>
<enum-decl name='C10L_MAX_TRANSFERS_enum' id='ac5c3e96'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_MAX_TRANSFERS_value' value='128'/>
</enum-decl>
<enum-decl name='C10L_NOTATION_AUTO_enum' id='a3404d45'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_NOTATION_AUTO_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_NOTATION_FIXED_enum' id='4c3d3b66'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_NOTATION_FIXED_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_NOTATION_SCIENTIFIC_enum' id='294a8c57'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_NOTATION_SCIENTIFIC_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_OK_enum' id='49155af9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_OK_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_OUTPUT_CONSTANT_enum' id='2915d587'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_OUTPUT_CONSTANT_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_OUTPUT_WRITTEN_enum' id='3dd0ce90'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_OUTPUT_WRITTEN_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_PARAM_HAS_DEFAULT_enum' id='35c33765'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PARAM_HAS_DEFAULT_value' value='16'/>
</enum-decl>
<enum-decl name='C10L_PARAM_KEYWORD_ONLY_enum' id='e8d793cf'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PARAM_KEYWORD_ONLY_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_PARAM_LIST_enum' id='434f6781'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PARAM_LIST_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_PARAM_OPTIONAL_ITEMS_enum' id='ca390708'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PARAM_OPTIONAL_ITEMS_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_PARAM_OPTIONAL_enum' id='29ec1659'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PARAM_OPTIONAL_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_PARAM_WRITTEN_enum' id='0ed63692'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PARAM_WRITTEN_value' value='32'/>
</enum-decl>
<enum-decl name='C10L_PRESERVE_FORMAT_enum' id='b9b1addf'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PRESERVE_FORMAT_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_PROFILE_BY_OP_AND_SHAPES_enum' id='714721f7'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PROFILE_BY_OP_AND_SHAPES_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_PROFILE_BY_OP_enum' id='e929eef8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PROFILE_BY_OP_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_PROFILE_EACH_CALL_enum' id='c35407f9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_PROFILE_EACH_CALL_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_QUANTIZE_FLOAT16_enum' id='9ebab9a8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_QUANTIZE_FLOAT16_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_QUANTIZE_INT4_enum' id='0ce9891c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_QUANTIZE_INT4_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_QUANTIZE_INT6_enum' id='119e8546'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_QUANTIZE_INT6_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_QUANTIZE_INT8_enum' id='68f07a38'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_QUANTIZE_INT8_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_QUANTIZE_NONE_enum' id='6d53fec3'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_QUANTIZE_NONE_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_REDUCE_AVG_enum' id='1dd58754'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_REDUCE_AVG_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_REDUCE_MAX_enum' id='be94bb46'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_REDUCE_MAX_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_REDUCE_MIN_enum' id='108258b8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_REDUCE_MIN_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_REDUCE_PRODUCT_enum' id='3669a8e1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_REDUCE_PRODUCT_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_REDUCE_SUM_enum' id='0eb92e0d'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_REDUCE_SUM_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_RETAIN_GRAPH_enum' id='9560edd5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_RETAIN_GRAPH_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_SCALAR_BOOL_enum' id='f300daba'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SCALAR_BOOL_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_SCALAR_COMPLEX_enum' id='6a0cce66'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SCALAR_COMPLEX_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_SCALAR_FLOAT_enum' id='37799148'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SCALAR_FLOAT_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_SCALAR_INT_enum' id='57bb1fa9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SCALAR_INT_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_SCALAR_NONE_enum' id='00657da0'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SCALAR_NONE_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_SCALAR_UINT_enum' id='02ed4f7a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SCALAR_UINT_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_STREAM_POOL_SIZE_enum' id='3cd78de4'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_STREAM_POOL_SIZE_value' value='32'/>
</enum-decl>
<enum-decl name='C10L_STRIDED_enum' id='4bccca48'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_STRIDED_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_SUBSCRIPT_ELLIPSIS_enum' id='74485f08'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SUBSCRIPT_ELLIPSIS_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_SUBSCRIPT_INTEGER_enum' id='14a5c949'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SUBSCRIPT_INTEGER_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_SUBSCRIPT_NEW_AXIS_enum' id='689fd067'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SUBSCRIPT_NEW_AXIS_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_SUBSCRIPT_SLICE_enum' id='0c3ebcc1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SUBSCRIPT_SLICE_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_SUBSCRIPT_TENSOR_enum' id='de8bf77e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_SUBSCRIPT_TENSOR_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_TAG_BOOL_LIST_enum' id='6b1a4f13'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_BOOL_LIST_value' value='19'/>
</enum-decl>
<enum-decl name='C10L_TAG_BOOL_enum' id='e3487cc8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_BOOL_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_TAG_DEVICE_enum' id='cc7a7676'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_DEVICE_value' value='6'/>
</enum-decl>
<enum-decl name='C10L_TAG_DTYPE_enum' id='83385dcc'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_DTYPE_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_TAG_FLOAT_LIST_enum' id='cc32efe5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_FLOAT_LIST_value' value='18'/>
</enum-decl>
<enum-decl name='C10L_TAG_FLOAT_enum' id='8f1d3ee6'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_FLOAT_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_TAG_GENERATOR_enum' id='8f1ce957'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_GENERATOR_value' value='9'/>
</enum-decl>
<enum-decl name='C10L_TAG_INT_LIST_enum' id='dcb10fb2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_INT_LIST_value' value='17'/>
</enum-decl>
<enum-decl name='C10L_TAG_INT_enum' id='fd53aa9b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_INT_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_TAG_LAYOUT_enum' id='23941d92'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_LAYOUT_value' value='11'/>
</enum-decl>
<enum-decl name='C10L_TAG_MEMORY_FORMAT_enum' id='c81ac745'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_MEMORY_FORMAT_value' value='10'/>
</enum-decl>
<enum-decl name='C10L_TAG_NONE_enum' id='ccbd6c1e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_NONE_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_TAG_SCALAR_LIST_enum' id='4025bc8f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_SCALAR_LIST_value' value='20'/>
</enum-decl>
<enum-decl name='C10L_TAG_SCALAR_enum' id='80ad24f4'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_SCALAR_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_TAG_STRING_enum' id='47866c73'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_STRING_value' value='7'/>
</enum-decl>
<enum-decl name='C10L_TAG_TENSOR_LIST_enum' id='e2006dca'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_TENSOR_LIST_value' value='16'/>
</enum-decl>
<enum-decl name='C10L_TAG_TENSOR_enum' id='8e1b9f33'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TAG_TENSOR_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_TRANSPORT_CHANNELS_enum' id='c66695c9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TRANSPORT_CHANNELS_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_TYPE_BOOL_enum' id='135e60f2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_BOOL_value' value='4'/>
</enum-decl>
<enum-decl name='C10L_TYPE_DEVICE_enum' id='12f75444'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_DEVICE_value' value='7'/>
</enum-decl>
<enum-decl name='C10L_TYPE_DTYPE_enum' id='ddb25636'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_DTYPE_value' value='6'/>
</enum-decl>
<enum-decl name='C10L_TYPE_FLOAT_enum' id='a1ad4c60'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_FLOAT_value' value='3'/>
</enum-decl>
<enum-decl name='C10L_TYPE_GENERATOR_enum' id='5f942d15'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_GENERATOR_value' value='8'/>
</enum-decl>
<enum-decl name='C10L_TYPE_INT_enum' id='2a125701'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_INT_value' value='2'/>
</enum-decl>
<enum-decl name='C10L_TYPE_LAYOUT_enum' id='0cda451c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_LAYOUT_value' value='10'/>
</enum-decl>
<enum-decl name='C10L_TYPE_MEMORY_FORMAT_enum' id='165558a7'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_MEMORY_FORMAT_value' value='9'/>
</enum-decl>
<enum-decl name='C10L_TYPE_SCALAR_enum' id='11576186'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_SCALAR_value' value='1'/>
</enum-decl>
<enum-decl name='C10L_TYPE_STRING_enum' id='c481f571'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_STRING_value' value='5'/>
</enum-decl>
<enum-decl name='C10L_TYPE_TENSOR_enum' id='e964c9f1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_TYPE_TENSOR_value' value='0'/>
</enum-decl>
<enum-decl name='C10L_UINT16_enum' id='06de7ae2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_UINT16_value' value='10'/>
</enum-decl>
<enum-decl name='C10L_UINT32_enum' id='dcc9ab10'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_UINT32_value' value='11'/>
</enum-decl>
<enum-decl name='C10L_UINT64_enum' id='f855387d'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_UINT64_value' value='12'/>
</enum-decl>
<enum-decl name='C10L_UINT8_enum' id='ee32011d'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='C10L_UINT8_value' value='1'/>
</enum-decl>
<type-decl name='int' size-in-bits='32' id='95e97e5e'/>
<array-type-def dimensions='1' type-id='3ff5601b' size-in-bits='2048' id='4d23584e'>
<subrange length='64' type-id='f0981eeb' id='b10be967'/>
</array-type-def>
<array-type-def dimensions='1' type-id='9da381c4' size-in-bits='4096' id='03ad3b59'>
<subrange length='64' type-id='f0981eeb' id='b10be967'/>
</array-type-def>
<array-type-def dimensions='2' type-id='9da381c4' size-in-bits='16384' id='709ca951'>
<subrange length='64' type-id='f0981eeb' id='b10be967'/>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
<type-decl name='signed char' size-in-bits='8' id='28577a57'/>
<class-decl name='_IO_FILE' size-in-bits='1728' is-struct='yes' id='ec1ed955'>
<data-member layout-offset-in-bits='0'>
<var-decl name='_flags' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='_IO_read_ptr' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='_IO_read_end' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='_IO_read_base' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='_IO_write_base' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='_IO_write_ptr' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='_IO_write_end' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='_IO_buf_base' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='_IO_buf_end' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='_IO_save_base' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='_IO_backup_base' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='_IO_save_end' type-id='26a90f95'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='_markers' type-id='e4c6fa61'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='_chain' type-id='dca988a5'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='_fileno' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='928'>
<var-decl name='_flags2' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='_old_offset' type-id='79989e9c'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='_cur_column' type-id='f0981eec'/>
</data-member>
<data-member layout-offset-in-bits='1040'>
<var-decl name='_vtable_offset' type-id='28577a57'/>
</data-member>
<data-member layout-offset-in-bits='1048'>
<var-decl name='_shortbuf' type-id='89feb1ec'/>
</data-member>
<data-member layout-offset-in-bits='1088'>
<var-decl name='_lock' type-id='cecf4ea7'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='_offset' type-id='724e4de6'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='_codecvt' type-id='570f8c59'/>
</data-member>
<data-member layout-offset-in-bits='1280'>
<var-decl name='_wide_data' type-id='c65a1f29'/>
</data-member>
<data-member layout-offset-in-bits='1344'>
<var-decl name='_freeres_list' type-id='dca988a5'/>
</data-member>
<data-member layout-offset-in-bits='1408'>
<var-decl name='_freeres_buf' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='1472'>
<var-decl name='__pad5' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='1536'>
<var-decl name='_mode' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='1568'>
<var-decl name='_unused2' type-id='664ac0b7'/>
</data-member>
</class-decl>
<class-decl name='c10l_abs_args' size-in-bits='128' is-struct='yes' id='ddaed342'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_acos_args' size-in-bits='128' is-struct='yes' id='3447c5e8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_adam_step_args' size-in-bits='768' is-struct='yes' id='a39ca1dc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='param' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='exp_avg' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='exp_avg_sq' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='step' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='lr' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='max_exp_avg_sq' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='beta1' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='beta2' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='weight_decay' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='decoupled' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='712'>
<var-decl name='maximize' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_adaptive_avg_pool2d_args' size-in-bits='192' is-struct='yes' id='4e859140'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output_size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_adaptive_avg_pool2d_backward_args' size-in-bits='192' is-struct='yes' id='938be004'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input_size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_adaptive_avg_pool2d_uneven_args' size-in-bits='192' is-struct='yes' id='71f2b712'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output_size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_add_args' size-in-bits='448' is-struct='yes' id='ecb4f5d7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='alpha' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_add_clamp_args' size-in-bits='960' is-struct='yes' id='c9303557'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='min' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='max' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='alpha' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_addcdiv_args' size-in-bits='512' is-struct='yes' id='01c96337'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tensor1' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='tensor2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_addcmul_args' size-in-bits='512' is-struct='yes' id='16a1e9c8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tensor1' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='tensor2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_addmm_args' size-in-bits='768' is-struct='yes' id='fd39bfdd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mat1' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='mat2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='beta' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='alpha' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_all_args' size-in-bits='320' is-struct='yes' id='1a1f2e07'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_allclose_args' size-in-bits='320' is-struct='yes' id='59cabf49'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='rtol' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='atol' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='equal_nan' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_amax_args' size-in-bits='320' is-struct='yes' id='211d2773'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_amin_args' size-in-bits='320' is-struct='yes' id='d4b0a275'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_any_args' size-in-bits='320' is-struct='yes' id='9af6dffc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_arange_args' size-in-bits='896' is-struct='yes' id='03018432'>
<data-member layout-offset-in-bits='0'>
<var-decl name='start' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='end' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='step' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='800'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_argmax_args' size-in-bits='320' is-struct='yes' id='b3f640ec'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_argmin_args' size-in-bits='320' is-struct='yes' id='c01f2b82'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_argsort_args' size-in-bits='192' is-struct='yes' id='9615779e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='descending' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='136'>
<var-decl name='stable' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_as_strided_args' size-in-bits='448' is-struct='yes' id='ed05d642'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='storage_offset' type-id='fcc83023'/>
</data-member>
</class-decl>
<class-decl name='c10l_asin_args' size-in-bits='128' is-struct='yes' id='ccc1e28f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_atan2_args' size-in-bits='192' is-struct='yes' id='e7f0c0a6'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_atan_args' size-in-bits='128' is-struct='yes' id='2a0dc63c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_avg_pool2d_args' size-in-bits='704' is-struct='yes' id='df50ee09'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='kernel_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='ceil_mode' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='456'>
<var-decl name='count_include_pad' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='divisor_override' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_avg_pool2d_backward_args' size-in-bits='768' is-struct='yes' id='25c7f05f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='kernel_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='ceil_mode' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='584'>
<var-decl name='count_include_pad' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='divisor_override' type-id='fcc83023'/>
</data-member>
</class-decl>
<class-decl name='c10l_backend' size-in-bits='1344' is-struct='yes' id='1c2ba99a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='device_count' type-id='1db260e5'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='allocate' type-id='0a0d0224'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='deallocate' type-id='1c20f7e5'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='copy' type-id='eeaf3a6b'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='absence_reason' type-id='e5f872ed'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dlpack_type' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='allocate_host' type-id='9cfad9b1'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='deallocate_host' type-id='76794904'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='synchronize' type-id='7f416e10'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='stream_create' type-id='d949736d'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='stream_query' type-id='a9773836'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='stream_synchronize' type-id='2e711a2a'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='stream_wait' type-id='f4f5b664'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='event_create' type-id='5f44bc32'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='event_destroy' type-id='f1eb0faf'/>
</data-member>
<data-member layout-offset-in-bits='1088'>
<var-decl name='event_record' type-id='f4f5b664'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='event_query' type-id='a9773836'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='event_synchronize' type-id='2e711a2a'/>
</data-member>
<data-member layout-offset-in-bits='1280'>
<var-decl name='event_elapsed' type-id='2b4b8a7b'/>
</data-member>
</class-decl>
<class-decl name='c10l_batch_norm_args' size-in-bits='512' is-struct='yes' id='a54a1da7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='running_mean' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='running_var' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='training' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='momentum' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_bernoulli_args' size-in-bits='192' is-struct='yes' id='7c4e3d92'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bernoulli_each_args' size-in-bits='256' is-struct='yes' id='bb16f646'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='p' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bernoulli_p_args' size-in-bits='256' is-struct='yes' id='d84d5147'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_binary_cross_entropy_with_logits_args' size-in-bits='320' is-struct='yes' id='273c8380'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='reduction' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='pos_weight' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bincount_args' size-in-bits='192' is-struct='yes' id='7f9268c2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weights' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='minlength' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_bincount_sized_args' size-in-bits='192' is-struct='yes' id='2d201696'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weights' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='size' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_bitwise_and_args' size-in-bits='192' is-struct='yes' id='f654fcc9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bitwise_left_shift_args' size-in-bits='192' is-struct='yes' id='3c569fa0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bitwise_not_args' size-in-bits='128' is-struct='yes' id='403711dd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bitwise_or_args' size-in-bits='192' is-struct='yes' id='067f38bd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bitwise_right_shift_args' size-in-bits='192' is-struct='yes' id='4ba86d1d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bitwise_xor_args' size-in-bits='192' is-struct='yes' id='70dc44b9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_bmm_args' size-in-bits='192' is-struct='yes' id='0917e33a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mat2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_broadcast_to_args' size-in-bits='192' is-struct='yes' id='38e08b65'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_cat_args' size-in-bits='256' is-struct='yes' id='97631d2a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='tensors' type-id='af49783d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_cdist_args' size-in-bits='256' is-struct='yes' id='5c79d23d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='x1' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='x2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='compute_mode' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='c10l_cdist_backward_args' size-in-bits='320' is-struct='yes' id='0b65a243'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='x1' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='x2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='cdist' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_ceil_args' size-in-bits='128' is-struct='yes' id='c69b4bb1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_chunk_args' size-in-bits='192' is-struct='yes' id='86605079'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='chunks' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_clamp_args' size-in-bits='640' is-struct='yes' id='3a3a6f2f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='min' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='max' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_clamp_tensors_args' size-in-bits='256' is-struct='yes' id='d5994d20'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='min' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='max' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_clone_args' size-in-bits='64' is-struct='yes' id='02d882c9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_complex_args' size-in-bits='192' is-struct='yes' id='ead7c08e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='real' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='imag' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_conj_args' size-in-bits='64' is-struct='yes' id='3858e4f4'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_conj_physical_args' size-in-bits='128' is-struct='yes' id='2d91a6bc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_contiguous_args' size-in-bits='64' is-struct='yes' id='ed068c86'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_conv1d_args' size-in-bits='640' is-struct='yes' id='c501eeab'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_conv1d_padding_args' size-in-bits='576' is-struct='yes' id='de92d279'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_conv2d_args' size-in-bits='640' is-struct='yes' id='66aea9f2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_conv2d_backward_input_args' size-in-bits='704' is-struct='yes' id='8e0dd11f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='input_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_conv2d_backward_weight_args' size-in-bits='704' is-struct='yes' id='c4fef051'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_conv2d_padding_args' size-in-bits='576' is-struct='yes' id='ee36ce10'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_copy_args' size-in-bits='128' is-struct='yes' id='221821a1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='src' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_copy_async_args' size-in-bits='128' is-struct='yes' id='78089294'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='src' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_copy_on_device_args' size-in-bits='128' is-struct='yes' id='b9b8a344'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='src' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_cos_args' size-in-bits='128' is-struct='yes' id='756a61f3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_cosh_args' size-in-bits='128' is-struct='yes' id='bc5b32e9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_cosine_similarity_args' size-in-bits='256' is-struct='yes' id='f46b30a7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='x1' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='x2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_count_nonzero_args' size-in-bits='192' is-struct='yes' id='033b0845'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_cross_entropy_args' size-in-bits='384' is-struct='yes' id='3b660144'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='ignore_index' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='reduction' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='label_smoothing' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_cumsum_args' size-in-bits='256' is-struct='yes' id='482d6110'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_custom_function' size-in-bits='896' is-struct='yes' id='bba34cfa'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='backward' type-id='7d404295'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='forward' type-id='7d404295'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='context' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='deleter' type-id='e6d36ea0'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='inputs' type-id='ff3bbc0a'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='input_count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='outputs' type-id='ff3bbc0a'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='output_count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='output_flags' type-id='93714fce'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='saved' type-id='ff3bbc0a'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='saved_count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='gives_none_for_zeros' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_derivative_args' size-in-bits='448' is-struct='yes' id='df0cb711'>
<data-member layout-offset-in-bits='0'>
<var-decl name='saved' type-id='ff3bbc0a'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='saved_count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='given' type-id='ff3bbc0a'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='given_count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='results' type-id='fd1aa967'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='wanted' type-id='cfe2266a'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='result_count' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_detach_args' size-in-bits='64' is-struct='yes' id='31be4bfb'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_diagonal_args' size-in-bits='256' is-struct='yes' id='1397d353'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='offset' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim1' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dim2' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_div_args' size-in-bits='256' is-struct='yes' id='adfa6f0b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='rounding_mode' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_dl_legacy' size-in-bits='512' is-struct='yes' id='6387d554'>
<data-member layout-offset-in-bits='0'>
<var-decl name='dl_tensor' type-id='5943f1b7'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='manager_ctx' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='deleter' type-id='b5f773cb'/>
</data-member>
</class-decl>
<class-decl name='c10l_dl_managed' size-in-bits='640' is-struct='yes' id='f9999860'>
<data-member layout-offset-in-bits='0'>
<var-decl name='version' type-id='e7f43f72'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='manager_ctx' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='deleter' type-id='6ae0a2cb'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='flags' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='dl_tensor' type-id='5943f1b7'/>
</data-member>
</class-decl>
<class-decl name='c10l_dl_tensor' size-in-bits='384' is-struct='yes' id='ce607f8a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='data' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='device' type-id='e7f43f73'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='ndim' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='dtype' type-id='e7f43f74'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='shape' type-id='cb785ebf'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='strides' type-id='cb785ebf'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='byte_offset' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='c10l_dot_args' size-in-bits='192' is-struct='yes' id='2b5d734f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tensor' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_dropout_args' size-in-bits='256' is-struct='yes' id='b72ef96f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='train' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
</class-decl>
<class-decl name='c10l_einsum_args' size-in-bits='192' is-struct='yes' id='240a69d7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='equation' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tensors' type-id='af49783d'/>
</data-member>
</class-decl>
<class-decl name='c10l_elu_args' size-in-bits='384' is-struct='yes' id='5318e556'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='alpha' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_embedding_args' size-in-bits='512' is-struct='yes' id='993730a9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='padding_idx' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='max_norm' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='norm_type' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='scale_grad_by_freq' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='456'>
<var-decl name='sparse' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_embedding_dense_backward_args' size-in-bits='384' is-struct='yes' id='ece5bce3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='indices' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='num_weights' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='padding_idx' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='scale_grad_by_freq' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_embedding_lookup_args' size-in-bits='320' is-struct='yes' id='884e955a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='padding_idx' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='scale_grad_by_freq' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='264'>
<var-decl name='sparse' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_empty_args' size-in-bits='256' is-struct='yes' id='03776eb1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_empty_like_args' size-in-bits='128' is-struct='yes' id='84cf3d2d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_endpoint' size-in-bits='2688' is-struct='yes' id='b6e74e8b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='context' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='rank' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='size' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='leaders' type-id='4d23584e'/>
</data-member>
<data-member layout-offset-in-bits='2176'>
<var-decl name='name' type-id='59daf3ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_eq_args' size-in-bits='192' is-struct='yes' id='e743c13c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_equal_args' size-in-bits='128' is-struct='yes' id='ff5c952a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_erf_args' size-in-bits='128' is-struct='yes' id='df50f0f7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_exp2_args' size-in-bits='128' is-struct='yes' id='8cfc9b0b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_exp_args' size-in-bits='128' is-struct='yes' id='7dbca5b3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_expand_args' size-in-bits='192' is-struct='yes' id='f2308d82'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_expand_as_args' size-in-bits='128' is-struct='yes' id='52b0fc79'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_expm1_args' size-in-bits='128' is-struct='yes' id='795d1f35'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_eye_args' size-in-bits='320' is-struct='yes' id='ac89a25d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='n' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='m' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_fallback_options' size-in-bits='192' is-struct='yes' id='491daa61'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='error_on_views' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='cpu_key' type-id='2629a4b4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='policy' type-id='3e4a852e'/>
</data-member>
</class-decl>
<class-decl name='c10l_fft_fftshift_args' size-in-bits='192' is-struct='yes' id='73e81981'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_fft_ifftshift_args' size-in-bits='192' is-struct='yes' id='37d31dfe'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_fill_args' size-in-bits='320' is-struct='yes' id='27d34131'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='value' type-id='21cfff05'/>
</data-member>
</class-decl>
<class-decl name='c10l_fill_tensor_args' size-in-bits='128' is-struct='yes' id='a1dea1d7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='value' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_flatten_args' size-in-bits='192' is-struct='yes' id='5391d9a4'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='start_dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='end_dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_flip_args' size-in-bits='192' is-struct='yes' id='e7a7fe47'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dims' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_float_limits' size-in-bits='384' is-struct='yes' id='0a17cc31'>
<data-member layout-offset-in-bits='0'>
<var-decl name='min' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='max' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='smallest_normal' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='resolution' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
</class-decl>
<class-decl name='c10l_floats' size-in-bits='128' is-struct='yes' id='ef61202d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='items' type-id='a6370261'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='count' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_floor_args' size-in-bits='128' is-struct='yes' id='376affbc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_floor_divide_args' size-in-bits='192' is-struct='yes' id='e580be54'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_fmod_args' size-in-bits='192' is-struct='yes' id='821d3450'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_full_args' size-in-bits='512' is-struct='yes' id='e7afaa2d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='fill_value' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='416'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_full_like_args' size-in-bits='384' is-struct='yes' id='dd21bcf9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='fill_value' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='352'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_gather_args' size-in-bits='320' is-struct='yes' id='ceef73df'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='sparse_grad' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_ge_args' size-in-bits='192' is-struct='yes' id='3699d8e2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_gelu_args' size-in-bits='192' is-struct='yes' id='0d3d5dcf'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='approximate' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_gelu_backward_args' size-in-bits='192' is-struct='yes' id='954fa879'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='approximate' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='c10l_generator_state' size-in-bits='128' is-struct='yes' id='42a88a31'>
<data-member layout-offset-in-bits='0'>
<var-decl name='seed' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='draws' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='c10l_group_norm_args' size-in-bits='320' is-struct='yes' id='7d8f9738'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='num_groups' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_group_options' size-in-bits='512' is-struct='yes' id='3e8deddc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='backend' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='rank' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='size' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='timeout_ns' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='poll' type-id='b9b212f5'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='poll_context' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='poll_deleter' type-id='e6d36ea0'/>
</data-member>
</class-decl>
<class-decl name='c10l_gt_args' size-in-bits='192' is-struct='yes' id='daeb6a47'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_imag_args' size-in-bits='64' is-struct='yes' id='e5d996d8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_index_add_args' size-in-bits='576' is-struct='yes' id='9e15edaa'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='source' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='alpha' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_index_args' size-in-bits='256' is-struct='yes' id='350c9aca'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='indices' type-id='af49783d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_index_put_args' size-in-bits='320' is-struct='yes' id='127e4c60'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='indices' type-id='af49783d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='values' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='accumulate' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_index_select_args' size-in-bits='256' is-struct='yes' id='9bb0b8fd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_int_limits' size-in-bits='128' is-struct='yes' id='8bfcd918'>
<data-member layout-offset-in-bits='0'>
<var-decl name='min' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='max' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='c10l_ints' size-in-bits='128' is-struct='yes' id='faea8f1c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='items' type-id='505bed1a'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='count' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_isclose_args' size-in-bits='320' is-struct='yes' id='fbc4215e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='rtol' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='atol' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='equal_nan' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_isfinite_args' size-in-bits='64' is-struct='yes' id='3336e0d3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_isinf_args' size-in-bits='64' is-struct='yes' id='089395c3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_isnan_args' size-in-bits='64' is-struct='yes' id='bd5f0141'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_iter' size-in-bits='20992' is-struct='yes' id='c1fa3e88'>
<data-member layout-offset-in-bits='0'>
<var-decl name='ndim' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='operand_count' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='numel' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='data' type-id='06290605'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='dtypes' type-id='dd2ea244'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='sizes' type-id='03ad3b59'/>
</data-member>
<data-member layout-offset-in-bits='4608'>
<var-decl name='strides' type-id='709ca951'/>
</data-member>
</class-decl>
<class-decl name='c10l_l1_loss_args' size-in-bits='256' is-struct='yes' id='fc3a9533'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='reduction' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_layer_norm_args' size-in-bits='384' is-struct='yes' id='46de6132'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='normalized_shape' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_le_args' size-in-bits='192' is-struct='yes' id='f332141b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_leaky_relu_args' size-in-bits='384' is-struct='yes' id='84cd7f39'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='negative_slope' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_leaky_relu_backward_args' size-in-bits='384' is-struct='yes' id='c733abcf'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='negative_slope' type-id='21cfff05'/>
</data-member>
</class-decl>
<class-decl name='c10l_lerp_args' size-in-bits='256' is-struct='yes' id='24e02001'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='end' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_linear_args' size-in-bits='256' is-struct='yes' id='bcbddf3d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_linspace_args' size-in-bits='704' is-struct='yes' id='07b7741b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='start' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='end' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='steps' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='608'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_log10_args' size-in-bits='128' is-struct='yes' id='c71ccd57'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_log1p_args' size-in-bits='128' is-struct='yes' id='aa806217'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_log2_args' size-in-bits='128' is-struct='yes' id='63c95ffa'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_log_args' size-in-bits='128' is-struct='yes' id='f9d08bf8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_log_softmax_args' size-in-bits='256' is-struct='yes' id='e67e40c7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_log_softmax_backward_data_args' size-in-bits='192' is-struct='yes' id='763a8a40'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_logical_and_args' size-in-bits='192' is-struct='yes' id='fd6fbd39'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_logical_not_args' size-in-bits='128' is-struct='yes' id='4b23826d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_logical_or_args' size-in-bits='192' is-struct='yes' id='9c1fff6d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_logical_xor_args' size-in-bits='192' is-struct='yes' id='801b2329'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_logsumexp_args' size-in-bits='320' is-struct='yes' id='9b35e2de'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_lt_args' size-in-bits='192' is-struct='yes' id='0900ed06'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_mask_coordinates_args' size-in-bits='128' is-struct='yes' id='af79b15a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_masked_fill_args' size-in-bits='384' is-struct='yes' id='92c6fca3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value' type-id='21cfff05'/>
</data-member>
</class-decl>
<class-decl name='c10l_masked_fill_tensor_args' size-in-bits='192' is-struct='yes' id='d758bce1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_masked_fill_tensor_inplace_args' size-in-bits='192' is-struct='yes' id='055a449a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_masked_select_args' size-in-bits='128' is-struct='yes' id='b9ea5654'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_masked_select_out_args' size-in-bits='192' is-struct='yes' id='e9013e35'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_matmul_args' size-in-bits='192' is-struct='yes' id='2ce4d21a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_max_dim_args' size-in-bits='320' is-struct='yes' id='647e7033'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='values' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='indices' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_max_pool2d_args' size-in-bits='640' is-struct='yes' id='c0a3ef47'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='kernel_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='ceil_mode' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_max_pool2d_backward_args' size-in-bits='256' is-struct='yes' id='a54db8a1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='indices' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='input_size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_max_pool2d_indices_args' size-in-bits='640' is-struct='yes' id='6bcd3739'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='kernel_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='ceil_mode' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_max_pool2d_values_args' size-in-bits='640' is-struct='yes' id='87e216c0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='kernel_size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='padding' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dilation' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='ceil_mode' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_maximum_args' size-in-bits='192' is-struct='yes' id='3832c744'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_mean_args' size-in-bits='320' is-struct='yes' id='0027f091'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_memory_stat' size-in-bits='256' is-struct='yes' id='69c47510'>
<data-member layout-offset-in-bits='0'>
<var-decl name='current' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='peak' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='allocated' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='freed' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_memory_stats' size-in-bits='1664' is-struct='yes' id='e344cad9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='allocation' type-id='3452a2d1'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='requested_bytes' type-id='3452a2d1'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='allocated_bytes' type-id='3452a2d1'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='active_bytes' type-id='3452a2d1'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='segment' type-id='3452a2d1'/>
</data-member>
<data-member layout-offset-in-bits='1280'>
<var-decl name='reserved_bytes' type-id='3452a2d1'/>
</data-member>
<data-member layout-offset-in-bits='1536'>
<var-decl name='retries' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='1600'>
<var-decl name='failures' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_meshgrid_args' size-in-bits='192' is-struct='yes' id='3e0c2e09'>
<data-member layout-offset-in-bits='0'>
<var-decl name='tensors' type-id='af49783d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='indexing' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='c10l_min_dim_args' size-in-bits='320' is-struct='yes' id='f265a7d5'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='values' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='indices' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_minimum_args' size-in-bits='192' is-struct='yes' id='8557138a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_mm_args' size-in-bits='192' is-struct='yes' id='a11032a0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mat2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_movedim_args' size-in-bits='320' is-struct='yes' id='d56187c1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='source' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='destination' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_mse_loss_args' size-in-bits='256' is-struct='yes' id='c8a6b2e7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='reduction' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_mul_args' size-in-bits='192' is-struct='yes' id='d840da24'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_multinomial_args' size-in-bits='320' is-struct='yes' id='8b1d72a1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='num_samples' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='replacement' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_mv_args' size-in-bits='192' is-struct='yes' id='65c80a07'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='vec' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_nan_to_num_args' size-in-bits='512' is-struct='yes' id='bbdd7fba'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='nan' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='posinf' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='neginf' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_narrow_args' size-in-bits='256' is-struct='yes' id='112e2ecb'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='start' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='length' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_attention_args' size-in-bits='640' is-struct='yes' id='d4369c5c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='query' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='key' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='attn_mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='dropout_p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='is_causal' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='scale' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='enable_gqa' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_attention_backward_args' size-in-bits='832' is-struct='yes' id='41f93210'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='query' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='key' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='logsumexp' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='random_state' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='attn_mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='dropout_p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='is_causal' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='scale' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='enable_gqa' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='776'>
<var-decl name='with_mask_grad' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_batch_norm_args' size-in-bits='448' is-struct='yes' id='6a29b1fb'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='running_mean' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='running_var' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='training' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_batch_norm_backward_args' size-in-bits='384' is-struct='yes' id='b2924cd5'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='mean' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='rstd' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='training' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='328'>
<var-decl name='for_input' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='336'>
<var-decl name='for_parameters' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_binary_cross_entropy_with_logits_args' size-in-bits='192' is-struct='yes' id='1f9cc95c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='pos_weight' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_cross_entropy_args' size-in-bits='320' is-struct='yes' id='3d8a2b58'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='ignore_index' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='label_smoothing' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_cross_entropy_backward_args' size-in-bits='512' is-struct='yes' id='600ae8ac'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='ignore_index' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='label_smoothing' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='logsumexp' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='residual' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_dropout_args' size-in-bits='256' is-struct='yes' id='0301bc2b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='train' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_dropout_backward_args' size-in-bits='192' is-struct='yes' id='8f543c45'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='scale' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_group_norm_args' size-in-bits='320' is-struct='yes' id='be82e98c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='num_groups' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_group_norm_backward_args' size-in-bits='448' is-struct='yes' id='40d53040'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='num_groups' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='mean' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='rstd' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='for_input' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='392'>
<var-decl name='for_parameters' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_layer_norm_args' size-in-bits='384' is-struct='yes' id='98122d3e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='normalized_shape' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='bias' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_layer_norm_backward_args' size-in-bits='512' is-struct='yes' id='ad3c43d6'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='normalized_shape' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='mean' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='rstd' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='for_input' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='456'>
<var-decl name='for_parameters' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_mse_loss_args' size-in-bits='128' is-struct='yes' id='3f96d58b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_mse_loss_backward_args' size-in-bits='192' is-struct='yes' id='32326465'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_nll_loss_args' size-in-bits='256' is-struct='yes' id='9ad3ef4e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='ignore_index' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_rms_norm_args' size-in-bits='320' is-struct='yes' id='83520de9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='normalized_shape' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_soft_cross_entropy_args' size-in-bits='128' is-struct='yes' id='8b831c61'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_native_soft_cross_entropy_backward_args' size-in-bits='384' is-struct='yes' id='b89de167'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='target_weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='logsumexp' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='residual' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_ne_args' size-in-bits='192' is-struct='yes' id='706f8065'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_neg_args' size-in-bits='128' is-struct='yes' id='e3ffd584'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_new_empty_args' size-in-bits='256' is-struct='yes' id='c73a48be'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_new_full_args' size-in-bits='512' is-struct='yes' id='687bf5c0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='fill_value' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='480'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_new_ones_args' size-in-bits='256' is-struct='yes' id='a6744bf8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_new_zeros_args' size-in-bits='256' is-struct='yes' id='831dff1c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_nll_loss_args' size-in-bits='320' is-struct='yes' id='29fdeb12'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='ignore_index' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='reduction' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='c10l_nonzero_args' size-in-bits='128' is-struct='yes' id='1b2aec6d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_nonzero_numpy_args' size-in-bits='64' is-struct='yes' id='4baf66e1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_norm_args' size-in-bits='576' is-struct='yes' id='f216997c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='p' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='480'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_normal_args' size-in-bits='256' is-struct='yes' id='6f66ac97'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mean' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='std' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
</class-decl>
<class-decl name='c10l_normal_each_args' size-in-bits='256' is-struct='yes' id='f7c54fe9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='mean' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='std' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_normal_sized_args' size-in-bits='448' is-struct='yes' id='7a351d3b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='mean' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='std' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='352'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_normalize_args' size-in-bits='320' is-struct='yes' id='f11ebbdf'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_one_hot_args' size-in-bits='128' is-struct='yes' id='1264788a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='tensor' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='num_classes' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_ones_args' size-in-bits='256' is-struct='yes' id='413d5365'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_ones_like_args' size-in-bits='128' is-struct='yes' id='59412d41'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_optional_float' size-in-bits='128' is-struct='yes' id='2dec01bf'>
<data-member layout-offset-in-bits='0'>
<var-decl name='present' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='value' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_optional_int' size-in-bits='128' is-struct='yes' id='cb301584'>
<data-member layout-offset-in-bits='0'>
<var-decl name='present' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='value' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_outer_args' size-in-bits='192' is-struct='yes' id='996d7a1f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='vec2' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_pad_args' size-in-bits='512' is-struct='yes' id='de48b785'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='pad' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='mode' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='value' type-id='21cfff05'/>
</data-member>
</class-decl>
<class-decl name='c10l_param' size-in-bits='256' is-struct='yes' id='a88f6407'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='type' type-id='4c7e7515'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='flags' type-id='149c6638'/>
</data-member>
<data-member layout-offset-in-bits='112'>
<var-decl name='alias' type-id='a84c031d'/>
</data-member>
<data-member layout-offset-in-bits='120'>
<var-decl name='length' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='default_value' type-id='e09057c2'/>
</data-member>
</class-decl>
<class-decl name='c10l_permute_args' size-in-bits='192' is-struct='yes' id='c8a28f10'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dims' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_plan' size-in-bits='21632' is-struct='yes' id='4a53d04d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='result_dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='reduced_dims' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='zero_dim_operands' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='host_operands' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='stream' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='output_count' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='outputs' type-id='5cbce077'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='iter' type-id='369ec9af'/>
</data-member>
</class-decl>
<class-decl name='c10l_pool_options' size-in-bits='448' is-struct='yes' id='5b0ee9d1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='has_numa_node' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='numa_node' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='init' type-id='14582157'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='init_context' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='init_deleter' type-id='e6d36ea0'/>
</data-member>
</class-decl>
<class-decl name='c10l_pow_args' size-in-bits='192' is-struct='yes' id='abb94424'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='exponent' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_print_options' size-in-bits='384' is-struct='yes' id='de76eb14'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='precision' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='threshold' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='edge_items' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='line_width' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='notation' type-id='bdac84c3'/>
</data-member>
</class-decl>
<class-decl name='c10l_prod_args' size-in-bits='320' is-struct='yes' id='f91439d1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_profile_record' size-in-bits='576' is-struct='yes' id='a66c6379'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='shapes' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='total_ns' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='self_ns' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='total_bytes' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='self_bytes' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='start_ns' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='thread' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_rand_args' size-in-bits='320' is-struct='yes' id='a13c825f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_rand_like_args' size-in-bits='192' is-struct='yes' id='bf88e38f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_randint_args' size-in-bits='448' is-struct='yes' id='92d347ce'>
<data-member layout-offset-in-bits='0'>
<var-decl name='low' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='high' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='352'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_randint_like_args' size-in-bits='320' is-struct='yes' id='1d00d13c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='low' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='high' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='288'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_randn_args' size-in-bits='320' is-struct='yes' id='59d75be3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_randn_like_args' size-in-bits='192' is-struct='yes' id='663deac3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='c10l_random_args' size-in-bits='320' is-struct='yes' id='41e6505b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='from_' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='to' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
</class-decl>
<class-decl name='c10l_randperm_args' size-in-bits='256' is-struct='yes' id='a7cb6df9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='n' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_real_args' size-in-bits='64' is-struct='yes' id='16105aee'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_reciprocal_args' size-in-bits='128' is-struct='yes' id='9af9a0ae'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_relu_args' size-in-bits='64' is-struct='yes' id='334766c4'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_remainder_args' size-in-bits='192' is-struct='yes' id='827eb4cf'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_repeat_args' size-in-bits='192' is-struct='yes' id='2a317d03'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='repeats' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_repeat_interleave_args' size-in-bits='384' is-struct='yes' id='b86c9635'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='repeats' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='output_size' type-id='fcc83023'/>
</data-member>
</class-decl>
<class-decl name='c10l_repeat_interleave_indices_args' size-in-bits='192' is-struct='yes' id='cd729667'>
<data-member layout-offset-in-bits='0'>
<var-decl name='repeats' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output_size' type-id='fcc83023'/>
</data-member>
</class-decl>
<class-decl name='c10l_repeat_interleave_tensor_args' size-in-bits='384' is-struct='yes' id='6473965b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='repeats' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='fcc83023'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='output_size' type-id='fcc83023'/>
</data-member>
</class-decl>
<class-decl name='c10l_repeated_indices_args' size-in-bits='128' is-struct='yes' id='9d3d7d7a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='repeats' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_reshape_args' size-in-bits='192' is-struct='yes' id='0629f530'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='shape' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_resolve_conj_args' size-in-bits='64' is-struct='yes' id='2b9ebacb'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_rms_norm_args' size-in-bits='384' is-struct='yes' id='bad62115'>
<data-member layout-offset-in-bits='0'>
<var-decl name='input' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='normalized_shape' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='weight' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='eps' type-id='c6d1de08'/>
</data-member>
</class-decl>
<class-decl name='c10l_roll_args' size-in-bits='320' is-struct='yes' id='f0cdfca3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='shifts' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dims' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_round_args' size-in-bits='192' is-struct='yes' id='f633a926'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='decimals' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_rsqrt_args' size-in-bits='128' is-struct='yes' id='b8ed7aa2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_scalar' size-in-bits='256' is-struct='yes' id='6c06579e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='kind' type-id='cd2152e0'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='integer' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='real' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='imag' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='c10l_scalars' size-in-bits='128' is-struct='yes' id='fafc6a17'>
<data-member layout-offset-in-bits='0'>
<var-decl name='items' type-id='8a066bed'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='count' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_scaled_dot_product_attention_args' size-in-bits='576' is-struct='yes' id='202ece1f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='query' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='key' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='attn_mask' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='dropout_p' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='is_causal' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='scale' type-id='c6d1de08'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='enable_gqa' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_scatter_add_args' size-in-bits='320' is-struct='yes' id='b193db4c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='src' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_scatter_args' size-in-bits='384' is-struct='yes' id='39f61fc0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='src' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='reduce' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_scatter_value_args' size-in-bits='576' is-struct='yes' id='e0d6c926'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='reduce' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_schema' size-in-bits='320' is-struct='yes' id='2f8c90c1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='text' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='params' type-id='21f5db50'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='results' type-id='21f5db50'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='param_count' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='288'>
<var-decl name='result_count' type-id='3ff5601b'/>
</data-member>
</class-decl>
<class-decl name='c10l_select_args' size-in-bits='192' is-struct='yes' id='41bb4846'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_sgd_step_args' size-in-bits='512' is-struct='yes' id='f31b75e1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='param' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='grad' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='lr' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='momentum_buffer' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='momentum' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='dampening' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='weight_decay' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='nesterov' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='456'>
<var-decl name='maximize' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='464'>
<var-decl name='first_step' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_sigmoid_args' size-in-bits='128' is-struct='yes' id='f4c1cf4e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sigmoid_backward_args' size-in-bits='128' is-struct='yes' id='7079d7a6'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sign_args' size-in-bits='128' is-struct='yes' id='44996099'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_silu_args' size-in-bits='128' is-struct='yes' id='ffcaf97f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_silu_backward_args' size-in-bits='128' is-struct='yes' id='00876069'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sin_args' size-in-bits='128' is-struct='yes' id='876d79e0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sinh_args' size-in-bits='128' is-struct='yes' id='4e016940'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_slice_args' size-in-bits='320' is-struct='yes' id='7c99ad30'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='start' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='end' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='step' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_softmax_args' size-in-bits='256' is-struct='yes' id='7c494ae0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_softmax_backward_data_args' size-in-bits='192' is-struct='yes' id='27fc08ef'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_softplus_args' size-in-bits='640' is-struct='yes' id='fe6fb1ae'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='beta' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='threshold' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sort_args' size-in-bits='320' is-struct='yes' id='717059ae'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='descending' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='136'>
<var-decl name='stable' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='values' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='indices' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_split_args' size-in-bits='192' is-struct='yes' id='9f59a916'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='split_size' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_split_with_sizes_args' size-in-bits='256' is-struct='yes' id='018c2bb2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='split_sizes' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_sqrt_args' size-in-bits='128' is-struct='yes' id='7ad0ddd0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_square_args' size-in-bits='128' is-struct='yes' id='0279bb77'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_squeeze_args' size-in-bits='192' is-struct='yes' id='e808e45e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_stack_args' size-in-bits='256' is-struct='yes' id='b806321e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='tensors' type-id='af49783d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_std_args' size-in-bits='576' is-struct='yes' id='4d2389fd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='unbiased' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='200'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='correction' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sub_args' size-in-bits='448' is-struct='yes' id='5ad85130'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='alpha' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_subscript_item' size-in-bits='320' is-struct='yes' id='9070d20f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='kind' type-id='22a04b1d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='start' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='end' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='step' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='tensor' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_sum_args' size-in-bits='320' is-struct='yes' id='6a2937f3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_t_args' size-in-bits='64' is-struct='yes' id='cd65aebe'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_tan_args' size-in-bits='128' is-struct='yes' id='ca7b91bb'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_tanh_args' size-in-bits='128' is-struct='yes' id='60c5caf1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_tanh_backward_args' size-in-bits='128' is-struct='yes' id='f1b087b7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='output' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_tensors' size-in-bits='128' is-struct='yes' id='0276f044'>
<data-member layout-offset-in-bits='0'>
<var-decl name='items' type-id='ff3bbc0a'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='count' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_threshold_backward_args' size-in-bits='384' is-struct='yes' id='633f9c55'>
<data-member layout-offset-in-bits='0'>
<var-decl name='grad_output' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='threshold' type-id='21cfff05'/>
</data-member>
</class-decl>
<class-decl name='c10l_to_args' size-in-bits='192' is-struct='yes' id='529f5081'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='copy' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_to_async_args' size-in-bits='192' is-struct='yes' id='0fa040b4'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='copy' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='c10l_to_format_args' size-in-bits='128' is-struct='yes' id='4eb2a2bd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='memory_format' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_topk_args' size-in-bits='384' is-struct='yes' id='9debc996'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='k' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='largest' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='200'>
<var-decl name='sorted' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='values' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='indices' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_transport' size-in-bits='512' is-struct='yes' id='53c0fb43'>
<data-member layout-offset-in-bits='0'>
<var-decl name='struct_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='open' type-id='dce5fb4f'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='close' type-id='b7f9d8e6'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='send' type-id='b0345fee'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='receive' type-id='b0345fee'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='advance' type-id='c15c3050'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='find_closed' type-id='c15c3050'/>
</data-member>
</class-decl>
<class-decl name='c10l_transpose_args' size-in-bits='192' is-struct='yes' id='d412a477'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim0' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dim1' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_tril_args' size-in-bits='192' is-struct='yes' id='9962f063'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='diagonal' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_triu_args' size-in-bits='192' is-struct='yes' id='8212e2a6'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='diagonal' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_trunc_args' size-in-bits='128' is-struct='yes' id='cd254290'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_type_as_args' size-in-bits='128' is-struct='yes' id='437db215'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_unbind_args' size-in-bits='128' is-struct='yes' id='9d61dd36'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_unflatten_args' size-in-bits='256' is-struct='yes' id='747ce7e3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='sizes' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_unfold_args' size-in-bits='256' is-struct='yes' id='9ee8a98a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dimension' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='size' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='step' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_uniform_args' size-in-bits='256' is-struct='yes' id='5e02b982'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='from_' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='to' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
</class-decl>
<class-decl name='c10l_unsqueeze_args' size-in-bits='128' is-struct='yes' id='58fed685'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='c10l_value' size-in-bits='128' is-struct='yes' id='a8587647'>
<data-member layout-offset-in-bits='0'>
<var-decl name='tag' type-id='b4631a9b'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='count' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='' type-id='ac5ab595'/>
</data-member>
</class-decl>
<class-decl name='c10l_var_args' size-in-bits='576' is-struct='yes' id='27937da9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dim' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='unbiased' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='200'>
<var-decl name='keepdim' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='correction' type-id='21cfff05'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_view_args' size-in-bits='192' is-struct='yes' id='a7bf73b5'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
</class-decl>
<class-decl name='c10l_view_as_args' size-in-bits='128' is-struct='yes' id='413261fc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_view_as_complex_args' size-in-bits='64' is-struct='yes' id='79998355'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_view_as_real_args' size-in-bits='64' is-struct='yes' id='e86dcc9f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_view_dtype_args' size-in-bits='128' is-struct='yes' id='4029d1a8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
</class-decl>
<class-decl name='c10l_where_args' size-in-bits='256' is-struct='yes' id='4ff7647f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='condition' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='other' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_zero_args' size-in-bits='64' is-struct='yes' id='8b799470'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_zeros_args' size-in-bits='256' is-struct='yes' id='8d385bb7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='77a042ef'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='out' type-id='e1e7ed77'/>
</data-member>
</class-decl>
<class-decl name='c10l_zeros_like_args' size-in-bits='128' is-struct='yes' id='9dedbfd7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='self' type-id='e1e7ed77'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='5c569483'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='device' type-id='9aa8923b'/>
</data-member>
</class-decl>
<class-decl name='__anonymous_struct__1' size-in-bits='64' is-struct='yes' is-anonymous='yes' id='e7f43f73'>
<data-member layout-offset-in-bits='0'>
<var-decl name='device_type' type-id='3ff5601b'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='device_id' type-id='3ff5601b'/>
</data-member>
</class-decl>
<class-decl name='__anonymous_struct__' size-in-bits='64' is-struct='yes' is-anonymous='yes' id='e7f43f72'>
<data-member layout-offset-in-bits='0'>
<var-decl name='major' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='minor' type-id='8f92235e'/>
</data-member>
</class-decl>
<class-decl name='__anonymous_struct__2' size-in-bits='32' is-struct='yes' is-anonymous='yes' id='e7f43f74'>
<data-member layout-offset-in-bits='0'>
<var-decl name='code' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='8'>
<var-decl name='bits' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='16'>
<var-decl name='lanes' type-id='149c6638'/>
</data-member>
</class-decl>
<typedef-decl name='FILE' type-id='ec1ed955' id='aa12d1ba'/>
<typedef-decl name='_IO_lock_t' type-id='48b5725f' id='bb4788fa'/>
<typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
<typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
<typedef-decl name='__off64_t' type-id='95e97e5f' id='724e4de6'/>
<typedef-decl name='__off_t' type-id='95e97e5f' id='79989e9c'/>
<typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a'/>
<typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c'/>
<typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
<typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
<typedef-decl name='c10l_backend' type-id='1c2ba99a' id='1b5b00f7'/>
<typedef-decl name='c10l_backward_flags' type-id='3ff5601b' id='f9d359a0'/>
<typedef-decl name='c10l_boxed_kernel' type-id='ad9a4b97' id='1a930f11'/>
<typedef-decl name='c10l_capsule' type-id='2c38ce21' id='20615684'/>
<typedef-decl name='c10l_combine_fn' type-id='84812415' id='bb82eb37'/>
<typedef-decl name='c10l_copy_kind' type-id='3ff5601b' id='7eda02c7'/>
<typedef-decl name='c10l_custom_function' type-id='bba34cfa' id='7173943b'/>
<typedef-decl name='c10l_deleter' type-id='b7f9d8e6' id='e6d36ea0'/>
<typedef-decl name='c10l_derivative_args' type-id='df0cb711' id='021bf8fc'/>
<typedef-decl name='c10l_derivative_fn' type-id='406c9904' id='7d404295'/>
<typedef-decl name='c10l_device' type-id='3ff5601b' id='9aa8923b'/>
<typedef-decl name='c10l_device_kernel' type-id='3f37f172' id='90b60501'/>
<typedef-decl name='c10l_device_type' type-id='3ff5601b' id='b4759ba4'/>
<typedef-decl name='c10l_dl_copy' type-id='3ff5601b' id='12719d53'/>
<typedef-decl name='c10l_dl_legacy' type-id='6387d554' id='c691db9d'/>
<typedef-decl name='c10l_dl_managed' type-id='f9999860' id='8333092b'/>
<typedef-decl name='c10l_dl_tensor' type-id='ce607f8a' id='5943f1b7'/>
<typedef-decl name='c10l_dtype' type-id='3ff5601b' id='5c569483'/>
<typedef-decl name='c10l_endpoint' type-id='b6e74e8b' id='04f9f574'/>
<typedef-decl name='c10l_error' type-id='b2db9890' id='c7fba849'/>
<typedef-decl name='c10l_event' type-id='e728a5f2' id='7b0bfc77'/>
<typedef-decl name='c10l_fallback_policy' type-id='3ff5601b' id='3e4a852e'/>
<typedef-decl name='c10l_final_hook_fn' type-id='b9b212f5' id='a58cf864'/>
<typedef-decl name='c10l_float_limits' type-id='0a17cc31' id='e4443f32'/>
<typedef-decl name='c10l_future' type-id='fc9a1a5d' id='68a5044e'/>
<typedef-decl name='c10l_generator' type-id='50ec6d1b' id='56c89a2a'/>
<typedef-decl name='c10l_generator_state' type-id='42a88a31' id='c99cb8c0'/>
<typedef-decl name='c10l_group' type-id='9ed1a8f9' id='42c0d8e4'/>
<typedef-decl name='c10l_group_options' type-id='3e8deddc' id='2a4f4e79'/>
<typedef-decl name='c10l_guard' type-id='9c313c2d' id='215cfcb6'/>
<typedef-decl name='c10l_hook' type-id='71867d01' id='ee19c342'/>
<typedef-decl name='c10l_hook_fn' type-id='89fa6c97' id='dd47bc87'/>
<typedef-decl name='c10l_indexed_task_fn' type-id='6c7db5fe' id='af1b0ce3'/>
<typedef-decl name='c10l_int_limits' type-id='8bfcd918' id='9d5e66cf'/>
<typedef-decl name='c10l_ints' type-id='faea8f1c' id='77a042ef'/>
<typedef-decl name='c10l_iter' type-id='c1fa3e88' id='369ec9af'/>
<typedef-decl name='c10l_key' type-id='3ff5601b' id='2629a4b4'/>
<typedef-decl name='c10l_keyset' type-id='9c313c2d' id='bed8427c'/>
<typedef-decl name='c10l_map_fn' type-id='e1bb9c57' id='6c7dfd46'/>
<typedef-decl name='c10l_memory_format' type-id='9da381c4' id='8c2f8524'/>
<typedef-decl name='c10l_memory_stat' type-id='69c47510' id='3452a2d1'/>
<typedef-decl name='c10l_memory_stats' type-id='e344cad9' id='00160506'/>
<typedef-decl name='c10l_node' type-id='a6d19ff2' id='a55f5605'/>
<typedef-decl name='c10l_notation' type-id='3ff5601b' id='bdac84c3'/>
<typedef-decl name='c10l_op' type-id='3481ca81' id='df9dac12'/>
<typedef-decl name='c10l_op_derivative_fn' type-id='276d6b61' id='d11bc6a3'/>
<typedef-decl name='c10l_optional_float' type-id='2dec01bf' id='c6d1de08'/>
<typedef-decl name='c10l_optional_int' type-id='cb301584' id='fcc83023'/>
<typedef-decl name='c10l_output_flags' type-id='3ff5601b' id='27e6d720'/>
<typedef-decl name='c10l_param' type-id='a88f6407' id='285e882a'/>
<typedef-decl name='c10l_plan' type-id='4a53d04d' id='46f9d28a'/>
<typedef-decl name='c10l_pool' type-id='b79196ac' id='0183a6eb'/>
<typedef-decl name='c10l_pool_options' type-id='5b0ee9d1' id='b3b1f1a2'/>
<typedef-decl name='c10l_print_options' type-id='de76eb14' id='4de668ad'/>
<typedef-decl name='c10l_profile' type-id='5d3fc6eb' id='ccfb2766'/>
<typedef-decl name='c10l_profile_grouping' type-id='3ff5601b' id='c63b712e'/>
<typedef-decl name='c10l_profile_record' type-id='a66c6379' id='33f4dd3a'/>
<typedef-decl name='c10l_quantization' type-id='3ff5601b' id='14479e1c'/>
<typedef-decl name='c10l_range_fn' type-id='ccb77b5b' id='da7963bf'/>
<typedef-decl name='c10l_reduce_op' type-id='3ff5601b' id='bfe79577'/>
<typedef-decl name='c10l_registration' type-id='3b60c2ef' id='0d0c17b0'/>
<typedef-decl name='c10l_safetensors' type-id='38ed7f5b' id='40cbaf1e'/>
<typedef-decl name='c10l_scalar' type-id='6c06579e' id='21cfff05'/>
<typedef-decl name='c10l_scalar_kind' type-id='3ff5601b' id='cd2152e0'/>
<typedef-decl name='c10l_schema' type-id='2f8c90c1' id='83ebf54e'/>
<typedef-decl name='c10l_snapshot' type-id='68b48ffa' id='38b8c875'/>
<typedef-decl name='c10l_status' type-id='3ff5601b' id='7cdf5c87'/>
<typedef-decl name='c10l_stream' type-id='9da381c4' id='4f556dcd'/>
<typedef-decl name='c10l_string' type-id='2cd2b237' id='2c7d2650'/>
<typedef-decl name='c10l_subscript_item' type-id='9070d20f' id='681a4590'/>
<typedef-decl name='c10l_subscript_kind' type-id='3ff5601b' id='22a04b1d'/>
<typedef-decl name='c10l_tag' type-id='3ff5601b' id='b4631a9b'/>
<typedef-decl name='c10l_task_fn' type-id='1938e4f3' id='4149bb21'/>
<typedef-decl name='c10l_tensor' type-id='9345895f' id='8b98009c'/>
<typedef-decl name='c10l_tensor_list' type-id='8ffecd48' id='2c15db45'/>
<typedef-decl name='c10l_tensors' type-id='0276f044' id='af49783d'/>
<typedef-decl name='c10l_then_fn' type-id='d931b25b' id='2be40303'/>
<typedef-decl name='c10l_transport' type-id='53c0fb43' id='560b953a'/>
<typedef-decl name='c10l_type' type-id='3ff5601b' id='4c7e7515'/>
<typedef-decl name='c10l_value' type-id='a8587647' id='e09057c2'/>
<typedef-decl name='c10l_warning_handler' type-id='2363ae2b' id='22c91604'/>
<typedef-decl name='c10l_weak' type-id='5b61ccc6' id='a90a8211'/>
<typedef-decl name='c10l_worker_init_fn' type-id='dbff155c' id='14582157'/>
<typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
<typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
<typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
<typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
<typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
<typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
<typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
<typedef-decl name='uintptr_t' type-id='f0981eeb' id='e475ab95'/>
<union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' id='ac5ab595'>
<data-member>
<var-decl name='integer' type-id='9da381c4'/>
</data-member>
<data-member>
<var-decl name='real' type-id='a0eb0f08'/>
</data-member>
<data-member>
<var-decl name='scalar' type-id='8a066bed'/>
</data-member>
<data-member>
<var-decl name='string' type-id='80f4b756'/>
</data-member>
<data-member>
<var-decl name='tensor' type-id='e1e7ed77'/>
</data-member>
<data-member>
<var-decl name='generator' type-id='a8a5fd1b'/>
</data-member>
<data-member>
<var-decl name='tensors' type-id='ff3bbc0a'/>
</data-member>
<data-member>
<var-decl name='integers' type-id='505bed1a'/>
</data-member>
<data-member>
<var-decl name='reals' type-id='a6370261'/>
</data-member>
</union-decl>
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
<type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
<type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
<type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
<type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
<pointer-type-def type-id='aa12d1ba' size-in-bits='64' id='822cd80b'/>
<pointer-type-def type-id='ec1ed955' size-in-bits='64' id='dca988a5'/>
<pointer-type-def type-id='a4036571' size-in-bits='64' id='570f8c59'/>
<pointer-type-def type-id='bb4788fa' size-in-bits='64' id='cecf4ea7'/>
<pointer-type-def type-id='010ae0b9' size-in-bits='64' id='e4c6fa61'/>
<pointer-type-def type-id='79bd3751' size-in-bits='64' id='c65a1f29'/>
<pointer-type-def type-id='b9c9a5c0' size-in-bits='64' id='32246342'/>
<pointer-type-def type-id='7d103bc0' size-in-bits='64' id='e1b82f6a'/>
<pointer-type-def type-id='de42c99f' size-in-bits='64' id='e9256c43'/>
<pointer-type-def type-id='defd257a' size-in-bits='64' id='af30e714'/>
<pointer-type-def type-id='e0d53cbc' size-in-bits='64' id='ba0777ee'/>
<pointer-type-def type-id='51877825' size-in-bits='64' id='c62dc3d9'/>
<pointer-type-def type-id='96ab3cf8' size-in-bits='64' id='ebd8aff2'/>
<pointer-type-def type-id='9ffa4406' size-in-bits='64' id='4ac8b820'/>
<pointer-type-def type-id='650ab529' size-in-bits='64' id='eecade95'/>
<pointer-type-def type-id='b5d4ce2a' size-in-bits='64' id='69920cfc'/>
<pointer-type-def type-id='36b63ce2' size-in-bits='64' id='2dbbfc2c'/>
<pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760'/>
<pointer-type-def type-id='6e22d17f' size-in-bits='64' id='38d88b33'/>
<pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
<pointer-type-def type-id='20615684' size-in-bits='64' id='3a6f7979'/>
<pointer-type-def type-id='39adebeb' size-in-bits='64' id='2ae030af'/>
<pointer-type-def type-id='b4759ba4' size-in-bits='64' id='cc50364d'/>
<pointer-type-def type-id='6387d554' size-in-bits='64' id='e39cb292'/>
<pointer-type-def type-id='c691db9d' size-in-bits='64' id='e39cb293'/>
<pointer-type-def type-id='dc7f09df' size-in-bits='64' id='9ae432c3'/>
<pointer-type-def type-id='f9999860' size-in-bits='64' id='8eaf6146'/>
<pointer-type-def type-id='8333092b' size-in-bits='64' id='8eaf6147'/>
<pointer-type-def type-id='8434ebb3' size-in-bits='64' id='3abcfad7'/>
<pointer-type-def type-id='04f9f574' size-in-bits='64' id='9fcf76db'/>
<pointer-type-def type-id='c7fba849' size-in-bits='64' id='86cf1856'/>
<pointer-type-def type-id='3d997e39' size-in-bits='64' id='b357e3ed'/>
<pointer-type-def type-id='7b0bfc77' size-in-bits='64' id='e3a29dd0'/>
<pointer-type-def type-id='4711d217' size-in-bits='64' id='4c95b64b'/>
<pointer-type-def type-id='e4443f32' size-in-bits='64' id='aeaf3019'/>
<pointer-type-def type-id='68a5044e' size-in-bits='64' id='63f01ffd'/>
<pointer-type-def type-id='6b286fe5' size-in-bits='64' id='5214c7a1'/>
<pointer-type-def type-id='1d1f9951' size-in-bits='64' id='2ddada95'/>
<pointer-type-def type-id='22979394' size-in-bits='64' id='e7e0297e'/>
<pointer-type-def type-id='2facfde1' size-in-bits='64' id='9c6eb065'/>
<pointer-type-def type-id='56c89a2a' size-in-bits='64' id='a8a5fd1b'/>
<pointer-type-def type-id='882466f8' size-in-bits='64' id='e08d67fa'/>
<pointer-type-def type-id='c99cb8c0' size-in-bits='64' id='0e6be449'/>
<pointer-type-def type-id='42c0d8e4' size-in-bits='64' id='68a99571'/>
<pointer-type-def type-id='37d25d80' size-in-bits='64' id='4986416a'/>
<pointer-type-def type-id='ee19c342' size-in-bits='64' id='e93cd3b9'/>
<pointer-type-def type-id='b4be9011' size-in-bits='64' id='11a19125'/>
<pointer-type-def type-id='a4a53a23' size-in-bits='64' id='076e8db7'/>
<pointer-type-def type-id='9d5e66cf' size-in-bits='64' id='32e5d12e'/>
<pointer-type-def type-id='00160506' size-in-bits='64' id='35a55e41'/>
<pointer-type-def type-id='a55f5605' size-in-bits='64' id='67477530'/>
<pointer-type-def type-id='a2252bf7' size-in-bits='64' id='640a42db'/>
<pointer-type-def type-id='98f1707e' size-in-bits='64' id='5e7c0818'/>
<pointer-type-def type-id='0183a6eb' size-in-bits='64' id='49bb22aa'/>
<pointer-type-def type-id='4686927e' size-in-bits='64' id='137e5ae8'/>
<pointer-type-def type-id='ccfb2766' size-in-bits='64' id='9603bb5b'/>
<pointer-type-def type-id='861e32fa' size-in-bits='64' id='74802564'/>
<pointer-type-def type-id='0d0c17b0' size-in-bits='64' id='575c1e27'/>
<pointer-type-def type-id='e1bd03f0' size-in-bits='64' id='bf52da3a'/>
<pointer-type-def type-id='b3ca40e6' size-in-bits='64' id='647a1dd0'/>
<pointer-type-def type-id='e3a6a953' size-in-bits='64' id='c33d79d7'/>
<pointer-type-def type-id='a3208e82' size-in-bits='64' id='9902253c'/>
<pointer-type-def type-id='dcd54427' size-in-bits='64' id='3adc69f3'/>
<pointer-type-def type-id='ec21f267' size-in-bits='64' id='e532adcb'/>
<pointer-type-def type-id='3ce27c3e' size-in-bits='64' id='e36aabd0'/>
<pointer-type-def type-id='40cbaf1e' size-in-bits='64' id='d9b8767b'/>
<pointer-type-def type-id='9ecdf8ab' size-in-bits='64' id='b6843f67'/>
<pointer-type-def type-id='21cfff05' size-in-bits='64' id='d48eef74'/>
<pointer-type-def type-id='38b8c875' size-in-bits='64' id='36904da8'/>
<pointer-type-def type-id='4c003fcf' size-in-bits='64' id='c80fc5c3'/>
<pointer-type-def type-id='2c7d2650' size-in-bits='64' id='9706ea4f'/>
<pointer-type-def type-id='debffebd' size-in-bits='64' id='9bf067e1'/>
<pointer-type-def type-id='84e6b92a' size-in-bits='64' id='740b212c'/>
<pointer-type-def type-id='0abf8cb7' size-in-bits='64' id='28542b63'/>
<pointer-type-def type-id='3c3097b6' size-in-bits='64' id='93712e98'/>
<pointer-type-def type-id='8b98009c' size-in-bits='64' id='e1e7ed77'/>
<pointer-type-def type-id='2051cf66' size-in-bits='64' id='88e48b20'/>
<pointer-type-def type-id='03f328c8' size-in-bits='64' id='740efd7a'/>
<pointer-type-def type-id='af42fb80' size-in-bits='64' id='0e20102a'/>
<pointer-type-def type-id='6138093c' size-in-bits='64' id='eb418b46'/>
<pointer-type-def type-id='7fdb5eb5' size-in-bits='64' id='8c1eea69'/>
<pointer-type-def type-id='2f317f28' size-in-bits='64' id='18e22c42'/>
<pointer-type-def type-id='d313e716' size-in-bits='64' id='7242b3c0'/>
<pointer-type-def type-id='ca7b6654' size-in-bits='64' id='aee62206'/>
<pointer-type-def type-id='e48884fa' size-in-bits='64' id='4808b714'/>
<pointer-type-def type-id='8bf31f40' size-in-bits='64' id='2cd1d07a'/>
<pointer-type-def type-id='f781a3b4' size-in-bits='64' id='9daa7536'/>
<pointer-type-def type-id='440aad5a' size-in-bits='64' id='b8ad8bc4'/>
<pointer-type-def type-id='2c853bc4' size-in-bits='64' id='236db29e'/>
<pointer-type-def type-id='d9af0ee0' size-in-bits='64' id='ad39852a'/>
<pointer-type-def type-id='905ee734' size-in-bits='64' id='65a77196'/>
<pointer-type-def type-id='fed65faa' size-in-bits='64' id='7bacda74'/>
<pointer-type-def type-id='a60260bb' size-in-bits='64' id='a4ac4c57'/>
<pointer-type-def type-id='c70bbd6c' size-in-bits='64' id='0cce3076'/>
<pointer-type-def type-id='00838d74' size-in-bits='64' id='23ebbf6e'/>
<pointer-type-def type-id='4c0b0700' size-in-bits='64' id='6b307c0a'/>
<pointer-type-def type-id='d8942817' size-in-bits='64' id='4f4cd523'/>
<pointer-type-def type-id='a4af45c4' size-in-bits='64' id='faa33d2e'/>
<pointer-type-def type-id='ed3e47f3' size-in-bits='64' id='abd02167'/>
<pointer-type-def type-id='fe00c661' size-in-bits='64' id='6569fdf5'/>
<pointer-type-def type-id='660de45e' size-in-bits='64' id='d7d2cf70'/>
<pointer-type-def type-id='f047e089' size-in-bits='64' id='b7ecdacd'/>
<pointer-type-def type-id='859c8dde' size-in-bits='64' id='424c0308'/>
<pointer-type-def type-id='b056e99a' size-in-bits='64' id='ee599064'/>
<pointer-type-def type-id='4908761e' size-in-bits='64' id='c7cc1568'/>
<pointer-type-def type-id='7334becf' size-in-bits='64' id='0e8c8bab'/>
<pointer-type-def type-id='1e81da4d' size-in-bits='64' id='b978e2b9'/>
<pointer-type-def type-id='ee7a7013' size-in-bits='64' id='22db02ef'/>
<pointer-type-def type-id='92c22152' size-in-bits='64' id='5223302c'/>
<pointer-type-def type-id='0456405a' size-in-bits='64' id='b102c374'/>
<pointer-type-def type-id='75e99a14' size-in-bits='64' id='f11532de'/>
<pointer-type-def type-id='de8170a7' size-in-bits='64' id='c8c92c3b'/>
<pointer-type-def type-id='ae465915' size-in-bits='64' id='dd7f0db1'/>
<pointer-type-def type-id='9454ccc6' size-in-bits='64' id='a2538410'/>
<pointer-type-def type-id='30d40c82' size-in-bits='64' id='a949577c'/>
<pointer-type-def type-id='ab348f0f' size-in-bits='64' id='ba6523c3'/>
<pointer-type-def type-id='49f1f3ae' size-in-bits='64' id='51922db0'/>
<pointer-type-def type-id='bc82149c' size-in-bits='64' id='6259bfc6'/>
<pointer-type-def type-id='7a65b46c' size-in-bits='64' id='2f0d8516'/>
<pointer-type-def type-id='f6b98b28' size-in-bits='64' id='b72f30c2'/>
<pointer-type-def type-id='5938ae53' size-in-bits='64' id='bed2422f'/>
<pointer-type-def type-id='882c592a' size-in-bits='64' id='a2483de4'/>
<pointer-type-def type-id='064b6af6' size-in-bits='64' id='2419d080'/>
<pointer-type-def type-id='0366f50d' size-in-bits='64' id='e4fcccf9'/>
<pointer-type-def type-id='11209b58' size-in-bits='64' id='5226b792'/>
<pointer-type-def type-id='b444c3a9' size-in-bits='64' id='265e7775'/>
<pointer-type-def type-id='ec863879' size-in-bits='64' id='2d31bba5'/>
<pointer-type-def type-id='82bc74fa' size-in-bits='64' id='93134a4c'/>
<pointer-type-def type-id='9e9359aa' size-in-bits='64' id='02af22dc'/>
<pointer-type-def type-id='70b2c57a' size-in-bits='64' id='0b89cdec'/>
<pointer-type-def type-id='0612da6e' size-in-bits='64' id='6616a0b0'/>
<pointer-type-def type-id='6f46f3af' size-in-bits='64' id='cdf578eb'/>
<pointer-type-def type-id='7614efed' size-in-bits='64' id='98a0a6b1'/>
<pointer-type-def type-id='8ab98d90' size-in-bits='64' id='02434bf2'/>
<pointer-type-def type-id='ee3feece' size-in-bits='64' id='1e5e99d0'/>
<pointer-type-def type-id='d859cdec' size-in-bits='64' id='9a281a56'/>
<pointer-type-def type-id='84d4d7eb' size-in-bits='64' id='911a5ddf'/>
<pointer-type-def type-id='391b6f44' size-in-bits='64' id='6e355166'/>
<pointer-type-def type-id='15653e55' size-in-bits='64' id='24629379'/>
<pointer-type-def type-id='5bb17b87' size-in-bits='64' id='b8615fa3'/>
<pointer-type-def type-id='ff39c3c4' size-in-bits='64' id='715b8326'/>
<pointer-type-def type-id='b0374569' size-in-bits='64' id='a0cd7e35'/>
<pointer-type-def type-id='61978cc8' size-in-bits='64' id='bb069062'/>
<pointer-type-def type-id='754984cf' size-in-bits='64' id='fe4f323b'/>
<pointer-type-def type-id='3ea5711f' size-in-bits='64' id='843bca0b'/>
<pointer-type-def type-id='91204503' size-in-bits='64' id='a0ac48b7'/>
<pointer-type-def type-id='a51cbe07' size-in-bits='64' id='4e3bd9f3'/>
<pointer-type-def type-id='f7474df5' size-in-bits='64' id='36411d09'/>
<pointer-type-def type-id='7d0c1456' size-in-bits='64' id='a0eb2950'/>
<pointer-type-def type-id='9896d846' size-in-bits='64' id='3ab1c3c0'/>
<pointer-type-def type-id='f7474df6' size-in-bits='64' id='36411d0a'/>
<pointer-type-def type-id='ec412d15' size-in-bits='64' id='f2c47d29'/>
<pointer-type-def type-id='775d2121' size-in-bits='64' id='d560927d'/>
<pointer-type-def type-id='f6cbeb47' size-in-bits='64' id='8d42442b'/>
<pointer-type-def type-id='30b1af53' size-in-bits='64' id='ff9ef32f'/>
<pointer-type-def type-id='11580985' size-in-bits='64' id='b476e739'/>
<pointer-type-def type-id='e36e7839' size-in-bits='64' id='bee8eb3d'/>
<pointer-type-def type-id='3fce0bf6' size-in-bits='64' id='99db6998'/>
<pointer-type-def type-id='3229e9c2' size-in-bits='64' id='e1b1a764'/>
<pointer-type-def type-id='bea93343' size-in-bits='64' id='3aafc7d7'/>
<pointer-type-def type-id='723c9af4' size-in-bits='64' id='2eb4e1fe'/>
<pointer-type-def type-id='1f25a2c5' size-in-bits='64' id='00e9faf9'/>
<pointer-type-def type-id='5dc1b9f1' size-in-bits='64' id='efc7e4cd'/>
<pointer-type-def type-id='7d0c1457' size-in-bits='64' id='a0eb2951'/>
<pointer-type-def type-id='7d0c1458' size-in-bits='64' id='a0eb2952'/>
<pointer-type-def type-id='005be21e' size-in-bits='64' id='488dec98'/>
<pointer-type-def type-id='b663e04b' size-in-bits='64' id='f5993d3f'/>
<pointer-type-def type-id='d69b9e94' size-in-bits='64' id='7661e5d6'/>
<pointer-type-def type-id='cd21dc9a' size-in-bits='64' id='0e23c274'/>
<pointer-type-def type-id='6cf2bba6' size-in-bits='64' id='8f793578'/>
<pointer-type-def type-id='98e8b5f6' size-in-bits='64' id='8bc540d0'/>
<pointer-type-def type-id='c355f556' size-in-bits='64' id='c1988990'/>
<pointer-type-def type-id='f0230794' size-in-bits='64' id='ec4d8a16'/>
<pointer-type-def type-id='84137d37' size-in-bits='64' id='3e7ee39b'/>
<pointer-type-def type-id='7db00ead' size-in-bits='64' id='439e75e9'/>
<pointer-type-def type-id='a05e15f7' size-in-bits='64' id='cd41c8eb'/>
<pointer-type-def type-id='2950a48e' size-in-bits='64' id='9d108850'/>
<pointer-type-def type-id='070c3a3b' size-in-bits='64' id='726ec907'/>
<pointer-type-def type-id='ddf375a5' size-in-bits='64' id='6750ab81'/>
<pointer-type-def type-id='33c92fac' size-in-bits='64' id='a6ce3666'/>
<pointer-type-def type-id='f46b6938' size-in-bits='64' id='b1437a1a'/>
<pointer-type-def type-id='e37c9468' size-in-bits='64' id='25829a72'/>
<pointer-type-def type-id='7098d196' size-in-bits='64' id='65a7fb40'/>
<pointer-type-def type-id='fd2de86a' size-in-bits='64' id='97edd174'/>
<pointer-type-def type-id='1fd7a554' size-in-bits='64' id='5048751e'/>
<pointer-type-def type-id='1d6425f0' size-in-bits='64' id='cc6e29a2'/>
<pointer-type-def type-id='a5c75717' size-in-bits='64' id='4175e8db'/>
<pointer-type-def type-id='b92ca78d' size-in-bits='64' id='f04e0e39'/>
<pointer-type-def type-id='58738b14' size-in-bits='64' id='d0bff40e'/>
<pointer-type-def type-id='c6924b12' size-in-bits='64' id='4d5067bc'/>
<pointer-type-def type-id='01162cca' size-in-bits='64' id='0081eaf4'/>
<pointer-type-def type-id='525078e4' size-in-bits='64' id='4a151f6e'/>
<pointer-type-def type-id='62677493' size-in-bits='64' id='44376767'/>
<qualified-type-def type-id='e1e7ed77' const='yes' id='0f358224'/>
<pointer-type-def type-id='0f358224' size-in-bits='64' id='ff3bbc0a'/>
<pointer-type-def type-id='c580002b' size-in-bits='64' id='8beb9897'/>
<pointer-type-def type-id='e1e7ed77' size-in-bits='64' id='fd1aa967'/>
<pointer-type-def type-id='2c15db45' size-in-bits='64' id='2523e62e'/>
<pointer-type-def type-id='b777c6e7' size-in-bits='64' id='0c28ef33'/>
<pointer-type-def type-id='063092ef' size-in-bits='64' id='dcb99adb'/>
<pointer-type-def type-id='ef999388' size-in-bits='64' id='d8d583ca'/>
<pointer-type-def type-id='f705b2cf' size-in-bits='64' id='8885d63b'/>
<pointer-type-def type-id='2994e91c' size-in-bits='64' id='46a6562e'/>
<pointer-type-def type-id='5348d378' size-in-bits='64' id='5847eb42'/>
<pointer-type-def type-id='97c093c5' size-in-bits='64' id='51ba9a09'/>
<pointer-type-def type-id='baa16fa9' size-in-bits='64' id='e7c7ce8d'/>
<pointer-type-def type-id='e09057c2' size-in-bits='64' id='f73c5e9f'/>
<pointer-type-def type-id='a90a8211' size-in-bits='64' id='5510251c'/>
<pointer-type-def type-id='2bb43b83' size-in-bits='64' id='bc52c8c7'/>
<pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
<qualified-type-def type-id='c894953d' const='yes' id='4ab96a04'/>
<pointer-type-def type-id='4ab96a04' size-in-bits='64' id='cfe2266a'/>
<qualified-type-def type-id='1b5b00f7' const='yes' id='2462e5a7'/>
<pointer-type-def type-id='2462e5a7' size-in-bits='64' id='d4af5cf7'/>
<qualified-type-def type-id='20615684' const='yes' id='4e362fd4'/>
<pointer-type-def type-id='4e362fd4' size-in-bits='64' id='1d4d8cda'/>
<qualified-type-def type-id='7173943b' const='yes' id='6f62dceb'/>
<pointer-type-def type-id='6f62dceb' size-in-bits='64' id='19a183d3'/>
<qualified-type-def type-id='021bf8fc' const='yes' id='c11b508c'/>
<pointer-type-def type-id='c11b508c' size-in-bits='64' id='a3fff552'/>
<qualified-type-def type-id='c7fba849' const='yes' id='d155d199'/>
<pointer-type-def type-id='d155d199' size-in-bits='64' id='3d191cc9'/>
<qualified-type-def type-id='7b0bfc77' const='yes' id='ce436c27'/>
<pointer-type-def type-id='ce436c27' size-in-bits='64' id='c1231877'/>
<qualified-type-def type-id='c99cb8c0' const='yes' id='579c7fd0'/>
<pointer-type-def type-id='579c7fd0' size-in-bits='64' id='e55d768e'/>
<qualified-type-def type-id='42c0d8e4' const='yes' id='982492b4'/>
<pointer-type-def type-id='982492b4' size-in-bits='64' id='1f92ceba'/>
<qualified-type-def type-id='2a4f4e79' const='yes' id='996d8409'/>
<pointer-type-def type-id='996d8409' size-in-bits='64' id='aa670319'/>
<qualified-type-def type-id='a55f5605' const='yes' id='de51b0d5'/>
<pointer-type-def type-id='de51b0d5' size-in-bits='64' id='f999a16d'/>
<qualified-type-def type-id='df9dac12' const='yes' id='fa2e0f82'/>
<pointer-type-def type-id='fa2e0f82' size-in-bits='64' id='7e82a578'/>
<pointer-type-def type-id='d6ba57d0' size-in-bits='64' id='36c4d5ea'/>
<pointer-type-def type-id='1c204ada' size-in-bits='64' id='c5fb8284'/>
<pointer-type-def type-id='85c81684' size-in-bits='64' id='222a5b16'/>
<pointer-type-def type-id='d7730307' size-in-bits='64' id='dcfc015b'/>
<qualified-type-def type-id='27e6d720' const='yes' id='a6560990'/>
<pointer-type-def type-id='a6560990' size-in-bits='64' id='93714fce'/>
<qualified-type-def type-id='285e882a' const='yes' id='12dd095a'/>
<pointer-type-def type-id='12dd095a' size-in-bits='64' id='21f5db50'/>
<qualified-type-def type-id='46f9d28a' const='yes' id='c572e13a'/>
<pointer-type-def type-id='c572e13a' size-in-bits='64' id='e3d84c30'/>
<qualified-type-def type-id='0183a6eb' const='yes' id='7d824c9b'/>
<pointer-type-def type-id='7d824c9b' size-in-bits='64' id='451ebaa3'/>
<qualified-type-def type-id='b3b1f1a2' const='yes' id='200d53d2'/>
<pointer-type-def type-id='200d53d2' size-in-bits='64' id='6cfb2f68'/>
<qualified-type-def type-id='4de668ad' const='yes' id='8819367d'/>
<pointer-type-def type-id='8819367d' size-in-bits='64' id='96b08af5'/>
<pointer-type-def type-id='d5bf1fd8' size-in-bits='64' id='f9e25b4a'/>
<qualified-type-def type-id='ccfb2766' const='yes' id='4cab7e16'/>
<pointer-type-def type-id='4cab7e16' size-in-bits='64' id='edf7b874'/>
<qualified-type-def type-id='33f4dd3a' const='yes' id='3bd0c72a'/>
<pointer-type-def type-id='3bd0c72a' size-in-bits='64' id='29a94500'/>
<pointer-type-def type-id='29a94500' size-in-bits='64' id='bf77e11e'/>
<qualified-type-def type-id='0d0c17b0' const='yes' id='d5f96f20'/>
<pointer-type-def type-id='d5f96f20' size-in-bits='64' id='e1a9ccbe'/>
<qualified-type-def type-id='40cbaf1e' const='yes' id='caba786e'/>
<pointer-type-def type-id='caba786e' size-in-bits='64' id='678b530c'/>
<qualified-type-def type-id='21cfff05' const='yes' id='1bfa4c55'/>
<pointer-type-def type-id='1bfa4c55' size-in-bits='64' id='8a066bed'/>
<qualified-type-def type-id='83ebf54e' const='yes' id='608ee63e'/>
<pointer-type-def type-id='608ee63e' size-in-bits='64' id='14f4317c'/>
<pointer-type-def type-id='fbe69f84' size-in-bits='64' id='e19f5cfe'/>
<qualified-type-def type-id='38b8c875' const='yes' id='3fd3ba05'/>
<pointer-type-def type-id='3fd3ba05' size-in-bits='64' id='a94e17fd'/>
<qualified-type-def type-id='2c7d2650' const='yes' id='2d2ccfc0'/>
<pointer-type-def type-id='2d2ccfc0' size-in-bits='64' id='078b4d5e'/>
<qualified-type-def type-id='681a4590' const='yes' id='cb517b60'/>
<pointer-type-def type-id='cb517b60' size-in-bits='64' id='5b45157e'/>
<qualified-type-def type-id='8b98009c' const='yes' id='23d3f40c'/>
<pointer-type-def type-id='23d3f40c' size-in-bits='64' id='8ca957d2'/>
<qualified-type-def type-id='2c15db45' const='yes' id='fa6f2575'/>
<pointer-type-def type-id='fa6f2575' size-in-bits='64' id='9bf7d48d'/>
<qualified-type-def type-id='560b953a' const='yes' id='9f3f08ea'/>
<pointer-type-def type-id='9f3f08ea' size-in-bits='64' id='703ac640'/>
<qualified-type-def type-id='e09057c2' const='yes' id='f06326b2'/>
<pointer-type-def type-id='f06326b2' size-in-bits='64' id='0415c148'/>
<qualified-type-def type-id='a90a8211' const='yes' id='0bbc72c1'/>
<pointer-type-def type-id='0bbc72c1' size-in-bits='64' id='64a8e7f1'/>
<qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
<pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
<pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
<pointer-type-def type-id='6185fbaf' size-in-bits='64' id='cf07b25b'/>
<pointer-type-def type-id='823bdcb9' size-in-bits='64' id='5c63f02d'/>
<pointer-type-def type-id='981102b9' size-in-bits='64' id='f66ae8ed'/>
<pointer-type-def type-id='baa1ada9' size-in-bits='64' id='23391eb5'/>
<pointer-type-def type-id='7abef668' size-in-bits='64' id='636a8d02'/>
<pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
<qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
<pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
<qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
<pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
<qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
<pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
<pointer-type-def type-id='acca4014' size-in-bits='64' id='3c1ac496'/>
<pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
<pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
<pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
<pointer-type-def type-id='c4810fe5' size-in-bits='64' id='876ae089'/>
<pointer-type-def type-id='cc8eea78' size-in-bits='64' id='b34132e2'/>
<pointer-type-def type-id='5113b296' size-in-bits='64' id='70487b28'/>
<pointer-type-def type-id='5cd1f23b' size-in-bits='64' id='ba83cbff'/>
<pointer-type-def type-id='52017bb7' size-in-bits='64' id='f4cbab2b'/>
<pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
<pointer-type-def type-id='a1e853f6' size-in-bits='64' id='da11f058'/>
<pointer-type-def type-id='2a654568' size-in-bits='64' id='d591da4a'/>
<pointer-type-def type-id='ba5d4eb6' size-in-bits='64' id='efc677e0'/>
<pointer-type-def type-id='f76a37f3' size-in-bits='64' id='3839ee9f'/>
<pointer-type-def type-id='ce8664fb' size-in-bits='64' id='0ced1757'/>
<pointer-type-def type-id='32efe300' size-in-bits='64' id='17a94daa'/>
<pointer-type-def type-id='ce8664fc' size-in-bits='64' id='0ced1758'/>
<pointer-type-def type-id='1ce17e81' size-in-bits='64' id='ede02a45'/>
<pointer-type-def type-id='5e053ca2' size-in-bits='64' id='9cb8421c'/>
<pointer-type-def type-id='276427e1' size-in-bits='64' id='1db260e5'/>
<pointer-type-def type-id='f70c4de3' size-in-bits='64' id='dce5fb4f'/>
<pointer-type-def type-id='9159f2b1' size-in-bits='64' id='e88ac665'/>
<pointer-type-def type-id='79bae15d' size-in-bits='64' id='79212f41'/>
<pointer-type-def type-id='d6dc1efe' size-in-bits='64' id='da58bd08'/>
<pointer-type-def type-id='72acde87' size-in-bits='64' id='7ff3cb43'/>
<pointer-type-def type-id='d0c9b2ca' size-in-bits='64' id='01e24e94'/>
<pointer-type-def type-id='3bbecd24' size-in-bits='64' id='71ed6e66'/>
<pointer-type-def type-id='c439ffd7' size-in-bits='64' id='2388b74b'/>
<pointer-type-def type-id='37cebe67' size-in-bits='64' id='26a239fb'/>
<pointer-type-def type-id='d4943890' size-in-bits='64' id='43686202'/>
<pointer-type-def type-id='d2593c39' size-in-bits='64' id='8e5d2f4d'/>
<pointer-type-def type-id='7bbbfbb6' size-in-bits='64' id='6ac09660'/>
<pointer-type-def type-id='4b671fab' size-in-bits='64' id='67414ecf'/>
<pointer-type-def type-id='9657c370' size-in-bits='64' id='7fce050a'/>
<pointer-type-def type-id='da45b529' size-in-bits='64' id='c2c31675'/>
<pointer-type-def type-id='8bc44165' size-in-bits='64' id='5568dc79'/>
<pointer-type-def type-id='9640038f' size-in-bits='64' id='1a6ef543'/>
<pointer-type-def type-id='54330537' size-in-bits='64' id='988c646b'/>
<pointer-type-def type-id='0472c3c3' size-in-bits='64' id='e737246f'/>
<pointer-type-def type-id='3c70a0d7' size-in-bits='64' id='1c8b534b'/>
<pointer-type-def type-id='684389e3' size-in-bits='64' id='c6508f4f'/>
<pointer-type-def type-id='7027c2e6' size-in-bits='64' id='24fcfcb0'/>
<pointer-type-def type-id='38b7c675' size-in-bits='64' id='065ca1f9'/>
<pointer-type-def type-id='af73f647' size-in-bits='64' id='1ef7e83b'/>
<pointer-type-def type-id='e6014f7f' size-in-bits='64' id='5e681273'/>
<pointer-type-def type-id='4ab52eb1' size-in-bits='64' id='e4e1783d'/>
<pointer-type-def type-id='aed87fe7' size-in-bits='64' id='fe7803bb'/>
<pointer-type-def type-id='c886afc7' size-in-bits='64' id='41ea529b'/>
<pointer-type-def type-id='e7e11045' size-in-bits='64' id='8e6f2ec9'/>
<pointer-type-def type-id='7e5d8ca7' size-in-bits='64' id='9673d52b'/>
<pointer-type-def type-id='663c3a05' size-in-bits='64' id='9b1ed229'/>
<pointer-type-def type-id='c5b39b73' size-in-bits='64' id='9cf1a2df'/>
<pointer-type-def type-id='2bcb7950' size-in-bits='64' id='1ba5b662'/>
<pointer-type-def type-id='18669d12' size-in-bits='64' id='96a32464'/>
<pointer-type-def type-id='c1a6d733' size-in-bits='64' id='b033b35f'/>
<pointer-type-def type-id='696450b9' size-in-bits='64' id='8f68540d'/>
<pointer-type-def type-id='5eb8d9b5' size-in-bits='64' id='d5071719'/>
<pointer-type-def type-id='7b1baea6' size-in-bits='64' id='5f02f010'/>
<pointer-type-def type-id='decbc7e1' size-in-bits='64' id='1b8f554d'/>
<pointer-type-def type-id='95e7dfc3' size-in-bits='64' id='eb66f0e7'/>
<pointer-type-def type-id='2dc7b5e7' size-in-bits='64' id='a38daa3b'/>
<pointer-type-def type-id='8a8e0da3' size-in-bits='64' id='3c0d0ec7'/>
<pointer-type-def type-id='ca7c9ca0' size-in-bits='64' id='6fe8058a'/>
<pointer-type-def type-id='8f1d446b' size-in-bits='64' id='a80e4f37'/>
<pointer-type-def type-id='25cb9070' size-in-bits='64' id='ab59fd22'/>
<pointer-type-def type-id='619f5c64' size-in-bits='64' id='a4cc699e'/>
<pointer-type-def type-id='04fe2f88' size-in-bits='64' id='6f97907a'/>
<pointer-type-def type-id='79ce4648' size-in-bits='64' id='901b37ea'/>
<pointer-type-def type-id='8739ebeb' size-in-bits='64' id='bf804f57'/>
<pointer-type-def type-id='7983651d' size-in-bits='64' id='919c0809'/>
<pointer-type-def type-id='afe21689' size-in-bits='64' id='cf73ecfd'/>
<pointer-type-def type-id='6b475565' size-in-bits='64' id='8ab2bc69'/>
<pointer-type-def type-id='6f642759' size-in-bits='64' id='20d70a4d'/>
<pointer-type-def type-id='052d15b6' size-in-bits='64' id='3251d328'/>
<pointer-type-def type-id='0ae7bca6' size-in-bits='64' id='8b297e58'/>
<pointer-type-def type-id='08af4183' size-in-bits='64' id='111e0cf7'/>
<pointer-type-def type-id='9220d9b8' size-in-bits='64' id='225e1d12'/>
<pointer-type-def type-id='7e7f7905' size-in-bits='64' id='c9528519'/>
<pointer-type-def type-id='5cfe6371' size-in-bits='64' id='9bd0c35d'/>
<pointer-type-def type-id='188734e1' size-in-bits='64' id='3037c20d'/>
<pointer-type-def type-id='e4de173d' size-in-bits='64' id='94273f69'/>
<pointer-type-def type-id='f813a022' size-in-bits='64' id='fc41c334'/>
<pointer-type-def type-id='a2cecdfb' size-in-bits='64' id='17be2d07'/>
<pointer-type-def type-id='f27d29d8' size-in-bits='64' id='549ef0e2'/>
<pointer-type-def type-id='3c4d3a52' size-in-bits='64' id='edef4524'/>
<pointer-type-def type-id='3d1be84c' size-in-bits='64' id='84bc893e'/>
<pointer-type-def type-id='24863597' size-in-bits='64' id='271b0c9b'/>
<pointer-type-def type-id='927a8124' size-in-bits='64' id='9b550326'/>
<pointer-type-def type-id='22a35dd6' size-in-bits='64' id='a7067840'/>
<pointer-type-def type-id='05c90740' size-in-bits='64' id='24b210ca'/>
<pointer-type-def type-id='23fdf6d4' size-in-bits='64' id='8c0a3aae'/>
<pointer-type-def type-id='5c680b78' size-in-bits='64' id='67dc63ca'/>
<pointer-type-def type-id='60e372fe' size-in-bits='64' id='ffcd22f8'/>
<pointer-type-def type-id='50fafdce' size-in-bits='64' id='cfee4570'/>
<pointer-type-def type-id='63199c7a' size-in-bits='64' id='03176674'/>
<pointer-type-def type-id='4f7976db' size-in-bits='64' id='452d0567'/>
<pointer-type-def type-id='b044f0a0' size-in-bits='64' id='aea0924a'/>
<pointer-type-def type-id='6b738c05' size-in-bits='64' id='0ce87e21'/>
<pointer-type-def type-id='c0835ccb' size-in-bits='64' id='7931ceaf'/>
<pointer-type-def type-id='3b159bd3' size-in-bits='64' id='b0ce1c17'/>
<pointer-type-def type-id='faa53d97' size-in-bits='64' id='6b1bc5cb'/>
<pointer-type-def type-id='5fd83af3' size-in-bits='64' id='eb229bb7'/>
<pointer-type-def type-id='0a548839' size-in-bits='64' id='936d0c55'/>
<pointer-type-def type-id='7c0bed80' size-in-bits='64' id='d9a11812'/>
<pointer-type-def type-id='6ef052ee' size-in-bits='64' id='bb25ef60'/>
<pointer-type-def type-id='1feaa7d9' size-in-bits='64' id='56fab355'/>
<pointer-type-def type-id='ef7a5b4d' size-in-bits='64' id='a1fabd89'/>
<pointer-type-def type-id='a74bd22b' size-in-bits='64' id='469d87e7'/>
<pointer-type-def type-id='54659571' size-in-bits='64' id='7d2a9905'/>
<pointer-type-def type-id='df21bbe2' size-in-bits='64' id='a1b2acdc'/>
<pointer-type-def type-id='e5729746' size-in-bits='64' id='f19062c0'/>
<pointer-type-def type-id='cbbe84ff' size-in-bits='64' id='1a26713b'/>
<pointer-type-def type-id='be6a66f5' size-in-bits='64' id='30b78d09'/>
<pointer-type-def type-id='28bddd23' size-in-bits='64' id='3e6f352f'/>
<pointer-type-def type-id='f4130d51' size-in-bits='64' id='26b688c5'/>
<pointer-type-def type-id='d9c98718' size-in-bits='64' id='2dc4e7da'/>
<pointer-type-def type-id='e95bb126' size-in-bits='64' id='edd7aaa8'/>
<pointer-type-def type-id='5556d26e' size-in-bits='64' id='429451c0'/>
<pointer-type-def type-id='752658f0' size-in-bits='64' id='f33bb042'/>
<pointer-type-def type-id='67ad5bf2' size-in-bits='64' id='6c4a663c'/>
<pointer-type-def type-id='3ee572df' size-in-bits='64' id='ee59ff63'/>
<pointer-type-def type-id='e54cf413' size-in-bits='64' id='2359130f'/>
<pointer-type-def type-id='d2b54d49' size-in-bits='64' id='7cac6a5d'/>
<pointer-type-def type-id='89f2cba0' size-in-bits='64' id='e9d3f632'/>
<pointer-type-def type-id='c1841590' size-in-bits='64' id='9c12ed32'/>
<pointer-type-def type-id='11cc241c' size-in-bits='64' id='e0b43246'/>
<pointer-type-def type-id='572b4e1c' size-in-bits='64' id='29ada016'/>
<pointer-type-def type-id='230fdf38' size-in-bits='64' id='5004733a'/>
<pointer-type-def type-id='14d68138' size-in-bits='64' id='13f7ff5a'/>
<pointer-type-def type-id='811a681c' size-in-bits='64' id='ba548ebe'/>
<pointer-type-def type-id='da3d389d' size-in-bits='64' id='838562b1'/>
<pointer-type-def type-id='7c96188b' size-in-bits='64' id='d079ae67'/>
<pointer-type-def type-id='ece2e4a6' size-in-bits='64' id='e29fb758'/>
<pointer-type-def type-id='0f63ca43' size-in-bits='64' id='c9786047'/>
<pointer-type-def type-id='4614a45d' size-in-bits='64' id='e6d76be9'/>
<pointer-type-def type-id='fb28c027' size-in-bits='64' id='ec7ef46b'/>
<pointer-type-def type-id='fd7fd6ad' size-in-bits='64' id='c84052b9'/>
<pointer-type-def type-id='0c5fbcb5' size-in-bits='64' id='739b5701'/>
<pointer-type-def type-id='0df094d9' size-in-bits='64' id='81d09e1d'/>
<pointer-type-def type-id='b92f54ab' size-in-bits='64' id='eda3c627'/>
<pointer-type-def type-id='200cfa8c' size-in-bits='64' id='9de106fe'/>
<pointer-type-def type-id='a63fc78c' size-in-bits='64' id='0a8c33b6'/>
<pointer-type-def type-id='bfca445f' size-in-bits='64' id='95686413'/>
<pointer-type-def type-id='3fc747bf' size-in-bits='64' id='069394c3'/>
<pointer-type-def type-id='a0b65b8f' size-in-bits='64' id='1450bda3'/>
<pointer-type-def type-id='10293892' size-in-bits='64' id='0c0481bc'/>
<pointer-type-def type-id='298a1578' size-in-bits='64' id='463deb52'/>
<pointer-type-def type-id='1286b8aa' size-in-bits='64' id='b17133f4'/>
<pointer-type-def type-id='06c517b0' size-in-bits='64' id='3f37f172'/>
<pointer-type-def type-id='46b00071' size-in-bits='64' id='1e5f437d'/>
<pointer-type-def type-id='0bf048d6' size-in-bits='64' id='2adc6b48'/>
<pointer-type-def type-id='c5dfdef7' size-in-bits='64' id='592dc283'/>
<pointer-type-def type-id='ddc3826d' size-in-bits='64' id='1ed37579'/>
<pointer-type-def type-id='9511d6b2' size-in-bits='64' id='ebdc71bc'/>
<pointer-type-def type-id='698518c5' size-in-bits='64' id='61e70fa9'/>
<pointer-type-def type-id='e01e9c24' size-in-bits='64' id='898bb96e'/>
<pointer-type-def type-id='23161019' size-in-bits='64' id='0daa01ad'/>
<pointer-type-def type-id='03e09f3e' size-in-bits='64' id='40d4a310'/>
<pointer-type-def type-id='0e11d53e' size-in-bits='64' id='087d1398'/>
<pointer-type-def type-id='40654fda' size-in-bits='64' id='8e98e0b4'/>
<pointer-type-def type-id='11a53e42' size-in-bits='64' id='1828d46c'/>
<pointer-type-def type-id='d3bae053' size-in-bits='64' id='f82cfb8f'/>
<pointer-type-def type-id='db7d07ef' size-in-bits='64' id='f02a5e83'/>
<pointer-type-def type-id='0dda5f98' size-in-bits='64' id='c192576a'/>
<pointer-type-def type-id='e414e436' size-in-bits='64' id='3ed0f580'/>
<pointer-type-def type-id='d6f85ba3' size-in-bits='64' id='190daf3f'/>
<pointer-type-def type-id='85100c55' size-in-bits='64' id='d7821321'/>
<pointer-type-def type-id='9b634486' size-in-bits='64' id='7f416e11'/>
<pointer-type-def type-id='03e09f3f' size-in-bits='64' id='40d4a311'/>
<pointer-type-def type-id='b372f3e8' size-in-bits='64' id='3c6051d2'/>
<pointer-type-def type-id='5cd1f23c' size-in-bits='64' id='ba83cc00'/>
<pointer-type-def type-id='aa87abe8' size-in-bits='64' id='5f44bc32'/>
<pointer-type-def type-id='d113bec1' size-in-bits='64' id='d949736d'/>
<pointer-type-def type-id='a54fe78a' size-in-bits='64' id='0a0d0224'/>
<pointer-type-def type-id='c70fa2e8' size-in-bits='64' id='2e711a2a'/>
<pointer-type-def type-id='cd273bf4' size-in-bits='64' id='a9773836'/>
<pointer-type-def type-id='c22ef75f' size-in-bits='64' id='eeaf3a6b'/>
<pointer-type-def type-id='8852d0d2' size-in-bits='64' id='f4f5b664'/>
<pointer-type-def type-id='f32d9137' size-in-bits='64' id='2b4b8a7b'/>
<pointer-type-def type-id='34f54cfc' size-in-bits='64' id='125c0886'/>
<pointer-type-def type-id='c9398dec' size-in-bits='64' id='6eaecf9e'/>
<pointer-type-def type-id='de5ab175' size-in-bits='64' id='9cfad9b1'/>
<pointer-type-def type-id='9efbfb11' size-in-bits='64' id='b9b212f5'/>
<pointer-type-def type-id='9c0e1027' size-in-bits='64' id='d931b25b'/>
<pointer-type-def type-id='31091833' size-in-bits='64' id='89fa6c97'/>
<pointer-type-def type-id='ebb61e42' size-in-bits='64' id='406c9904'/>
<pointer-type-def type-id='2d737b33' size-in-bits='64' id='ad9a4b97'/>
<pointer-type-def type-id='8fc9eb55' size-in-bits='64' id='276d6b61'/>
<pointer-type-def type-id='dd42ab12' size-in-bits='64' id='dbff155c'/>
<pointer-type-def type-id='e891d6dc' size-in-bits='64' id='b0345fee'/>
<pointer-type-def type-id='8eaca964' size-in-bits='64' id='6c7db5fe'/>
<pointer-type-def type-id='0c319a47' size-in-bits='64' id='ccb77b5b'/>
<pointer-type-def type-id='02602b93' size-in-bits='64' id='e1bb9c57'/>
<pointer-type-def type-id='cf9d3016' size-in-bits='64' id='c15c3050'/>
<pointer-type-def type-id='a4dc031f' size-in-bits='64' id='1938e4f3'/>
<pointer-type-def type-id='add6e811' size-in-bits='64' id='84812415'/>
<pointer-type-def type-id='9b634487' size-in-bits='64' id='7f416e12'/>
<pointer-type-def type-id='5cd1f23d' size-in-bits='64' id='ba83cc01'/>
<pointer-type-def type-id='c70fa2e9' size-in-bits='64' id='2e711a2b'/>
<pointer-type-def type-id='0dce416c' size-in-bits='64' id='083848ee'/>
<pointer-type-def type-id='3cd5856e' size-in-bits='64' id='be629148'/>
<pointer-type-def type-id='9b634488' size-in-bits='64' id='7f416e10'/>
<pointer-type-def type-id='276427e2' size-in-bits='64' id='1db260e6'/>
<pointer-type-def type-id='043b0a89' size-in-bits='64' id='b8906af5'/>
<pointer-type-def type-id='ca66ad82' size-in-bits='64' id='1ba0c1cc'/>
<pointer-type-def type-id='eaf79792' size-in-bits='64' id='4946bad4'/>
<pointer-type-def type-id='7995833c' size-in-bits='64' id='8eb819a6'/>
<pointer-type-def type-id='cc8eea79' size-in-bits='64' id='b34132e3'/>
<pointer-type-def type-id='7a673764' size-in-bits='64' id='4e8e6126'/>
<pointer-type-def type-id='698518c6' size-in-bits='64' id='61e70faa'/>
<pointer-type-def type-id='f5e9fff7' size-in-bits='64' id='5c24dd63'/>
<pointer-type-def type-id='d8097ee5' size-in-bits='64' id='97310279'/>
<pointer-type-def type-id='9efbfb12' size-in-bits='64' id='b9b212f6'/>
<pointer-type-def type-id='cf38c5cb' size-in-bits='64' id='072865f7'/>
<pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
<pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
<pointer-type-def type-id='9f0eb6d2' size-in-bits='64' id='eddee094'/>
<pointer-type-def type-id='12b0613f' size-in-bits='64' id='b5f773cb'/>
<pointer-type-def type-id='66cc1d37' size-in-bits='64' id='6ae0a2cb'/>
<pointer-type-def type-id='18b29e8a' size-in-bits='64' id='db4d3df4'/>
<pointer-type-def type-id='57723203' size-in-bits='64' id='0f33e9b7'/>
<pointer-type-def type-id='3d07da70' size-in-bits='64' id='e077190a'/>
<pointer-type-def type-id='3e75fd35' size-in-bits='64' id='6cb71b71'/>
<pointer-type-def type-id='b77bdc37' size-in-bits='64' id='2363ae2b'/>
<pointer-type-def type-id='3a5cc6f4' size-in-bits='64' id='9ed982c6'/>
<pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
<pointer-type-def type-id='f6f4a6a9' size-in-bits='64' id='1c20f7e5'/>
<pointer-type-def type-id='e69c1394' size-in-bits='64' id='4a84e7de'/>
<pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
<pointer-type-def type-id='0d871a55' size-in-bits='64' id='9a852ad9'/>
<pointer-type-def type-id='609191f2' size-in-bits='64' id='76794904'/>
<pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
<pointer-type-def type-id='afb1917e' size-in-bits='64' id='0cfacb48'/>
<pointer-type-def type-id='acf2e242' size-in-bits='64' id='a769026c'/>
<pointer-type-def type-id='01d29dcd' size-in-bits='64' id='96c98a01'/>
<pointer-type-def type-id='b2e0cb7b' size-in-bits='64' id='127261c7'/>
<pointer-type-def type-id='f1eab19f' size-in-bits='64' id='b8ebb383'/>
<pointer-type-def type-id='4e1213ff' size-in-bits='64' id='e0602613'/>
<pointer-type-def type-id='cd5d79f4' size-in-bits='64' id='5ad9edb6'/>
<pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
<class-decl name='_IO_codecvt' is-struct='yes' is-declaration-only='yes' id='a4036571'/>
<class-decl name='_IO_marker' is-struct='yes' is-declaration-only='yes' id='010ae0b9'/>
<class-decl name='_IO_wide_data' is-struct='yes' is-declaration-only='yes' id='79bd3751'/>
<class-decl name='c10l_capsule' is-struct='yes' is-declaration-only='yes' id='2c38ce21'/>
<class-decl name='c10l_error' is-struct='yes' is-declaration-only='yes' id='b2db9890'/>
<class-decl name='c10l_event' is-struct='yes' is-declaration-only='yes' id='e728a5f2'/>
<class-decl name='c10l_future' is-struct='yes' is-declaration-only='yes' id='fc9a1a5d'/>
<class-decl name='c10l_generator' is-struct='yes' is-declaration-only='yes' id='50ec6d1b'/>
<class-decl name='c10l_group' is-struct='yes' is-declaration-only='yes' id='9ed1a8f9'/>
<class-decl name='c10l_hook' is-struct='yes' is-declaration-only='yes' id='71867d01'/>
<class-decl name='c10l_node' is-struct='yes' is-declaration-only='yes' id='a6d19ff2'/>
<class-decl name='c10l_op' is-struct='yes' is-declaration-only='yes' id='3481ca81'/>
<class-decl name='c10l_pool' is-struct='yes' is-declaration-only='yes' id='b79196ac'/>
<class-decl name='c10l_profile' is-struct='yes' is-declaration-only='yes' id='5d3fc6eb'/>
<class-decl name='c10l_registration' is-struct='yes' is-declaration-only='yes' id='3b60c2ef'/>
<class-decl name='c10l_safetensors' is-struct='yes' is-declaration-only='yes' id='38ed7f5b'/>
<class-decl name='c10l_snapshot' is-struct='yes' is-declaration-only='yes' id='68b48ffa'/>
<class-decl name='c10l_string' is-struct='yes' is-declaration-only='yes' id='2cd2b237'/>
<class-decl name='c10l_tensor' is-struct='yes' is-declaration-only='yes' id='9345895f'/>
<class-decl name='c10l_tensor_list' is-struct='yes' is-declaration-only='yes' id='8ffecd48'/>
<class-decl name='c10l_weak' is-struct='yes' is-declaration-only='yes' id='5b61ccc6'/>
<type-decl name='variadic parameter type' id='2c1145c5'/>
<type-decl name='void' id='48b5725f'/>
<var-decl name='c10l_abs_type' type-id='18e22c42' elf-symbol-id='c10l_abs_type'/>
<var-decl name='c10l_abs__type' type-id='988c646b' elf-symbol-id='c10l_abs__type'/>
<var-decl name='c10l_abs_out_type' type-id='065ca1f9' elf-symbol-id='c10l_abs_out_type'/>
<var-decl name='c10l_acos_type' type-id='18e22c42' elf-symbol-id='c10l_acos_type'/>
<var-decl name='c10l_acos__type' type-id='988c646b' elf-symbol-id='c10l_acos__type'/>
<var-decl name='c10l_acos_out_type' type-id='065ca1f9' elf-symbol-id='c10l_acos_out_type'/>
<var-decl name='c10l_adam_step__type' type-id='1b8f554d' elf-symbol-id='c10l_adam_step__type'/>
<var-decl name='c10l_adam_step_with__type' type-id='b033b35f' elf-symbol-id='c10l_adam_step_with__type'/>
<var-decl name='c10l_adaptive_avg_pool2d_type' type-id='02af22dc' elf-symbol-id='c10l_adaptive_avg_pool2d_type'/>
<var-decl name='c10l_adaptive_avg_pool2d_backward_type' type-id='02af22dc' elf-symbol-id='c10l_adaptive_avg_pool2d_backward_type'/>
<var-decl name='c10l_adaptive_avg_pool2d_uneven_type' type-id='02af22dc' elf-symbol-id='c10l_adaptive_avg_pool2d_uneven_type'/>
<var-decl name='c10l_add_type' type-id='b8ad8bc4' elf-symbol-id='c10l_add_type'/>
<var-decl name='c10l_add__type' type-id='065ca1f9' elf-symbol-id='c10l_add__type'/>
<var-decl name='c10l_add_alpha_type' type-id='424c0308' elf-symbol-id='c10l_add_alpha_type'/>
<var-decl name='c10l_add_alpha__type' type-id='cf73ecfd' elf-symbol-id='c10l_add_alpha__type'/>
<var-decl name='c10l_add_alpha_out_type' type-id='eb66f0e7' elf-symbol-id='c10l_add_alpha_out_type'/>
<var-decl name='c10l_add_clamp_type' type-id='ee599064' elf-symbol-id='c10l_add_clamp_type'/>
<var-decl name='c10l_add_clamp__type' type-id='8ab2bc69' elf-symbol-id='c10l_add_clamp__type'/>
<var-decl name='c10l_add_clamp_alpha_type' type-id='c7cc1568' elf-symbol-id='c10l_add_clamp_alpha_type'/>
<var-decl name='c10l_add_clamp_alpha__type' type-id='20d70a4d' elf-symbol-id='c10l_add_clamp_alpha__type'/>
<var-decl name='c10l_add_clamp_alpha_out_type' type-id='3c0d0ec7' elf-symbol-id='c10l_add_clamp_alpha_out_type'/>
<var-decl name='c10l_add_clamp_out_type' type-id='a38daa3b' elf-symbol-id='c10l_add_clamp_out_type'/>
<var-decl name='c10l_add_out_type' type-id='41ea529b' elf-symbol-id='c10l_add_out_type'/>
<var-decl name='c10l_add_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_add_scalar_type'/>
<var-decl name='c10l_add_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_add_scalar__type'/>
<var-decl name='c10l_addcdiv_type' type-id='ad39852a' elf-symbol-id='c10l_addcdiv_type'/>
<var-decl name='c10l_addcdiv__type' type-id='41ea529b' elf-symbol-id='c10l_addcdiv__type'/>
<var-decl name='c10l_addcdiv_out_type' type-id='9b1ed229' elf-symbol-id='c10l_addcdiv_out_type'/>
<var-decl name='c10l_addcdiv_value_type' type-id='23ebbf6e' elf-symbol-id='c10l_addcdiv_value_type'/>
<var-decl name='c10l_addcdiv_value__type' type-id='eb66f0e7' elf-symbol-id='c10l_addcdiv_value__type'/>
<var-decl name='c10l_addcdiv_value_out_type' type-id='8f68540d' elf-symbol-id='c10l_addcdiv_value_out_type'/>
<var-decl name='c10l_addcmul_type' type-id='ad39852a' elf-symbol-id='c10l_addcmul_type'/>
<var-decl name='c10l_addcmul__type' type-id='41ea529b' elf-symbol-id='c10l_addcmul__type'/>
<var-decl name='c10l_addcmul_out_type' type-id='9b1ed229' elf-symbol-id='c10l_addcmul_out_type'/>
<var-decl name='c10l_addcmul_value_type' type-id='23ebbf6e' elf-symbol-id='c10l_addcmul_value_type'/>
<var-decl name='c10l_addcmul_value__type' type-id='eb66f0e7' elf-symbol-id='c10l_addcmul_value__type'/>
<var-decl name='c10l_addcmul_value_out_type' type-id='8f68540d' elf-symbol-id='c10l_addcmul_value_out_type'/>
<var-decl name='c10l_addmm_type' type-id='ad39852a' elf-symbol-id='c10l_addmm_type'/>
<var-decl name='c10l_addmm__type' type-id='41ea529b' elf-symbol-id='c10l_addmm__type'/>
<var-decl name='c10l_addmm_out_type' type-id='9b1ed229' elf-symbol-id='c10l_addmm_out_type'/>
<var-decl name='c10l_addmm_scaled_type' type-id='6b307c0a' elf-symbol-id='c10l_addmm_scaled_type'/>
<var-decl name='c10l_addmm_scaled__type' type-id='a38daa3b' elf-symbol-id='c10l_addmm_scaled__type'/>
<var-decl name='c10l_addmm_scaled_out_type' type-id='d5071719' elf-symbol-id='c10l_addmm_scaled_out_type'/>
<var-decl name='c10l_all_type' type-id='18e22c42' elf-symbol-id='c10l_all_type'/>
<var-decl name='c10l_all_dims_type' type-id='0b89cdec' elf-symbol-id='c10l_all_dims_type'/>
<var-decl name='c10l_all_dims_out_type' type-id='3037c20d' elf-symbol-id='c10l_all_dims_out_type'/>
<var-decl name='c10l_all_gather_type' type-id='26a239fb' elf-symbol-id='c10l_all_gather_type'/>
<var-decl name='c10l_all_out_type' type-id='065ca1f9' elf-symbol-id='c10l_all_out_type'/>
<var-decl name='c10l_all_reduce_type' type-id='6ac09660' elf-symbol-id='c10l_all_reduce_type'/>
<var-decl name='c10l_all_reduce_quantized_type' type-id='67414ecf' elf-symbol-id='c10l_all_reduce_quantized_type'/>
<var-decl name='c10l_allclose_type' type-id='271b0c9b' elf-symbol-id='c10l_allclose_type'/>
<var-decl name='c10l_amax_type' type-id='18e22c42' elf-symbol-id='c10l_amax_type'/>
<var-decl name='c10l_amax_dims_type' type-id='0b89cdec' elf-symbol-id='c10l_amax_dims_type'/>
<var-decl name='c10l_amax_dims_out_type' type-id='3037c20d' elf-symbol-id='c10l_amax_dims_out_type'/>
<var-decl name='c10l_amax_out_type' type-id='065ca1f9' elf-symbol-id='c10l_amax_out_type'/>
<var-decl name='c10l_amin_type' type-id='18e22c42' elf-symbol-id='c10l_amin_type'/>
<var-decl name='c10l_amin_dims_type' type-id='0b89cdec' elf-symbol-id='c10l_amin_dims_type'/>
<var-decl name='c10l_amin_dims_out_type' type-id='3037c20d' elf-symbol-id='c10l_amin_dims_out_type'/>
<var-decl name='c10l_amin_out_type' type-id='065ca1f9' elf-symbol-id='c10l_amin_out_type'/>
<var-decl name='c10l_any_type' type-id='18e22c42' elf-symbol-id='c10l_any_type'/>
<var-decl name='c10l_any_dims_type' type-id='0b89cdec' elf-symbol-id='c10l_any_dims_type'/>
<var-decl name='c10l_any_dims_out_type' type-id='3037c20d' elf-symbol-id='c10l_any_dims_out_type'/>
<var-decl name='c10l_any_out_type' type-id='065ca1f9' elf-symbol-id='c10l_any_out_type'/>
<var-decl name='c10l_arange_type' type-id='c1988990' elf-symbol-id='c10l_arange_type'/>
<var-decl name='c10l_arange_out_type' type-id='eb229bb7' elf-symbol-id='c10l_arange_out_type'/>
<var-decl name='c10l_arange_with_type' type-id='ec4d8a16' elf-symbol-id='c10l_arange_with_type'/>
<var-decl name='c10l_arange_with_out_type' type-id='936d0c55' elf-symbol-id='c10l_arange_with_out_type'/>
<var-decl name='c10l_argmax_type' type-id='18e22c42' elf-symbol-id='c10l_argmax_type'/>
<var-decl name='c10l_argmax_dim_type' type-id='2d31bba5' elf-symbol-id='c10l_argmax_dim_type'/>
<var-decl name='c10l_argmax_dim_out_type' type-id='225e1d12' elf-symbol-id='c10l_argmax_dim_out_type'/>
<var-decl name='c10l_argmax_out_type' type-id='065ca1f9' elf-symbol-id='c10l_argmax_out_type'/>
<var-decl name='c10l_argmin_type' type-id='18e22c42' elf-symbol-id='c10l_argmin_type'/>
<var-decl name='c10l_argmin_dim_type' type-id='2d31bba5' elf-symbol-id='c10l_argmin_dim_type'/>
<var-decl name='c10l_argmin_dim_out_type' type-id='225e1d12' elf-symbol-id='c10l_argmin_dim_out_type'/>
<var-decl name='c10l_argmin_out_type' type-id='065ca1f9' elf-symbol-id='c10l_argmin_out_type'/>
<var-decl name='c10l_argsort_type' type-id='18e22c42' elf-symbol-id='c10l_argsort_type'/>
<var-decl name='c10l_argsort_dim_type' type-id='f2c47d29' elf-symbol-id='c10l_argsort_dim_type'/>
<var-decl name='c10l_as_strided_type' type-id='24629379' elf-symbol-id='c10l_as_strided_type'/>
<var-decl name='c10l_asin_type' type-id='18e22c42' elf-symbol-id='c10l_asin_type'/>
<var-decl name='c10l_asin__type' type-id='988c646b' elf-symbol-id='c10l_asin__type'/>
<var-decl name='c10l_asin_out_type' type-id='065ca1f9' elf-symbol-id='c10l_asin_out_type'/>
<var-decl name='c10l_atan_type' type-id='18e22c42' elf-symbol-id='c10l_atan_type'/>
<var-decl name='c10l_atan2_type' type-id='b8ad8bc4' elf-symbol-id='c10l_atan2_type'/>
<var-decl name='c10l_atan2__type' type-id='065ca1f9' elf-symbol-id='c10l_atan2__type'/>
<var-decl name='c10l_atan2_out_type' type-id='41ea529b' elf-symbol-id='c10l_atan2_out_type'/>
<var-decl name='c10l_atan__type' type-id='988c646b' elf-symbol-id='c10l_atan__type'/>
<var-decl name='c10l_atan_out_type' type-id='065ca1f9' elf-symbol-id='c10l_atan_out_type'/>
<var-decl name='c10l_avg_pool2d_type' type-id='02af22dc' elf-symbol-id='c10l_avg_pool2d_type'/>
<var-decl name='c10l_avg_pool2d_backward_type' type-id='a0cd7e35' elf-symbol-id='c10l_avg_pool2d_backward_type'/>
<var-decl name='c10l_avg_pool2d_out_type' type-id='9bd0c35d' elf-symbol-id='c10l_avg_pool2d_out_type'/>
<var-decl name='c10l_avg_pool2d_with_type' type-id='b8615fa3' elf-symbol-id='c10l_avg_pool2d_with_type'/>
<var-decl name='c10l_avg_pool2d_with_out_type' type-id='549ef0e2' elf-symbol-id='c10l_avg_pool2d_with_out_type'/>
<var-decl name='c10l_backward_type' type-id='988c646b' elf-symbol-id='c10l_backward_type'/>
<var-decl name='c10l_backward_with_type' type-id='1a6ef543' elf-symbol-id='c10l_backward_with_type'/>
<var-decl name='c10l_barrier_type' type-id='2388b74b' elf-symbol-id='c10l_barrier_type'/>
<var-decl name='c10l_batch_norm_type' type-id='65a77196' elf-symbol-id='c10l_batch_norm_type'/>
<var-decl name='c10l_below_autograd_begin_type' type-id='0838a534' elf-symbol-id='c10l_below_autograd_begin_type'/>
<var-decl name='c10l_below_inplace_or_view_begin_type' type-id='0838a534' elf-symbol-id='c10l_below_inplace_or_view_begin_type'/>
<var-decl name='c10l_bernoulli_type' type-id='18e22c42' elf-symbol-id='c10l_bernoulli_type'/>
<var-decl name='c10l_bernoulli_each_type' type-id='236db29e' elf-symbol-id='c10l_bernoulli_each_type'/>
<var-decl name='c10l_bernoulli_each__type' type-id='e4e1783d' elf-symbol-id='c10l_bernoulli_each__type'/>
<var-decl name='c10l_bernoulli_each_out_type' type-id='9673d52b' elf-symbol-id='c10l_bernoulli_each_out_type'/>
<var-decl name='c10l_bernoulli_out_type' type-id='065ca1f9' elf-symbol-id='c10l_bernoulli_out_type'/>
<var-decl name='c10l_bernoulli_p_type' type-id='a0ac48b7' elf-symbol-id='c10l_bernoulli_p_type'/>
<var-decl name='c10l_bernoulli_p__type' type-id='6c4a663c' elf-symbol-id='c10l_bernoulli_p__type'/>
<var-decl name='c10l_bernoulli_p_out_type' type-id='84bc893e' elf-symbol-id='c10l_bernoulli_p_out_type'/>
<var-decl name='c10l_bernoulli_with_type' type-id='7242b3c0' elf-symbol-id='c10l_bernoulli_with_type'/>
<var-decl name='c10l_bernoulli_with_out_type' type-id='e4e1783d' elf-symbol-id='c10l_bernoulli_with_out_type'/>
<var-decl name='c10l_binary_cross_entropy_with_logits_type' type-id='b8ad8bc4' elf-symbol-id='c10l_binary_cross_entropy_with_logits_type'/>
<var-decl name='c10l_binary_cross_entropy_with_logits_with_type' type-id='4f4cd523' elf-symbol-id='c10l_binary_cross_entropy_with_logits_with_type'/>
<var-decl name='c10l_bincount_type' type-id='18e22c42' elf-symbol-id='c10l_bincount_type'/>
<var-decl name='c10l_bincount_sized_type' type-id='ba6523c3' elf-symbol-id='c10l_bincount_sized_type'/>
<var-decl name='c10l_bincount_with_type' type-id='ba6523c3' elf-symbol-id='c10l_bincount_with_type'/>
<var-decl name='c10l_bitwise_and_type' type-id='b8ad8bc4' elf-symbol-id='c10l_bitwise_and_type'/>
<var-decl name='c10l_bitwise_and__type' type-id='065ca1f9' elf-symbol-id='c10l_bitwise_and__type'/>
<var-decl name='c10l_bitwise_and_out_type' type-id='41ea529b' elf-symbol-id='c10l_bitwise_and_out_type'/>
<var-decl name='c10l_bitwise_and_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_bitwise_and_scalar_type'/>
<var-decl name='c10l_bitwise_and_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_bitwise_and_scalar__type'/>
<var-decl name='c10l_bitwise_left_shift_type' type-id='b8ad8bc4' elf-symbol-id='c10l_bitwise_left_shift_type'/>
<var-decl name='c10l_bitwise_left_shift__type' type-id='065ca1f9' elf-symbol-id='c10l_bitwise_left_shift__type'/>
<var-decl name='c10l_bitwise_left_shift_out_type' type-id='41ea529b' elf-symbol-id='c10l_bitwise_left_shift_out_type'/>
<var-decl name='c10l_bitwise_left_shift_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_bitwise_left_shift_scalar_type'/>
<var-decl name='c10l_bitwise_left_shift_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_bitwise_left_shift_scalar__type'/>
<var-decl name='c10l_bitwise_not_type' type-id='18e22c42' elf-symbol-id='c10l_bitwise_not_type'/>
<var-decl name='c10l_bitwise_not__type' type-id='988c646b' elf-symbol-id='c10l_bitwise_not__type'/>
<var-decl name='c10l_bitwise_not_out_type' type-id='065ca1f9' elf-symbol-id='c10l_bitwise_not_out_type'/>
<var-decl name='c10l_bitwise_or_type' type-id='b8ad8bc4' elf-symbol-id='c10l_bitwise_or_type'/>
<var-decl name='c10l_bitwise_or__type' type-id='065ca1f9' elf-symbol-id='c10l_bitwise_or__type'/>
<var-decl name='c10l_bitwise_or_out_type' type-id='41ea529b' elf-symbol-id='c10l_bitwise_or_out_type'/>
<var-decl name='c10l_bitwise_or_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_bitwise_or_scalar_type'/>
<var-decl name='c10l_bitwise_or_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_bitwise_or_scalar__type'/>
<var-decl name='c10l_bitwise_right_shift_type' type-id='b8ad8bc4' elf-symbol-id='c10l_bitwise_right_shift_type'/>
<var-decl name='c10l_bitwise_right_shift__type' type-id='065ca1f9' elf-symbol-id='c10l_bitwise_right_shift__type'/>
<var-decl name='c10l_bitwise_right_shift_out_type' type-id='41ea529b' elf-symbol-id='c10l_bitwise_right_shift_out_type'/>
<var-decl name='c10l_bitwise_right_shift_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_bitwise_right_shift_scalar_type'/>
<var-decl name='c10l_bitwise_right_shift_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_bitwise_right_shift_scalar__type'/>
<var-decl name='c10l_bitwise_xor_type' type-id='b8ad8bc4' elf-symbol-id='c10l_bitwise_xor_type'/>
<var-decl name='c10l_bitwise_xor__type' type-id='065ca1f9' elf-symbol-id='c10l_bitwise_xor__type'/>
<var-decl name='c10l_bitwise_xor_out_type' type-id='41ea529b' elf-symbol-id='c10l_bitwise_xor_out_type'/>
<var-decl name='c10l_bitwise_xor_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_bitwise_xor_scalar_type'/>
<var-decl name='c10l_bitwise_xor_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_bitwise_xor_scalar__type'/>
<var-decl name='c10l_bmm_type' type-id='b8ad8bc4' elf-symbol-id='c10l_bmm_type'/>
<var-decl name='c10l_bmm_out_type' type-id='41ea529b' elf-symbol-id='c10l_bmm_out_type'/>
<var-decl name='c10l_broadcast_type' type-id='6ac09660' elf-symbol-id='c10l_broadcast_type'/>
<var-decl name='c10l_broadcast_to_type' type-id='02af22dc' elf-symbol-id='c10l_broadcast_to_type'/>
<var-decl name='c10l_can_cast_type' type-id='69920cfc' elf-symbol-id='c10l_can_cast_type'/>
<var-decl name='c10l_capsule_new_type' type-id='2ae030af' elf-symbol-id='c10l_capsule_new_type'/>
<var-decl name='c10l_capsule_pointer_type' type-id='127261c7' elf-symbol-id='c10l_capsule_pointer_type'/>
<var-decl name='c10l_cat_type' type-id='8c1eea69' elf-symbol-id='c10l_cat_type'/>
<var-decl name='c10l_cat_out_type' type-id='24fcfcb0' elf-symbol-id='c10l_cat_out_type'/>
<var-decl name='c10l_cdist_type' type-id='b8ad8bc4' elf-symbol-id='c10l_cdist_type'/>
<var-decl name='c10l_cdist_backward_type' type-id='6569fdf5' elf-symbol-id='c10l_cdist_backward_type'/>
<var-decl name='c10l_cdist_with_type' type-id='a2538410' elf-symbol-id='c10l_cdist_with_type'/>
<var-decl name='c10l_ceil_type' type-id='18e22c42' elf-symbol-id='c10l_ceil_type'/>
<var-decl name='c10l_ceil__type' type-id='988c646b' elf-symbol-id='c10l_ceil__type'/>
<var-decl name='c10l_ceil_out_type' type-id='065ca1f9' elf-symbol-id='c10l_ceil_out_type'/>
<var-decl name='c10l_chunk_type' type-id='51ba9a09' elf-symbol-id='c10l_chunk_type'/>
<var-decl name='c10l_clamp_type' type-id='b72f30c2' elf-symbol-id='c10l_clamp_type'/>
<var-decl name='c10l_clamp__type' type-id='6b1bc5cb' elf-symbol-id='c10l_clamp__type'/>
<var-decl name='c10l_clamp_out_type' type-id='8ab2bc69' elf-symbol-id='c10l_clamp_out_type'/>
<var-decl name='c10l_clamp_tensors_type' type-id='ad39852a' elf-symbol-id='c10l_clamp_tensors_type'/>
<var-decl name='c10l_clamp_tensors__type' type-id='41ea529b' elf-symbol-id='c10l_clamp_tensors__type'/>
<var-decl name='c10l_clamp_tensors_out_type' type-id='9b1ed229' elf-symbol-id='c10l_clamp_tensors_out_type'/>
<var-decl name='c10l_clear_error_type' type-id='953b12f8' elf-symbol-id='c10l_clear_error_type'/>
<var-decl name='c10l_clone_type' type-id='18e22c42' elf-symbol-id='c10l_clone_type'/>
<var-decl name='c10l_complex_type' type-id='b8ad8bc4' elf-symbol-id='c10l_complex_type'/>
<var-decl name='c10l_complex_out_type' type-id='41ea529b' elf-symbol-id='c10l_complex_out_type'/>
<var-decl name='c10l_conj_type' type-id='18e22c42' elf-symbol-id='c10l_conj_type'/>
<var-decl name='c10l_conj_physical_type' type-id='18e22c42' elf-symbol-id='c10l_conj_physical_type'/>
<var-decl name='c10l_conj_physical__type' type-id='988c646b' elf-symbol-id='c10l_conj_physical__type'/>
<var-decl name='c10l_conj_physical_out_type' type-id='065ca1f9' elf-symbol-id='c10l_conj_physical_out_type'/>
<var-decl name='c10l_contiguous_type' type-id='18e22c42' elf-symbol-id='c10l_contiguous_type'/>
<var-decl name='c10l_conv1d_type' type-id='b8ad8bc4' elf-symbol-id='c10l_conv1d_type'/>
<var-decl name='c10l_conv1d_padding_type' type-id='faa33d2e' elf-symbol-id='c10l_conv1d_padding_type'/>
<var-decl name='c10l_conv1d_with_type' type-id='abd02167' elf-symbol-id='c10l_conv1d_with_type'/>
<var-decl name='c10l_conv2d_type' type-id='b8ad8bc4' elf-symbol-id='c10l_conv2d_type'/>
<var-decl name='c10l_conv2d_backward_input_type' type-id='c8c92c3b' elf-symbol-id='c10l_conv2d_backward_input_type'/>
<var-decl name='c10l_conv2d_backward_weight_type' type-id='c8c92c3b' elf-symbol-id='c10l_conv2d_backward_weight_type'/>
<var-decl name='c10l_conv2d_padding_type' type-id='faa33d2e' elf-symbol-id='c10l_conv2d_padding_type'/>
<var-decl name='c10l_conv2d_with_type' type-id='abd02167' elf-symbol-id='c10l_conv2d_with_type'/>
<var-decl name='c10l_copy__type' type-id='065ca1f9' elf-symbol-id='c10l_copy__type'/>
<var-decl name='c10l_copy_async__type' type-id='065ca1f9' elf-symbol-id='c10l_copy_async__type'/>
<var-decl name='c10l_copy_layout_type' type-id='4e8e6126' elf-symbol-id='c10l_copy_layout_type'/>
<var-decl name='c10l_copy_on_device__type' type-id='065ca1f9' elf-symbol-id='c10l_copy_on_device__type'/>
<var-decl name='c10l_cos_type' type-id='18e22c42' elf-symbol-id='c10l_cos_type'/>
<var-decl name='c10l_cos__type' type-id='988c646b' elf-symbol-id='c10l_cos__type'/>
<var-decl name='c10l_cos_out_type' type-id='065ca1f9' elf-symbol-id='c10l_cos_out_type'/>
<var-decl name='c10l_cosh_type' type-id='18e22c42' elf-symbol-id='c10l_cosh_type'/>
<var-decl name='c10l_cosh__type' type-id='988c646b' elf-symbol-id='c10l_cosh__type'/>
<var-decl name='c10l_cosh_out_type' type-id='065ca1f9' elf-symbol-id='c10l_cosh_out_type'/>
<var-decl name='c10l_cosine_similarity_type' type-id='6259bfc6' elf-symbol-id='c10l_cosine_similarity_type'/>
<var-decl name='c10l_count_nonzero_type' type-id='18e22c42' elf-symbol-id='c10l_count_nonzero_type'/>
<var-decl name='c10l_count_nonzero_dims_type' type-id='02af22dc' elf-symbol-id='c10l_count_nonzero_dims_type'/>
<var-decl name='c10l_cpu_cached_bytes_type' type-id='1db260e6' elf-symbol-id='c10l_cpu_cached_bytes_type'/>
<var-decl name='c10l_cpu_capability_type' type-id='e5f872ed' elf-symbol-id='c10l_cpu_capability_type'/>
<var-decl name='c10l_cpu_empty_cache_type' type-id='953b12f8' elf-symbol-id='c10l_cpu_empty_cache_type'/>
<var-decl name='c10l_cpu_fallback_type' type-id='ad9a4b97' elf-symbol-id='c10l_cpu_fallback_type'/>
<var-decl name='c10l_cross_entropy_type' type-id='b8ad8bc4' elf-symbol-id='c10l_cross_entropy_type'/>
<var-decl name='c10l_cross_entropy_with_type' type-id='b7ecdacd' elf-symbol-id='c10l_cross_entropy_with_type'/>
<var-decl name='c10l_cumsum_type' type-id='36411d0a' elf-symbol-id='c10l_cumsum_type'/>
<var-decl name='c10l_cumsum__type' type-id='e9d3f632' elf-symbol-id='c10l_cumsum__type'/>
<var-decl name='c10l_cumsum_dtype_type' type-id='a0eb2951' elf-symbol-id='c10l_cumsum_dtype_type'/>
<var-decl name='c10l_cumsum_dtype__type' type-id='c84052b9' elf-symbol-id='c10l_cumsum_dtype__type'/>
<var-decl name='c10l_cumsum_dtype_out_type' type-id='7931ceaf' elf-symbol-id='c10l_cumsum_dtype_out_type'/>
<var-decl name='c10l_cumsum_out_type' type-id='a7067840' elf-symbol-id='c10l_cumsum_out_type'/>
<var-decl name='c10l_current_device_type' type-id='7f416e10' elf-symbol-id='c10l_current_device_type'/>
<var-decl name='c10l_current_stream_type' type-id='7f416e12' elf-symbol-id='c10l_current_stream_type'/>
<var-decl name='c10l_data_type' type-id='b8ebb383' elf-symbol-id='c10l_data_type'/>
<var-decl name='c10l_deep_copy_type' type-id='9d108850' elf-symbol-id='c10l_deep_copy_type'/>
<var-decl name='c10l_default_print_options_type' type-id='f9e25b4a' elf-symbol-id='c10l_default_print_options_type'/>
<var-decl name='c10l_default_stream_type' type-id='7f416e12' elf-symbol-id='c10l_default_stream_type'/>
<var-decl name='c10l_defer_type' type-id='5ad9edb6' elf-symbol-id='c10l_defer_type'/>
<var-decl name='c10l_detach_type' type-id='18e22c42' elf-symbol-id='c10l_detach_type'/>
<var-decl name='c10l_detach__type' type-id='988c646b' elf-symbol-id='c10l_detach__type'/>
<var-decl name='c10l_device_begin_type' type-id='0ced1757' elf-symbol-id='c10l_device_begin_type'/>
<var-decl name='c10l_device_count_type' type-id='7f416e10' elf-symbol-id='c10l_device_count_type'/>
<var-decl name='c10l_device_from_dlpack_type' type-id='ba83cbff' elf-symbol-id='c10l_device_from_dlpack_type'/>
<var-decl name='c10l_device_get_index_type' type-id='7f416e10' elf-symbol-id='c10l_device_get_index_type'/>
<var-decl name='c10l_device_get_type_type' type-id='7f416e10' elf-symbol-id='c10l_device_get_type_type'/>
<var-decl name='c10l_device_guard_reset_type' type-id='c192576a' elf-symbol-id='c10l_device_guard_reset_type'/>
<var-decl name='c10l_device_make_type' type-id='ba83cbff' elf-symbol-id='c10l_device_make_type'/>
<var-decl name='c10l_device_memory_stats_type' type-id='087d1398' elf-symbol-id='c10l_device_memory_stats_type'/>
<var-decl name='c10l_device_parse_type' type-id='70487b28' elf-symbol-id='c10l_device_parse_type'/>
<var-decl name='c10l_device_query_type' type-id='40d4a310' elf-symbol-id='c10l_device_query_type'/>
<var-decl name='c10l_device_synchronize_type' type-id='7f416e10' elf-symbol-id='c10l_device_synchronize_type'/>
<var-decl name='c10l_device_type_name_type' type-id='36b5e028' elf-symbol-id='c10l_device_type_name_type'/>
<var-decl name='c10l_diagonal_type' type-id='18e22c42' elf-symbol-id='c10l_diagonal_type'/>
<var-decl name='c10l_diagonal_dims_type' type-id='f5993d3f' elf-symbol-id='c10l_diagonal_dims_type'/>
<var-decl name='c10l_dim_type' type-id='b34132e3' elf-symbol-id='c10l_dim_type'/>
<var-decl name='c10l_dispatch_mode_begin_type' type-id='3839ee9f' elf-symbol-id='c10l_dispatch_mode_begin_type'/>
<var-decl name='c10l_div_type' type-id='b8ad8bc4' elf-symbol-id='c10l_div_type'/>
<var-decl name='c10l_div__type' type-id='065ca1f9' elf-symbol-id='c10l_div__type'/>
<var-decl name='c10l_div_mode_type' type-id='0e8c8bab' elf-symbol-id='c10l_div_mode_type'/>
<var-decl name='c10l_div_mode__type' type-id='8b297e58' elf-symbol-id='c10l_div_mode__type'/>
<var-decl name='c10l_div_mode_out_type' type-id='6fe8058a' elf-symbol-id='c10l_div_mode_out_type'/>
<var-decl name='c10l_div_out_type' type-id='41ea529b' elf-symbol-id='c10l_div_out_type'/>
<var-decl name='c10l_div_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_div_scalar_type'/>
<var-decl name='c10l_div_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_div_scalar__type'/>
<var-decl name='c10l_dlpack_type_type' type-id='7f416e10' elf-symbol-id='c10l_dlpack_type_type'/>
<var-decl name='c10l_dot_type' type-id='b8ad8bc4' elf-symbol-id='c10l_dot_type'/>
<var-decl name='c10l_dot_out_type' type-id='41ea529b' elf-symbol-id='c10l_dot_out_type'/>
<var-decl name='c10l_dropout_type' type-id='fe4f323b' elf-symbol-id='c10l_dropout_type'/>
<var-decl name='c10l_dropout__type' type-id='2dc4e7da' elf-symbol-id='c10l_dropout__type'/>
<var-decl name='c10l_dropout_with_type' type-id='843bca0b' elf-symbol-id='c10l_dropout_with_type'/>
<var-decl name='c10l_dropout_with__type' type-id='edd7aaa8' elf-symbol-id='c10l_dropout_with__type'/>
<var-decl name='c10l_dtype_is_complex_type' type-id='eecade95' elf-symbol-id='c10l_dtype_is_complex_type'/>
<var-decl name='c10l_dtype_is_floating_point_type' type-id='eecade95' elf-symbol-id='c10l_dtype_is_floating_point_type'/>
<var-decl name='c10l_dtype_is_signed_type' type-id='eecade95' elf-symbol-id='c10l_dtype_is_signed_type'/>
<var-decl name='c10l_dtype_name_type' type-id='36b5e028' elf-symbol-id='c10l_dtype_name_type'/>
<var-decl name='c10l_dtype_size_type' type-id='7f416e12' elf-symbol-id='c10l_dtype_size_type'/>
<var-decl name='c10l_einsum_type' type-id='6750ab81' elf-symbol-id='c10l_einsum_type'/>
<var-decl name='c10l_element_load_type' type-id='9cb8421c' elf-symbol-id='c10l_element_load_type'/>
<var-decl name='c10l_element_store_type' type-id='9a852ad9' elf-symbol-id='c10l_element_store_type'/>
<var-decl name='c10l_elu_type' type-id='18e22c42' elf-symbol-id='c10l_elu_type'/>
<var-decl name='c10l_elu__type' type-id='988c646b' elf-symbol-id='c10l_elu__type'/>
<var-decl name='c10l_elu_alpha_type' type-id='2f0d8516' elf-symbol-id='c10l_elu_alpha_type'/>
<var-decl name='c10l_elu_alpha__type' type-id='b0ce1c17' elf-symbol-id='c10l_elu_alpha__type'/>
<var-decl name='c10l_elu_alpha_out_type' type-id='cf73ecfd' elf-symbol-id='c10l_elu_alpha_out_type'/>
<var-decl name='c10l_elu_out_type' type-id='065ca1f9' elf-symbol-id='c10l_elu_out_type'/>
<var-decl name='c10l_embedding_type' type-id='b8ad8bc4' elf-symbol-id='c10l_embedding_type'/>
<var-decl name='c10l_embedding_dense_backward_type' type-id='51922db0' elf-symbol-id='c10l_embedding_dense_backward_type'/>
<var-decl name='c10l_embedding_lookup_type' type-id='22db02ef' elf-symbol-id='c10l_embedding_lookup_type'/>
<var-decl name='c10l_embedding_with_type' type-id='5223302c' elf-symbol-id='c10l_embedding_with_type'/>
<var-decl name='c10l_empty_type' type-id='a6ce3666' elf-symbol-id='c10l_empty_type'/>
<var-decl name='c10l_empty_cache_type' type-id='7f416e10' elf-symbol-id='c10l_empty_cache_type'/>
<var-decl name='c10l_empty_like_type' type-id='18e22c42' elf-symbol-id='c10l_empty_like_type'/>
<var-decl name='c10l_empty_like_with_type' type-id='a0eb2950' elf-symbol-id='c10l_empty_like_with_type'/>
<var-decl name='c10l_empty_out_type' type-id='469d87e7' elf-symbol-id='c10l_empty_out_type'/>
<var-decl name='c10l_empty_with_type' type-id='97edd174' elf-symbol-id='c10l_empty_with_type'/>
<var-decl name='c10l_empty_with_out_type' type-id='26b688c5' elf-symbol-id='c10l_empty_with_out_type'/>
<var-decl name='c10l_enable_grad_begin_type' type-id='0838a534' elf-symbol-id='c10l_enable_grad_begin_type'/>
<var-decl name='c10l_enter_blocking_type' type-id='953b12f8' elf-symbol-id='c10l_enter_blocking_type'/>
<var-decl name='c10l_enter_dual_level_type' type-id='1db260e5' elf-symbol-id='c10l_enter_dual_level_type'/>
<var-decl name='c10l_eq_type' type-id='b8ad8bc4' elf-symbol-id='c10l_eq_type'/>
<var-decl name='c10l_eq__type' type-id='065ca1f9' elf-symbol-id='c10l_eq__type'/>
<var-decl name='c10l_eq_out_type' type-id='41ea529b' elf-symbol-id='c10l_eq_out_type'/>
<var-decl name='c10l_eq_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_eq_scalar_type'/>
<var-decl name='c10l_eq_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_eq_scalar__type'/>
<var-decl name='c10l_equal_type' type-id='5e681273' elf-symbol-id='c10l_equal_type'/>
<var-decl name='c10l_erf_type' type-id='18e22c42' elf-symbol-id='c10l_erf_type'/>
<var-decl name='c10l_erf__type' type-id='988c646b' elf-symbol-id='c10l_erf__type'/>
<var-decl name='c10l_erf_out_type' type-id='065ca1f9' elf-symbol-id='c10l_erf_out_type'/>
<var-decl name='c10l_error_message_type' type-id='cf07b25b' elf-symbol-id='c10l_error_message_type'/>
<var-decl name='c10l_error_restore_type' type-id='069394c3' elf-symbol-id='c10l_error_restore_type'/>
<var-decl name='c10l_error_status_type' type-id='069394c3' elf-symbol-id='c10l_error_status_type'/>
<var-decl name='c10l_error_take_type' type-id='b357e3ed' elf-symbol-id='c10l_error_take_type'/>
<var-decl name='c10l_event_device_type' type-id='876ae089' elf-symbol-id='c10l_event_device_type'/>
<var-decl name='c10l_event_elapsed_type' type-id='0c0481bc' elf-symbol-id='c10l_event_elapsed_type'/>
<var-decl name='c10l_event_new_type' type-id='4c95b64b' elf-symbol-id='c10l_event_new_type'/>
<var-decl name='c10l_event_query_type' type-id='1450bda3' elf-symbol-id='c10l_event_query_type'/>
<var-decl name='c10l_event_record_type' type-id='e88ac665' elf-symbol-id='c10l_event_record_type'/>
<var-decl name='c10l_event_synchronize_type' type-id='876ae089' elf-symbol-id='c10l_event_synchronize_type'/>
<var-decl name='c10l_exclude_keys_begin_type' type-id='17a94daa' elf-symbol-id='c10l_exclude_keys_begin_type'/>
<var-decl name='c10l_excluded_keys_type' type-id='0838a534' elf-symbol-id='c10l_excluded_keys_type'/>
<var-decl name='c10l_exit_blocking_type' type-id='953b12f8' elf-symbol-id='c10l_exit_blocking_type'/>
<var-decl name='c10l_exit_dual_level_type' type-id='1db260e5' elf-symbol-id='c10l_exit_dual_level_type'/>
<var-decl name='c10l_exp_type' type-id='18e22c42' elf-symbol-id='c10l_exp_type'/>
<var-decl name='c10l_exp2_type' type-id='18e22c42' elf-symbol-id='c10l_exp2_type'/>
<var-decl name='c10l_exp2__type' type-id='988c646b' elf-symbol-id='c10l_exp2__type'/>
<var-decl name='c10l_exp2_out_type' type-id='065ca1f9' elf-symbol-id='c10l_exp2_out_type'/>
<var-decl name='c10l_exp__type' type-id='988c646b' elf-symbol-id='c10l_exp__type'/>
<var-decl name='c10l_exp_out_type' type-id='065ca1f9' elf-symbol-id='c10l_exp_out_type'/>
<var-decl name='c10l_expand_type' type-id='02af22dc' elf-symbol-id='c10l_expand_type'/>
<var-decl name='c10l_expand_as_type' type-id='b8ad8bc4' elf-symbol-id='c10l_expand_as_type'/>
<var-decl name='c10l_expm1_type' type-id='18e22c42' elf-symbol-id='c10l_expm1_type'/>
<var-decl name='c10l_expm1__type' type-id='988c646b' elf-symbol-id='c10l_expm1__type'/>
<var-decl name='c10l_expm1_out_type' type-id='065ca1f9' elf-symbol-id='c10l_expm1_out_type'/>
<var-decl name='c10l_eye_type' type-id='4175e8db' elf-symbol-id='c10l_eye_type'/>
<var-decl name='c10l_eye_out_type' type-id='e9d3f632' elf-symbol-id='c10l_eye_out_type'/>
<var-decl name='c10l_eye_with_type' type-id='d0bff40e' elf-symbol-id='c10l_eye_with_type'/>
<var-decl name='c10l_eye_with_out_type' type-id='ec7ef46b' elf-symbol-id='c10l_eye_with_out_type'/>
<var-decl name='c10l_fail_type' type-id='d7821321' elf-symbol-id='c10l_fail_type'/>
<var-decl name='c10l_fallback_count_type' type-id='1ba0c1cc' elf-symbol-id='c10l_fallback_count_type'/>
<var-decl name='c10l_fft_fftshift_type' type-id='18e22c42' elf-symbol-id='c10l_fft_fftshift_type'/>
<var-decl name='c10l_fft_fftshift_with_type' type-id='02af22dc' elf-symbol-id='c10l_fft_fftshift_with_type'/>
<var-decl name='c10l_fft_ifftshift_type' type-id='18e22c42' elf-symbol-id='c10l_fft_ifftshift_type'/>
<var-decl name='c10l_fft_ifftshift_with_type' type-id='02af22dc' elf-symbol-id='c10l_fft_ifftshift_with_type'/>
<var-decl name='c10l_fill__type' type-id='b0ce1c17' elf-symbol-id='c10l_fill__type'/>
<var-decl name='c10l_fill_tensor__type' type-id='065ca1f9' elf-symbol-id='c10l_fill_tensor__type'/>
<var-decl name='c10l_finfo_type' type-id='1828d46c' elf-symbol-id='c10l_finfo_type'/>
<var-decl name='c10l_flatten_type' type-id='18e22c42' elf-symbol-id='c10l_flatten_type'/>
<var-decl name='c10l_flatten_dims_type' type-id='a0eb2952' elf-symbol-id='c10l_flatten_dims_type'/>
<var-decl name='c10l_flip_type' type-id='02af22dc' elf-symbol-id='c10l_flip_type'/>
<var-decl name='c10l_floor_type' type-id='18e22c42' elf-symbol-id='c10l_floor_type'/>
<var-decl name='c10l_floor__type' type-id='988c646b' elf-symbol-id='c10l_floor__type'/>
<var-decl name='c10l_floor_divide_type' type-id='b8ad8bc4' elf-symbol-id='c10l_floor_divide_type'/>
<var-decl name='c10l_floor_divide__type' type-id='065ca1f9' elf-symbol-id='c10l_floor_divide__type'/>
<var-decl name='c10l_floor_divide_out_type' type-id='41ea529b' elf-symbol-id='c10l_floor_divide_out_type'/>
<var-decl name='c10l_floor_divide_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_floor_divide_scalar_type'/>
<var-decl name='c10l_floor_divide_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_floor_divide_scalar__type'/>
<var-decl name='c10l_floor_out_type' type-id='065ca1f9' elf-symbol-id='c10l_floor_out_type'/>
<var-decl name='c10l_fmod_type' type-id='b8ad8bc4' elf-symbol-id='c10l_fmod_type'/>
<var-decl name='c10l_fmod__type' type-id='065ca1f9' elf-symbol-id='c10l_fmod__type'/>
<var-decl name='c10l_fmod_out_type' type-id='41ea529b' elf-symbol-id='c10l_fmod_out_type'/>
<var-decl name='c10l_fmod_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_fmod_scalar_type'/>
<var-decl name='c10l_fmod_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_fmod_scalar__type'/>
<var-decl name='c10l_forward_grad_begin_type' type-id='da11f058' elf-symbol-id='c10l_forward_grad_begin_type'/>
<var-decl name='c10l_fresh_seed_type' type-id='0838a534' elf-symbol-id='c10l_fresh_seed_type'/>
<var-decl name='c10l_from_dlpack_type' type-id='0e20102a' elf-symbol-id='c10l_from_dlpack_type'/>
<var-decl name='c10l_from_dlpack_legacy_type' type-id='740efd7a' elf-symbol-id='c10l_from_dlpack_legacy_type'/>
<var-decl name='c10l_full_type' type-id='25829a72' elf-symbol-id='c10l_full_type'/>
<var-decl name='c10l_full_like_type' type-id='2f0d8516' elf-symbol-id='c10l_full_like_type'/>
<var-decl name='c10l_full_like_with_type' type-id='a2483de4' elf-symbol-id='c10l_full_like_with_type'/>
<var-decl name='c10l_full_out_type' type-id='1a26713b' elf-symbol-id='c10l_full_out_type'/>
<var-decl name='c10l_full_with_type' type-id='65a7fb40' elf-symbol-id='c10l_full_with_type'/>
<var-decl name='c10l_full_with_out_type' type-id='30b78d09' elf-symbol-id='c10l_full_with_out_type'/>
<var-decl name='c10l_future_cancel_type' type-id='e1b82f6a' elf-symbol-id='c10l_future_cancel_type'/>
<var-decl name='c10l_future_is_done_type' type-id='e1b82f6a' elf-symbol-id='c10l_future_is_done_type'/>
<var-decl name='c10l_future_result_type' type-id='a769026c' elf-symbol-id='c10l_future_result_type'/>
<var-decl name='c10l_future_then_type' type-id='5214c7a1' elf-symbol-id='c10l_future_then_type'/>
<var-decl name='c10l_future_wait_type' type-id='79212f41' elf-symbol-id='c10l_future_wait_type'/>
<var-decl name='c10l_future_wait_for_type' type-id='da58bd08' elf-symbol-id='c10l_future_wait_for_type'/>
<var-decl name='c10l_gather_type' type-id='8d42442b' elf-symbol-id='c10l_gather_type'/>
<var-decl name='c10l_gather_out_type' type-id='8c0a3aae' elf-symbol-id='c10l_gather_out_type'/>
<var-decl name='c10l_gather_with_type' type-id='ff9ef32f' elf-symbol-id='c10l_gather_with_type'/>
<var-decl name='c10l_gather_with_out_type' type-id='67dc63ca' elf-symbol-id='c10l_gather_with_out_type'/>
<var-decl name='c10l_ge_type' type-id='b8ad8bc4' elf-symbol-id='c10l_ge_type'/>
<var-decl name='c10l_ge__type' type-id='065ca1f9' elf-symbol-id='c10l_ge__type'/>
<var-decl name='c10l_ge_out_type' type-id='41ea529b' elf-symbol-id='c10l_ge_out_type'/>
<var-decl name='c10l_ge_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_ge_scalar_type'/>
<var-decl name='c10l_ge_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_ge_scalar__type'/>
<var-decl name='c10l_gelu_type' type-id='18e22c42' elf-symbol-id='c10l_gelu_type'/>
<var-decl name='c10l_gelu_approximate_type' type-id='e4fcccf9' elf-symbol-id='c10l_gelu_approximate_type'/>
<var-decl name='c10l_gelu_approximate_out_type' type-id='8b297e58' elf-symbol-id='c10l_gelu_approximate_out_type'/>
<var-decl name='c10l_gelu_backward_type' type-id='0e8c8bab' elf-symbol-id='c10l_gelu_backward_type'/>
<var-decl name='c10l_gelu_out_type' type-id='065ca1f9' elf-symbol-id='c10l_gelu_out_type'/>
<var-decl name='c10l_generator_draw_type' type-id='7ff3cb43' elf-symbol-id='c10l_generator_draw_type'/>
<var-decl name='c10l_generator_get_state_type' type-id='7ff3cb43' elf-symbol-id='c10l_generator_get_state_type'/>
<var-decl name='c10l_generator_load_type' type-id='71ed6e66' elf-symbol-id='c10l_generator_load_type'/>
<var-decl name='c10l_generator_new_type' type-id='e08d67fa' elf-symbol-id='c10l_generator_new_type'/>
<var-decl name='c10l_generator_save_type' type-id='eb418b46' elf-symbol-id='c10l_generator_save_type'/>
<var-decl name='c10l_generator_set_state_type' type-id='01e24e94' elf-symbol-id='c10l_generator_set_state_type'/>
<var-decl name='c10l_generator_undo_draw_type' type-id='01e24e94' elf-symbol-id='c10l_generator_undo_draw_type'/>
<var-decl name='c10l_get_default_dtype_type' type-id='1db260e5' elf-symbol-id='c10l_get_default_dtype_type'/>
<var-decl name='c10l_get_fallback_policy_type' type-id='1db260e5' elf-symbol-id='c10l_get_fallback_policy_type'/>
<var-decl name='c10l_get_num_interop_threads_type' type-id='1db260e5' elf-symbol-id='c10l_get_num_interop_threads_type'/>
<var-decl name='c10l_get_num_threads_type' type-id='1db260e5' elf-symbol-id='c10l_get_num_threads_type'/>
<var-decl name='c10l_get_thread_num_type' type-id='1db260e5' elf-symbol-id='c10l_get_thread_num_type'/>
<var-decl name='c10l_grad_type' type-id='cd41c8eb' elf-symbol-id='c10l_grad_type'/>
<var-decl name='c10l_grad_mode_begin_type' type-id='da11f058' elf-symbol-id='c10l_grad_mode_begin_type'/>
<var-decl name='c10l_grad_node_type' type-id='640a42db' elf-symbol-id='c10l_grad_node_type'/>
<var-decl name='c10l_gradients_type' type-id='0c28ef33' elf-symbol-id='c10l_gradients_type'/>
<var-decl name='c10l_group_join_type' type-id='4986416a' elf-symbol-id='c10l_group_join_type'/>
<var-decl name='c10l_group_norm_type' type-id='e1b1a764' elf-symbol-id='c10l_group_norm_type'/>
<var-decl name='c10l_group_rank_type' type-id='be629148' elf-symbol-id='c10l_group_rank_type'/>
<var-decl name='c10l_group_size_type' type-id='be629148' elf-symbol-id='c10l_group_size_type'/>
<var-decl name='c10l_gt_type' type-id='b8ad8bc4' elf-symbol-id='c10l_gt_type'/>
<var-decl name='c10l_gt__type' type-id='065ca1f9' elf-symbol-id='c10l_gt__type'/>
<var-decl name='c10l_gt_out_type' type-id='41ea529b' elf-symbol-id='c10l_gt_out_type'/>
<var-decl name='c10l_gt_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_gt_scalar_type'/>
<var-decl name='c10l_gt_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_gt_scalar__type'/>
<var-decl name='c10l_guard_end_type' type-id='f02a5e83' elf-symbol-id='c10l_guard_end_type'/>
<var-decl name='c10l_guard_is_live_type' type-id='2dbbfc2c' elf-symbol-id='c10l_guard_is_live_type'/>
<var-decl name='c10l_has_format_type' type-id='4ac8b820' elf-symbol-id='c10l_has_format_type'/>
<var-decl name='c10l_has_tangent_type' type-id='c62dc3d9' elf-symbol-id='c10l_has_tangent_type'/>
<var-decl name='c10l_hook_remove_type' type-id='db4d3df4' elf-symbol-id='c10l_hook_remove_type'/>
<var-decl name='c10l_iinfo_type' type-id='f82cfb8f' elf-symbol-id='c10l_iinfo_type'/>
<var-decl name='c10l_imag_type' type-id='18e22c42' elf-symbol-id='c10l_imag_type'/>
<var-decl name='c10l_in_dual_level_type' type-id='32246342' elf-symbol-id='c10l_in_dual_level_type'/>
<var-decl name='c10l_in_launch_type' type-id='32246342' elf-symbol-id='c10l_in_launch_type'/>
<var-decl name='c10l_in_parallel_region_type' type-id='32246342' elf-symbol-id='c10l_in_parallel_region_type'/>
<var-decl name='c10l_include_keys_begin_type' type-id='17a94daa' elf-symbol-id='c10l_include_keys_begin_type'/>
<var-decl name='c10l_included_keys_type' type-id='0838a534' elf-symbol-id='c10l_included_keys_type'/>
<var-decl name='c10l_index_type' type-id='4808b714' elf-symbol-id='c10l_index_type'/>
<var-decl name='c10l_index_add_type' type-id='b476e739' elf-symbol-id='c10l_index_add_type'/>
<var-decl name='c10l_index_add__type' type-id='13f7ff5a' elf-symbol-id='c10l_index_add__type'/>
<var-decl name='c10l_index_add_alpha_type' type-id='bee8eb3d' elf-symbol-id='c10l_index_add_alpha_type'/>
<var-decl name='c10l_index_add_alpha__type' type-id='ba548ebe' elf-symbol-id='c10l_index_add_alpha__type'/>
<var-decl name='c10l_index_add_alpha_out_type' type-id='03176674' elf-symbol-id='c10l_index_add_alpha_out_type'/>
<var-decl name='c10l_index_add_out_type' type-id='ffcd22f8' elf-symbol-id='c10l_index_add_out_type'/>
<var-decl name='c10l_index_out_type' type-id='fe7803bb' elf-symbol-id='c10l_index_out_type'/>
<var-decl name='c10l_index_put_type' type-id='2cd1d07a' elf-symbol-id='c10l_index_put_type'/>
<var-decl name='c10l_index_put__type' type-id='1c8b534b' elf-symbol-id='c10l_index_put__type'/>
<var-decl name='c10l_index_put_with_type' type-id='9daa7536' elf-symbol-id='c10l_index_put_with_type'/>
<var-decl name='c10l_index_put_with__type' type-id='c6508f4f' elf-symbol-id='c10l_index_put_with__type'/>
<var-decl name='c10l_index_select_type' type-id='8d42442b' elf-symbol-id='c10l_index_select_type'/>
<var-decl name='c10l_index_select_out_type' type-id='8c0a3aae' elf-symbol-id='c10l_index_select_out_type'/>
<var-decl name='c10l_inference_mode_begin_type' type-id='da11f058' elf-symbol-id='c10l_inference_mode_begin_type'/>
<var-decl name='c10l_is_capsule_of_type' type-id='38d88b33' elf-symbol-id='c10l_is_capsule_of_type'/>
<var-decl name='c10l_is_contiguous_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_contiguous_type'/>
<var-decl name='c10l_is_differentiated_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_differentiated_type'/>
<var-decl name='c10l_is_flush_denormal_enabled_type' type-id='32246342' elf-symbol-id='c10l_is_flush_denormal_enabled_type'/>
<var-decl name='c10l_is_forward_grad_enabled_type' type-id='32246342' elf-symbol-id='c10l_is_forward_grad_enabled_type'/>
<var-decl name='c10l_is_grad_enabled_type' type-id='32246342' elf-symbol-id='c10l_is_grad_enabled_type'/>
<var-decl name='c10l_is_inference_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_inference_type'/>
<var-decl name='c10l_is_inference_mode_enabled_type' type-id='32246342' elf-symbol-id='c10l_is_inference_mode_enabled_type'/>
<var-decl name='c10l_is_key_excluded_type' type-id='eecade95' elf-symbol-id='c10l_is_key_excluded_type'/>
<var-decl name='c10l_is_key_included_type' type-id='eecade95' elf-symbol-id='c10l_is_key_included_type'/>
<var-decl name='c10l_is_leaf_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_leaf_type'/>
<var-decl name='c10l_is_multithreading_enabled_type' type-id='32246342' elf-symbol-id='c10l_is_multithreading_enabled_type'/>
<var-decl name='c10l_is_number_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_number_type'/>
<var-decl name='c10l_is_pinned_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_pinned_type'/>
<var-decl name='c10l_is_read_only_type' type-id='c62dc3d9' elf-symbol-id='c10l_is_read_only_type'/>
<var-decl name='c10l_is_wrapped_type' type-id='0bec2760' elf-symbol-id='c10l_is_wrapped_type'/>
<var-decl name='c10l_isclose_type' type-id='b8ad8bc4' elf-symbol-id='c10l_isclose_type'/>
<var-decl name='c10l_isclose_within_type' type-id='a949577c' elf-symbol-id='c10l_isclose_within_type'/>
<var-decl name='c10l_isfinite_type' type-id='18e22c42' elf-symbol-id='c10l_isfinite_type'/>
<var-decl name='c10l_isinf_type' type-id='18e22c42' elf-symbol-id='c10l_isinf_type'/>
<var-decl name='c10l_isnan_type' type-id='18e22c42' elf-symbol-id='c10l_isnan_type'/>
<var-decl name='c10l_item_type' type-id='592dc283' elf-symbol-id='c10l_item_type'/>
<var-decl name='c10l_item_double_type' type-id='1ed37579' elf-symbol-id='c10l_item_double_type'/>
<var-decl name='c10l_item_int64_type' type-id='ebdc71bc' elf-symbol-id='c10l_item_int64_type'/>
<var-decl name='c10l_key_name_type' type-id='36b5e028' elf-symbol-id='c10l_key_name_type'/>
<var-decl name='c10l_l1_loss_type' type-id='b8ad8bc4' elf-symbol-id='c10l_l1_loss_type'/>
<var-decl name='c10l_l1_loss_with_type' type-id='b978e2b9' elf-symbol-id='c10l_l1_loss_with_type'/>
<var-decl name='c10l_last_error_type' type-id='1db260e5' elf-symbol-id='c10l_last_error_type'/>
<var-decl name='c10l_last_error_cause_type' type-id='0cfacb48' elf-symbol-id='c10l_last_error_cause_type'/>
<var-decl name='c10l_last_error_message_type' type-id='e5f872ed' elf-symbol-id='c10l_last_error_message_type'/>
<var-decl name='c10l_launch_type' type-id='9c6eb065' elf-symbol-id='c10l_launch_type'/>
<var-decl name='c10l_launch_without_state_type' type-id='9c6eb065' elf-symbol-id='c10l_launch_without_state_type'/>
<var-decl name='c10l_layer_norm_type' type-id='98a0a6b1' elf-symbol-id='c10l_layer_norm_type'/>
<var-decl name='c10l_le_type' type-id='b8ad8bc4' elf-symbol-id='c10l_le_type'/>
<var-decl name='c10l_le__type' type-id='065ca1f9' elf-symbol-id='c10l_le__type'/>
<var-decl name='c10l_le_out_type' type-id='41ea529b' elf-symbol-id='c10l_le_out_type'/>
<var-decl name='c10l_le_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_le_scalar_type'/>
<var-decl name='c10l_le_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_le_scalar__type'/>
<var-decl name='c10l_leaky_relu_type' type-id='18e22c42' elf-symbol-id='c10l_leaky_relu_type'/>
<var-decl name='c10l_leaky_relu__type' type-id='988c646b' elf-symbol-id='c10l_leaky_relu__type'/>
<var-decl name='c10l_leaky_relu_backward_type' type-id='424c0308' elf-symbol-id='c10l_leaky_relu_backward_type'/>
<var-decl name='c10l_leaky_relu_out_type' type-id='065ca1f9' elf-symbol-id='c10l_leaky_relu_out_type'/>
<var-decl name='c10l_leaky_relu_slope_type' type-id='2f0d8516' elf-symbol-id='c10l_leaky_relu_slope_type'/>
<var-decl name='c10l_leaky_relu_slope__type' type-id='b0ce1c17' elf-symbol-id='c10l_leaky_relu_slope__type'/>
<var-decl name='c10l_leaky_relu_slope_out_type' type-id='cf73ecfd' elf-symbol-id='c10l_leaky_relu_slope_out_type'/>
<var-decl name='c10l_lerp_type' type-id='ad39852a' elf-symbol-id='c10l_lerp_type'/>
<var-decl name='c10l_lerp__type' type-id='41ea529b' elf-symbol-id='c10l_lerp__type'/>
<var-decl name='c10l_lerp_out_type' type-id='9b1ed229' elf-symbol-id='c10l_lerp_out_type'/>
<var-decl name='c10l_linear_type' type-id='ad39852a' elf-symbol-id='c10l_linear_type'/>
<var-decl name='c10l_linear_out_type' type-id='9b1ed229' elf-symbol-id='c10l_linear_out_type'/>
<var-decl name='c10l_linspace_type' type-id='3e7ee39b' elf-symbol-id='c10l_linspace_type'/>
<var-decl name='c10l_linspace_out_type' type-id='d9a11812' elf-symbol-id='c10l_linspace_out_type'/>
<var-decl name='c10l_linspace_with_type' type-id='439e75e9' elf-symbol-id='c10l_linspace_with_type'/>
<var-decl name='c10l_linspace_with_out_type' type-id='bb25ef60' elf-symbol-id='c10l_linspace_with_out_type'/>
<var-decl name='c10l_load_library_type' type-id='70487b28' elf-symbol-id='c10l_load_library_type'/>
<var-decl name='c10l_log_type' type-id='18e22c42' elf-symbol-id='c10l_log_type'/>
<var-decl name='c10l_log10_type' type-id='18e22c42' elf-symbol-id='c10l_log10_type'/>
<var-decl name='c10l_log10__type' type-id='988c646b' elf-symbol-id='c10l_log10__type'/>
<var-decl name='c10l_log10_out_type' type-id='065ca1f9' elf-symbol-id='c10l_log10_out_type'/>
<var-decl name='c10l_log1p_type' type-id='18e22c42' elf-symbol-id='c10l_log1p_type'/>
<var-decl name='c10l_log1p__type' type-id='988c646b' elf-symbol-id='c10l_log1p__type'/>
<var-decl name='c10l_log1p_out_type' type-id='065ca1f9' elf-symbol-id='c10l_log1p_out_type'/>
<var-decl name='c10l_log2_type' type-id='18e22c42' elf-symbol-id='c10l_log2_type'/>
<var-decl name='c10l_log2__type' type-id='988c646b' elf-symbol-id='c10l_log2__type'/>
<var-decl name='c10l_log2_out_type' type-id='065ca1f9' elf-symbol-id='c10l_log2_out_type'/>
<var-decl name='c10l_log__type' type-id='988c646b' elf-symbol-id='c10l_log__type'/>
<var-decl name='c10l_log_out_type' type-id='065ca1f9' elf-symbol-id='c10l_log_out_type'/>
<var-decl name='c10l_log_softmax_type' type-id='36411d0a' elf-symbol-id='c10l_log_softmax_type'/>
<var-decl name='c10l_log_softmax_backward_data_type' type-id='ba6523c3' elf-symbol-id='c10l_log_softmax_backward_data_type'/>
<var-decl name='c10l_log_softmax_dtype_type' type-id='a0eb2951' elf-symbol-id='c10l_log_softmax_dtype_type'/>
<var-decl name='c10l_log_softmax_dtype_out_type' type-id='7931ceaf' elf-symbol-id='c10l_log_softmax_dtype_out_type'/>
<var-decl name='c10l_log_softmax_out_type' type-id='a7067840' elf-symbol-id='c10l_log_softmax_out_type'/>
<var-decl name='c10l_logical_and_type' type-id='b8ad8bc4' elf-symbol-id='c10l_logical_and_type'/>
<var-decl name='c10l_logical_and__type' type-id='065ca1f9' elf-symbol-id='c10l_logical_and__type'/>
<var-decl name='c10l_logical_and_out_type' type-id='41ea529b' elf-symbol-id='c10l_logical_and_out_type'/>
<var-decl name='c10l_logical_not_type' type-id='18e22c42' elf-symbol-id='c10l_logical_not_type'/>
<var-decl name='c10l_logical_not__type' type-id='988c646b' elf-symbol-id='c10l_logical_not__type'/>
<var-decl name='c10l_logical_not_out_type' type-id='065ca1f9' elf-symbol-id='c10l_logical_not_out_type'/>
<var-decl name='c10l_logical_or_type' type-id='b8ad8bc4' elf-symbol-id='c10l_logical_or_type'/>
<var-decl name='c10l_logical_or__type' type-id='065ca1f9' elf-symbol-id='c10l_logical_or__type'/>
<var-decl name='c10l_logical_or_out_type' type-id='41ea529b' elf-symbol-id='c10l_logical_or_out_type'/>
<var-decl name='c10l_logical_xor_type' type-id='b8ad8bc4' elf-symbol-id='c10l_logical_xor_type'/>
<var-decl name='c10l_logical_xor__type' type-id='065ca1f9' elf-symbol-id='c10l_logical_xor__type'/>
<var-decl name='c10l_logical_xor_out_type' type-id='41ea529b' elf-symbol-id='c10l_logical_xor_out_type'/>
<var-decl name='c10l_logsumexp_type' type-id='0b89cdec' elf-symbol-id='c10l_logsumexp_type'/>
<var-decl name='c10l_logsumexp_out_type' type-id='3037c20d' elf-symbol-id='c10l_logsumexp_out_type'/>
<var-decl name='c10l_lt_type' type-id='b8ad8bc4' elf-symbol-id='c10l_lt_type'/>
<var-decl name='c10l_lt__type' type-id='065ca1f9' elf-symbol-id='c10l_lt__type'/>
<var-decl name='c10l_lt_out_type' type-id='41ea529b' elf-symbol-id='c10l_lt_out_type'/>
<var-decl name='c10l_lt_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_lt_scalar_type'/>
<var-decl name='c10l_lt_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_lt_scalar__type'/>
<var-decl name='c10l_make_dual_type' type-id='b8ad8bc4' elf-symbol-id='c10l_make_dual_type'/>
<var-decl name='c10l_manual_seed_type' type-id='4a84e7de' elf-symbol-id='c10l_manual_seed_type'/>
<var-decl name='c10l_mark_wrapped_type' type-id='b7f9d8e6' elf-symbol-id='c10l_mark_wrapped_type'/>
<var-decl name='c10l_mask_coordinates_type' type-id='36411d0a' elf-symbol-id='c10l_mask_coordinates_type'/>
<var-decl name='c10l_masked_fill_type' type-id='424c0308' elf-symbol-id='c10l_masked_fill_type'/>
<var-decl name='c10l_masked_fill__type' type-id='cf73ecfd' elf-symbol-id='c10l_masked_fill__type'/>
<var-decl name='c10l_masked_fill_tensor_type' type-id='ad39852a' elf-symbol-id='c10l_masked_fill_tensor_type'/>
<var-decl name='c10l_masked_fill_tensor__type' type-id='41ea529b' elf-symbol-id='c10l_masked_fill_tensor__type'/>
<var-decl name='c10l_masked_select_type' type-id='b8ad8bc4' elf-symbol-id='c10l_masked_select_type'/>
<var-decl name='c10l_masked_select_out_type' type-id='41ea529b' elf-symbol-id='c10l_masked_select_out_type'/>
<var-decl name='c10l_matmul_type' type-id='b8ad8bc4' elf-symbol-id='c10l_matmul_type'/>
<var-decl name='c10l_matmul_out_type' type-id='41ea529b' elf-symbol-id='c10l_matmul_out_type'/>
<var-decl name='c10l_max_dim_type' type-id='e0b43246' elf-symbol-id='c10l_max_dim_type'/>
<var-decl name='c10l_max_dim_out_type' type-id='a4cc699e' elf-symbol-id='c10l_max_dim_out_type'/>
<var-decl name='c10l_max_pool2d_type' type-id='02af22dc' elf-symbol-id='c10l_max_pool2d_type'/>
<var-decl name='c10l_max_pool2d_backward_type' type-id='f11532de' elf-symbol-id='c10l_max_pool2d_backward_type'/>
<var-decl name='c10l_max_pool2d_indices_type' type-id='3e6f352f' elf-symbol-id='c10l_max_pool2d_indices_type'/>
<var-decl name='c10l_max_pool2d_values_type' type-id='715b8326' elf-symbol-id='c10l_max_pool2d_values_type'/>
<var-decl name='c10l_max_pool2d_with_type' type-id='715b8326' elf-symbol-id='c10l_max_pool2d_with_type'/>
<var-decl name='c10l_maximum_type' type-id='b8ad8bc4' elf-symbol-id='c10l_maximum_type'/>
<var-decl name='c10l_maximum_out_type' type-id='41ea529b' elf-symbol-id='c10l_maximum_out_type'/>
<var-decl name='c10l_mean_type' type-id='18e22c42' elf-symbol-id='c10l_mean_type'/>
<var-decl name='c10l_mean_dims_type' type-id='cdf578eb' elf-symbol-id='c10l_mean_dims_type'/>
<var-decl name='c10l_mean_dims_out_type' type-id='fc41c334' elf-symbol-id='c10l_mean_dims_out_type'/>
<var-decl name='c10l_mean_out_type' type-id='065ca1f9' elf-symbol-id='c10l_mean_out_type'/>
<var-decl name='c10l_meshgrid_type' type-id='dcb99adb' elf-symbol-id='c10l_meshgrid_type'/>
<var-decl name='c10l_meshgrid_with_type' type-id='d8d583ca' elf-symbol-id='c10l_meshgrid_with_type'/>
<var-decl name='c10l_min_dim_type' type-id='e0b43246' elf-symbol-id='c10l_min_dim_type'/>
<var-decl name='c10l_min_dim_out_type' type-id='a4cc699e' elf-symbol-id='c10l_min_dim_out_type'/>
<var-decl name='c10l_minimum_type' type-id='b8ad8bc4' elf-symbol-id='c10l_minimum_type'/>
<var-decl name='c10l_minimum_out_type' type-id='41ea529b' elf-symbol-id='c10l_minimum_out_type'/>
<var-decl name='c10l_mm_type' type-id='b8ad8bc4' elf-symbol-id='c10l_mm_type'/>
<var-decl name='c10l_mm_out_type' type-id='41ea529b' elf-symbol-id='c10l_mm_out_type'/>
<var-decl name='c10l_movedim_type' type-id='6e355166' elf-symbol-id='c10l_movedim_type'/>
<var-decl name='c10l_mse_loss_type' type-id='b8ad8bc4' elf-symbol-id='c10l_mse_loss_type'/>
<var-decl name='c10l_mse_loss_with_type' type-id='b978e2b9' elf-symbol-id='c10l_mse_loss_with_type'/>
<var-decl name='c10l_mul_type' type-id='b8ad8bc4' elf-symbol-id='c10l_mul_type'/>
<var-decl name='c10l_mul__type' type-id='065ca1f9' elf-symbol-id='c10l_mul__type'/>
<var-decl name='c10l_mul_out_type' type-id='41ea529b' elf-symbol-id='c10l_mul_out_type'/>
<var-decl name='c10l_mul_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_mul_scalar_type'/>
<var-decl name='c10l_mul_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_mul_scalar__type'/>
<var-decl name='c10l_multinomial_type' type-id='36411d0a' elf-symbol-id='c10l_multinomial_type'/>
<var-decl name='c10l_multinomial_out_type' type-id='a7067840' elf-symbol-id='c10l_multinomial_out_type'/>
<var-decl name='c10l_multinomial_with_type' type-id='d560927d' elf-symbol-id='c10l_multinomial_with_type'/>
<var-decl name='c10l_multinomial_with_out_type' type-id='24b210ca' elf-symbol-id='c10l_multinomial_with_out_type'/>
<var-decl name='c10l_multithreading_begin_type' type-id='da11f058' elf-symbol-id='c10l_multithreading_begin_type'/>
<var-decl name='c10l_mv_type' type-id='b8ad8bc4' elf-symbol-id='c10l_mv_type'/>
<var-decl name='c10l_mv_out_type' type-id='41ea529b' elf-symbol-id='c10l_mv_out_type'/>
<var-decl name='c10l_nan_to_num_type' type-id='18e22c42' elf-symbol-id='c10l_nan_to_num_type'/>
<var-decl name='c10l_nan_to_num__type' type-id='988c646b' elf-symbol-id='c10l_nan_to_num__type'/>
<var-decl name='c10l_nan_to_num_out_type' type-id='065ca1f9' elf-symbol-id='c10l_nan_to_num_out_type'/>
<var-decl name='c10l_nan_to_num_with_type' type-id='5226b792' elf-symbol-id='c10l_nan_to_num_with_type'/>
<var-decl name='c10l_nan_to_num_with__type' type-id='a1fabd89' elf-symbol-id='c10l_nan_to_num_with__type'/>
<var-decl name='c10l_nan_to_num_with_out_type' type-id='111e0cf7' elf-symbol-id='c10l_nan_to_num_with_out_type'/>
<var-decl name='c10l_narrow_type' type-id='f5993d3f' elf-symbol-id='c10l_narrow_type'/>
<var-decl name='c10l_native_attention_type' type-id='5f02f010' elf-symbol-id='c10l_native_attention_type'/>
<var-decl name='c10l_native_attention_backward_type' type-id='96a32464' elf-symbol-id='c10l_native_attention_backward_type'/>
<var-decl name='c10l_native_batch_norm_type' type-id='1ba5b662' elf-symbol-id='c10l_native_batch_norm_type'/>
<var-decl name='c10l_native_batch_norm_backward_type' type-id='9cf1a2df' elf-symbol-id='c10l_native_batch_norm_backward_type'/>
<var-decl name='c10l_native_binary_cross_entropy_with_logits_type' type-id='ad39852a' elf-symbol-id='c10l_native_binary_cross_entropy_with_logits_type'/>
<var-decl name='c10l_native_cross_entropy_type' type-id='bf804f57' elf-symbol-id='c10l_native_cross_entropy_type'/>
<var-decl name='c10l_native_cross_entropy_backward_type' type-id='0cce3076' elf-symbol-id='c10l_native_cross_entropy_backward_type'/>
<var-decl name='c10l_native_dropout_type' type-id='f33bb042' elf-symbol-id='c10l_native_dropout_type'/>
<var-decl name='c10l_native_dropout_backward_type' type-id='dd7f0db1' elf-symbol-id='c10l_native_dropout_backward_type'/>
<var-decl name='c10l_native_dropout_with_type' type-id='429451c0' elf-symbol-id='c10l_native_dropout_with_type'/>
<var-decl name='c10l_native_group_norm_type' type-id='d079ae67' elf-symbol-id='c10l_native_group_norm_type'/>
<var-decl name='c10l_native_group_norm_backward_type' type-id='cfee4570' elf-symbol-id='c10l_native_group_norm_backward_type'/>
<var-decl name='c10l_native_layer_norm_type' type-id='a1b2acdc' elf-symbol-id='c10l_native_layer_norm_type'/>
<var-decl name='c10l_native_layer_norm_backward_type' type-id='17be2d07' elf-symbol-id='c10l_native_layer_norm_backward_type'/>
<var-decl name='c10l_native_mse_loss_type' type-id='b8ad8bc4' elf-symbol-id='c10l_native_mse_loss_type'/>
<var-decl name='c10l_native_mse_loss_backward_type' type-id='ad39852a' elf-symbol-id='c10l_native_mse_loss_backward_type'/>
<var-decl name='c10l_native_nll_loss_type' type-id='901b37ea' elf-symbol-id='c10l_native_nll_loss_type'/>
<var-decl name='c10l_native_rms_norm_type' type-id='f19062c0' elf-symbol-id='c10l_native_rms_norm_type'/>
<var-decl name='c10l_native_soft_cross_entropy_type' type-id='8e6f2ec9' elf-symbol-id='c10l_native_soft_cross_entropy_type'/>
<var-decl name='c10l_native_soft_cross_entropy_backward_type' type-id='7bacda74' elf-symbol-id='c10l_native_soft_cross_entropy_backward_type'/>
<var-decl name='c10l_ne_type' type-id='b8ad8bc4' elf-symbol-id='c10l_ne_type'/>
<var-decl name='c10l_ne__type' type-id='065ca1f9' elf-symbol-id='c10l_ne__type'/>
<var-decl name='c10l_ne_out_type' type-id='41ea529b' elf-symbol-id='c10l_ne_out_type'/>
<var-decl name='c10l_ne_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_ne_scalar_type'/>
<var-decl name='c10l_ne_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_ne_scalar__type'/>
<var-decl name='c10l_neg_type' type-id='18e22c42' elf-symbol-id='c10l_neg_type'/>
<var-decl name='c10l_neg__type' type-id='988c646b' elf-symbol-id='c10l_neg__type'/>
<var-decl name='c10l_neg_out_type' type-id='065ca1f9' elf-symbol-id='c10l_neg_out_type'/>
<var-decl name='c10l_new_empty_type' type-id='02af22dc' elf-symbol-id='c10l_new_empty_type'/>
<var-decl name='c10l_new_empty_with_type' type-id='bb069062' elf-symbol-id='c10l_new_empty_with_type'/>
<var-decl name='c10l_new_full_type' type-id='1e5e99d0' elf-symbol-id='c10l_new_full_type'/>
<var-decl name='c10l_new_full_with_type' type-id='9a281a56' elf-symbol-id='c10l_new_full_with_type'/>
<var-decl name='c10l_new_ones_type' type-id='02af22dc' elf-symbol-id='c10l_new_ones_type'/>
<var-decl name='c10l_new_ones_with_type' type-id='bb069062' elf-symbol-id='c10l_new_ones_with_type'/>
<var-decl name='c10l_new_zeros_type' type-id='02af22dc' elf-symbol-id='c10l_new_zeros_type'/>
<var-decl name='c10l_new_zeros_with_type' type-id='bb069062' elf-symbol-id='c10l_new_zeros_with_type'/>
<var-decl name='c10l_nll_loss_type' type-id='b8ad8bc4' elf-symbol-id='c10l_nll_loss_type'/>
<var-decl name='c10l_nll_loss_with_type' type-id='d7d2cf70' elf-symbol-id='c10l_nll_loss_with_type'/>
<var-decl name='c10l_no_grad_begin_type' type-id='0838a534' elf-symbol-id='c10l_no_grad_begin_type'/>
<var-decl name='c10l_node_input_type' type-id='5e7c0818' elf-symbol-id='c10l_node_input_type'/>
<var-decl name='c10l_node_input_count_type' type-id='b8906af5' elf-symbol-id='c10l_node_input_count_type'/>
<var-decl name='c10l_node_name_type' type-id='5c63f02d' elf-symbol-id='c10l_node_name_type'/>
<var-decl name='c10l_none_type' type-id='88e48b20' elf-symbol-id='c10l_none_type'/>
<var-decl name='c10l_nonzero_type' type-id='18e22c42' elf-symbol-id='c10l_nonzero_type'/>
<var-decl name='c10l_nonzero_numpy_type' type-id='8885d63b' elf-symbol-id='c10l_nonzero_numpy_type'/>
<var-decl name='c10l_nonzero_out_type' type-id='065ca1f9' elf-symbol-id='c10l_nonzero_out_type'/>
<var-decl name='c10l_norm_type' type-id='18e22c42' elf-symbol-id='c10l_norm_type'/>
<var-decl name='c10l_norm_dims_type' type-id='bed2422f' elf-symbol-id='c10l_norm_dims_type'/>
<var-decl name='c10l_norm_dims_out_type' type-id='3251d328' elf-symbol-id='c10l_norm_dims_out_type'/>
<var-decl name='c10l_norm_out_type' type-id='065ca1f9' elf-symbol-id='c10l_norm_out_type'/>
<var-decl name='c10l_normal__type' type-id='ee59ff63' elf-symbol-id='c10l_normal__type'/>
<var-decl name='c10l_normal_each_type' type-id='236db29e' elf-symbol-id='c10l_normal_each_type'/>
<var-decl name='c10l_normal_each_out_type' type-id='9673d52b' elf-symbol-id='c10l_normal_each_out_type'/>
<var-decl name='c10l_normal_sized_type' type-id='5048751e' elf-symbol-id='c10l_normal_sized_type'/>
<var-decl name='c10l_normal_sized_out_type' type-id='2359130f' elf-symbol-id='c10l_normal_sized_out_type'/>
<var-decl name='c10l_normal_sized_with_type' type-id='cc6e29a2' elf-symbol-id='c10l_normal_sized_with_type'/>
<var-decl name='c10l_normal_sized_with_out_type' type-id='7cac6a5d' elf-symbol-id='c10l_normal_sized_with_out_type'/>
<var-decl name='c10l_normalize_type' type-id='4e3bd9f3' elf-symbol-id='c10l_normalize_type'/>
<var-decl name='c10l_normalize_out_type' type-id='9b550326' elf-symbol-id='c10l_normalize_out_type'/>
<var-decl name='c10l_numel_type' type-id='b34132e3' elf-symbol-id='c10l_numel_type'/>
<var-decl name='c10l_one_hot_type' type-id='18e22c42' elf-symbol-id='c10l_one_hot_type'/>
<var-decl name='c10l_one_hot_classes_type' type-id='36411d0a' elf-symbol-id='c10l_one_hot_classes_type'/>
<var-decl name='c10l_ones_type' type-id='a6ce3666' elf-symbol-id='c10l_ones_type'/>
<var-decl name='c10l_ones_like_type' type-id='18e22c42' elf-symbol-id='c10l_ones_like_type'/>
<var-decl name='c10l_ones_like_with_type' type-id='a0eb2950' elf-symbol-id='c10l_ones_like_with_type'/>
<var-decl name='c10l_ones_out_type' type-id='469d87e7' elf-symbol-id='c10l_ones_out_type'/>
<var-decl name='c10l_ones_with_type' type-id='97edd174' elf-symbol-id='c10l_ones_with_type'/>
<var-decl name='c10l_ones_with_out_type' type-id='26b688c5' elf-symbol-id='c10l_ones_with_out_type'/>
<var-decl name='c10l_op_call_type' type-id='463deb52' elf-symbol-id='c10l_op_call_type'/>
<var-decl name='c10l_op_define_type' type-id='3adc69f3' elf-symbol-id='c10l_op_define_type'/>
<var-decl name='c10l_op_explain_type' type-id='9bf067e1' elf-symbol-id='c10l_op_explain_type'/>
<var-decl name='c10l_op_find_type' type-id='222a5b16' elf-symbol-id='c10l_op_find_type'/>
<var-decl name='c10l_op_is_composite_type' type-id='e9256c43' elf-symbol-id='c10l_op_is_composite_type'/>
<var-decl name='c10l_op_is_defined_type' type-id='e9256c43' elf-symbol-id='c10l_op_is_defined_type'/>
<var-decl name='c10l_op_keys_type' type-id='ede02a45' elf-symbol-id='c10l_op_keys_type'/>
<var-decl name='c10l_op_next_type' type-id='36c4d5ea' elf-symbol-id='c10l_op_next_type'/>
<var-decl name='c10l_op_next_overload_type' type-id='dcfc015b' elf-symbol-id='c10l_op_next_overload_type'/>
<var-decl name='c10l_op_redispatch_type' type-id='b17133f4' elf-symbol-id='c10l_op_redispatch_type'/>
<var-decl name='c10l_op_schema_type' type-id='e19f5cfe' elf-symbol-id='c10l_op_schema_type'/>
<var-decl name='c10l_optional_device_begin_type' type-id='0ced1757' elf-symbol-id='c10l_optional_device_begin_type'/>
<var-decl name='c10l_outer_type' type-id='b8ad8bc4' elf-symbol-id='c10l_outer_type'/>
<var-decl name='c10l_outer_out_type' type-id='41ea529b' elf-symbol-id='c10l_outer_out_type'/>
<var-decl name='c10l_pad_type' type-id='02af22dc' elf-symbol-id='c10l_pad_type'/>
<var-decl name='c10l_pad_with_type' type-id='911a5ddf' elf-symbol-id='c10l_pad_with_type'/>
<var-decl name='c10l_parallel_for_type' type-id='125c0886' elf-symbol-id='c10l_parallel_for_type'/>
<var-decl name='c10l_parallel_reduce_type' type-id='6eaecf9e' elf-symbol-id='c10l_parallel_reduce_type'/>
<var-decl name='c10l_permute_type' type-id='02af22dc' elf-symbol-id='c10l_permute_type'/>
<var-decl name='c10l_pin_memory_type' type-id='36411d09' elf-symbol-id='c10l_pin_memory_type'/>
<var-decl name='c10l_pinned_memory_stats_type' type-id='087d1398' elf-symbol-id='c10l_pinned_memory_stats_type'/>
<var-decl name='c10l_plan_contiguous_type' type-id='36411d09' elf-symbol-id='c10l_plan_contiguous_type'/>
<var-decl name='c10l_plan_copy_type' type-id='065ca1f9' elf-symbol-id='c10l_plan_copy_type'/>
<var-decl name='c10l_plan_scratch_type' type-id='0e23c274' elf-symbol-id='c10l_plan_scratch_type'/>
<var-decl name='c10l_pool_destroy_type' type-id='0f33e9b7' elf-symbol-id='c10l_pool_destroy_type'/>
<var-decl name='c10l_pool_has_this_thread_type' type-id='af30e714' elf-symbol-id='c10l_pool_has_this_thread_type'/>
<var-decl name='c10l_pool_idle_count_type' type-id='083848ee' elf-symbol-id='c10l_pool_idle_count_type'/>
<var-decl name='c10l_pool_new_type' type-id='137e5ae8' elf-symbol-id='c10l_pool_new_type'/>
<var-decl name='c10l_pool_run_type' type-id='e7e0297e' elf-symbol-id='c10l_pool_run_type'/>
<var-decl name='c10l_pool_run_indexed_type' type-id='2ddada95' elf-symbol-id='c10l_pool_run_indexed_type'/>
<var-decl name='c10l_pool_shutdown_type' type-id='7fce050a' elf-symbol-id='c10l_pool_shutdown_type'/>
<var-decl name='c10l_pool_size_type' type-id='083848ee' elf-symbol-id='c10l_pool_size_type'/>
<var-decl name='c10l_pool_wait_type' type-id='c2c31675' elf-symbol-id='c10l_pool_wait_type'/>
<var-decl name='c10l_pow_type' type-id='b8ad8bc4' elf-symbol-id='c10l_pow_type'/>
<var-decl name='c10l_pow__type' type-id='065ca1f9' elf-symbol-id='c10l_pow__type'/>
<var-decl name='c10l_pow_out_type' type-id='41ea529b' elf-symbol-id='c10l_pow_out_type'/>
<var-decl name='c10l_pow_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_pow_scalar_type'/>
<var-decl name='c10l_pow_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_pow_scalar__type'/>
<var-decl name='c10l_primal_type' type-id='18e22c42' elf-symbol-id='c10l_primal_type'/>
<var-decl name='c10l_prod_type' type-id='18e22c42' elf-symbol-id='c10l_prod_type'/>
<var-decl name='c10l_prod_dim_type' type-id='93134a4c' elf-symbol-id='c10l_prod_dim_type'/>
<var-decl name='c10l_prod_dim_out_type' type-id='c9528519' elf-symbol-id='c10l_prod_dim_out_type'/>
<var-decl name='c10l_prod_out_type' type-id='065ca1f9' elf-symbol-id='c10l_prod_out_type'/>
<var-decl name='c10l_profile_begin_type' type-id='d591da4a' elf-symbol-id='c10l_profile_begin_type'/>
<var-decl name='c10l_profile_export_chrome_trace_type' type-id='1e5f437d' elf-symbol-id='c10l_profile_export_chrome_trace_type'/>
<var-decl name='c10l_profile_new_type' type-id='74802564' elf-symbol-id='c10l_profile_new_type'/>
<var-decl name='c10l_profile_records_type' type-id='4946bad4' elf-symbol-id='c10l_profile_records_type'/>
<var-decl name='c10l_profile_stop_type' type-id='5568dc79' elf-symbol-id='c10l_profile_stop_type'/>
<var-decl name='c10l_profile_table_type' type-id='740b212c' elf-symbol-id='c10l_profile_table_type'/>
<var-decl name='c10l_promote_types_type' type-id='ba83cbff' elf-symbol-id='c10l_promote_types_type'/>
<var-decl name='c10l_rand_type' type-id='a6ce3666' elf-symbol-id='c10l_rand_type'/>
<var-decl name='c10l_rand_like_type' type-id='18e22c42' elf-symbol-id='c10l_rand_like_type'/>
<var-decl name='c10l_rand_like_with_type' type-id='aee62206' elf-symbol-id='c10l_rand_like_with_type'/>
<var-decl name='c10l_rand_out_type' type-id='469d87e7' elf-symbol-id='c10l_rand_out_type'/>
<var-decl name='c10l_rand_with_type' type-id='b1437a1a' elf-symbol-id='c10l_rand_with_type'/>
<var-decl name='c10l_rand_with_out_type' type-id='7d2a9905' elf-symbol-id='c10l_rand_with_out_type'/>
<var-decl name='c10l_randint_type' type-id='4d5067bc' elf-symbol-id='c10l_randint_type'/>
<var-decl name='c10l_randint_like_type' type-id='a0eb2952' elf-symbol-id='c10l_randint_like_type'/>
<var-decl name='c10l_randint_like_with_type' type-id='488dec98' elf-symbol-id='c10l_randint_like_with_type'/>
<var-decl name='c10l_randint_out_type' type-id='81d09e1d' elf-symbol-id='c10l_randint_out_type'/>
<var-decl name='c10l_randint_with_type' type-id='0081eaf4' elf-symbol-id='c10l_randint_with_type'/>
<var-decl name='c10l_randint_with_out_type' type-id='eda3c627' elf-symbol-id='c10l_randint_with_out_type'/>
<var-decl name='c10l_randn_type' type-id='a6ce3666' elf-symbol-id='c10l_randn_type'/>
<var-decl name='c10l_randn_like_type' type-id='18e22c42' elf-symbol-id='c10l_randn_like_type'/>
<var-decl name='c10l_randn_like_with_type' type-id='aee62206' elf-symbol-id='c10l_randn_like_with_type'/>
<var-decl name='c10l_randn_out_type' type-id='469d87e7' elf-symbol-id='c10l_randn_out_type'/>
<var-decl name='c10l_randn_with_type' type-id='b1437a1a' elf-symbol-id='c10l_randn_with_type'/>
<var-decl name='c10l_randn_with_out_type' type-id='7d2a9905' elf-symbol-id='c10l_randn_with_out_type'/>
<var-decl name='c10l_random__type' type-id='e6d76be9' elf-symbol-id='c10l_random__type'/>
<var-decl name='c10l_randperm_type' type-id='4175e8db' elf-symbol-id='c10l_randperm_type'/>
<var-decl name='c10l_randperm_out_type' type-id='e9d3f632' elf-symbol-id='c10l_randperm_out_type'/>
<var-decl name='c10l_randperm_with_type' type-id='f04e0e39' elf-symbol-id='c10l_randperm_with_type'/>
<var-decl name='c10l_randperm_with_out_type' type-id='29ada016' elf-symbol-id='c10l_randperm_with_out_type'/>
<var-decl name='c10l_real_type' type-id='18e22c42' elf-symbol-id='c10l_real_type'/>
<var-decl name='c10l_reciprocal_type' type-id='18e22c42' elf-symbol-id='c10l_reciprocal_type'/>
<var-decl name='c10l_reciprocal__type' type-id='988c646b' elf-symbol-id='c10l_reciprocal__type'/>
<var-decl name='c10l_reciprocal_out_type' type-id='065ca1f9' elf-symbol-id='c10l_reciprocal_out_type'/>
<var-decl name='c10l_record_function_type' type-id='e7c7ce8d' elf-symbol-id='c10l_record_function_type'/>
<var-decl name='c10l_record_stream_type' type-id='61e70fa9' elf-symbol-id='c10l_record_stream_type'/>
<var-decl name='c10l_recv_type' type-id='8e5d2f4d' elf-symbol-id='c10l_recv_type'/>
<var-decl name='c10l_reduce_scatter_type' type-id='43686202' elf-symbol-id='c10l_reduce_scatter_type'/>
<var-decl name='c10l_register_backend_type' type-id='95686413' elf-symbol-id='c10l_register_backend_type'/>
<var-decl name='c10l_register_composite_type' type-id='bf52da3a' elf-symbol-id='c10l_register_composite_type'/>
<var-decl name='c10l_register_derivative_type' type-id='9902253c' elf-symbol-id='c10l_register_derivative_type'/>
<var-decl name='c10l_register_device_kernel_type' type-id='8e98e0b4' elf-symbol-id='c10l_register_device_kernel_type'/>
<var-decl name='c10l_register_fallback_type' type-id='e36aabd0' elf-symbol-id='c10l_register_fallback_type'/>
<var-decl name='c10l_register_fallback_fallthrough_type' type-id='e532adcb' elf-symbol-id='c10l_register_fallback_fallthrough_type'/>
<var-decl name='c10l_register_fallthrough_type' type-id='647a1dd0' elf-symbol-id='c10l_register_fallthrough_type'/>
<var-decl name='c10l_register_final_hook_type' type-id='11a19125' elf-symbol-id='c10l_register_final_hook_type'/>
<var-decl name='c10l_register_hook_type' type-id='076e8db7' elf-symbol-id='c10l_register_hook_type'/>
<var-decl name='c10l_register_internal_kernel_type' type-id='8e98e0b4' elf-symbol-id='c10l_register_internal_kernel_type'/>
<var-decl name='c10l_register_kernel_type' type-id='c33d79d7' elf-symbol-id='c10l_register_kernel_type'/>
<var-decl name='c10l_register_transport_type' type-id='898bb96e' elf-symbol-id='c10l_register_transport_type'/>
<var-decl name='c10l_registration_op_type' type-id='c5fb8284' elf-symbol-id='c10l_registration_op_type'/>
<var-decl name='c10l_release_type' type-id='b7f9d8e6' elf-symbol-id='c10l_release_type'/>
<var-decl name='c10l_relu_type' type-id='18e22c42' elf-symbol-id='c10l_relu_type'/>
<var-decl name='c10l_relu__type' type-id='988c646b' elf-symbol-id='c10l_relu__type'/>
<var-decl name='c10l_remainder_type' type-id='b8ad8bc4' elf-symbol-id='c10l_remainder_type'/>
<var-decl name='c10l_remainder__type' type-id='065ca1f9' elf-symbol-id='c10l_remainder__type'/>
<var-decl name='c10l_remainder_out_type' type-id='41ea529b' elf-symbol-id='c10l_remainder_out_type'/>
<var-decl name='c10l_remainder_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_remainder_scalar_type'/>
<var-decl name='c10l_remainder_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_remainder_scalar__type'/>
<var-decl name='c10l_repeat_type' type-id='02af22dc' elf-symbol-id='c10l_repeat_type'/>
<var-decl name='c10l_repeat_interleave_type' type-id='36411d0a' elf-symbol-id='c10l_repeat_interleave_type'/>
<var-decl name='c10l_repeat_interleave_dim_type' type-id='00e9faf9' elf-symbol-id='c10l_repeat_interleave_dim_type'/>
<var-decl name='c10l_repeat_interleave_indices_type' type-id='18e22c42' elf-symbol-id='c10l_repeat_interleave_indices_type'/>
<var-decl name='c10l_repeat_interleave_indices_sized_type' type-id='265e7775' elf-symbol-id='c10l_repeat_interleave_indices_sized_type'/>
<var-decl name='c10l_repeat_interleave_tensor_type' type-id='b8ad8bc4' elf-symbol-id='c10l_repeat_interleave_tensor_type'/>
<var-decl name='c10l_repeat_interleave_tensor_dim_type' type-id='b102c374' elf-symbol-id='c10l_repeat_interleave_tensor_dim_type'/>
<var-decl name='c10l_repeated_indices_type' type-id='36411d0a' elf-symbol-id='c10l_repeated_indices_type'/>
<var-decl name='c10l_replace_data_type' type-id='065ca1f9' elf-symbol-id='c10l_replace_data_type'/>
<var-decl name='c10l_requires_grad_type' type-id='c62dc3d9' elf-symbol-id='c10l_requires_grad_type'/>
<var-decl name='c10l_reset_fallback_counts_type' type-id='953b12f8' elf-symbol-id='c10l_reset_fallback_counts_type'/>
<var-decl name='c10l_reset_peak_memory_stats_type' type-id='7f416e10' elf-symbol-id='c10l_reset_peak_memory_stats_type'/>
<var-decl name='c10l_reshape_type' type-id='02af22dc' elf-symbol-id='c10l_reshape_type'/>
<var-decl name='c10l_resolve_conj_type' type-id='18e22c42' elf-symbol-id='c10l_resolve_conj_type'/>
<var-decl name='c10l_result_type_type' type-id='f4cbab2b' elf-symbol-id='c10l_result_type_type'/>
<var-decl name='c10l_retain_type' type-id='5ad9edb6' elf-symbol-id='c10l_retain_type'/>
<var-decl name='c10l_retain_grad_type' type-id='988c646b' elf-symbol-id='c10l_retain_grad_type'/>
<var-decl name='c10l_retains_grad_type' type-id='c62dc3d9' elf-symbol-id='c10l_retains_grad_type'/>
<var-decl name='c10l_rms_norm_type' type-id='02434bf2' elf-symbol-id='c10l_rms_norm_type'/>
<var-decl name='c10l_roll_type' type-id='02af22dc' elf-symbol-id='c10l_roll_type'/>
<var-decl name='c10l_roll_dims_type' type-id='6e355166' elf-symbol-id='c10l_roll_dims_type'/>
<var-decl name='c10l_round_type' type-id='18e22c42' elf-symbol-id='c10l_round_type'/>
<var-decl name='c10l_round__type' type-id='988c646b' elf-symbol-id='c10l_round__type'/>
<var-decl name='c10l_round_decimals_type' type-id='36411d0a' elf-symbol-id='c10l_round_decimals_type'/>
<var-decl name='c10l_round_decimals__type' type-id='e9d3f632' elf-symbol-id='c10l_round_decimals__type'/>
<var-decl name='c10l_round_decimals_out_type' type-id='a7067840' elf-symbol-id='c10l_round_decimals_out_type'/>
<var-decl name='c10l_round_out_type' type-id='065ca1f9' elf-symbol-id='c10l_round_out_type'/>
<var-decl name='c10l_rsqrt_type' type-id='18e22c42' elf-symbol-id='c10l_rsqrt_type'/>
<var-decl name='c10l_rsqrt__type' type-id='988c646b' elf-symbol-id='c10l_rsqrt__type'/>
<var-decl name='c10l_rsqrt_out_type' type-id='065ca1f9' elf-symbol-id='c10l_rsqrt_out_type'/>
<var-decl name='c10l_safetensors_contains_type' type-id='ba0777ee' elf-symbol-id='c10l_safetensors_contains_type'/>
<var-decl name='c10l_safetensors_count_type' type-id='8eb819a6' elf-symbol-id='c10l_safetensors_count_type'/>
<var-decl name='c10l_safetensors_metadata_type' type-id='f66ae8ed' elf-symbol-id='c10l_safetensors_metadata_type'/>
<var-decl name='c10l_safetensors_metadata_count_type' type-id='8eb819a6' elf-symbol-id='c10l_safetensors_metadata_count_type'/>
<var-decl name='c10l_safetensors_metadata_key_type' type-id='23391eb5' elf-symbol-id='c10l_safetensors_metadata_key_type'/>
<var-decl name='c10l_safetensors_name_type' type-id='23391eb5' elf-symbol-id='c10l_safetensors_name_type'/>
<var-decl name='c10l_safetensors_open_type' type-id='b6843f67' elf-symbol-id='c10l_safetensors_open_type'/>
<var-decl name='c10l_safetensors_save_type' type-id='0daa01ad' elf-symbol-id='c10l_safetensors_save_type'/>
<var-decl name='c10l_safetensors_tensor_type' type-id='8f793578' elf-symbol-id='c10l_safetensors_tensor_type'/>
<var-decl name='c10l_scaled_dot_product_attention_type' type-id='ad39852a' elf-symbol-id='c10l_scaled_dot_product_attention_type'/>
<var-decl name='c10l_scaled_dot_product_attention_with_type' type-id='a4ac4c57' elf-symbol-id='c10l_scaled_dot_product_attention_with_type'/>
<var-decl name='c10l_scatter_type' type-id='b476e739' elf-symbol-id='c10l_scatter_type'/>
<var-decl name='c10l_scatter__type' type-id='13f7ff5a' elf-symbol-id='c10l_scatter__type'/>
<var-decl name='c10l_scatter_add_type' type-id='b476e739' elf-symbol-id='c10l_scatter_add_type'/>
<var-decl name='c10l_scatter_add__type' type-id='13f7ff5a' elf-symbol-id='c10l_scatter_add__type'/>
<var-decl name='c10l_scatter_add_out_type' type-id='ffcd22f8' elf-symbol-id='c10l_scatter_add_out_type'/>
<var-decl name='c10l_scatter_out_type' type-id='ffcd22f8' elf-symbol-id='c10l_scatter_out_type'/>
<var-decl name='c10l_scatter_value_type' type-id='3aafc7d7' elf-symbol-id='c10l_scatter_value_type'/>
<var-decl name='c10l_scatter_value__type' type-id='e29fb758' elf-symbol-id='c10l_scatter_value__type'/>
<var-decl name='c10l_scatter_value_out_type' type-id='aea0924a' elf-symbol-id='c10l_scatter_value_out_type'/>
<var-decl name='c10l_scatter_value_with_type' type-id='2eb4e1fe' elf-symbol-id='c10l_scatter_value_with_type'/>
<var-decl name='c10l_scatter_value_with__type' type-id='c9786047' elf-symbol-id='c10l_scatter_value_with__type'/>
<var-decl name='c10l_scatter_value_with_out_type' type-id='0ce87e21' elf-symbol-id='c10l_scatter_value_with_out_type'/>
<var-decl name='c10l_scatter_with_type' type-id='99db6998' elf-symbol-id='c10l_scatter_with_type'/>
<var-decl name='c10l_scatter_with__type' type-id='838562b1' elf-symbol-id='c10l_scatter_with__type'/>
<var-decl name='c10l_scatter_with_out_type' type-id='452d0567' elf-symbol-id='c10l_scatter_with_out_type'/>
<var-decl name='c10l_scope_begin_type' type-id='0838a534' elf-symbol-id='c10l_scope_begin_type'/>
<var-decl name='c10l_select_type' type-id='a0eb2952' elf-symbol-id='c10l_select_type'/>
<var-decl name='c10l_send_type' type-id='67414ecf' elf-symbol-id='c10l_send_type'/>
<var-decl name='c10l_set_current_device_type' type-id='ba83cbff' elf-symbol-id='c10l_set_current_device_type'/>
<var-decl name='c10l_set_current_stream_type' type-id='7f416e11' elf-symbol-id='c10l_set_current_stream_type'/>
<var-decl name='c10l_set_default_dtype_type' type-id='7f416e10' elf-symbol-id='c10l_set_default_dtype_type'/>
<var-decl name='c10l_set_error_type' type-id='190daf3f' elf-symbol-id='c10l_set_error_type'/>
<var-decl name='c10l_set_error_cause_type' type-id='b7f9d8e6' elf-symbol-id='c10l_set_error_cause_type'/>
<var-decl name='c10l_set_fallback_policy_type' type-id='7f416e10' elf-symbol-id='c10l_set_fallback_policy_type'/>
<var-decl name='c10l_set_flush_denormal_type' type-id='eddee094' elf-symbol-id='c10l_set_flush_denormal_type'/>
<var-decl name='c10l_set_forward_grad_enabled_type' type-id='eddee094' elf-symbol-id='c10l_set_forward_grad_enabled_type'/>
<var-decl name='c10l_set_grad_type' type-id='065ca1f9' elf-symbol-id='c10l_set_grad_type'/>
<var-decl name='c10l_set_grad_enabled_type' type-id='eddee094' elf-symbol-id='c10l_set_grad_enabled_type'/>
<var-decl name='c10l_set_key_excluded_type' type-id='3ed0f580' elf-symbol-id='c10l_set_key_excluded_type'/>
<var-decl name='c10l_set_key_included_type' type-id='3ed0f580' elf-symbol-id='c10l_set_key_included_type'/>
<var-decl name='c10l_set_multithreading_enabled_type' type-id='eddee094' elf-symbol-id='c10l_set_multithreading_enabled_type'/>
<var-decl name='c10l_set_num_interop_threads_type' type-id='7f416e10' elf-symbol-id='c10l_set_num_interop_threads_type'/>
<var-decl name='c10l_set_num_threads_type' type-id='7f416e10' elf-symbol-id='c10l_set_num_threads_type'/>
<var-decl name='c10l_set_requires_grad_type' type-id='e737246f' elf-symbol-id='c10l_set_requires_grad_type'/>
<var-decl name='c10l_set_warning_handler_type' type-id='9ed982c6' elf-symbol-id='c10l_set_warning_handler_type'/>
<var-decl name='c10l_sgd_step__type' type-id='edef4524' elf-symbol-id='c10l_sgd_step__type'/>
<var-decl name='c10l_sgd_step_with__type' type-id='a80e4f37' elf-symbol-id='c10l_sgd_step_with__type'/>
<var-decl name='c10l_shares_storage_type' type-id='ebd8aff2' elf-symbol-id='c10l_shares_storage_type'/>
<var-decl name='c10l_sigmoid_type' type-id='18e22c42' elf-symbol-id='c10l_sigmoid_type'/>
<var-decl name='c10l_sigmoid__type' type-id='988c646b' elf-symbol-id='c10l_sigmoid__type'/>
<var-decl name='c10l_sigmoid_backward_type' type-id='b8ad8bc4' elf-symbol-id='c10l_sigmoid_backward_type'/>
<var-decl name='c10l_sigmoid_out_type' type-id='065ca1f9' elf-symbol-id='c10l_sigmoid_out_type'/>
<var-decl name='c10l_sign_type' type-id='18e22c42' elf-symbol-id='c10l_sign_type'/>
<var-decl name='c10l_sign__type' type-id='988c646b' elf-symbol-id='c10l_sign__type'/>
<var-decl name='c10l_sign_out_type' type-id='065ca1f9' elf-symbol-id='c10l_sign_out_type'/>
<var-decl name='c10l_silu_type' type-id='18e22c42' elf-symbol-id='c10l_silu_type'/>
<var-decl name='c10l_silu__type' type-id='988c646b' elf-symbol-id='c10l_silu__type'/>
<var-decl name='c10l_silu_backward_type' type-id='b8ad8bc4' elf-symbol-id='c10l_silu_backward_type'/>
<var-decl name='c10l_silu_out_type' type-id='065ca1f9' elf-symbol-id='c10l_silu_out_type'/>
<var-decl name='c10l_sin_type' type-id='18e22c42' elf-symbol-id='c10l_sin_type'/>
<var-decl name='c10l_sin__type' type-id='988c646b' elf-symbol-id='c10l_sin__type'/>
<var-decl name='c10l_sin_out_type' type-id='065ca1f9' elf-symbol-id='c10l_sin_out_type'/>
<var-decl name='c10l_sinh_type' type-id='18e22c42' elf-symbol-id='c10l_sinh_type'/>
<var-decl name='c10l_sinh__type' type-id='988c646b' elf-symbol-id='c10l_sinh__type'/>
<var-decl name='c10l_sinh_out_type' type-id='065ca1f9' elf-symbol-id='c10l_sinh_out_type'/>
<var-decl name='c10l_size_type' type-id='61e70faa' elf-symbol-id='c10l_size_type'/>
<var-decl name='c10l_sizes_type' type-id='3c1ac496' elf-symbol-id='c10l_sizes_type'/>
<var-decl name='c10l_slice_type' type-id='7661e5d6' elf-symbol-id='c10l_slice_type'/>
<var-decl name='c10l_snapshot_begin_type' type-id='efc677e0' elf-symbol-id='c10l_snapshot_begin_type'/>
<var-decl name='c10l_snapshot_take_type' type-id='c80fc5c3' elf-symbol-id='c10l_snapshot_take_type'/>
<var-decl name='c10l_softmax_type' type-id='36411d0a' elf-symbol-id='c10l_softmax_type'/>
<var-decl name='c10l_softmax_backward_data_type' type-id='ba6523c3' elf-symbol-id='c10l_softmax_backward_data_type'/>
<var-decl name='c10l_softmax_dtype_type' type-id='a0eb2951' elf-symbol-id='c10l_softmax_dtype_type'/>
<var-decl name='c10l_softmax_dtype_out_type' type-id='7931ceaf' elf-symbol-id='c10l_softmax_dtype_out_type'/>
<var-decl name='c10l_softmax_out_type' type-id='a7067840' elf-symbol-id='c10l_softmax_out_type'/>
<var-decl name='c10l_softplus_type' type-id='18e22c42' elf-symbol-id='c10l_softplus_type'/>
<var-decl name='c10l_softplus_out_type' type-id='065ca1f9' elf-symbol-id='c10l_softplus_out_type'/>
<var-decl name='c10l_softplus_with_type' type-id='b72f30c2' elf-symbol-id='c10l_softplus_with_type'/>
<var-decl name='c10l_softplus_with_out_type' type-id='8ab2bc69' elf-symbol-id='c10l_softplus_with_out_type'/>
<var-decl name='c10l_sort_type' type-id='1ef7e83b' elf-symbol-id='c10l_sort_type'/>
<var-decl name='c10l_sort_dim_type' type-id='9c12ed32' elf-symbol-id='c10l_sort_dim_type'/>
<var-decl name='c10l_sort_dim_out_type' type-id='6f97907a' elf-symbol-id='c10l_sort_dim_out_type'/>
<var-decl name='c10l_sort_out_type' type-id='41ea529b' elf-symbol-id='c10l_sort_out_type'/>
<var-decl name='c10l_split_type' type-id='51ba9a09' elf-symbol-id='c10l_split_type'/>
<var-decl name='c10l_split_with_sizes_type' type-id='46a6562e' elf-symbol-id='c10l_split_with_sizes_type'/>
<var-decl name='c10l_sqrt_type' type-id='18e22c42' elf-symbol-id='c10l_sqrt_type'/>
<var-decl name='c10l_sqrt__type' type-id='988c646b' elf-symbol-id='c10l_sqrt__type'/>
<var-decl name='c10l_sqrt_out_type' type-id='065ca1f9' elf-symbol-id='c10l_sqrt_out_type'/>
<var-decl name='c10l_square_type' type-id='18e22c42' elf-symbol-id='c10l_square_type'/>
<var-decl name='c10l_square__type' type-id='988c646b' elf-symbol-id='c10l_square__type'/>
<var-decl name='c10l_square_out_type' type-id='065ca1f9' elf-symbol-id='c10l_square_out_type'/>
<var-decl name='c10l_squeeze_type' type-id='18e22c42' elf-symbol-id='c10l_squeeze_type'/>
<var-decl name='c10l_squeeze_dims_type' type-id='02af22dc' elf-symbol-id='c10l_squeeze_dims_type'/>
<var-decl name='c10l_stack_type' type-id='8c1eea69' elf-symbol-id='c10l_stack_type'/>
<var-decl name='c10l_stack_out_type' type-id='24fcfcb0' elf-symbol-id='c10l_stack_out_type'/>
<var-decl name='c10l_std_type' type-id='18e22c42' elf-symbol-id='c10l_std_type'/>
<var-decl name='c10l_std_dims_type' type-id='6616a0b0' elf-symbol-id='c10l_std_dims_type'/>
<var-decl name='c10l_std_dims_out_type' type-id='94273f69' elf-symbol-id='c10l_std_dims_out_type'/>
<var-decl name='c10l_std_out_type' type-id='065ca1f9' elf-symbol-id='c10l_std_out_type'/>
<var-decl name='c10l_storage_bytes_type' type-id='b34132e3' elf-symbol-id='c10l_storage_bytes_type'/>
<var-decl name='c10l_storage_id_type' type-id='072865f7' elf-symbol-id='c10l_storage_id_type'/>
<var-decl name='c10l_storage_offset_type' type-id='b34132e3' elf-symbol-id='c10l_storage_offset_type'/>
<var-decl name='c10l_stream_begin_type' type-id='0ced1758' elf-symbol-id='c10l_stream_begin_type'/>
<var-decl name='c10l_stream_device_type' type-id='7f416e11' elf-symbol-id='c10l_stream_device_type'/>
<var-decl name='c10l_stream_from_handle_type' type-id='2e711a2b' elf-symbol-id='c10l_stream_from_handle_type'/>
<var-decl name='c10l_stream_from_pool_type' type-id='ba83cc01' elf-symbol-id='c10l_stream_from_pool_type'/>
<var-decl name='c10l_stream_handle_type' type-id='e0602613' elf-symbol-id='c10l_stream_handle_type'/>
<var-decl name='c10l_stream_priority_type' type-id='7f416e11' elf-symbol-id='c10l_stream_priority_type'/>
<var-decl name='c10l_stream_query_type' type-id='40d4a311' elf-symbol-id='c10l_stream_query_type'/>
<var-decl name='c10l_stream_synchronize_type' type-id='7f416e11' elf-symbol-id='c10l_stream_synchronize_type'/>
<var-decl name='c10l_stream_wait_event_type' type-id='3c6051d2' elf-symbol-id='c10l_stream_wait_event_type'/>
<var-decl name='c10l_stream_wait_stream_type' type-id='ba83cc00' elf-symbol-id='c10l_stream_wait_stream_type'/>
<var-decl name='c10l_stride_type' type-id='61e70faa' elf-symbol-id='c10l_stride_type'/>
<var-decl name='c10l_strides_type' type-id='3c1ac496' elf-symbol-id='c10l_strides_type'/>
<var-decl name='c10l_string_chars_type' type-id='636a8d02' elf-symbol-id='c10l_string_chars_type'/>
<var-decl name='c10l_sub_type' type-id='b8ad8bc4' elf-symbol-id='c10l_sub_type'/>
<var-decl name='c10l_sub__type' type-id='065ca1f9' elf-symbol-id='c10l_sub__type'/>
<var-decl name='c10l_sub_alpha_type' type-id='424c0308' elf-symbol-id='c10l_sub_alpha_type'/>
<var-decl name='c10l_sub_alpha__type' type-id='cf73ecfd' elf-symbol-id='c10l_sub_alpha__type'/>
<var-decl name='c10l_sub_alpha_out_type' type-id='eb66f0e7' elf-symbol-id='c10l_sub_alpha_out_type'/>
<var-decl name='c10l_sub_out_type' type-id='41ea529b' elf-symbol-id='c10l_sub_out_type'/>
<var-decl name='c10l_sub_scalar_type' type-id='2f0d8516' elf-symbol-id='c10l_sub_scalar_type'/>
<var-decl name='c10l_sub_scalar__type' type-id='b0ce1c17' elf-symbol-id='c10l_sub_scalar__type'/>
<var-decl name='c10l_subscript_type' type-id='2419d080' elf-symbol-id='c10l_subscript_type'/>
<var-decl name='c10l_subscript_assign_type' type-id='56fab355' elf-symbol-id='c10l_subscript_assign_type'/>
<var-decl name='c10l_sum_type' type-id='18e22c42' elf-symbol-id='c10l_sum_type'/>
<var-decl name='c10l_sum_dims_type' type-id='cdf578eb' elf-symbol-id='c10l_sum_dims_type'/>
<var-decl name='c10l_sum_dims_out_type' type-id='fc41c334' elf-symbol-id='c10l_sum_dims_out_type'/>
<var-decl name='c10l_sum_out_type' type-id='065ca1f9' elf-symbol-id='c10l_sum_out_type'/>
<var-decl name='c10l_t_type' type-id='18e22c42' elf-symbol-id='c10l_t_type'/>
<var-decl name='c10l_tan_type' type-id='18e22c42' elf-symbol-id='c10l_tan_type'/>
<var-decl name='c10l_tan__type' type-id='988c646b' elf-symbol-id='c10l_tan__type'/>
<var-decl name='c10l_tan_out_type' type-id='065ca1f9' elf-symbol-id='c10l_tan_out_type'/>
<var-decl name='c10l_tangent_type' type-id='18e22c42' elf-symbol-id='c10l_tangent_type'/>
<var-decl name='c10l_tanh_type' type-id='18e22c42' elf-symbol-id='c10l_tanh_type'/>
<var-decl name='c10l_tanh__type' type-id='988c646b' elf-symbol-id='c10l_tanh__type'/>
<var-decl name='c10l_tanh_backward_type' type-id='b8ad8bc4' elf-symbol-id='c10l_tanh_backward_type'/>
<var-decl name='c10l_tanh_out_type' type-id='065ca1f9' elf-symbol-id='c10l_tanh_out_type'/>
<var-decl name='c10l_tensor_device_type' type-id='b34132e2' elf-symbol-id='c10l_tensor_device_type'/>
<var-decl name='c10l_tensor_device_begin_type' type-id='072865f7' elf-symbol-id='c10l_tensor_device_begin_type'/>
<var-decl name='c10l_tensor_dtype_type' type-id='b34132e2' elf-symbol-id='c10l_tensor_dtype_type'/>
<var-decl name='c10l_tensor_from_blob_type' type-id='4a151f6e' elf-symbol-id='c10l_tensor_from_blob_type'/>
<var-decl name='c10l_tensor_from_data_type' type-id='44376767' elf-symbol-id='c10l_tensor_from_data_type'/>
<var-decl name='c10l_tensor_from_number_type' type-id='8bc540d0' elf-symbol-id='c10l_tensor_from_number_type'/>
<var-decl name='c10l_tensor_keys_type' type-id='072865f7' elf-symbol-id='c10l_tensor_keys_type'/>
<var-decl name='c10l_tensor_list_get_type' type-id='726ec907' elf-symbol-id='c10l_tensor_list_get_type'/>
<var-decl name='c10l_tensor_list_items_type' type-id='8beb9897' elf-symbol-id='c10l_tensor_list_items_type'/>
<var-decl name='c10l_tensor_list_size_type' type-id='5c24dd63' elf-symbol-id='c10l_tensor_list_size_type'/>
<var-decl name='c10l_tensor_print_type' type-id='2adc6b48' elf-symbol-id='c10l_tensor_print_type'/>
<var-decl name='c10l_tensor_to_data_type' type-id='9de106fe' elf-symbol-id='c10l_tensor_to_data_type'/>
<var-decl name='c10l_tensor_to_string_type' type-id='28542b63' elf-symbol-id='c10l_tensor_to_string_type'/>
<var-decl name='c10l_tensor_to_string_with_type' type-id='93712e98' elf-symbol-id='c10l_tensor_to_string_with_type'/>
<var-decl name='c10l_tensor_version_type' type-id='b34132e3' elf-symbol-id='c10l_tensor_version_type'/>
<var-decl name='c10l_threshold_backward_type' type-id='424c0308' elf-symbol-id='c10l_threshold_backward_type'/>
<var-decl name='c10l_to_type' type-id='36411d09' elf-symbol-id='c10l_to_type'/>
<var-decl name='c10l_to_async_type' type-id='3ab1c3c0' elf-symbol-id='c10l_to_async_type'/>
<var-decl name='c10l_to_device_type' type-id='3ab1c3c0' elf-symbol-id='c10l_to_device_type'/>
<var-decl name='c10l_to_dlpack_type' type-id='3abcfad7' elf-symbol-id='c10l_to_dlpack_type'/>
<var-decl name='c10l_to_dlpack_legacy_type' type-id='9ae432c3' elf-symbol-id='c10l_to_dlpack_legacy_type'/>
<var-decl name='c10l_to_format_type' type-id='36411d0a' elf-symbol-id='c10l_to_format_type'/>
<var-decl name='c10l_topk_type' type-id='5004733a' elf-symbol-id='c10l_topk_type'/>
<var-decl name='c10l_topk_dim_type' type-id='739b5701' elf-symbol-id='c10l_topk_dim_type'/>
<var-decl name='c10l_topk_dim_out_type' type-id='919c0809' elf-symbol-id='c10l_topk_dim_out_type'/>
<var-decl name='c10l_topk_out_type' type-id='ab59fd22' elf-symbol-id='c10l_topk_out_type'/>
<var-decl name='c10l_transpose_type' type-id='a0eb2952' elf-symbol-id='c10l_transpose_type'/>
<var-decl name='c10l_tril_type' type-id='36411d0a' elf-symbol-id='c10l_tril_type'/>
<var-decl name='c10l_tril__type' type-id='e9d3f632' elf-symbol-id='c10l_tril__type'/>
<var-decl name='c10l_tril_out_type' type-id='a7067840' elf-symbol-id='c10l_tril_out_type'/>
<var-decl name='c10l_triu_type' type-id='36411d0a' elf-symbol-id='c10l_triu_type'/>
<var-decl name='c10l_triu__type' type-id='e9d3f632' elf-symbol-id='c10l_triu__type'/>
<var-decl name='c10l_triu_out_type' type-id='a7067840' elf-symbol-id='c10l_triu_out_type'/>
<var-decl name='c10l_trunc_type' type-id='18e22c42' elf-symbol-id='c10l_trunc_type'/>
<var-decl name='c10l_trunc__type' type-id='988c646b' elf-symbol-id='c10l_trunc__type'/>
<var-decl name='c10l_trunc_out_type' type-id='065ca1f9' elf-symbol-id='c10l_trunc_out_type'/>
<var-decl name='c10l_type_as_type' type-id='b8ad8bc4' elf-symbol-id='c10l_type_as_type'/>
<var-decl name='c10l_unbind_type' type-id='5847eb42' elf-symbol-id='c10l_unbind_type'/>
<var-decl name='c10l_unflatten_type' type-id='efc7e4cd' elf-symbol-id='c10l_unflatten_type'/>
<var-decl name='c10l_unfold_type' type-id='f5993d3f' elf-symbol-id='c10l_unfold_type'/>
<var-decl name='c10l_uniform__type' type-id='ee59ff63' elf-symbol-id='c10l_uniform__type'/>
<var-decl name='c10l_unsqueeze_type' type-id='36411d0a' elf-symbol-id='c10l_unsqueeze_type'/>
<var-decl name='c10l_untracked_type' type-id='18e22c42' elf-symbol-id='c10l_untracked_type'/>
<var-decl name='c10l_use_count_type' type-id='b9b212f6' elf-symbol-id='c10l_use_count_type'/>
<var-decl name='c10l_value_clear_type' type-id='e077190a' elf-symbol-id='c10l_value_clear_type'/>
<var-decl name='c10l_value_copy_type' type-id='0a8c33b6' elf-symbol-id='c10l_value_copy_type'/>
<var-decl name='c10l_var_type' type-id='18e22c42' elf-symbol-id='c10l_var_type'/>
<var-decl name='c10l_var_dims_type' type-id='6616a0b0' elf-symbol-id='c10l_var_dims_type'/>
<var-decl name='c10l_var_dims_out_type' type-id='94273f69' elf-symbol-id='c10l_var_dims_out_type'/>
<var-decl name='c10l_var_out_type' type-id='065ca1f9' elf-symbol-id='c10l_var_out_type'/>
<var-decl name='c10l_version_type' type-id='e5f872ed' elf-symbol-id='c10l_version_type'/>
<var-decl name='c10l_view_type' type-id='02af22dc' elf-symbol-id='c10l_view_type'/>
<var-decl name='c10l_view_as_type' type-id='b8ad8bc4' elf-symbol-id='c10l_view_as_type'/>
<var-decl name='c10l_view_as_complex_type' type-id='18e22c42' elf-symbol-id='c10l_view_as_complex_type'/>
<var-decl name='c10l_view_as_real_type' type-id='18e22c42' elf-symbol-id='c10l_view_as_real_type'/>
<var-decl name='c10l_view_dtype_type' type-id='36411d09' elf-symbol-id='c10l_view_dtype_type'/>
<var-decl name='c10l_weak_lock_type' type-id='96c98a01' elf-symbol-id='c10l_weak_lock_type'/>
<var-decl name='c10l_weak_new_type' type-id='bc52c8c7' elf-symbol-id='c10l_weak_new_type'/>
<var-decl name='c10l_weak_release_type' type-id='6cb71b71' elf-symbol-id='c10l_weak_release_type'/>
<var-decl name='c10l_weak_use_count_type' type-id='97310279' elf-symbol-id='c10l_weak_use_count_type'/>
<var-decl name='c10l_where_type' type-id='ad39852a' elf-symbol-id='c10l_where_type'/>
<var-decl name='c10l_where_out_type' type-id='9b1ed229' elf-symbol-id='c10l_where_out_type'/>
<var-decl name='c10l_where_scalar_type' type-id='424c0308' elf-symbol-id='c10l_where_scalar_type'/>
<var-decl name='c10l_zero__type' type-id='988c646b' elf-symbol-id='c10l_zero__type'/>
<var-decl name='c10l_zeros_type' type-id='a6ce3666' elf-symbol-id='c10l_zeros_type'/>
<var-decl name='c10l_zeros_like_type' type-id='18e22c42' elf-symbol-id='c10l_zeros_like_type'/>
<var-decl name='c10l_zeros_like_with_type' type-id='a0eb2950' elf-symbol-id='c10l_zeros_like_with_type'/>
<var-decl name='c10l_zeros_out_type' type-id='469d87e7' elf-symbol-id='c10l_zeros_out_type'/>
<var-decl name='c10l_zeros_with_type' type-id='97edd174' elf-symbol-id='c10l_zeros_with_type'/>
<var-decl name='c10l_zeros_with_out_type' type-id='26b688c5' elf-symbol-id='c10l_zeros_with_out_type'/>
<var-decl name='c10l_scalar_layout' type-id='6c06579e' elf-symbol-id='c10l_scalar_layout'/>
<var-decl name='c10l_backend_layout' type-id='1c2ba99a' elf-symbol-id='c10l_backend_layout'/>
<var-decl name='c10l_generator_state_layout' type-id='42a88a31' elf-symbol-id='c10l_generator_state_layout'/>
<var-decl name='c10l_value_layout' type-id='a8587647' elf-symbol-id='c10l_value_layout'/>
<var-decl name='c10l_param_layout' type-id='a88f6407' elf-symbol-id='c10l_param_layout'/>
<var-decl name='c10l_schema_layout' type-id='2f8c90c1' elf-symbol-id='c10l_schema_layout'/>
<var-decl name='c10l_fallback_options_layout' type-id='491daa61' elf-symbol-id='c10l_fallback_options_layout'/>
<var-decl name='c10l_derivative_args_layout' type-id='df0cb711' elf-symbol-id='c10l_derivative_args_layout'/>
<var-decl name='c10l_custom_function_layout' type-id='bba34cfa' elf-symbol-id='c10l_custom_function_layout'/>
<var-decl name='c10l_memory_stat_layout' type-id='69c47510' elf-symbol-id='c10l_memory_stat_layout'/>
<var-decl name='c10l_memory_stats_layout' type-id='e344cad9' elf-symbol-id='c10l_memory_stats_layout'/>
<var-decl name='c10l_dl_tensor_layout' type-id='ce607f8a' elf-symbol-id='c10l_dl_tensor_layout'/>
<var-decl name='c10l_dl_managed_layout' type-id='f9999860' elf-symbol-id='c10l_dl_managed_layout'/>
<var-decl name='c10l_dl_legacy_layout' type-id='6387d554' elf-symbol-id='c10l_dl_legacy_layout'/>
<var-decl name='c10l_float_limits_layout' type-id='0a17cc31' elf-symbol-id='c10l_float_limits_layout'/>
<var-decl name='c10l_int_limits_layout' type-id='8bfcd918' elf-symbol-id='c10l_int_limits_layout'/>
<var-decl name='c10l_group_options_layout' type-id='3e8deddc' elf-symbol-id='c10l_group_options_layout'/>
<var-decl name='c10l_ints_layout' type-id='faea8f1c' elf-symbol-id='c10l_ints_layout'/>
<var-decl name='c10l_floats_layout' type-id='ef61202d' elf-symbol-id='c10l_floats_layout'/>
<var-decl name='c10l_scalars_layout' type-id='fafc6a17' elf-symbol-id='c10l_scalars_layout'/>
<var-decl name='c10l_tensors_layout' type-id='0276f044' elf-symbol-id='c10l_tensors_layout'/>
<var-decl name='c10l_optional_int_layout' type-id='cb301584' elf-symbol-id='c10l_optional_int_layout'/>
<var-decl name='c10l_optional_float_layout' type-id='2dec01bf' elf-symbol-id='c10l_optional_float_layout'/>
<var-decl name='c10l_iter_layout' type-id='c1fa3e88' elf-symbol-id='c10l_iter_layout'/>
<var-decl name='c10l_plan_layout' type-id='4a53d04d' elf-symbol-id='c10l_plan_layout'/>
<var-decl name='c10l_relu_args_layout' type-id='334766c4' elf-symbol-id='c10l_relu_args_layout'/>
<var-decl name='c10l_sigmoid_args_layout' type-id='f4c1cf4e' elf-symbol-id='c10l_sigmoid_args_layout'/>
<var-decl name='c10l_tanh_args_layout' type-id='60c5caf1' elf-symbol-id='c10l_tanh_args_layout'/>
<var-decl name='c10l_silu_args_layout' type-id='ffcaf97f' elf-symbol-id='c10l_silu_args_layout'/>
<var-decl name='c10l_leaky_relu_args_layout' type-id='84cd7f39' elf-symbol-id='c10l_leaky_relu_args_layout'/>
<var-decl name='c10l_elu_args_layout' type-id='5318e556' elf-symbol-id='c10l_elu_args_layout'/>
<var-decl name='c10l_softplus_args_layout' type-id='fe6fb1ae' elf-symbol-id='c10l_softplus_args_layout'/>
<var-decl name='c10l_gelu_args_layout' type-id='0d3d5dcf' elf-symbol-id='c10l_gelu_args_layout'/>
<var-decl name='c10l_threshold_backward_args_layout' type-id='633f9c55' elf-symbol-id='c10l_threshold_backward_args_layout'/>
<var-decl name='c10l_leaky_relu_backward_args_layout' type-id='c733abcf' elf-symbol-id='c10l_leaky_relu_backward_args_layout'/>
<var-decl name='c10l_sigmoid_backward_args_layout' type-id='7079d7a6' elf-symbol-id='c10l_sigmoid_backward_args_layout'/>
<var-decl name='c10l_tanh_backward_args_layout' type-id='f1b087b7' elf-symbol-id='c10l_tanh_backward_args_layout'/>
<var-decl name='c10l_silu_backward_args_layout' type-id='00876069' elf-symbol-id='c10l_silu_backward_args_layout'/>
<var-decl name='c10l_gelu_backward_args_layout' type-id='954fa879' elf-symbol-id='c10l_gelu_backward_args_layout'/>
<var-decl name='c10l_add_clamp_args_layout' type-id='c9303557' elf-symbol-id='c10l_add_clamp_args_layout'/>
<var-decl name='c10l_add_args_layout' type-id='ecb4f5d7' elf-symbol-id='c10l_add_args_layout'/>
<var-decl name='c10l_sub_args_layout' type-id='5ad85130' elf-symbol-id='c10l_sub_args_layout'/>
<var-decl name='c10l_mul_args_layout' type-id='d840da24' elf-symbol-id='c10l_mul_args_layout'/>
<var-decl name='c10l_maximum_args_layout' type-id='3832c744' elf-symbol-id='c10l_maximum_args_layout'/>
<var-decl name='c10l_minimum_args_layout' type-id='8557138a' elf-symbol-id='c10l_minimum_args_layout'/>
<var-decl name='c10l_lerp_args_layout' type-id='24e02001' elf-symbol-id='c10l_lerp_args_layout'/>
<var-decl name='c10l_addcmul_args_layout' type-id='16a1e9c8' elf-symbol-id='c10l_addcmul_args_layout'/>
<var-decl name='c10l_addcdiv_args_layout' type-id='01c96337' elf-symbol-id='c10l_addcdiv_args_layout'/>
<var-decl name='c10l_clamp_args_layout' type-id='3a3a6f2f' elf-symbol-id='c10l_clamp_args_layout'/>
<var-decl name='c10l_clamp_tensors_args_layout' type-id='d5994d20' elf-symbol-id='c10l_clamp_tensors_args_layout'/>
<var-decl name='c10l_where_args_layout' type-id='4ff7647f' elf-symbol-id='c10l_where_args_layout'/>
<var-decl name='c10l_masked_fill_args_layout' type-id='92c6fca3' elf-symbol-id='c10l_masked_fill_args_layout'/>
<var-decl name='c10l_masked_fill_tensor_args_layout' type-id='d758bce1' elf-symbol-id='c10l_masked_fill_tensor_args_layout'/>
<var-decl name='c10l_masked_fill_tensor_inplace_args_layout' type-id='055a449a' elf-symbol-id='c10l_masked_fill_tensor_inplace_args_layout'/>
<var-decl name='c10l_eq_args_layout' type-id='e743c13c' elf-symbol-id='c10l_eq_args_layout'/>
<var-decl name='c10l_ne_args_layout' type-id='706f8065' elf-symbol-id='c10l_ne_args_layout'/>
<var-decl name='c10l_lt_args_layout' type-id='0900ed06' elf-symbol-id='c10l_lt_args_layout'/>
<var-decl name='c10l_le_args_layout' type-id='f332141b' elf-symbol-id='c10l_le_args_layout'/>
<var-decl name='c10l_gt_args_layout' type-id='daeb6a47' elf-symbol-id='c10l_gt_args_layout'/>
<var-decl name='c10l_ge_args_layout' type-id='3699d8e2' elf-symbol-id='c10l_ge_args_layout'/>
<var-decl name='c10l_isclose_args_layout' type-id='fbc4215e' elf-symbol-id='c10l_isclose_args_layout'/>
<var-decl name='c10l_equal_args_layout' type-id='ff5c952a' elf-symbol-id='c10l_equal_args_layout'/>
<var-decl name='c10l_allclose_args_layout' type-id='59cabf49' elf-symbol-id='c10l_allclose_args_layout'/>
<var-decl name='c10l_complex_args_layout' type-id='ead7c08e' elf-symbol-id='c10l_complex_args_layout'/>
<var-decl name='c10l_conj_physical_args_layout' type-id='2d91a6bc' elf-symbol-id='c10l_conj_physical_args_layout'/>
<var-decl name='c10l_conj_args_layout' type-id='3858e4f4' elf-symbol-id='c10l_conj_args_layout'/>
<var-decl name='c10l_resolve_conj_args_layout' type-id='2b9ebacb' elf-symbol-id='c10l_resolve_conj_args_layout'/>
<var-decl name='c10l_real_args_layout' type-id='16105aee' elf-symbol-id='c10l_real_args_layout'/>
<var-decl name='c10l_imag_args_layout' type-id='e5d996d8' elf-symbol-id='c10l_imag_args_layout'/>
<var-decl name='c10l_view_as_real_args_layout' type-id='e86dcc9f' elf-symbol-id='c10l_view_as_real_args_layout'/>
<var-decl name='c10l_view_as_complex_args_layout' type-id='79998355' elf-symbol-id='c10l_view_as_complex_args_layout'/>
<var-decl name='c10l_div_args_layout' type-id='adfa6f0b' elf-symbol-id='c10l_div_args_layout'/>
<var-decl name='c10l_floor_divide_args_layout' type-id='e580be54' elf-symbol-id='c10l_floor_divide_args_layout'/>
<var-decl name='c10l_remainder_args_layout' type-id='827eb4cf' elf-symbol-id='c10l_remainder_args_layout'/>
<var-decl name='c10l_fmod_args_layout' type-id='821d3450' elf-symbol-id='c10l_fmod_args_layout'/>
<var-decl name='c10l_native_dropout_args_layout' type-id='0301bc2b' elf-symbol-id='c10l_native_dropout_args_layout'/>
<var-decl name='c10l_dropout_args_layout' type-id='b72ef96f' elf-symbol-id='c10l_dropout_args_layout'/>
<var-decl name='c10l_native_dropout_backward_args_layout' type-id='8f543c45' elf-symbol-id='c10l_native_dropout_backward_args_layout'/>
<var-decl name='c10l_sqrt_args_layout' type-id='7ad0ddd0' elf-symbol-id='c10l_sqrt_args_layout'/>
<var-decl name='c10l_exp_args_layout' type-id='7dbca5b3' elf-symbol-id='c10l_exp_args_layout'/>
<var-decl name='c10l_rsqrt_args_layout' type-id='b8ed7aa2' elf-symbol-id='c10l_rsqrt_args_layout'/>
<var-decl name='c10l_exp2_args_layout' type-id='8cfc9b0b' elf-symbol-id='c10l_exp2_args_layout'/>
<var-decl name='c10l_expm1_args_layout' type-id='795d1f35' elf-symbol-id='c10l_expm1_args_layout'/>
<var-decl name='c10l_log_args_layout' type-id='f9d08bf8' elf-symbol-id='c10l_log_args_layout'/>
<var-decl name='c10l_log2_args_layout' type-id='63c95ffa' elf-symbol-id='c10l_log2_args_layout'/>
<var-decl name='c10l_log10_args_layout' type-id='c71ccd57' elf-symbol-id='c10l_log10_args_layout'/>
<var-decl name='c10l_log1p_args_layout' type-id='aa806217' elf-symbol-id='c10l_log1p_args_layout'/>
<var-decl name='c10l_sin_args_layout' type-id='876d79e0' elf-symbol-id='c10l_sin_args_layout'/>
<var-decl name='c10l_cos_args_layout' type-id='756a61f3' elf-symbol-id='c10l_cos_args_layout'/>
<var-decl name='c10l_tan_args_layout' type-id='ca7b91bb' elf-symbol-id='c10l_tan_args_layout'/>
<var-decl name='c10l_asin_args_layout' type-id='ccc1e28f' elf-symbol-id='c10l_asin_args_layout'/>
<var-decl name='c10l_acos_args_layout' type-id='3447c5e8' elf-symbol-id='c10l_acos_args_layout'/>
<var-decl name='c10l_atan_args_layout' type-id='2a0dc63c' elf-symbol-id='c10l_atan_args_layout'/>
<var-decl name='c10l_sinh_args_layout' type-id='4e016940' elf-symbol-id='c10l_sinh_args_layout'/>
<var-decl name='c10l_cosh_args_layout' type-id='bc5b32e9' elf-symbol-id='c10l_cosh_args_layout'/>
<var-decl name='c10l_erf_args_layout' type-id='df50f0f7' elf-symbol-id='c10l_erf_args_layout'/>
<var-decl name='c10l_logical_and_args_layout' type-id='fd6fbd39' elf-symbol-id='c10l_logical_and_args_layout'/>
<var-decl name='c10l_logical_or_args_layout' type-id='9c1fff6d' elf-symbol-id='c10l_logical_or_args_layout'/>
<var-decl name='c10l_logical_xor_args_layout' type-id='801b2329' elf-symbol-id='c10l_logical_xor_args_layout'/>
<var-decl name='c10l_logical_not_args_layout' type-id='4b23826d' elf-symbol-id='c10l_logical_not_args_layout'/>
<var-decl name='c10l_bitwise_left_shift_args_layout' type-id='3c569fa0' elf-symbol-id='c10l_bitwise_left_shift_args_layout'/>
<var-decl name='c10l_bitwise_right_shift_args_layout' type-id='4ba86d1d' elf-symbol-id='c10l_bitwise_right_shift_args_layout'/>
<var-decl name='c10l_bitwise_not_args_layout' type-id='403711dd' elf-symbol-id='c10l_bitwise_not_args_layout'/>
<var-decl name='c10l_bitwise_and_args_layout' type-id='f654fcc9' elf-symbol-id='c10l_bitwise_and_args_layout'/>
<var-decl name='c10l_bitwise_or_args_layout' type-id='067f38bd' elf-symbol-id='c10l_bitwise_or_args_layout'/>
<var-decl name='c10l_bitwise_xor_args_layout' type-id='70dc44b9' elf-symbol-id='c10l_bitwise_xor_args_layout'/>
<var-decl name='c10l_pow_args_layout' type-id='abb94424' elf-symbol-id='c10l_pow_args_layout'/>
<var-decl name='c10l_atan2_args_layout' type-id='e7f0c0a6' elf-symbol-id='c10l_atan2_args_layout'/>
<var-decl name='c10l_neg_args_layout' type-id='e3ffd584' elf-symbol-id='c10l_neg_args_layout'/>
<var-decl name='c10l_abs_args_layout' type-id='ddaed342' elf-symbol-id='c10l_abs_args_layout'/>
<var-decl name='c10l_sign_args_layout' type-id='44996099' elf-symbol-id='c10l_sign_args_layout'/>
<var-decl name='c10l_square_args_layout' type-id='0279bb77' elf-symbol-id='c10l_square_args_layout'/>
<var-decl name='c10l_floor_args_layout' type-id='376affbc' elf-symbol-id='c10l_floor_args_layout'/>
<var-decl name='c10l_ceil_args_layout' type-id='c69b4bb1' elf-symbol-id='c10l_ceil_args_layout'/>
<var-decl name='c10l_trunc_args_layout' type-id='cd254290' elf-symbol-id='c10l_trunc_args_layout'/>
<var-decl name='c10l_round_args_layout' type-id='f633a926' elf-symbol-id='c10l_round_args_layout'/>
<var-decl name='c10l_isnan_args_layout' type-id='bd5f0141' elf-symbol-id='c10l_isnan_args_layout'/>
<var-decl name='c10l_isinf_args_layout' type-id='089395c3' elf-symbol-id='c10l_isinf_args_layout'/>
<var-decl name='c10l_isfinite_args_layout' type-id='3336e0d3' elf-symbol-id='c10l_isfinite_args_layout'/>
<var-decl name='c10l_nan_to_num_args_layout' type-id='bbdd7fba' elf-symbol-id='c10l_nan_to_num_args_layout'/>
<var-decl name='c10l_reciprocal_args_layout' type-id='9af9a0ae' elf-symbol-id='c10l_reciprocal_args_layout'/>
<var-decl name='c10l_bincount_args_layout' type-id='7f9268c2' elf-symbol-id='c10l_bincount_args_layout'/>
<var-decl name='c10l_bincount_sized_args_layout' type-id='2d201696' elf-symbol-id='c10l_bincount_sized_args_layout'/>
<var-decl name='c10l_amax_args_layout' type-id='211d2773' elf-symbol-id='c10l_amax_args_layout'/>
<var-decl name='c10l_amin_args_layout' type-id='d4b0a275' elf-symbol-id='c10l_amin_args_layout'/>
<var-decl name='c10l_argmax_args_layout' type-id='b3f640ec' elf-symbol-id='c10l_argmax_args_layout'/>
<var-decl name='c10l_argmin_args_layout' type-id='c01f2b82' elf-symbol-id='c10l_argmin_args_layout'/>
<var-decl name='c10l_max_dim_args_layout' type-id='647e7033' elf-symbol-id='c10l_max_dim_args_layout'/>
<var-decl name='c10l_min_dim_args_layout' type-id='f265a7d5' elf-symbol-id='c10l_min_dim_args_layout'/>
<var-decl name='c10l_logsumexp_args_layout' type-id='9b35e2de' elf-symbol-id='c10l_logsumexp_args_layout'/>
<var-decl name='c10l_cumsum_args_layout' type-id='482d6110' elf-symbol-id='c10l_cumsum_args_layout'/>
<var-decl name='c10l_sort_args_layout' type-id='717059ae' elf-symbol-id='c10l_sort_args_layout'/>
<var-decl name='c10l_argsort_args_layout' type-id='9615779e' elf-symbol-id='c10l_argsort_args_layout'/>
<var-decl name='c10l_topk_args_layout' type-id='9debc996' elf-symbol-id='c10l_topk_args_layout'/>
<var-decl name='c10l_sum_args_layout' type-id='6a2937f3' elf-symbol-id='c10l_sum_args_layout'/>
<var-decl name='c10l_mean_args_layout' type-id='0027f091' elf-symbol-id='c10l_mean_args_layout'/>
<var-decl name='c10l_norm_args_layout' type-id='f216997c' elf-symbol-id='c10l_norm_args_layout'/>
<var-decl name='c10l_prod_args_layout' type-id='f91439d1' elf-symbol-id='c10l_prod_args_layout'/>
<var-decl name='c10l_count_nonzero_args_layout' type-id='033b0845' elf-symbol-id='c10l_count_nonzero_args_layout'/>
<var-decl name='c10l_any_args_layout' type-id='9af6dffc' elf-symbol-id='c10l_any_args_layout'/>
<var-decl name='c10l_all_args_layout' type-id='1a1f2e07' elf-symbol-id='c10l_all_args_layout'/>
<var-decl name='c10l_var_args_layout' type-id='27937da9' elf-symbol-id='c10l_var_args_layout'/>
<var-decl name='c10l_std_args_layout' type-id='4d2389fd' elf-symbol-id='c10l_std_args_layout'/>
<var-decl name='c10l_copy_args_layout' type-id='221821a1' elf-symbol-id='c10l_copy_args_layout'/>
<var-decl name='c10l_copy_async_args_layout' type-id='78089294' elf-symbol-id='c10l_copy_async_args_layout'/>
<var-decl name='c10l_copy_on_device_args_layout' type-id='b9b8a344' elf-symbol-id='c10l_copy_on_device_args_layout'/>
<var-decl name='c10l_fill_args_layout' type-id='27d34131' elf-symbol-id='c10l_fill_args_layout'/>
<var-decl name='c10l_zero_args_layout' type-id='8b799470' elf-symbol-id='c10l_zero_args_layout'/>
<var-decl name='c10l_clone_args_layout' type-id='02d882c9' elf-symbol-id='c10l_clone_args_layout'/>
<var-decl name='c10l_contiguous_args_layout' type-id='ed068c86' elf-symbol-id='c10l_contiguous_args_layout'/>
<var-decl name='c10l_to_args_layout' type-id='529f5081' elf-symbol-id='c10l_to_args_layout'/>
<var-decl name='c10l_to_async_args_layout' type-id='0fa040b4' elf-symbol-id='c10l_to_async_args_layout'/>
<var-decl name='c10l_type_as_args_layout' type-id='437db215' elf-symbol-id='c10l_type_as_args_layout'/>
<var-decl name='c10l_fill_tensor_args_layout' type-id='a1dea1d7' elf-symbol-id='c10l_fill_tensor_args_layout'/>
<var-decl name='c10l_cat_args_layout' type-id='97631d2a' elf-symbol-id='c10l_cat_args_layout'/>
<var-decl name='c10l_stack_args_layout' type-id='b806321e' elf-symbol-id='c10l_stack_args_layout'/>
<var-decl name='c10l_to_format_args_layout' type-id='4eb2a2bd' elf-symbol-id='c10l_to_format_args_layout'/>
<var-decl name='c10l_view_dtype_args_layout' type-id='4029d1a8' elf-symbol-id='c10l_view_dtype_args_layout'/>
<var-decl name='c10l_repeat_args_layout' type-id='2a317d03' elf-symbol-id='c10l_repeat_args_layout'/>
<var-decl name='c10l_repeat_interleave_args_layout' type-id='b86c9635' elf-symbol-id='c10l_repeat_interleave_args_layout'/>
<var-decl name='c10l_repeat_interleave_tensor_args_layout' type-id='6473965b' elf-symbol-id='c10l_repeat_interleave_tensor_args_layout'/>
<var-decl name='c10l_repeat_interleave_indices_args_layout' type-id='cd729667' elf-symbol-id='c10l_repeat_interleave_indices_args_layout'/>
<var-decl name='c10l_repeated_indices_args_layout' type-id='9d3d7d7a' elf-symbol-id='c10l_repeated_indices_args_layout'/>
<var-decl name='c10l_flip_args_layout' type-id='e7a7fe47' elf-symbol-id='c10l_flip_args_layout'/>
<var-decl name='c10l_roll_args_layout' type-id='f0cdfca3' elf-symbol-id='c10l_roll_args_layout'/>
<var-decl name='c10l_pad_args_layout' type-id='de48b785' elf-symbol-id='c10l_pad_args_layout'/>
<var-decl name='c10l_view_args_layout' type-id='a7bf73b5' elf-symbol-id='c10l_view_args_layout'/>
<var-decl name='c10l_reshape_args_layout' type-id='0629f530' elf-symbol-id='c10l_reshape_args_layout'/>
<var-decl name='c10l_flatten_args_layout' type-id='5391d9a4' elf-symbol-id='c10l_flatten_args_layout'/>
<var-decl name='c10l_view_as_args_layout' type-id='413261fc' elf-symbol-id='c10l_view_as_args_layout'/>
<var-decl name='c10l_unflatten_args_layout' type-id='747ce7e3' elf-symbol-id='c10l_unflatten_args_layout'/>
<var-decl name='c10l_select_args_layout' type-id='41bb4846' elf-symbol-id='c10l_select_args_layout'/>
<var-decl name='c10l_slice_args_layout' type-id='7c99ad30' elf-symbol-id='c10l_slice_args_layout'/>
<var-decl name='c10l_narrow_args_layout' type-id='112e2ecb' elf-symbol-id='c10l_narrow_args_layout'/>
<var-decl name='c10l_split_args_layout' type-id='9f59a916' elf-symbol-id='c10l_split_args_layout'/>
<var-decl name='c10l_split_with_sizes_args_layout' type-id='018c2bb2' elf-symbol-id='c10l_split_with_sizes_args_layout'/>
<var-decl name='c10l_unbind_args_layout' type-id='9d61dd36' elf-symbol-id='c10l_unbind_args_layout'/>
<var-decl name='c10l_chunk_args_layout' type-id='86605079' elf-symbol-id='c10l_chunk_args_layout'/>
<var-decl name='c10l_unfold_args_layout' type-id='9ee8a98a' elf-symbol-id='c10l_unfold_args_layout'/>
<var-decl name='c10l_tril_args_layout' type-id='9962f063' elf-symbol-id='c10l_tril_args_layout'/>
<var-decl name='c10l_triu_args_layout' type-id='8212e2a6' elf-symbol-id='c10l_triu_args_layout'/>
<var-decl name='c10l_detach_args_layout' type-id='31be4bfb' elf-symbol-id='c10l_detach_args_layout'/>
<var-decl name='c10l_as_strided_args_layout' type-id='ed05d642' elf-symbol-id='c10l_as_strided_args_layout'/>
<var-decl name='c10l_transpose_args_layout' type-id='d412a477' elf-symbol-id='c10l_transpose_args_layout'/>
<var-decl name='c10l_t_args_layout' type-id='cd65aebe' elf-symbol-id='c10l_t_args_layout'/>
<var-decl name='c10l_permute_args_layout' type-id='c8a28f10' elf-symbol-id='c10l_permute_args_layout'/>
<var-decl name='c10l_expand_args_layout' type-id='f2308d82' elf-symbol-id='c10l_expand_args_layout'/>
<var-decl name='c10l_unsqueeze_args_layout' type-id='58fed685' elf-symbol-id='c10l_unsqueeze_args_layout'/>
<var-decl name='c10l_squeeze_args_layout' type-id='e808e45e' elf-symbol-id='c10l_squeeze_args_layout'/>
<var-decl name='c10l_movedim_args_layout' type-id='d56187c1' elf-symbol-id='c10l_movedim_args_layout'/>
<var-decl name='c10l_expand_as_args_layout' type-id='52b0fc79' elf-symbol-id='c10l_expand_as_args_layout'/>
<var-decl name='c10l_broadcast_to_args_layout' type-id='38e08b65' elf-symbol-id='c10l_broadcast_to_args_layout'/>
<var-decl name='c10l_diagonal_args_layout' type-id='1397d353' elf-symbol-id='c10l_diagonal_args_layout'/>
<var-decl name='c10l_meshgrid_args_layout' type-id='3e0c2e09' elf-symbol-id='c10l_meshgrid_args_layout'/>
<var-decl name='c10l_embedding_args_layout' type-id='993730a9' elf-symbol-id='c10l_embedding_args_layout'/>
<var-decl name='c10l_embedding_lookup_args_layout' type-id='884e955a' elf-symbol-id='c10l_embedding_lookup_args_layout'/>
<var-decl name='c10l_embedding_dense_backward_args_layout' type-id='ece5bce3' elf-symbol-id='c10l_embedding_dense_backward_args_layout'/>
<var-decl name='c10l_index_args_layout' type-id='350c9aca' elf-symbol-id='c10l_index_args_layout'/>
<var-decl name='c10l_index_select_args_layout' type-id='9bb0b8fd' elf-symbol-id='c10l_index_select_args_layout'/>
<var-decl name='c10l_gather_args_layout' type-id='ceef73df' elf-symbol-id='c10l_gather_args_layout'/>
<var-decl name='c10l_nonzero_args_layout' type-id='1b2aec6d' elf-symbol-id='c10l_nonzero_args_layout'/>
<var-decl name='c10l_mask_coordinates_args_layout' type-id='af79b15a' elf-symbol-id='c10l_mask_coordinates_args_layout'/>
<var-decl name='c10l_masked_select_args_layout' type-id='b9ea5654' elf-symbol-id='c10l_masked_select_args_layout'/>
<var-decl name='c10l_masked_select_out_args_layout' type-id='e9013e35' elf-symbol-id='c10l_masked_select_out_args_layout'/>
<var-decl name='c10l_nonzero_numpy_args_layout' type-id='4baf66e1' elf-symbol-id='c10l_nonzero_numpy_args_layout'/>
<var-decl name='c10l_index_put_args_layout' type-id='127e4c60' elf-symbol-id='c10l_index_put_args_layout'/>
<var-decl name='c10l_index_add_args_layout' type-id='9e15edaa' elf-symbol-id='c10l_index_add_args_layout'/>
<var-decl name='c10l_scatter_args_layout' type-id='39f61fc0' elf-symbol-id='c10l_scatter_args_layout'/>
<var-decl name='c10l_scatter_value_args_layout' type-id='e0d6c926' elf-symbol-id='c10l_scatter_value_args_layout'/>
<var-decl name='c10l_scatter_add_args_layout' type-id='b193db4c' elf-symbol-id='c10l_scatter_add_args_layout'/>
<var-decl name='c10l_one_hot_args_layout' type-id='1264788a' elf-symbol-id='c10l_one_hot_args_layout'/>
<var-decl name='c10l_empty_args_layout' type-id='03776eb1' elf-symbol-id='c10l_empty_args_layout'/>
<var-decl name='c10l_zeros_args_layout' type-id='8d385bb7' elf-symbol-id='c10l_zeros_args_layout'/>
<var-decl name='c10l_ones_args_layout' type-id='413d5365' elf-symbol-id='c10l_ones_args_layout'/>
<var-decl name='c10l_full_args_layout' type-id='e7afaa2d' elf-symbol-id='c10l_full_args_layout'/>
<var-decl name='c10l_empty_like_args_layout' type-id='84cf3d2d' elf-symbol-id='c10l_empty_like_args_layout'/>
<var-decl name='c10l_zeros_like_args_layout' type-id='9dedbfd7' elf-symbol-id='c10l_zeros_like_args_layout'/>
<var-decl name='c10l_ones_like_args_layout' type-id='59412d41' elf-symbol-id='c10l_ones_like_args_layout'/>
<var-decl name='c10l_full_like_args_layout' type-id='dd21bcf9' elf-symbol-id='c10l_full_like_args_layout'/>
<var-decl name='c10l_new_empty_args_layout' type-id='c73a48be' elf-symbol-id='c10l_new_empty_args_layout'/>
<var-decl name='c10l_new_zeros_args_layout' type-id='831dff1c' elf-symbol-id='c10l_new_zeros_args_layout'/>
<var-decl name='c10l_new_ones_args_layout' type-id='a6744bf8' elf-symbol-id='c10l_new_ones_args_layout'/>
<var-decl name='c10l_new_full_args_layout' type-id='687bf5c0' elf-symbol-id='c10l_new_full_args_layout'/>
<var-decl name='c10l_rand_args_layout' type-id='a13c825f' elf-symbol-id='c10l_rand_args_layout'/>
<var-decl name='c10l_randn_args_layout' type-id='59d75be3' elf-symbol-id='c10l_randn_args_layout'/>
<var-decl name='c10l_randint_args_layout' type-id='92d347ce' elf-symbol-id='c10l_randint_args_layout'/>
<var-decl name='c10l_randperm_args_layout' type-id='a7cb6df9' elf-symbol-id='c10l_randperm_args_layout'/>
<var-decl name='c10l_rand_like_args_layout' type-id='bf88e38f' elf-symbol-id='c10l_rand_like_args_layout'/>
<var-decl name='c10l_randn_like_args_layout' type-id='663deac3' elf-symbol-id='c10l_randn_like_args_layout'/>
<var-decl name='c10l_randint_like_args_layout' type-id='1d00d13c' elf-symbol-id='c10l_randint_like_args_layout'/>
<var-decl name='c10l_uniform_args_layout' type-id='5e02b982' elf-symbol-id='c10l_uniform_args_layout'/>
<var-decl name='c10l_normal_args_layout' type-id='6f66ac97' elf-symbol-id='c10l_normal_args_layout'/>
<var-decl name='c10l_random_args_layout' type-id='41e6505b' elf-symbol-id='c10l_random_args_layout'/>
<var-decl name='c10l_normal_sized_args_layout' type-id='7a351d3b' elf-symbol-id='c10l_normal_sized_args_layout'/>
<var-decl name='c10l_normal_each_args_layout' type-id='f7c54fe9' elf-symbol-id='c10l_normal_each_args_layout'/>
<var-decl name='c10l_bernoulli_args_layout' type-id='7c4e3d92' elf-symbol-id='c10l_bernoulli_args_layout'/>
<var-decl name='c10l_bernoulli_p_args_layout' type-id='d84d5147' elf-symbol-id='c10l_bernoulli_p_args_layout'/>
<var-decl name='c10l_bernoulli_each_args_layout' type-id='bb16f646' elf-symbol-id='c10l_bernoulli_each_args_layout'/>
<var-decl name='c10l_multinomial_args_layout' type-id='8b1d72a1' elf-symbol-id='c10l_multinomial_args_layout'/>
<var-decl name='c10l_arange_args_layout' type-id='03018432' elf-symbol-id='c10l_arange_args_layout'/>
<var-decl name='c10l_linspace_args_layout' type-id='07b7741b' elf-symbol-id='c10l_linspace_args_layout'/>
<var-decl name='c10l_eye_args_layout' type-id='ac89a25d' elf-symbol-id='c10l_eye_args_layout'/>
<var-decl name='c10l_cdist_args_layout' type-id='5c79d23d' elf-symbol-id='c10l_cdist_args_layout'/>
<var-decl name='c10l_cdist_backward_args_layout' type-id='0b65a243' elf-symbol-id='c10l_cdist_backward_args_layout'/>
<var-decl name='c10l_einsum_args_layout' type-id='240a69d7' elf-symbol-id='c10l_einsum_args_layout'/>
<var-decl name='c10l_matmul_args_layout' type-id='2ce4d21a' elf-symbol-id='c10l_matmul_args_layout'/>
<var-decl name='c10l_mm_args_layout' type-id='a11032a0' elf-symbol-id='c10l_mm_args_layout'/>
<var-decl name='c10l_bmm_args_layout' type-id='0917e33a' elf-symbol-id='c10l_bmm_args_layout'/>
<var-decl name='c10l_addmm_args_layout' type-id='fd39bfdd' elf-symbol-id='c10l_addmm_args_layout'/>
<var-decl name='c10l_linear_args_layout' type-id='bcbddf3d' elf-symbol-id='c10l_linear_args_layout'/>
<var-decl name='c10l_mv_args_layout' type-id='65c80a07' elf-symbol-id='c10l_mv_args_layout'/>
<var-decl name='c10l_dot_args_layout' type-id='2b5d734f' elf-symbol-id='c10l_dot_args_layout'/>
<var-decl name='c10l_outer_args_layout' type-id='996d7a1f' elf-symbol-id='c10l_outer_args_layout'/>
<var-decl name='c10l_fft_fftshift_args_layout' type-id='73e81981' elf-symbol-id='c10l_fft_fftshift_args_layout'/>
<var-decl name='c10l_fft_ifftshift_args_layout' type-id='37d31dfe' elf-symbol-id='c10l_fft_ifftshift_args_layout'/>
<var-decl name='c10l_scaled_dot_product_attention_args_layout' type-id='202ece1f' elf-symbol-id='c10l_scaled_dot_product_attention_args_layout'/>
<var-decl name='c10l_native_attention_args_layout' type-id='d4369c5c' elf-symbol-id='c10l_native_attention_args_layout'/>
<var-decl name='c10l_native_attention_backward_args_layout' type-id='41f93210' elf-symbol-id='c10l_native_attention_backward_args_layout'/>
<var-decl name='c10l_conv2d_args_layout' type-id='66aea9f2' elf-symbol-id='c10l_conv2d_args_layout'/>
<var-decl name='c10l_conv2d_padding_args_layout' type-id='ee36ce10' elf-symbol-id='c10l_conv2d_padding_args_layout'/>
<var-decl name='c10l_conv1d_args_layout' type-id='c501eeab' elf-symbol-id='c10l_conv1d_args_layout'/>
<var-decl name='c10l_conv1d_padding_args_layout' type-id='de92d279' elf-symbol-id='c10l_conv1d_padding_args_layout'/>
<var-decl name='c10l_conv2d_backward_input_args_layout' type-id='8e0dd11f' elf-symbol-id='c10l_conv2d_backward_input_args_layout'/>
<var-decl name='c10l_conv2d_backward_weight_args_layout' type-id='c4fef051' elf-symbol-id='c10l_conv2d_backward_weight_args_layout'/>
<var-decl name='c10l_cross_entropy_args_layout' type-id='3b660144' elf-symbol-id='c10l_cross_entropy_args_layout'/>
<var-decl name='c10l_native_cross_entropy_args_layout' type-id='3d8a2b58' elf-symbol-id='c10l_native_cross_entropy_args_layout'/>
<var-decl name='c10l_native_cross_entropy_backward_args_layout' type-id='600ae8ac' elf-symbol-id='c10l_native_cross_entropy_backward_args_layout'/>
<var-decl name='c10l_native_soft_cross_entropy_args_layout' type-id='8b831c61' elf-symbol-id='c10l_native_soft_cross_entropy_args_layout'/>
<var-decl name='c10l_native_soft_cross_entropy_backward_args_layout' type-id='b89de167' elf-symbol-id='c10l_native_soft_cross_entropy_backward_args_layout'/>
<var-decl name='c10l_nll_loss_args_layout' type-id='29fdeb12' elf-symbol-id='c10l_nll_loss_args_layout'/>
<var-decl name='c10l_native_nll_loss_args_layout' type-id='9ad3ef4e' elf-symbol-id='c10l_native_nll_loss_args_layout'/>
<var-decl name='c10l_mse_loss_args_layout' type-id='c8a6b2e7' elf-symbol-id='c10l_mse_loss_args_layout'/>
<var-decl name='c10l_native_mse_loss_args_layout' type-id='3f96d58b' elf-symbol-id='c10l_native_mse_loss_args_layout'/>
<var-decl name='c10l_native_mse_loss_backward_args_layout' type-id='32326465' elf-symbol-id='c10l_native_mse_loss_backward_args_layout'/>
<var-decl name='c10l_l1_loss_args_layout' type-id='fc3a9533' elf-symbol-id='c10l_l1_loss_args_layout'/>
<var-decl name='c10l_binary_cross_entropy_with_logits_args_layout' type-id='273c8380' elf-symbol-id='c10l_binary_cross_entropy_with_logits_args_layout'/>
<var-decl name='c10l_native_binary_cross_entropy_with_logits_args_layout' type-id='1f9cc95c' elf-symbol-id='c10l_native_binary_cross_entropy_with_logits_args_layout'/>
<var-decl name='c10l_group_norm_args_layout' type-id='7d8f9738' elf-symbol-id='c10l_group_norm_args_layout'/>
<var-decl name='c10l_native_group_norm_args_layout' type-id='be82e98c' elf-symbol-id='c10l_native_group_norm_args_layout'/>
<var-decl name='c10l_batch_norm_args_layout' type-id='a54a1da7' elf-symbol-id='c10l_batch_norm_args_layout'/>
<var-decl name='c10l_native_batch_norm_args_layout' type-id='6a29b1fb' elf-symbol-id='c10l_native_batch_norm_args_layout'/>
<var-decl name='c10l_native_group_norm_backward_args_layout' type-id='40d53040' elf-symbol-id='c10l_native_group_norm_backward_args_layout'/>
<var-decl name='c10l_native_batch_norm_backward_args_layout' type-id='b2924cd5' elf-symbol-id='c10l_native_batch_norm_backward_args_layout'/>
<var-decl name='c10l_layer_norm_args_layout' type-id='46de6132' elf-symbol-id='c10l_layer_norm_args_layout'/>
<var-decl name='c10l_native_layer_norm_args_layout' type-id='98122d3e' elf-symbol-id='c10l_native_layer_norm_args_layout'/>
<var-decl name='c10l_rms_norm_args_layout' type-id='bad62115' elf-symbol-id='c10l_rms_norm_args_layout'/>
<var-decl name='c10l_native_rms_norm_args_layout' type-id='83520de9' elf-symbol-id='c10l_native_rms_norm_args_layout'/>
<var-decl name='c10l_native_layer_norm_backward_args_layout' type-id='ad3c43d6' elf-symbol-id='c10l_native_layer_norm_backward_args_layout'/>
<var-decl name='c10l_normalize_args_layout' type-id='f11ebbdf' elf-symbol-id='c10l_normalize_args_layout'/>
<var-decl name='c10l_cosine_similarity_args_layout' type-id='f46b30a7' elf-symbol-id='c10l_cosine_similarity_args_layout'/>
<var-decl name='c10l_softmax_args_layout' type-id='7c494ae0' elf-symbol-id='c10l_softmax_args_layout'/>
<var-decl name='c10l_log_softmax_args_layout' type-id='e67e40c7' elf-symbol-id='c10l_log_softmax_args_layout'/>
<var-decl name='c10l_softmax_backward_data_args_layout' type-id='27fc08ef' elf-symbol-id='c10l_softmax_backward_data_args_layout'/>
<var-decl name='c10l_log_softmax_backward_data_args_layout' type-id='763a8a40' elf-symbol-id='c10l_log_softmax_backward_data_args_layout'/>
<var-decl name='c10l_max_pool2d_args_layout' type-id='c0a3ef47' elf-symbol-id='c10l_max_pool2d_args_layout'/>
<var-decl name='c10l_max_pool2d_values_args_layout' type-id='87e216c0' elf-symbol-id='c10l_max_pool2d_values_args_layout'/>
<var-decl name='c10l_max_pool2d_indices_args_layout' type-id='6bcd3739' elf-symbol-id='c10l_max_pool2d_indices_args_layout'/>
<var-decl name='c10l_avg_pool2d_args_layout' type-id='df50ee09' elf-symbol-id='c10l_avg_pool2d_args_layout'/>
<var-decl name='c10l_adaptive_avg_pool2d_args_layout' type-id='4e859140' elf-symbol-id='c10l_adaptive_avg_pool2d_args_layout'/>
<var-decl name='c10l_adaptive_avg_pool2d_uneven_args_layout' type-id='71f2b712' elf-symbol-id='c10l_adaptive_avg_pool2d_uneven_args_layout'/>
<var-decl name='c10l_max_pool2d_backward_args_layout' type-id='a54db8a1' elf-symbol-id='c10l_max_pool2d_backward_args_layout'/>
<var-decl name='c10l_avg_pool2d_backward_args_layout' type-id='25c7f05f' elf-symbol-id='c10l_avg_pool2d_backward_args_layout'/>
<var-decl name='c10l_adaptive_avg_pool2d_backward_args_layout' type-id='938be004' elf-symbol-id='c10l_adaptive_avg_pool2d_backward_args_layout'/>
<var-decl name='c10l_sgd_step_args_layout' type-id='f31b75e1' elf-symbol-id='c10l_sgd_step_args_layout'/>
<var-decl name='c10l_adam_step_args_layout' type-id='a39ca1dc' elf-symbol-id='c10l_adam_step_args_layout'/>
<var-decl name='c10l_pool_options_layout' type-id='5b0ee9d1' elf-symbol-id='c10l_pool_options_layout'/>
<var-decl name='c10l_print_options_layout' type-id='de76eb14' elf-symbol-id='c10l_print_options_layout'/>
<var-decl name='c10l_profile_record_layout' type-id='a66c6379' elf-symbol-id='c10l_profile_record_layout'/>
<var-decl name='c10l_subscript_item_layout' type-id='9070d20f' elf-symbol-id='c10l_subscript_item_layout'/>
<var-decl name='c10l_endpoint_layout' type-id='b6e74e8b' elf-symbol-id='c10l_endpoint_layout'/>
<var-decl name='c10l_transport_layout' type-id='53c0fb43' elf-symbol-id='c10l_transport_layout'/>
<var-decl name='C10L_ALLOW_UNUSED_constant' type-id='4b82e30b' elf-symbol-id='C10L_ALLOW_UNUSED_constant'/>
<var-decl name='C10L_BFLOAT16_constant' type-id='39aad0f6' elf-symbol-id='C10L_BFLOAT16_constant'/>
<var-decl name='C10L_BOOL_constant' type-id='16c226d3' elf-symbol-id='C10L_BOOL_constant'/>
<var-decl name='C10L_CHANNELS_LAST_constant' type-id='a791ce72' elf-symbol-id='C10L_CHANNELS_LAST_constant'/>
<var-decl name='C10L_CHANNELS_LAST_3D_constant' type-id='560398bc' elf-symbol-id='C10L_CHANNELS_LAST_3D_constant'/>
<var-decl name='C10L_COMPLEX128_constant' type-id='35c9ef64' elf-symbol-id='C10L_COMPLEX128_constant'/>
<var-decl name='C10L_COMPLEX32_constant' type-id='79594352' elf-symbol-id='C10L_COMPLEX32_constant'/>
<var-decl name='C10L_COMPLEX64_constant' type-id='b4d1f34b' elf-symbol-id='C10L_COMPLEX64_constant'/>
<var-decl name='C10L_CONTIGUOUS_FORMAT_constant' type-id='8b20e6a3' elf-symbol-id='C10L_CONTIGUOUS_FORMAT_constant'/>
<var-decl name='C10L_COPY_ON_DEVICE_constant' type-id='b1c88141' elf-symbol-id='C10L_COPY_ON_DEVICE_constant'/>
<var-decl name='C10L_COPY_TO_DEVICE_constant' type-id='98e319d5' elf-symbol-id='C10L_COPY_TO_DEVICE_constant'/>
<var-decl name='C10L_COPY_TO_HOST_constant' type-id='15d53fc1' elf-symbol-id='C10L_COPY_TO_HOST_constant'/>
<var-decl name='C10L_CPU_constant' type-id='5da25b97' elf-symbol-id='C10L_CPU_constant'/>
<var-decl name='C10L_CREATE_GRAPH_constant' type-id='d92d5b26' elf-symbol-id='C10L_CREATE_GRAPH_constant'/>
<var-decl name='C10L_DECLINED_constant' type-id='2dbd2009' elf-symbol-id='C10L_DECLINED_constant'/>
<var-decl name='C10L_DEVICE_AUTO_constant' type-id='2c6a7aed' elf-symbol-id='C10L_DEVICE_AUTO_constant'/>
<var-decl name='C10L_DEVICE_INVALID_constant' type-id='15f035c1' elf-symbol-id='C10L_DEVICE_INVALID_constant'/>
<var-decl name='C10L_DEVICE_TYPE_CPU_constant' type-id='e415227b' elf-symbol-id='C10L_DEVICE_TYPE_CPU_constant'/>
<var-decl name='C10L_DEVICE_TYPE_CUDA_constant' type-id='3014d81a' elf-symbol-id='C10L_DEVICE_TYPE_CUDA_constant'/>
<var-decl name='C10L_DEVICE_TYPE_META_constant' type-id='2b97ec28' elf-symbol-id='C10L_DEVICE_TYPE_META_constant'/>
<var-decl name='C10L_DL_BFLOAT_constant' type-id='684bc94e' elf-symbol-id='C10L_DL_BFLOAT_constant'/>
<var-decl name='C10L_DL_BOOL_constant' type-id='4a77b512' elf-symbol-id='C10L_DL_BOOL_constant'/>
<var-decl name='C10L_DL_COMPLEX_constant' type-id='b256e65e' elf-symbol-id='C10L_DL_COMPLEX_constant'/>
<var-decl name='C10L_DL_COPY_ALWAYS_constant' type-id='7ca727df' elf-symbol-id='C10L_DL_COPY_ALWAYS_constant'/>
<var-decl name='C10L_DL_COPY_IF_NEEDED_constant' type-id='82617d0f' elf-symbol-id='C10L_DL_COPY_IF_NEEDED_constant'/>
<var-decl name='C10L_DL_COPY_NEVER_constant' type-id='0f2de2ee' elf-symbol-id='C10L_DL_COPY_NEVER_constant'/>
<var-decl name='C10L_DL_CPU_constant' type-id='c0a1bf04' elf-symbol-id='C10L_DL_CPU_constant'/>
<var-decl name='C10L_DL_CUDA_constant' type-id='02c660cb' elf-symbol-id='C10L_DL_CUDA_constant'/>
<var-decl name='C10L_DL_CUDA_HOST_constant' type-id='0aad740c' elf-symbol-id='C10L_DL_CUDA_HOST_constant'/>
<var-decl name='C10L_DL_EXTENSION_constant' type-id='e7d17829' elf-symbol-id='C10L_DL_EXTENSION_constant'/>
<var-decl name='C10L_DL_FLOAT_constant' type-id='9a0fdec0' elf-symbol-id='C10L_DL_FLOAT_constant'/>
<var-decl name='C10L_DL_INT_constant' type-id='3b07f861' elf-symbol-id='C10L_DL_INT_constant'/>
<var-decl name='C10L_DL_IS_COPIED_constant' type-id='c3bdf689' elf-symbol-id='C10L_DL_IS_COPIED_constant'/>
<var-decl name='C10L_DL_MAJOR_VERSION_constant' type-id='3cffe884' elf-symbol-id='C10L_DL_MAJOR_VERSION_constant'/>
<var-decl name='C10L_DL_MINOR_VERSION_constant' type-id='3b0a7c50' elf-symbol-id='C10L_DL_MINOR_VERSION_constant'/>
<var-decl name='C10L_DL_READ_ONLY_constant' type-id='75c2fb23' elf-symbol-id='C10L_DL_READ_ONLY_constant'/>
<var-decl name='C10L_DL_ROCM_HOST_constant' type-id='93ce8168' elf-symbol-id='C10L_DL_ROCM_HOST_constant'/>
<var-decl name='C10L_DL_UINT_constant' type-id='7b5514c2' elf-symbol-id='C10L_DL_UINT_constant'/>
<var-decl name='C10L_DTYPE_AUTO_constant' type-id='e905af25' elf-symbol-id='C10L_DTYPE_AUTO_constant'/>
<var-decl name='C10L_DTYPE_INVALID_constant' type-id='3b7daa19' elf-symbol-id='C10L_DTYPE_INVALID_constant'/>
<var-decl name='C10L_ERROR_BUFFER_constant' type-id='e1ea7a98' elf-symbol-id='C10L_ERROR_BUFFER_constant'/>
<var-decl name='C10L_ERROR_CANCELLED_constant' type-id='c0ba1afb' elf-symbol-id='C10L_ERROR_CANCELLED_constant'/>
<var-decl name='C10L_ERROR_FILE_NOT_FOUND_constant' type-id='9c6f3483' elf-symbol-id='C10L_ERROR_FILE_NOT_FOUND_constant'/>
<var-decl name='C10L_ERROR_FOREIGN_constant' type-id='cd43c0a2' elf-symbol-id='C10L_ERROR_FOREIGN_constant'/>
<var-decl name='C10L_ERROR_FORMAT_constant' type-id='64eb73ef' elf-symbol-id='C10L_ERROR_FORMAT_constant'/>
<var-decl name='C10L_ERROR_INDEX_constant' type-id='a0802b16' elf-symbol-id='C10L_ERROR_INDEX_constant'/>
<var-decl name='C10L_ERROR_IO_constant' type-id='af0f2842' elf-symbol-id='C10L_ERROR_IO_constant'/>
<var-decl name='C10L_ERROR_NOT_IMPLEMENTED_constant' type-id='3c0db7bc' elf-symbol-id='C10L_ERROR_NOT_IMPLEMENTED_constant'/>
<var-decl name='C10L_ERROR_OUT_OF_MEMORY_constant' type-id='546bd618' elf-symbol-id='C10L_ERROR_OUT_OF_MEMORY_constant'/>
<var-decl name='C10L_ERROR_RUNTIME_constant' type-id='149544ba' elf-symbol-id='C10L_ERROR_RUNTIME_constant'/>
<var-decl name='C10L_ERROR_TIMEOUT_constant' type-id='c072995b' elf-symbol-id='C10L_ERROR_TIMEOUT_constant'/>
<var-decl name='C10L_ERROR_TYPE_constant' type-id='cd4f13e2' elf-symbol-id='C10L_ERROR_TYPE_constant'/>
<var-decl name='C10L_ERROR_VALUE_constant' type-id='d34222e5' elf-symbol-id='C10L_ERROR_VALUE_constant'/>
<var-decl name='C10L_FALLBACK_ALLOW_constant' type-id='efa8159b' elf-symbol-id='C10L_FALLBACK_ALLOW_constant'/>
<var-decl name='C10L_FALLBACK_DEFAULT_constant' type-id='13a9c98f' elf-symbol-id='C10L_FALLBACK_DEFAULT_constant'/>
<var-decl name='C10L_FALLBACK_ERROR_constant' type-id='ae08ef0a' elf-symbol-id='C10L_FALLBACK_ERROR_constant'/>
<var-decl name='C10L_FALLBACK_WARN_constant' type-id='b541217c' elf-symbol-id='C10L_FALLBACK_WARN_constant'/>
<var-decl name='C10L_FLOAT16_constant' type-id='912840be' elf-symbol-id='C10L_FLOAT16_constant'/>
<var-decl name='C10L_FLOAT32_constant' type-id='ec6aa734' elf-symbol-id='C10L_FLOAT32_constant'/>
<var-decl name='C10L_FLOAT64_constant' type-id='c5acffa1' elf-symbol-id='C10L_FLOAT64_constant'/>
<var-decl name='C10L_FORMAT_AUTO_constant' type-id='5e6dacf8' elf-symbol-id='C10L_FORMAT_AUTO_constant'/>
<var-decl name='C10L_INT16_constant' type-id='662bc84f' elf-symbol-id='C10L_INT16_constant'/>
<var-decl name='C10L_INT32_constant' type-id='c1e55419' elf-symbol-id='C10L_INT32_constant'/>
<var-decl name='C10L_INT64_constant' type-id='871a0788' elf-symbol-id='C10L_INT64_constant'/>
<var-decl name='C10L_INT8_constant' type-id='9cd21122' elf-symbol-id='C10L_INT8_constant'/>
<var-decl name='C10L_KEY_AUTOGRAD_constant' type-id='096a1cda' elf-symbol-id='C10L_KEY_AUTOGRAD_constant'/>
<var-decl name='C10L_KEY_CPU_constant' type-id='d3fbf3fb' elf-symbol-id='C10L_KEY_CPU_constant'/>
<var-decl name='C10L_KEY_CUDA_constant' type-id='5870a49a' elf-symbol-id='C10L_KEY_CUDA_constant'/>
<var-decl name='C10L_KEY_INPLACE_OR_VIEW_constant' type-id='c9ea2deb' elf-symbol-id='C10L_KEY_INPLACE_OR_VIEW_constant'/>
<var-decl name='C10L_KEY_META_constant' type-id='53f3b8a8' elf-symbol-id='C10L_KEY_META_constant'/>
<var-decl name='C10L_KEY_MODE_constant' type-id='82f18796' elf-symbol-id='C10L_KEY_MODE_constant'/>
<var-decl name='C10L_KEY_PROFILER_constant' type-id='bdbce124' elf-symbol-id='C10L_KEY_PROFILER_constant'/>
<var-decl name='C10L_KEY_USER0_constant' type-id='1d4b05fa' elf-symbol-id='C10L_KEY_USER0_constant'/>
<var-decl name='C10L_KEY_USER1_constant' type-id='89441f0b' elf-symbol-id='C10L_KEY_USER1_constant'/>
<var-decl name='C10L_KEY_USER2_constant' type-id='384130d0' elf-symbol-id='C10L_KEY_USER2_constant'/>
<var-decl name='C10L_KEY_USER3_constant' type-id='9cbab969' elf-symbol-id='C10L_KEY_USER3_constant'/>
<var-decl name='C10L_LAYOUT_AUTO_constant' type-id='a4a5c881' elf-symbol-id='C10L_LAYOUT_AUTO_constant'/>
<var-decl name='C10L_MAX_DEVICES_constant' type-id='abbdb9ab' elf-symbol-id='C10L_MAX_DEVICES_constant'/>
<var-decl name='C10L_MAX_DEVICE_TYPES_constant' type-id='1b3f73b6' elf-symbol-id='C10L_MAX_DEVICE_TYPES_constant'/>
<var-decl name='C10L_MAX_DIMS_constant' type-id='b3589cd3' elf-symbol-id='C10L_MAX_DIMS_constant'/>
<var-decl name='C10L_MAX_OPERANDS_constant' type-id='29998f50' elf-symbol-id='C10L_MAX_OPERANDS_constant'/>
<var-decl name='C10L_MAX_OUTPUTS_constant' type-id='785cb12c' elf-symbol-id='C10L_MAX_OUTPUTS_constant'/>
<var-decl name='C10L_MAX_PARAMS_constant' type-id='278101d4' elf-symbol-id='C10L_MAX_PARAMS_constant'/>
<var-decl name='C10L_MAX_PRINT_PRECISION_constant' type-id='1efdbcba' elf-symbol-id='C10L_MAX_PRINT_PRECISION_constant'/>
<var-decl name='C10L_MAX_RANKS_constant' type-id='3403f543' elf-symbol-id='C10L_MAX_RANKS_constant'/>
<var-decl name='C10L_MAX_RESULTS_constant' type-id='e84e272c' elf-symbol-id='C10L_MAX_RESULTS_constant'/>
<var-decl name='C10L_MAX_THREADS_constant' type-id='d749b5c1' elf-symbol-id='C10L_MAX_THREADS_constant'/>
<var-decl name='C10L_MAX_TRANSFERS_constant' type-id='ac5c3e96' elf-symbol-id='C10L_MAX_TRANSFERS_constant'/>
<var-decl name='C10L_NOTATION_AUTO_constant' type-id='a3404d45' elf-symbol-id='C10L_NOTATION_AUTO_constant'/>
<var-decl name='C10L_NOTATION_FIXED_constant' type-id='4c3d3b66' elf-symbol-id='C10L_NOTATION_FIXED_constant'/>
<var-decl name='C10L_NOTATION_SCIENTIFIC_constant' type-id='294a8c57' elf-symbol-id='C10L_NOTATION_SCIENTIFIC_constant'/>
<var-decl name='C10L_OK_constant' type-id='49155af9' elf-symbol-id='C10L_OK_constant'/>
<var-decl name='C10L_OUTPUT_CONSTANT_constant' type-id='2915d587' elf-symbol-id='C10L_OUTPUT_CONSTANT_constant'/>
<var-decl name='C10L_OUTPUT_WRITTEN_constant' type-id='3dd0ce90' elf-symbol-id='C10L_OUTPUT_WRITTEN_constant'/>
<var-decl name='C10L_PARAM_HAS_DEFAULT_constant' type-id='35c33765' elf-symbol-id='C10L_PARAM_HAS_DEFAULT_constant'/>
<var-decl name='C10L_PARAM_KEYWORD_ONLY_constant' type-id='e8d793cf' elf-symbol-id='C10L_PARAM_KEYWORD_ONLY_constant'/>
<var-decl name='C10L_PARAM_LIST_constant' type-id='434f6781' elf-symbol-id='C10L_PARAM_LIST_constant'/>
<var-decl name='C10L_PARAM_OPTIONAL_constant' type-id='29ec1659' elf-symbol-id='C10L_PARAM_OPTIONAL_constant'/>
<var-decl name='C10L_PARAM_OPTIONAL_ITEMS_constant' type-id='ca390708' elf-symbol-id='C10L_PARAM_OPTIONAL_ITEMS_constant'/>
<var-decl name='C10L_PARAM_WRITTEN_constant' type-id='0ed63692' elf-symbol-id='C10L_PARAM_WRITTEN_constant'/>
<var-decl name='C10L_PRESERVE_FORMAT_constant' type-id='b9b1addf' elf-symbol-id='C10L_PRESERVE_FORMAT_constant'/>
<var-decl name='C10L_PROFILE_BY_OP_constant' type-id='e929eef8' elf-symbol-id='C10L_PROFILE_BY_OP_constant'/>
<var-decl name='C10L_PROFILE_BY_OP_AND_SHAPES_constant' type-id='714721f7' elf-symbol-id='C10L_PROFILE_BY_OP_AND_SHAPES_constant'/>
<var-decl name='C10L_PROFILE_EACH_CALL_constant' type-id='c35407f9' elf-symbol-id='C10L_PROFILE_EACH_CALL_constant'/>
<var-decl name='C10L_QUANTIZE_FLOAT16_constant' type-id='9ebab9a8' elf-symbol-id='C10L_QUANTIZE_FLOAT16_constant'/>
<var-decl name='C10L_QUANTIZE_INT4_constant' type-id='0ce9891c' elf-symbol-id='C10L_QUANTIZE_INT4_constant'/>
<var-decl name='C10L_QUANTIZE_INT6_constant' type-id='119e8546' elf-symbol-id='C10L_QUANTIZE_INT6_constant'/>
<var-decl name='C10L_QUANTIZE_INT8_constant' type-id='68f07a38' elf-symbol-id='C10L_QUANTIZE_INT8_constant'/>
<var-decl name='C10L_QUANTIZE_NONE_constant' type-id='6d53fec3' elf-symbol-id='C10L_QUANTIZE_NONE_constant'/>
<var-decl name='C10L_REDUCE_AVG_constant' type-id='1dd58754' elf-symbol-id='C10L_REDUCE_AVG_constant'/>
<var-decl name='C10L_REDUCE_MAX_constant' type-id='be94bb46' elf-symbol-id='C10L_REDUCE_MAX_constant'/>
<var-decl name='C10L_REDUCE_MIN_constant' type-id='108258b8' elf-symbol-id='C10L_REDUCE_MIN_constant'/>
<var-decl name='C10L_REDUCE_PRODUCT_constant' type-id='3669a8e1' elf-symbol-id='C10L_REDUCE_PRODUCT_constant'/>
<var-decl name='C10L_REDUCE_SUM_constant' type-id='0eb92e0d' elf-symbol-id='C10L_REDUCE_SUM_constant'/>
<var-decl name='C10L_RETAIN_GRAPH_constant' type-id='9560edd5' elf-symbol-id='C10L_RETAIN_GRAPH_constant'/>
<var-decl name='C10L_SCALAR_BOOL_constant' type-id='f300daba' elf-symbol-id='C10L_SCALAR_BOOL_constant'/>
<var-decl name='C10L_SCALAR_COMPLEX_constant' type-id='6a0cce66' elf-symbol-id='C10L_SCALAR_COMPLEX_constant'/>
<var-decl name='C10L_SCALAR_FLOAT_constant' type-id='37799148' elf-symbol-id='C10L_SCALAR_FLOAT_constant'/>
<var-decl name='C10L_SCALAR_INT_constant' type-id='57bb1fa9' elf-symbol-id='C10L_SCALAR_INT_constant'/>
<var-decl name='C10L_SCALAR_NONE_constant' type-id='00657da0' elf-symbol-id='C10L_SCALAR_NONE_constant'/>
<var-decl name='C10L_SCALAR_UINT_constant' type-id='02ed4f7a' elf-symbol-id='C10L_SCALAR_UINT_constant'/>
<var-decl name='C10L_STREAM_POOL_SIZE_constant' type-id='3cd78de4' elf-symbol-id='C10L_STREAM_POOL_SIZE_constant'/>
<var-decl name='C10L_STRIDED_constant' type-id='4bccca48' elf-symbol-id='C10L_STRIDED_constant'/>
<var-decl name='C10L_SUBSCRIPT_ELLIPSIS_constant' type-id='74485f08' elf-symbol-id='C10L_SUBSCRIPT_ELLIPSIS_constant'/>
<var-decl name='C10L_SUBSCRIPT_INTEGER_constant' type-id='14a5c949' elf-symbol-id='C10L_SUBSCRIPT_INTEGER_constant'/>
<var-decl name='C10L_SUBSCRIPT_NEW_AXIS_constant' type-id='689fd067' elf-symbol-id='C10L_SUBSCRIPT_NEW_AXIS_constant'/>
<var-decl name='C10L_SUBSCRIPT_SLICE_constant' type-id='0c3ebcc1' elf-symbol-id='C10L_SUBSCRIPT_SLICE_constant'/>
<var-decl name='C10L_SUBSCRIPT_TENSOR_constant' type-id='de8bf77e' elf-symbol-id='C10L_SUBSCRIPT_TENSOR_constant'/>
<var-decl name='C10L_TAG_BOOL_constant' type-id='e3487cc8' elf-symbol-id='C10L_TAG_BOOL_constant'/>
<var-decl name='C10L_TAG_BOOL_LIST_constant' type-id='6b1a4f13' elf-symbol-id='C10L_TAG_BOOL_LIST_constant'/>
<var-decl name='C10L_TAG_DEVICE_constant' type-id='cc7a7676' elf-symbol-id='C10L_TAG_DEVICE_constant'/>
<var-decl name='C10L_TAG_DTYPE_constant' type-id='83385dcc' elf-symbol-id='C10L_TAG_DTYPE_constant'/>
<var-decl name='C10L_TAG_FLOAT_constant' type-id='8f1d3ee6' elf-symbol-id='C10L_TAG_FLOAT_constant'/>
<var-decl name='C10L_TAG_FLOAT_LIST_constant' type-id='cc32efe5' elf-symbol-id='C10L_TAG_FLOAT_LIST_constant'/>
<var-decl name='C10L_TAG_GENERATOR_constant' type-id='8f1ce957' elf-symbol-id='C10L_TAG_GENERATOR_constant'/>
<var-decl name='C10L_TAG_INT_constant' type-id='fd53aa9b' elf-symbol-id='C10L_TAG_INT_constant'/>
<var-decl name='C10L_TAG_INT_LIST_constant' type-id='dcb10fb2' elf-symbol-id='C10L_TAG_INT_LIST_constant'/>
<var-decl name='C10L_TAG_LAYOUT_constant' type-id='23941d92' elf-symbol-id='C10L_TAG_LAYOUT_constant'/>
<var-decl name='C10L_TAG_MEMORY_FORMAT_constant' type-id='c81ac745' elf-symbol-id='C10L_TAG_MEMORY_FORMAT_constant'/>
<var-decl name='C10L_TAG_NONE_constant' type-id='ccbd6c1e' elf-symbol-id='C10L_TAG_NONE_constant'/>
<var-decl name='C10L_TAG_SCALAR_constant' type-id='80ad24f4' elf-symbol-id='C10L_TAG_SCALAR_constant'/>
<var-decl name='C10L_TAG_SCALAR_LIST_constant' type-id='4025bc8f' elf-symbol-id='C10L_TAG_SCALAR_LIST_constant'/>
<var-decl name='C10L_TAG_STRING_constant' type-id='47866c73' elf-symbol-id='C10L_TAG_STRING_constant'/>
<var-decl name='C10L_TAG_TENSOR_constant' type-id='8e1b9f33' elf-symbol-id='C10L_TAG_TENSOR_constant'/>
<var-decl name='C10L_TAG_TENSOR_LIST_constant' type-id='e2006dca' elf-symbol-id='C10L_TAG_TENSOR_LIST_constant'/>
<var-decl name='C10L_TRANSPORT_CHANNELS_constant' type-id='c66695c9' elf-symbol-id='C10L_TRANSPORT_CHANNELS_constant'/>
<var-decl name='C10L_TYPE_BOOL_constant' type-id='135e60f2' elf-symbol-id='C10L_TYPE_BOOL_constant'/>
<var-decl name='C10L_TYPE_DEVICE_constant' type-id='12f75444' elf-symbol-id='C10L_TYPE_DEVICE_constant'/>
<var-decl name='C10L_TYPE_DTYPE_constant' type-id='ddb25636' elf-symbol-id='C10L_TYPE_DTYPE_constant'/>
<var-decl name='C10L_TYPE_FLOAT_constant' type-id='a1ad4c60' elf-symbol-id='C10L_TYPE_FLOAT_constant'/>
<var-decl name='C10L_TYPE_GENERATOR_constant' type-id='5f942d15' elf-symbol-id='C10L_TYPE_GENERATOR_constant'/>
<var-decl name='C10L_TYPE_INT_constant' type-id='2a125701' elf-symbol-id='C10L_TYPE_INT_constant'/>
<var-decl name='C10L_TYPE_LAYOUT_constant' type-id='0cda451c' elf-symbol-id='C10L_TYPE_LAYOUT_constant'/>
<var-decl name='C10L_TYPE_MEMORY_FORMAT_constant' type-id='165558a7' elf-symbol-id='C10L_TYPE_MEMORY_FORMAT_constant'/>
<var-decl name='C10L_TYPE_SCALAR_constant' type-id='11576186' elf-symbol-id='C10L_TYPE_SCALAR_constant'/>
<var-decl name='C10L_TYPE_STRING_constant' type-id='c481f571' elf-symbol-id='C10L_TYPE_STRING_constant'/>
<var-decl name='C10L_TYPE_TENSOR_constant' type-id='e964c9f1' elf-symbol-id='C10L_TYPE_TENSOR_constant'/>
<var-decl name='C10L_UINT16_constant' type-id='06de7ae2' elf-symbol-id='C10L_UINT16_constant'/>
<var-decl name='C10L_UINT32_constant' type-id='dcc9ab10' elf-symbol-id='C10L_UINT32_constant'/>
<var-decl name='C10L_UINT64_constant' type-id='f855387d' elf-symbol-id='C10L_UINT64_constant'/>
<var-decl name='C10L_UINT8_constant' type-id='ee32011d' elf-symbol-id='C10L_UINT8_constant'/>
<function-type size-in-bits='64' id='b9c9a5c0'>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='7d103bc0'>
<parameter type-id='63f01ffd'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='de42c99f'>
<parameter type-id='7e82a578'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='defd257a'>
<parameter type-id='451ebaa3'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='e0d53cbc'>
<parameter type-id='678b530c'/>
<parameter type-id='80f4b756'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='51877825'>
<parameter type-id='8ca957d2'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='96ab3cf8'>
<parameter type-id='8ca957d2'/>
<parameter type-id='8ca957d2'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='9ffa4406'>
<parameter type-id='8ca957d2'/>
<parameter type-id='8c2f8524'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='650ab529'>
<parameter type-id='5c569483'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='b5d4ce2a'>
<parameter type-id='5c569483'/>
<parameter type-id='5c569483'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='36b63ce2'>
<parameter type-id='215cfcb6'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='9b3b543e'>
<parameter type-id='eaa32e2f'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='6e22d17f'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='39adebeb'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='3a6f7979'/>
</function-type>
<function-type size-in-bits='64' id='dc7f09df'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='e39cb293'/>
</function-type>
<function-type size-in-bits='64' id='8434ebb3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='8eaf6147'/>
</function-type>
<function-type size-in-bits='64' id='3d997e39'>
<return type-id='86cf1856'/>
</function-type>
<function-type size-in-bits='64' id='4711d217'>
<parameter type-id='c894953d'/>
<return type-id='e3a29dd0'/>
</function-type>
<function-type size-in-bits='64' id='6b286fe5'>
<parameter type-id='63f01ffd'/>
<parameter type-id='2be40303'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='63f01ffd'/>
</function-type>
<function-type size-in-bits='64' id='1d1f9951'>
<parameter type-id='49bb22aa'/>
<parameter type-id='af1b0ce3'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='63f01ffd'/>
</function-type>
<function-type size-in-bits='64' id='22979394'>
<parameter type-id='49bb22aa'/>
<parameter type-id='4149bb21'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='63f01ffd'/>
</function-type>
<function-type size-in-bits='64' id='2facfde1'>
<parameter type-id='4149bb21'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='63f01ffd'/>
</function-type>
<function-type size-in-bits='64' id='882466f8'>
<parameter type-id='9c313c2d'/>
<return type-id='a8a5fd1b'/>
</function-type>
<function-type size-in-bits='64' id='37d25d80'>
<parameter type-id='aa670319'/>
<return type-id='68a99571'/>
</function-type>
<function-type size-in-bits='64' id='b4be9011'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a58cf864'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='e93cd3b9'/>
</function-type>
<function-type size-in-bits='64' id='a4a53a23'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='dd47bc87'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='e93cd3b9'/>
</function-type>
<function-type size-in-bits='64' id='a2252bf7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='cb785ebf'/>
<return type-id='67477530'/>
</function-type>
<function-type size-in-bits='64' id='98f1707e'>
<parameter type-id='f999a16d'/>
<parameter type-id='9da381c4'/>
<parameter type-id='cb785ebf'/>
<return type-id='67477530'/>
</function-type>
<function-type size-in-bits='64' id='4686927e'>
<parameter type-id='6cfb2f68'/>
<return type-id='49bb22aa'/>
</function-type>
<function-type size-in-bits='64' id='861e32fa'>
<return type-id='9603bb5b'/>
</function-type>
<function-type size-in-bits='64' id='e1bd03f0'>
<parameter type-id='7e82a578'/>
<parameter type-id='1a930f11'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='a3208e82'>
<parameter type-id='7e82a578'/>
<parameter type-id='d11bc6a3'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='b3ca40e6'>
<parameter type-id='7e82a578'/>
<parameter type-id='2629a4b4'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='e3a6a953'>
<parameter type-id='7e82a578'/>
<parameter type-id='2629a4b4'/>
<parameter type-id='1a930f11'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='dcd54427'>
<parameter type-id='80f4b756'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='ec21f267'>
<parameter type-id='2629a4b4'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='3ce27c3e'>
<parameter type-id='2629a4b4'/>
<parameter type-id='1a930f11'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='575c1e27'/>
</function-type>
<function-type size-in-bits='64' id='9ecdf8ab'>
<parameter type-id='80f4b756'/>
<return type-id='d9b8767b'/>
</function-type>
<function-type size-in-bits='64' id='4c003fcf'>
<return type-id='36904da8'/>
</function-type>
<function-type size-in-bits='64' id='debffebd'>
<parameter type-id='7e82a578'/>
<parameter type-id='0415c148'/>
<parameter type-id='3ff5601b'/>
<return type-id='9706ea4f'/>
</function-type>
<function-type size-in-bits='64' id='84e6b92a'>
<parameter type-id='29a94500'/>
<parameter type-id='9da381c4'/>
<return type-id='9706ea4f'/>
</function-type>
<function-type size-in-bits='64' id='0abf8cb7'>
<parameter type-id='8ca957d2'/>
<return type-id='9706ea4f'/>
</function-type>
<function-type size-in-bits='64' id='3c3097b6'>
<parameter type-id='8ca957d2'/>
<parameter type-id='96b08af5'/>
<parameter type-id='13956559'/>
<parameter type-id='9da381c4'/>
<return type-id='9706ea4f'/>
</function-type>
<function-type size-in-bits='64' id='2051cf66'>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='03f328c8'>
<parameter type-id='e39cb293'/>
<parameter type-id='12719d53'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='af42fb80'>
<parameter type-id='8eaf6147'/>
<parameter type-id='12719d53'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='6138093c'>
<parameter type-id='a8a5fd1b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7fdb5eb5'>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='2f317f28'>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='d313e716'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ca7b6654'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='e48884fa'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='8bf31f40'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f781a3b4'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='440aad5a'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='2c853bc4'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='d9af0ee0'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='905ee734'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='fed65faa'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='a60260bb'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='a6370261'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='c70bbd6c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='00838d74'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='4c0b0700'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='d8942817'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='a4af45c4'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='80f4b756'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ed3e47f3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='fe00c661'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='660de45e'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f047e089'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='80f4b756'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='859c8dde'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='b056e99a'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='4908761e'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7334becf'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='1e81da4d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ee7a7013'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='92c22152'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='a6370261'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='0456405a'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='505bed1a'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='75e99a14'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='de8170a7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ae465915'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='9454ccc6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='30d40c82'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ab348f0f'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='49f1f3ae'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='bc82149c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7a65b46c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f6b98b28'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='5938ae53'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='5c569483'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='882c592a'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='064b6af6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='5b45157e'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='0366f50d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='11209b58'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a6370261'/>
<parameter type-id='a6370261'/>
<parameter type-id='a6370261'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='b444c3a9'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ec863879'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='82bc74fa'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='c894953d'/>
<parameter type-id='5c569483'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='9e9359aa'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='70b2c57a'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='0612da6e'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='6f46f3af'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='5c569483'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7614efed'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='8ab98d90'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a6370261'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ee3feece'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='d859cdec'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8a066bed'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='84d4d7eb'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='80f4b756'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='391b6f44'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='15653e55'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='5bb17b87'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='505bed1a'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ff39c3c4'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='b0374569'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='505bed1a'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='61978cc8'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='754984cf'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='3ea5711f'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='91204503'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='a51cbe07'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f7474df5'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='b4759ba4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f7474df6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ec412d15'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='775d2121'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f6cbeb47'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='30b1af53'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='11580985'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='e36e7839'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='3fce0bf6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='3229e9c2'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='bea93343'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='723c9af4'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='1f25a2c5'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='505bed1a'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='5dc1b9f1'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7d0c1456'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7d0c1457'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7d0c1458'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='9896d846'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<parameter type-id='c894953d'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='005be21e'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='b663e04b'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='d69b9e94'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='cd21dc9a'>
<parameter type-id='e3d84c30'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='6cf2bba6'>
<parameter type-id='678b530c'/>
<parameter type-id='80f4b756'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='98e8b5f6'>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='c355f556'>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f0230794'>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='84137d37'>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7db00ead'>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='a05e15f7'>
<parameter type-id='8ca957d2'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='2950a48e'>
<parameter type-id='8ca957d2'/>
<parameter type-id='8ca957d2'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='070c3a3b'>
<parameter type-id='9bf7d48d'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='ddf375a5'>
<parameter type-id='80f4b756'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='33c92fac'>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='f46b6938'>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='e37c9468'>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8a066bed'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='7098d196'>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8a066bed'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='fd2de86a'>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='1fd7a554'>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='1d6425f0'>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='a5c75717'>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='b92ca78d'>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='58738b14'>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='c6924b12'>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='01162cca'>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='525078e4'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='505bed1a'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<parameter type-id='c894953d'/>
<parameter type-id='eaa32e2f'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='62677493'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<return type-id='e1e7ed77'/>
</function-type>
<function-type size-in-bits='64' id='c580002b'>
<parameter type-id='9bf7d48d'/>
<return type-id='ff3bbc0a'/>
</function-type>
<function-type size-in-bits='64' id='b777c6e7'>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='f9d359a0'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='063092ef'>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='ef999388'>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='80f4b756'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='f705b2cf'>
<parameter type-id='e1e7ed77'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='2994e91c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='5348d378'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='97c093c5'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='baa16fa9'>
<parameter type-id='19a183d3'/>
<return type-id='2523e62e'/>
</function-type>
<function-type size-in-bits='64' id='2bb43b83'>
<parameter type-id='eaa32e2f'/>
<return type-id='5510251c'/>
</function-type>
<function-type size-in-bits='64' id='5e053ca2'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5c569483'/>
<return type-id='21cfff05'/>
</function-type>
<function-type size-in-bits='64' id='d6ba57d0'>
<parameter type-id='7e82a578'/>
<return type-id='7e82a578'/>
</function-type>
<function-type size-in-bits='64' id='1c204ada'>
<parameter type-id='e1a9ccbe'/>
<return type-id='7e82a578'/>
</function-type>
<function-type size-in-bits='64' id='85c81684'>
<parameter type-id='80f4b756'/>
<return type-id='7e82a578'/>
</function-type>
<function-type size-in-bits='64' id='d7730307'>
<parameter type-id='80f4b756'/>
<parameter type-id='7e82a578'/>
<return type-id='7e82a578'/>
</function-type>
<function-type size-in-bits='64' id='d5bf1fd8'>
<return type-id='96b08af5'/>
</function-type>
<function-type size-in-bits='64' id='fbe69f84'>
<parameter type-id='7e82a578'/>
<return type-id='14f4317c'/>
</function-type>
<function-type size-in-bits='64' id='403dbc71'>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='6185fbaf'>
<parameter type-id='3d191cc9'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='823bdcb9'>
<parameter type-id='f999a16d'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='981102b9'>
<parameter type-id='678b530c'/>
<parameter type-id='80f4b756'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='baa1ada9'>
<parameter type-id='678b530c'/>
<parameter type-id='9da381c4'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='7abef668'>
<parameter type-id='078b4d5e'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='cacf0f16'>
<parameter type-id='b4759ba4'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='acca4014'>
<parameter type-id='8ca957d2'/>
<return type-id='505bed1a'/>
</function-type>
<function-type size-in-bits='64' id='276427e1'>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='276427e2'>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='f70c4de3'>
<parameter type-id='9fcf76db'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9159f2b1'>
<parameter type-id='e3a29dd0'/>
<parameter type-id='4f556dcd'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='79bae15d'>
<parameter type-id='63f01ffd'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d6dc1efe'>
<parameter type-id='63f01ffd'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='72acde87'>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='0e6be449'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d0c9b2ca'>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='e55d768e'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3bbecd24'>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='8ca957d2'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c439ffd7'>
<parameter type-id='68a99571'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='37cebe67'>
<parameter type-id='68a99571'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d4943890'>
<parameter type-id='68a99571'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='bfe79577'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7bbbfbb6'>
<parameter type-id='68a99571'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='bfe79577'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='4b671fab'>
<parameter type-id='68a99571'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='bfe79577'/>
<parameter type-id='14479e1c'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d2593c39'>
<parameter type-id='68a99571'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='4aafb922'/>
<parameter type-id='3ff5601b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0dce416c'>
<parameter type-id='49bb22aa'/>
<return type-id='3ff5601b'/>
</function-type>
<function-type size-in-bits='64' id='9657c370'>
<parameter type-id='49bb22aa'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='da45b529'>
<parameter type-id='49bb22aa'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8bc44165'>
<parameter type-id='9603bb5b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9640038f'>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='f9d359a0'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='52017bb7'>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<return type-id='5c569483'/>
</function-type>
<function-type size-in-bits='64' id='54330537'>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0472c3c3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3c70a0d7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='684389e3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7027c2e6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='38b7c675'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='af73f647'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e6014f7f'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='d8e6b335'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='4ab52eb1'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='aed87fe7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c886afc7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e7e11045'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7e5d8ca7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='663c3a05'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c5b39b73'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='2bcb7950'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='18669d12'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='a6370261'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c1a6d733'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='696450b9'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5eb8d9b5'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7b1baea6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='a6370261'/>
<parameter type-id='c894953d'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='decbc7e1'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='95e7dfc3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='2dc7b5e7'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8a8e0da3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='ca7c9ca0'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8f1d446b'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='25cb9070'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='619f5c64'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='04fe2f88'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='79ce4648'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8739ebeb'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7983651d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='afe21689'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='6b475565'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='6f642759'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='052d15b6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='5c569483'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0ae7bca6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='08af4183'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a6370261'/>
<parameter type-id='a6370261'/>
<parameter type-id='a6370261'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9220d9b8'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7e7f7905'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='c894953d'/>
<parameter type-id='5c569483'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5cfe6371'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='188734e1'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e4de173d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='f813a022'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='5c569483'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='a2cecdfb'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='f27d29d8'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='505bed1a'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3c4d3a52'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3d1be84c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='24863597'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='d8e6b335'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='927a8124'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='22a35dd6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='05c90740'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='23fdf6d4'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5c680b78'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='60e372fe'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='50fafdce'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='63199c7a'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='4f7976db'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='b044f0a0'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='6b738c05'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c0835ccb'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3b159bd3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='faa53d97'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5fd83af3'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0a548839'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7c0bed80'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='6ef052ee'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='8a066bed'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='1feaa7d9'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='5b45157e'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='ef7a5b4d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a6370261'/>
<parameter type-id='a6370261'/>
<parameter type-id='a6370261'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='a74bd22b'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='54659571'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='df21bbe2'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e5729746'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='cbbe84ff'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='be6a66f5'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8a066bed'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='28bddd23'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='f4130d51'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d9c98718'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e95bb126'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5556d26e'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='752658f0'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='67ad5bf2'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3ee572df'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e54cf413'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d2b54d49'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='89f2cba0'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c1841590'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='11cc241c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='572b4e1c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='230fdf38'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='14d68138'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='811a681c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='da3d389d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7c96188b'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='ece2e4a6'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0f63ca43'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='8a066bed'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='4614a45d'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='a8a5fd1b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='fb28c027'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='fd7fd6ad'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='5c569483'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0c5fbcb5'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<parameter type-id='c894953d'/>
<parameter type-id='fd1aa967'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0df094d9'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='b92f54ab'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='505bed1a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a8a5fd1b'/>
<parameter type-id='5c569483'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='200cfa8c'>
<parameter type-id='e1e7ed77'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5c569483'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='a63fc78c'>
<parameter type-id='f73c5e9f'/>
<parameter type-id='0415c148'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='bfca445f'>
<parameter type-id='d4af5cf7'/>
<parameter type-id='cc50364d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3fc747bf'>
<parameter type-id='3d191cc9'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c4810fe5'>
<parameter type-id='c1231877'/>
<return type-id='9aa8923b'/>
</function-type>
<function-type size-in-bits='64' id='a0b65b8f'>
<parameter type-id='c1231877'/>
<parameter type-id='d8e6b335'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='10293892'>
<parameter type-id='c1231877'/>
<parameter type-id='c1231877'/>
<parameter type-id='7408d286'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='3cd5856e'>
<parameter type-id='1f92ceba'/>
<return type-id='3ff5601b'/>
</function-type>
<function-type size-in-bits='64' id='043b0a89'>
<parameter type-id='f999a16d'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='ca66ad82'>
<parameter type-id='7e82a578'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='298a1578'>
<parameter type-id='7e82a578'/>
<parameter type-id='0415c148'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='f73c5e9f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='1286b8aa'>
<parameter type-id='7e82a578'/>
<parameter type-id='bed8427c'/>
<parameter type-id='0415c148'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='f73c5e9f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='06c517b0'>
<parameter type-id='e3d84c30'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='46b00071'>
<parameter type-id='edf7b874'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='eaf79792'>
<parameter type-id='edf7b874'/>
<parameter type-id='c63b712e'/>
<parameter type-id='bf77e11e'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='7995833c'>
<parameter type-id='678b530c'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='cc8eea78'>
<parameter type-id='8ca957d2'/>
<return type-id='9aa8923b'/>
</function-type>
<function-type size-in-bits='64' id='cc8eea79'>
<parameter type-id='8ca957d2'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='0bf048d6'>
<parameter type-id='8ca957d2'/>
<parameter type-id='822cd80b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c5dfdef7'>
<parameter type-id='8ca957d2'/>
<parameter type-id='d48eef74'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='ddc3826d'>
<parameter type-id='8ca957d2'/>
<parameter type-id='7408d286'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='698518c5'>
<parameter type-id='8ca957d2'/>
<parameter type-id='4f556dcd'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='698518c6'>
<parameter type-id='8ca957d2'/>
<parameter type-id='9da381c4'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='9511d6b2'>
<parameter type-id='8ca957d2'/>
<parameter type-id='cb785ebf'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='7a673764'>
<parameter type-id='8ca957d2'/>
<parameter type-id='cb785ebf'/>
<parameter type-id='cb785ebf'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='f5e9fff7'>
<parameter type-id='9bf7d48d'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='e01e9c24'>
<parameter type-id='703ac640'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d8097ee5'>
<parameter type-id='64a8e7f1'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='5113b296'>
<parameter type-id='80f4b756'/>
<return type-id='9aa8923b'/>
</function-type>
<function-type size-in-bits='64' id='23161019'>
<parameter type-id='80f4b756'/>
<parameter type-id='13956559'/>
<parameter type-id='ff3bbc0a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='13956559'/>
<parameter type-id='13956559'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9b634486'>
<parameter type-id='4f556dcd'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9b634487'>
<parameter type-id='9aa8923b'/>
<return type-id='4f556dcd'/>
</function-type>
<function-type size-in-bits='64' id='9b634488'>
<parameter type-id='b4759ba4'/>
<return type-id='3ff5601b'/>
</function-type>
<function-type size-in-bits='64' id='e414e436'>
<parameter type-id='2629a4b4'/>
<parameter type-id='c894953d'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='03e09f3e'>
<parameter type-id='9aa8923b'/>
<parameter type-id='d8e6b335'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='03e09f3f'>
<parameter type-id='4f556dcd'/>
<parameter type-id='d8e6b335'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='aa87abe8'>
<parameter type-id='3ff5601b'/>
<parameter type-id='c894953d'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='11a53e42'>
<parameter type-id='5c569483'/>
<parameter type-id='aeaf3019'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d3bae053'>
<parameter type-id='5c569483'/>
<parameter type-id='32e5d12e'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0e11d53e'>
<parameter type-id='9aa8923b'/>
<parameter type-id='35a55e41'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='b372f3e8'>
<parameter type-id='4f556dcd'/>
<parameter type-id='c1231877'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d6f85ba3'>
<parameter type-id='7cdf5c87'/>
<parameter type-id='80f4b756'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='40654fda'>
<parameter type-id='b4759ba4'/>
<parameter type-id='80f4b756'/>
<parameter type-id='90b60501'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='85100c55'>
<parameter type-id='7cdf5c87'/>
<parameter type-id='80f4b756'/>
<parameter is-variadic='yes'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5cd1f23b'>
<parameter type-id='3ff5601b'/>
<parameter type-id='3ff5601b'/>
<return type-id='9aa8923b'/>
</function-type>
<function-type size-in-bits='64' id='5cd1f23c'>
<parameter type-id='4f556dcd'/>
<parameter type-id='4f556dcd'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='5cd1f23d'>
<parameter type-id='9aa8923b'/>
<parameter type-id='3ff5601b'/>
<return type-id='4f556dcd'/>
</function-type>
<function-type size-in-bits='64' id='34f54cfc'>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='da7963bf'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c9398dec'>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='6c7dfd46'/>
<parameter type-id='bb82eb37'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='d113bec1'>
<parameter type-id='3ff5601b'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='a54fe78a'>
<parameter type-id='3ff5601b'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c70fa2e8'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c70fa2e9'>
<parameter type-id='9aa8923b'/>
<parameter type-id='eaa32e2f'/>
<return type-id='4f556dcd'/>
</function-type>
<function-type size-in-bits='64' id='cd273bf4'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='d8e6b335'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='c22ef75f'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='7eda02c7'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8852d0d2'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='f32d9137'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='7408d286'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='db7d07ef'>
<parameter type-id='215cfcb6'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0dda5f98'>
<parameter type-id='215cfcb6'/>
<parameter type-id='9aa8923b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='de5ab175'>
<parameter type-id='b59d7dce'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9efbfb11'>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='9efbfb12'>
<parameter type-id='eaa32e2f'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='9c0e1027'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='63f01ffd'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='31091833'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e1e7ed77'/>
<parameter type-id='fd1aa967'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='ebb61e42'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='a3fff552'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='2d737b33'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='7e82a578'/>
<parameter type-id='bed8427c'/>
<parameter type-id='0415c148'/>
<parameter type-id='f73c5e9f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8fc9eb55'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='0415c148'/>
<parameter type-id='a3fff552'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='dd42ab12'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='3ff5601b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='0c319a47'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='02602b93'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='e891d6dc'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='3ff5601b'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='8eaca964'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='cf9d3016'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5d6479ae'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='a4dc031f'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='63e171df'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='add6e811'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='7cdf5c87'/>
</function-type>
<function-type size-in-bits='64' id='ae2eaa42'>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='a1e853f6'>
<parameter type-id='c894953d'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='2a654568'>
<parameter type-id='9603bb5b'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='1ce17e81'>
<parameter type-id='7e82a578'/>
<parameter type-id='0415c148'/>
<parameter type-id='3ff5601b'/>
<return type-id='bed8427c'/>
</function-type>
<function-type size-in-bits='64' id='ba5d4eb6'>
<parameter type-id='a94e17fd'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='cf38c5cb'>
<parameter type-id='8ca957d2'/>
<return type-id='e475ab95'/>
</function-type>
<function-type size-in-bits='64' id='f76a37f3'>
<parameter type-id='1a930f11'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='e6d36ea0'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='ce8664fb'>
<parameter type-id='9aa8923b'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='ce8664fc'>
<parameter type-id='4f556dcd'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='32efe300'>
<parameter type-id='bed8427c'/>
<return type-id='215cfcb6'/>
</function-type>
<function-type size-in-bits='64' id='ee076206'>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='9f0eb6d2'>
<parameter type-id='c894953d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='12b0613f'>
<parameter type-id='e39cb292'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='66cc1d37'>
<parameter type-id='8eaf6146'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='18b29e8a'>
<parameter type-id='e93cd3b9'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='57723203'>
<parameter type-id='49bb22aa'/>
<parameter type-id='c894953d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3d07da70'>
<parameter type-id='f73c5e9f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3e75fd35'>
<parameter type-id='5510251c'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='b77bdc37'>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='7b5ced03'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='f6f4a6a9'>
<parameter type-id='3ff5601b'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e69c1394'>
<parameter type-id='9c313c2d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3a5cc6f4'>
<parameter type-id='22c91604'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c5c76c9c'>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='0d871a55'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5c569483'/>
<parameter type-id='8a066bed'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='609191f2'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='afb1917e'>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='acf2e242'>
<parameter type-id='63f01ffd'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='01d29dcd'>
<parameter type-id='5510251c'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='b2e0cb7b'>
<parameter type-id='1d4d8cda'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='f1eab19f'>
<parameter type-id='8ca957d2'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='4e1213ff'>
<parameter type-id='4f556dcd'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='cd5d79f4'>
<parameter type-id='eaa32e2f'/>
<return type-id='eaa32e2f'/>
</function-type>
</abi-instr>
</abi-corpus>
