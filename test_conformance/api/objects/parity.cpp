#include "harness/test.hpp"

// Kernels and their arguments.
REGISTER_PARITY(
    "api/test_api", {"load_single_kernel", "create_kernel_by_name"}, {"load_two_kernels", "create_all_kernels"},
    {"load_two_kernels_in_one", "create_kernel_by_name"}, {"load_two_kernels_manually", "create_kernel_by_name"},
    {"create_kernels_in_program", "create_all_kernels"}, {"get_kernel_info", "create_kernel_by_name clone_identity"},
    {"bool_type", "create_kernel_by_name"}, {"kernel_global_constant", "kernel_outlives_handles"},
    {"release_kernel_order", "kernel_outlives_handles"}, {"release_during_execute", "kernel_outlives_handles"},
    {"repeated_setup_cleanup", "kernel_outlives_handles"}, {"clone_kernel_with_no_args", "clone_identity"},
    {"clone_kernel_with_different_args", "clone_arguments clone_null_argument"},
    {"clone_kernel_with_buf_image_kernels", "clone_arguments clone_image_arguments"},
    {"clone_kernel_with_svm_ptrs", "clone_svm_state"}, {"clone_kernel_with_exec_info", "clone_svm_state"},
    {"set_kernel_arg_by_index", "set_argument"}, {"set_kernel_arg_constant", "set_argument/constant*"},
    {"set_kernel_arg_struct_array", "set_argument/struct_array"}, {"null_buffer_arg", "set_argument/*_null_*"},
    {"kernel_arg_changes", "set_argument clone_image_arguments"},
    {"kernel_arg_multi_setup_random", "set_argument_sequence"},
    {"local_arg_size_zero", "set_argument_empty_local set_argument_rejects/size/local_zero"},
    {"retain_mem_object_set_kernel_arg", "set_argument_retains_nothing"},
    {"negative_invalid_kernel", "set_argument_rejects/null_kernel"},
    {"negative_invalid_arg_index", "set_argument_rejects/index/*"},
    {"negative_invalid_arg_size", "set_argument_rejects/size/*"},
    {"negative_invalid_arg_mem_obj", "set_object_rejects/handle/image2d/* set_object_rejects/kind/buffer"},
    {"negative_invalid_arg_queue", "set_object_rejects/handle/queue/*"},
    {"negative_invalid_arg_sampler", "set_object_rejects/handle/sampler/null_*"},
    {"negative_invalid_arg_sampler_size",
     "set_object_rejects/handle/sampler/short set_object_rejects/handle/sampler/long"},
    {"negative_set_kernel_arg_invalid_image", "set_object_rejects/kind/image*"},
    {"negative_set_kernel_arg_invalid_image_msaa", "set_object_rejects/kind/*_msaa"},
    {"negative_set_read_write_image_arg", "set_object_rejects/access/*"},
    {"negative_set_immutable_memory_to_writeable_kernel_arg", "set_object_rejects/access/immutable"},
    {"get_kernel_arg_info", "argument_info"}, {"kernel_attributes", "kernel_attribute_text"},
    {"kernel_local_memory_size", "kernel_local_memory"}, {"kernel_private_memory_size", "kernel_private_memory"});

// Launches.
REGISTER_PARITY("api/test_api", {"enqueue_task", "task"},
                {"execute_kernel_local_sizes", "launch_sizes kernel_group_limits"},
                {"kernel_required_group_size", "kernel_compile_size launch_rejects/clEnqueueNDRangeKernel/required/*"},
                {"null_required_work_group_size", "launch_at_required_size suggested_size_is_required_size"},
                {"zero_sized_enqueue", "empty_launch"},
                {"native_kernel", "native_kernel_buffers native_kernel_sub_buffer"},
                {"sub_group_dispatch", "sub_groups_for_size sub_groups_for_count sub_group_limits"},
                {"work_group_suggested_local_size_1D", "suggested_size/1d/*"},
                {"work_group_suggested_local_size_2D", "suggested_size/2d/*"},
                {"work_group_suggested_local_size_3D", "suggested_size/3d/*"});

// Queues, samplers and pipes.
REGISTER_PARITY(
    "api/test_api", {"get_command_queue_info", "create_queue/clCreateCommandQueueWithProperties/* create_device_queue"},
    {"get_command_queue_info_compatibility", "create_queue/clCreateCommandQueue/*"},
    {"queue_properties", "create_queue/clCreateCommandQueueWithPropertiesKHR/*"},
    {"queue_properties_queries", "create_queue create_device_queue"}, {"queue_hint", "create_queue/*/hint/*"},
    {"queue_flush_on_release", "flush_by/last_release/*"},
    {"multi_queue_flush_on_release", "flush_by/*_release/* released_queues_finish"},
    {"set_command_queue_property", "change_queue"}, {"negative_set_command_queue_property", "change_queue_rejects"},
    {"set_default_device_command_queue", "replace_default_queue"},
    {"negative_set_default_device_command_queue", "replace_default_queue_rejects replace_default_queue_unsupported"},
    {"negative_create_command_queue", "create_queue_rejects/clCreateCommandQueue/* create_queue_legacy_is_for_host"},
    {"negative_create_command_queue_with_properties", "create_queue_rejects/clCreateCommandQueueWithProperties/* "
                                                      " create_device_queue_unsupported"},
    {"negative_create_command_queue_with_properties_khr",
     "create_queue_rejects/clCreateCommandQueueWithPropertiesKHR/*"},
    {"get_sampler_info", "create_sampler/with_properties/*"},
    {"get_sampler_info_compatibility", "create_sampler/legacy/*"}, {"pipe_properties_queries", "create_pipe"});
