#include "harness/test.hpp"

// Khronos has a name for each way and type. One case here takes one type every way.
#define ELEMENTS(prefix, type) {prefix "_" #type, "buffer_elements/" #type "*"}
// A map moves bytes, whatever their type.
#define IMMUTABLE(prefix, type) {prefix "_" #type, "buffer_flags/immutable/map_*"}
#define EACH_TYPE(row, prefix)                                                                                         \
    row(prefix, char), row(prefix, uchar), row(prefix, short), row(prefix, ushort), row(prefix, int),                  \
        row(prefix, uint), row(prefix, long), row(prefix, ulong), row(prefix, float)

REGISTER_PARITY(
    "buffers/test_buffers", EACH_TYPE(ELEMENTS, "buffer_fill"), ELEMENTS("buffer_fill", struct),
    EACH_TYPE(ELEMENTS, "buffer_map_read"), ELEMENTS("buffer_map_read", struct),
    EACH_TYPE(ELEMENTS, "buffer_map_write"), ELEMENTS("buffer_map_write", struct), EACH_TYPE(ELEMENTS, "buffer_read"),
    ELEMENTS("buffer_read", struct), EACH_TYPE(ELEMENTS, "buffer_write"), ELEMENTS("buffer_write", struct),
    EACH_TYPE(ELEMENTS, "buffer_read_array_barrier"), EACH_TYPE(ELEMENTS, "buffer_read_async"),
    EACH_TYPE(ELEMENTS, "buffer_write_async"), EACH_TYPE(IMMUTABLE, "immutable_buffer_map"),
    {"array_info_size", "create_with_flags/clCreateBuffer"},
    {"buffer_copy", "buffer_flags/unrestricted/copy_* buffer_overlap/range/buffer/apart"},
    {"buffer_migrate", "migrate_buffers migrate_between_devices/*/buffers"},
    {"buffer_partial_copy", "buffer_flags/unrestricted/copy_in buffer_flags/unrestricted/copy_out"},
    {"buffer_read_half", "buffer_elements/stored_half buffer_elements/half*"},
    {"buffer_read_random_size", "buffer_flags/unrestricted/read"},
    {"buffer_write_half", "buffer_elements/stored_half buffer_elements/half*"},
    {"image_migrate", "migrate_images migrate_between_devices/*/images"},
    {"mem_alloc_ref_flags", "flags_in_kernel/unrestricted create_with_flags/clCreateBuffer"},
    {"mem_copy_host_flags", "flags_in_kernel/unrestricted create_with_flags/clCreateBuffer"},
    {"mem_read_only_flags", "flags_in_kernel/unrestricted"}, {"mem_read_write_flags", "flags_in_kernel/unrestricted"},
    {"mem_write_only_flags", "flags_in_kernel/unrestricted"},
    {"sub_buffers_overlapping", "sub_buffer_views/overlapping"},
    {"sub_buffers_read_write", "sub_buffer_views/apart released_sub_buffers"},
    {"sub_buffers_read_write_dual_devices", "sub_buffer_views_on_two_devices released_sub_buffers_on_two_devices"},
    {"write_from_immutable_buffer_to_buffer", "buffer_flags/immutable/copy_* flags_in_kernel/immutable"});

REGISTER_PARITY("mem_host_flags/test_mem_host_flags", {"mem_host_no_access_buffer", "buffer_flags/host_no_access"},
                {"mem_host_no_access_image", "image_flags/host_no_access"},
                {"mem_host_no_access_subbuffer", "sub_buffer_flags/host_no_access"},
                {"mem_host_read_only_buffer", "buffer_flags/host_read_only"},
                {"mem_host_read_only_image", "image_flags/host_read_only"},
                {"mem_host_read_only_subbuffer", "sub_buffer_flags/host_read_only"},
                {"mem_host_write_only_buffer", "buffer_flags/host_write_only"},
                {"mem_host_write_only_image", "image_flags/host_write_only"},
                {"mem_host_write_only_subbuffer", "sub_buffer_flags/host_write_only"});

REGISTER_PARITY("allocations/test_allocations", {"buffer", "allocation/buffer_*/*/blocking"},
                {"buffer_non_blocking", "allocation/buffer_*/*/non_blocking"},
                {"image2d_read", "allocation/image_read/*/blocking"},
                {"image2d_read_non_blocking", "allocation/image_read/*/non_blocking"},
                {"image2d_write", "allocation/image_write/*/blocking"},
                {"image2d_write_non_blocking", "allocation/image_write/*/non_blocking"});
