#pragma once

// The arguments of every function that creates a buffer or an image, in one form.

#include "common.hpp"

namespace clconform::memory {

/// What a function takes, or what the object that it makes has.
enum Trait : unsigned {
    kSize = 1U << 0U,
    kFormat = 1U << 1U,
    kDescriptor = 1U << 2U,
    kProperties = 1U << 3U,
    kRows = 1U << 4U,
    kDepth = 1U << 5U,
    kLayers = 1U << 6U,
    kSlices = 1U << 7U,
};

struct Creation;

struct Creator {
    const char *name;
    unsigned traits;
    cl_mem (*create)(const Creation &, cl_int *status);
    /// The types of object that it makes without another object. The first stands for all where they do not matter.
    std::vector<cl_mem_object_type> types;
    Needs needs{};

    /// Its own traits and those of an object of this type.
    unsigned traits_with(cl_mem_object_type type) const;
    /// Leaves out the types of image that the device lacks, and skips the case if none is left.
    std::vector<cl_mem_object_type> available_types(Test &t) const;
};

std::vector<Creator> creators();
std::vector<Creator> image_creators();

inline constexpr auto kCreationSpec =
    "api:clCreateBuffer api:clCreateImage api:clCreateImage2D api:clCreateImage3D api:error_codes";

/// Valid as it is constructed: a small buffer or RGBA8 image, with a host pointer if its flags take one.
struct Creation {
    Creation(Test &t, const Creator &creator, cl_mem_object_type type, cl_mem_flags flags = 0);

    /// It must succeed.
    Memory create() const;
    void expect_refused(const Errors &errors) const;

    Test &t;
    const Creator &creator;
    ImageShape shape;
    cl_context context;
    /// Passed as NULL if it is empty.
    std::vector<cl_mem_properties> properties;
    cl_mem_flags flags;
    size_t size;
    std::optional<cl_image_format> format = ImageFormat{}.raw();
    std::optional<cl_image_desc> descriptor;
    /// Has room for any pitches that a test gives.
    std::span<std::byte> host_memory;
    void *host;

private:
    std::string text() const;
};

} // namespace clconform::memory
