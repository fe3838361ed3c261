#include "harness/memory_objects.hpp"

#include "harness/limits.hpp"
#include "harness/memory_samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clconform::memory {

const ModelBuffer &Backing::buffer(Test &t, MemoryModel &model, size_t size, cl_mem_flags more) const
{
    if (is_awkward)
        return model.unaligned_buffer(size, 2 * t.random().below(64) + 1, flags | more);
    if (!is_sub_buffer)
        return model.buffer(size, flags | more);
    const size_t origin = t.random().below(4) * base_alignment(t.device());
    return model.sub_buffer(model.buffer(origin + size + t.random().below(100), flags | more), origin, size);
}

const ModelImage &Backing::image(Test &t, MemoryModel &model, const ImageShape &shape, const ImageFormat &format,
                                 cl_mem_flags more) const
{
    return model.image(shape, format, flags | more, is_awkward ? sample_pitches(t.random(), shape, format) : Pitches{});
}

std::vector<std::tuple<ImageType, Backing>> image_kinds()
{
    constexpr Backing kBackings[] = {
        kOnDevice,
        kAllocHost,
        kCopyHost,
        {"copy_host_pitched", CL_MEM_COPY_HOST_PTR, true},
        kAllocAndCopy,
        kUseHost,
        {"use_host_pitched", CL_MEM_USE_HOST_PTR, true},
    };
    return only(combine(kImageTypes, kBackings), [](const auto &row) {
        return std::get<ImageType>(row).type != CL_MEM_OBJECT_IMAGE1D_BUFFER || !std::get<Backing>(row).is_awkward;
    });
}

size_t sample_size(Random &random, size_t most)
{
    const auto size = static_cast<size_t>(2 * std::pow(static_cast<double>(most) / 2, random.fraction()));
    return random.below(4) == 0 ? std::bit_floor(size) : size;
}

ImageShape sample_shape(Random &random, const ImageType &type)
{
    const size_t width = sample_size(random, type.coordinates == 1 ? 1024 : 150);
    return type.shape({width, random.between(1, 19), random.between(2, 5)});
}

std::vector<ImageFormat> dense_formats(Test &t, const ImageType &type, cl_mem_flags flags)
{
    const std::vector<ImageFormat> formats = only(supported_formats(t.context(), type.type, flags),
                                                  [](const ImageFormat &format) { return !format.has_padding(); });
    if (formats.empty() && t.device().is_embedded())
        t.skip("the device lists no format for this type of image");
    if (formats.empty())
        throw Failure(fmt::format("the device supports images, but lists no format for {} ones", type.name));
    return formats;
}

std::vector<ImageFormat> formats_by_size(Test &t, const ImageType &type, cl_mem_flags flags)
{
    std::vector<ImageFormat> all = dense_formats(t, type, flags), chosen;
    t.random().shuffle(all);
    for (const ImageFormat &format : all)
        if (std::ranges::count(chosen, format.element_size(), &ImageFormat::element_size) == 0)
            chosen.push_back(format);
    return chosen;
}

std::vector<ImageFormat> FormatFamily::formats(Test &t, const ImageType &type, cl_mem_flags flags) const
{
    const auto members = only(supported_formats(t.context(), type.type, flags),
                              [&](const ImageFormat &format) { return std::ranges::count(types, format.type) > 0; });
    if (members.empty())
        t.skip(fmt::format("the device lists no {} format for this use of {} images", name, type.name));
    return members;
}

void require_exhaustive(Test &t)
{
    if (t.settings().level != Level::exhaustive)
        t.skip("takes gigabytes of memory, so it runs only with --level exhaustive");
}

} // namespace clconform::memory
