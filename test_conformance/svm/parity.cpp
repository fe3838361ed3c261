#include "harness/test.hpp"

REGISTER_PARITY(
    "SVM/test_svm", {"svm_allocate_shared_buffer", "svm_alloc svm_alloc_alignment svm_buffer"},
    {"svm_allocate_shared_buffer_negative", "svm_buffer_too_large svm_alloc_rejects"},
    {"svm_byte_granularity", "svm_interleaved_bytes svm_interleaved_bytes_between"},
    {"svm_cross_buffer_pointers_coarse_grain", "svm_linked_lists/coarse* svm_linked_lists_between/*/coarse*"},
    {"svm_enqueue_api", "svm_memcpy svm_fill svm_map svm_enqueue_free svm_enqueue_free_callback"},
    {"svm_fine_grain_memory_consistency", "svm_atomic_counter"}, {"svm_fine_grain_sync_buffers", "svm_atomic_messages"},
    {"svm_migrate", "svm_migration svm_migration_between"},
    {"svm_negative_memcpy_overlap", "svm_command_rejects/clEnqueueSVMMemcpy/overlap_*"},
    {"svm_pointer_passing", "svm_pointer_argument"},
    {"svm_set_kernel_exec_info_svm_ptrs", "svm_exec_info_pointers svm_exec_info_empty_set"},
    {"svm_shared_address_space_coarse_grain_new_api", "svm_linked_lists/coarse svm_linked_lists_between/*/coarse"},
    {"svm_shared_address_space_coarse_grain_old_api",
     "svm_linked_lists/coarse_buffer svm_linked_lists_between/*/coarse_buffer"},
    {"svm_shared_address_space_fine_grain", "svm_linked_lists/system svm_linked_lists_between/*/system"},
    {"svm_shared_address_space_fine_grain_buffers", "svm_linked_lists/fine svm_linked_lists_between/*/fine"},
    {"svm_shared_sub_buffers", "svm_sub_buffers svm_sub_buffers_between"});
