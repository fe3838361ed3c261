#include "harness/test.hpp"

// These tests kept their names.
REGISTER_PARITY("multiple_device_context/test_multiples",
                {"context_two_contexts_same_device", "context_two_contexts_same_device"},
                {"context_three_contexts_same_device", "context_three_contexts_same_device"},
                {"context_four_contexts_same_device", "context_four_contexts_same_device"},
                {"context_multiple_contexts_same_device", "context_multiple_contexts_same_device"},
                {"two_devices", "two_devices"}, {"max_devices", "max_devices"}, {"hundred_queues", "hundred_queues"});
