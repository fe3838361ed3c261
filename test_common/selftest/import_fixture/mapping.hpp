#pragma once

// The fixture's own use of lavapipe, through which it reaches the memory behind a descriptor.

#include "opencl/extensions/device_uuid.hpp"

#include <memory>

namespace clconform::layers::fixture {

struct Identity {
    device_uuid::Uuid device, driver;
    cl_uint vendor;
};

const Identity &lavapipe_identity();

/// Takes over the descriptor, unless it returns null.
std::shared_ptr<void> map_descriptor(int fd, size_t size);

} // namespace clconform::layers::fixture
