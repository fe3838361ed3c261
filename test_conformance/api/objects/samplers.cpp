#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "harness/property_lists.hpp"
#include "objects/supplies.hpp"

#include <algorithm>
#include <cmath>

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clCreateSamplerWithProperties api:clCreateSampler";

/// By default, what a sampler without properties has.
struct State {
    cl_bool normalized = CL_TRUE;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_NEAREST;

    Properties list() const
    {
        return {CL_SAMPLER_FILTER_MODE,
                filter,
                CL_SAMPLER_NORMALIZED_COORDS,
                normalized,
                CL_SAMPLER_ADDRESSING_MODE,
                addressing,
                0};
    }
};

constexpr int kWidth = 4, kHeight = 2;
/// Any two texels, and the border, differ by at least a fifth in some channel.
constexpr cl_uchar kTexels[kHeight][kWidth][4] = {
    {{255, 0, 51, 255}, {0, 255, 102, 204}, {153, 51, 255, 102}, {51, 204, 0, 153}},
    {{102, 153, 204, 51}, {204, 102, 153, 0}, {0, 0, 153, 255}, {255, 255, 204, 51}}};

/// The texel that an index outside the image stands for, or -1 for the border.
int addressed(cl_addressing_mode mode, int index, int size)
{
    const int in_two_tiles = (index % (2 * size) + 2 * size) % (2 * size);
    if (mode == CL_ADDRESS_REPEAT)
        return in_two_tiles % size;
    if (mode == CL_ADDRESS_MIRRORED_REPEAT)
        return std::min(in_two_tiles, 2 * size - 1 - in_two_tiles);
    if (mode == CL_ADDRESS_CLAMP_TO_EDGE)
        return std::clamp(index, 0, size - 1);
    return index >= 0 && index < size ? index : -1;
}

/// One channel at a point given in texels.
double sample(const State &state, double u, double v, size_t channel)
{
    const auto texel = [&](double column, double row) {
        const int x = addressed(state.addressing, static_cast<int>(column), kWidth);
        const int y = addressed(state.addressing, static_cast<int>(row), kHeight);
        return x < 0 || y < 0 ? 0.0 : kTexels[y][x][channel] / 255.0;
    };
    if (state.filter == CL_FILTER_NEAREST)
        return texel(std::floor(u), std::floor(v));
    const double left = std::floor(u - 0.5), top = std::floor(v - 0.5), across = u - 0.5 - left;
    return std::lerp(std::lerp(texel(left, top), texel(left + 1, top), across),
                     std::lerp(texel(left, top + 1), texel(left + 1, top + 1), across), v - 0.5 - top);
}

/// Quarters of a texel, which are far from any tie, over the image and a tile or two on each side.
std::vector<double> positions(const State &state, int size)
{
    const int first = state.addressing == CL_ADDRESS_NONE ? 1 : -3 * size;
    std::vector<double> points;
    for (int half = first; half < 2 * size - first; ++half)
        points.push_back(half / 2.0 + 0.25);
    return points;
}

constexpr auto kSample = R"cl(
kernel void entry(read_only image2d_t image, sampler_t sampler, global const float2 *points, global float4 *out, uint count)
{
    for (uint i = 0; i < count; ++i)
        out[i] = read_imagef(image, sampler, points[i]);
})cl";

void expect_sampling(Test &t, cl_kernel kernel, cl_sampler sampler, const State &state)
{
    const std::vector<double> columns = positions(state, kWidth), rows = positions(state, kHeight);
    const size_t count = columns.size() * rows.size();
    Values points({Scalar::f32, 2}, count), expected({Scalar::f32, 4}, count);
    for (size_t i = 0; i < count; ++i) {
        const double u = columns[i % columns.size()], v = rows[i / columns.size()];
        points.set(i, 0, static_cast<float>(state.normalized == CL_TRUE ? u / kWidth : u));
        points.set(i, 1, static_cast<float>(state.normalized == CL_TRUE ? v / kHeight : v));
        for (size_t channel = 0; channel < 4; ++channel)
            expected.set(i, channel, static_cast<float>(sample(state, u, v, channel)));
    }
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc description = ImageShape{CL_MEM_OBJECT_IMAGE2D, {kWidth, kHeight, 1}}.descriptor();
    const Memory image = CL_CREATE(clCreateImage, t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format,
                                   &description, const_cast<cl_uchar *>(kTexels[0][0]));
    const Buffer out = t.poisoned_like(expected);
    t.run(kernel, 1, {image, sampler, t.upload(points), out, static_cast<cl_uint>(count)});

    // The precision of a filter is not defined. This only tells one mode from another.
    constexpr double kTolerance = 1.0 / 16;
    const Values actual = t.download(out);
    for (size_t i = 0; i < count; ++i)
        for (size_t channel = 0; channel < 4; ++channel)
            if (!t.expect(std::abs(actual.number(i, channel) - expected.number(i, channel)) <= kTolerance,
                          "channel {} at ({}, {}): expected {:.3f}, got {:.3f}", channel, points.number(i, 0),
                          points.number(i, 1), expected.number(i, channel), actual.number(i, channel)))
                return;
}

struct Request {
    std::string name;
    State state;
    /// Without one, clCreateSampler is called.
    std::optional<Properties> list{};
    Needs needs{};
};

Request with_list(const std::string &name, const State &state, const Properties &list)
{
    return {"with_properties/" + name, state, list, {needs::version(2, 0)}};
}

std::vector<Request> requests()
{
    std::vector<Request> rows{
        with_list("null_list", {}, {}),
        with_list("empty_list", {}, {0}),
        with_list("only_coordinates", {.normalized = CL_FALSE}, {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0}),
        with_list("only_addressing", {.addressing = CL_ADDRESS_REPEAT},
                  {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, 0}),
        with_list("only_filter", {.filter = CL_FILTER_LINEAR}, {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}),
    };
    using Choice = std::pair<const char *, cl_uint>;
    const Choice coordinates[] = {{"texels", CL_FALSE}, {"normalized", CL_TRUE}};
    const Choice modes[] = {{"none", CL_ADDRESS_NONE},
                            {"edge", CL_ADDRESS_CLAMP_TO_EDGE},
                            {"border", CL_ADDRESS_CLAMP},
                            {"repeat", CL_ADDRESS_REPEAT},
                            {"mirror", CL_ADDRESS_MIRRORED_REPEAT}};
    const Choice filters[] = {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}};
    for (const auto &[normalized, addressing, filter] : combine(coordinates, modes, filters)) {
        const State state{normalized.second, addressing.second, filter.second};
        const bool tiles = state.addressing == CL_ADDRESS_REPEAT || state.addressing == CL_ADDRESS_MIRRORED_REPEAT;
        if (tiles && state.normalized == CL_FALSE)
            continue;
        const std::string name = fmt::format("{}/{}/{}", normalized.first, addressing.first, filter.first);
        rows.push_back({"legacy/" + name, state});
        rows.push_back(with_list(name, state, state.list()));
    }
    return rows;
}

REGISTER_TEST_OVER(create_sampler, request, requests(),
                   .spec = "api:clCreateSamplerWithProperties api:clCreateSampler c:addressing-and-filter-modes",
                   .rule = "A sampler reports the state that it was given, with defaults for the rest, and a kernel "
                           "reads an image by that state.",
                   .needs = {needs::images()})
{
    const Kernel kernel = t.kernel(kSample);
    const State &state = request.state;
    const Sampler sampler =
        request.list ? CL_CREATE(clCreateSamplerWithProperties, t.context(), list_or_null(*request.list))
                     : CL_CREATE(clCreateSampler, t.context(), state.normalized, state.addressing, state.filter);
    const auto ask = [&](cl_sampler_info name) { return CL_QUERY(cl_uint, clGetSamplerInfo, sampler, name); };
    t.expect_equal("CL_SAMPLER_NORMALIZED_COORDS", ask(CL_SAMPLER_NORMALIZED_COORDS), state.normalized);
    t.expect_equal("CL_SAMPLER_ADDRESSING_MODE", ask(CL_SAMPLER_ADDRESSING_MODE), state.addressing);
    t.expect_equal("CL_SAMPLER_FILTER_MODE", ask(CL_SAMPLER_FILTER_MODE), state.filter);
    t.expect_equal("its context", CL_QUERY(cl_context, clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT), t.context());
    if (t.device().version() >= Version{3, 0})
        expect_properties(t, "CL_SAMPLER_PROPERTIES",
                          CL_QUERY(Properties, clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES),
                          request.list.value_or(Properties{}));
    expect_sampling(t, kernel, sampler, state);
}

struct Call {
    cl_context context;
    State state{};
    /// Put before the state's own properties.
    Properties more{};
};

struct Creator {
    const char *name;
    cl_sampler (*create)(const Call &, cl_int *errcode_ret);
    Needs needs{};
};

std::vector<Creator> creators()
{
    return {{"clCreateSampler",
             [](const Call &c, cl_int *status) {
                 return clCreateSampler(c.context, c.state.normalized, c.state.addressing, c.state.filter, status);
             }},
            {"clCreateSamplerWithProperties",
             [](const Call &c, cl_int *status) {
                 Properties list = c.state.list();
                 list.insert(list.begin(), c.more.begin(), c.more.end());
                 return clCreateSamplerWithProperties(c.context, list.data(), status);
             },
             {needs::version(2, 0)}}};
}

void expect_refusal(Test &t, const Creator &creator, const Call &c, const Errors &errors)
{
    cl_int status = kStatusUnset;
    const cl_sampler sampler = creator.create(c, &status);
    t.expect_rejected(creator.name, sampler, status, errors);
}

auto misuses()
{
    const Errors value{CL_INVALID_VALUE};
    const Misuse<Call> of_both[] = {
        {"null_context", {CL_INVALID_CONTEXT}, [](Call &c, Test &) { c.context = nullptr; }},
        {"zero_addressing", value, [](Call &c, Test &) { c.state.addressing = 0; }},
        {"filter_as_addressing", value, [](Call &c, Test &) { c.state.addressing = CL_FILTER_NEAREST; }},
        {"zero_filter", value, [](Call &c, Test &) { c.state.filter = 0; }},
        {"addressing_as_filter", value, [](Call &c, Test &) { c.state.filter = CL_ADDRESS_CLAMP; }},
    };
    const Misuse<Call> of_lists[] = {
        {"unknown_name", value, [](Call &c, Test &) { c.more = {CL_QUEUE_PROPERTIES, 0}; }},
        {"query_as_name", value, [](Call &c, Test &) { c.more = {CL_SAMPLER_REFERENCE_COUNT, 1}; }},
        {"coordinates_twice", value, [](Call &c, Test &) { c.more = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE}; }},
        {"addressing_twice", value, [](Call &c, Test &) { c.more = {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP}; }},
        {"filter_twice", value, [](Call &c, Test &) { c.more = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR}; }},
    };
    auto rows = combine(creators(), of_both);
    for (const Misuse<Call> &misuse : of_lists)
        rows.emplace_back(creators().back(), misuse);
    return rows;
}

REGISTER_TEST_OVER(create_sampler_rejects, row, misuses(), .spec = kSpec,
                   .rule = "An invalid argument gives NULL and the listed error.", .needs = {needs::images()})
{
    const auto &[creator, misuse] = row;
    Call c{t.context()};
    if (!t.expect(Sampler(creator.create(c, nullptr)) != nullptr, "the valid call, without errcode_ret, made nothing"))
        return;
    misuse.spoil(c, t);
    expect_refusal(t, creator, c, misuse.errors);
}

REGISTER_TEST_OVER(create_sampler_unsupported, creator, creators(), .spec = kSpec,
                   .rule = "A context without images gives NULL and CL_INVALID_OPERATION.",
                   .needs = {needs::without("images", needs::images())})
{
    expect_refusal(t, creator, {t.context()}, {CL_INVALID_OPERATION});
}

} // namespace
} // namespace clconform::objects
