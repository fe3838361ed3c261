#pragma once

#include "harness/memory_model.hpp"

namespace clconform::memory {

/// The texels that a kernel is to visit.
using Texels = std::vector<Size3>;

/// `count` different texels in a random order, the corners among them; or all, if there are no more.
Texels sample_texels(Random &random, const Size3 &extent, size_t count);

/// Whether kernels on the device can write images of this type.
bool is_writable(const Device &device, const ImageType &type);
/// Whether these kernels can take the format. Depth images have types of their own.
bool suits_kernels(const ImageFormat &format);

/// Kernels that read and write single texels of one type of image, in any format.
/// Create it before the first use of the driver, as with `t.kernel`.
class TexelKernels {
public:
    TexelKernels(Test &t, const ImageType &type);

    /// Reads the texels in each way that the type allows, with and without samplers, and judges the colours and the
    /// size that the kernel sees. Texel 0 of `image.expected` is at `first`.
    void expect_reads(const ModelImage &image, const Texels &texels, size_t first = 0) const;
    /// Writes a colour to each texel, and to the host copy. It does not wait.
    void write(const ModelImage &image, const Texels &texels, const std::vector<Color> &colors, size_t first = 0) const;
    /// The same with random colours.
    void write(const ModelImage &image, const Texels &texels, size_t first = 0) const;

private:
    Test &t_;
    Kernel reader_;
    std::optional<Kernel> writer_;
};

/// A kernel that takes a `read_write` image: it reads each texel, replaces it, and reads it again.
class TexelExchanger {
public:
    TexelExchanger(Test &t, const ImageType &type);
    void expect_exchange(const ModelImage &image, const Texels &texels) const;

private:
    Test &t_;
    Kernel kernel_;
};

} // namespace clconform::memory
