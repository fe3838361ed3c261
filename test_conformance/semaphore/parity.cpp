#include "harness/test.hpp"

namespace clconform {
namespace {

REGISTER_PARITY(
    "extensions/cl_khr_semaphore/test_cl_khr_semaphore",
    {"semaphores_simple_1", "signal_and_wait/one_queue signal_and_wait/events"},
    {"semaphores_reuse", "signal_and_wait/reuse"}, {"semaphores_payload", "payload"},
    {"semaphores_cross_queues_io", "signal_and_wait/two_queues signal_and_wait/slow_signaller"},
    {"semaphores_cross_queues_ooo", "signal_and_wait/two_queues_by_events"},
    {"semaphores_ooo_ops_cross_queue", "signal_and_wait/two_queues_by_barriers"},
    {"semaphores_ooo_ops_single_queue", "signal_and_wait/one_queue_by_events"},
    {"semaphores_multi_signal", "signal_and_wait/signal_of_several"},
    {"semaphores_multi_wait", "signal_and_wait/wait_for_several"},
    {"semaphores_device_list_queries", "semaphore_info/device_list reference_count"},
    {"semaphores_no_device_list_queries", "semaphore_info/no_device_list reference_count"},
    {"semaphores_multi_device_context_queries", "semaphore_info/two_device_context"},
    {"semaphores_negative_create_import_invalid_device", "create_rejects/unlisted_handle_type"},
    {"semaphores_negative_create_invalid_context", "create_rejects/null_context"},
    {"semaphores_negative_create_invalid_device",
     "create_rejects/*device_list* create_rejects/*_listed create_rejects/device_*"},
    {"semaphores_negative_create_invalid_operation", "create_rejects/import_and_export"},
    {"semaphores_negative_create_invalid_property", "create_rejects/unknown_* create_rejects/repeated_name"},
    {"semaphores_negative_create_invalid_value",
     "create_rejects/null_properties create_rejects/no_type create_rejects/two_export_types"},
    {"semaphores_negative_create_multi_device_property", "create_rejects/two_devices_unlisted"},
    {"semaphores_negative_get_info_invalid_semaphore", "info_rejects/null_semaphore"},
    {"semaphores_negative_get_info_invalid_value", "info_rejects/unknown_name info_rejects/short_*"},
    {"semaphores_negative_release", "release_rejects_null"}, {"semaphores_negative_retain", "retain_rejects_null"},
    {"semaphores_negative_signal_invalid_command_queue", "signal_rejects/null_queue signal_rejects/*_device"},
    {"semaphores_negative_signal_invalid_context", "signal_rejects/*_other_context"},
    {"semaphores_negative_signal_invalid_event_status", "signal_rejects/failed_event"},
    {"semaphores_negative_signal_invalid_event_wait_list", "signal_rejects/wait_*"},
    {"semaphores_negative_signal_invalid_semaphore", "signal_rejects/null_*_object"},
    {"semaphores_negative_signal_invalid_value", "signal_rejects/zero_count"},
    {"semaphores_negative_wait_invalid_command_queue", "wait_rejects/null_queue wait_rejects/*_device"},
    {"semaphores_negative_wait_invalid_context", "wait_rejects/*_other_context"},
    {"semaphores_negative_wait_invalid_event_status", "wait_rejects/failed_event"},
    {"semaphores_negative_wait_invalid_event_wait_list", "wait_rejects/wait_*"},
    {"semaphores_negative_wait_invalid_semaphore", "wait_rejects/null_*_object"},
    {"semaphores_negative_wait_invalid_value", "wait_rejects/zero_count"});

// The other names of this executable need Vulkan, and are in vulkan_interop.
REGISTER_PARITY("extensions/cl_khr_external_semaphore/test_cl_khr_external_semaphore",
                {"external_semaphores_cross_context", "across_contexts"},
                {"external_semaphores_import_export", "export_and_import transference reimport"});

} // namespace
} // namespace clconform
