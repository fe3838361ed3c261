#include "harness/test.hpp"

namespace clconform {
namespace {

REGISTER_PARITY("vulkan/test_vulkan",
                {"test_buffer_single_queue", "buffer_ping_pong/one_queue/??ported_* wait_blocks_* signal_follows_*"},
                {"test_buffer_single_queue_fence", "buffer_ping_pong/one_queue/fence buffer_contents"},
                {"test_buffer_multiple_queue", "buffer_ping_pong/two_queues/??ported_*"},
                {"test_buffer_multiple_queue_fence", "buffer_ping_pong/two_queues/fence"},
                {"test_buffer_multiImport_sameCtx", "buffer_ping_pong/imported_twice/??ported_*"},
                {"test_buffer_multiImport_sameCtx_fence", "buffer_ping_pong/imported_twice/fence"},
                {"test_buffer_multiImport_diffCtx", "buffer_ping_pong/two_contexts/??ported_*"},
                {"test_buffer_multiImport_diffCtx_fence", "buffer_ping_pong/two_contexts/fence"},
                {"test_consistency_external_buffer", "consistency_external_buffer"},
                {"test_consistency_external_image", "consistency_external_image/2d"},
                {"test_consistency_external_for_1dimage", "consistency_external_image/1d"},
                {"test_consistency_external_for_3dimage", "consistency_external_image/3d"},
                {"test_consistency_external_semaphore", "consistency_external_semaphore"},
                {"test_image_single_queue", "image_ping_pong/one_queue image_contents"},
                {"test_image_multiple_queue", "image_ping_pong/two_queues"},
                {"test_device_info", "device_info device_identifiers"}, {"test_platform_info", "platform_info"});

// The two names of this executable that need no Vulkan are in the semaphore area.
REGISTER_PARITY("extensions/cl_khr_external_semaphore/test_cl_khr_external_semaphore",
                {"external_semaphores_simple_1", "imported_semaphore/one_queue imported_semaphore/events"},
                {"external_semaphores_reuse", "imported_semaphore/reuse"},
                {"external_semaphores_cross_queues_io",
                 "imported_semaphore/two_queues imported_semaphore/slow_signaller"},
                {"external_semaphores_cross_queues_io2", "imported_semaphore/signal_follows_its_events"},
                {"external_semaphores_cross_queues_ooo", "imported_semaphore/two_queues_by_*"},
                {"external_semaphores_multi_signal", "imported_semaphore/signal_of_several"},
                {"external_semaphores_multi_wait", "imported_semaphore/wait_for_several"},
                {"external_semaphores_queries", "consistency_external_semaphore/properties"});

REGISTER_PARITY("extensions/cl_khr_external_memory_dma_buf/test_cl_khr_external_memory_dma_buf",
                {"external_memory_dma_buf", "buffer_contents/*/dma_buf buffer_ping_pong/one_queue/fence/dma_buf"});

} // namespace
} // namespace clconform
