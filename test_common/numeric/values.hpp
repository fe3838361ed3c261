#pragma once

#include "core/random.hpp"
#include "numeric/type.hpp"

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>

namespace clconform {

/// An array of one Type on the host, laid out as `global T *` sees it. The fourth lane of a 3-vector is padding.
class Values {
public:
    /// All zero.
    Values(Type type, size_t count) : type_(type), bytes_(type.size() * count) {}
    Values(Type type, Bytes bytes);
    template <class Host>
    Values(const std::vector<Host> &scalars) // NOLINT(google-explicit-constructor): a vector is a list of scalars
        : Values(type_of<Host>(), scalars.size())
    {
        for (size_t i = 0; i < scalars.size(); ++i)
            set(i, 0, scalars[i]);
    }

    Type type() const { return type_; }
    size_t size() const { return bytes_.size() / type_.size(); }
    std::span<std::byte> bytes() { return bytes_; }
    std::span<const std::byte> bytes() const { return bytes_; }

    /// A lane's bit pattern, zero-extended. With these a test can move lanes about without knowing their type.
    uint64_t bits(size_t element, size_t lane = 0) const;
    void set_bits(size_t element, size_t lane, uint64_t bits);
    /// A lane's value: exact but for 64-bit integers beyond 2^53.
    double number(size_t element, size_t lane = 0) const;
    /// A lane as a failure message shows it.
    std::string text(size_t element, size_t lane = 0) const;

    template <class Host>
    Host get(size_t element, size_t lane = 0) const
    {
        Host value;
        std::memcpy(&value, &bytes_[offset(element, lane, sizeof value)], sizeof value);
        return value;
    }

    template <class Host>
    void set(size_t element, size_t lane, Host value)
    {
        std::memcpy(&bytes_[offset(element, lane, sizeof value)], &value, sizeof value);
    }

private:
    size_t offset(size_t element, size_t lane, size_t host_size) const;

    Type type_;
    Bytes bytes_;
};

/// Calls `function(Host{})` with the host type of `scalar`. It is compiled only for the members of `Set`.
template <ScalarSet Set = kAllScalars, size_t Index = 0>
void visit_scalar(Scalar scalar, const auto &function)
{
    if constexpr (Index == kScalarCount) {
        throw std::invalid_argument("the function was not compiled for " + Type{scalar}.name());
    } else {
        if constexpr (Set.contains(static_cast<Scalar>(Index)))
            if (scalar == static_cast<Scalar>(Index))
                return function(std::tuple_element_t<Index, HostTypes>{});
        visit_scalar<Set, Index + 1>(scalar, function);
    }
}

/// Applies a scalar reference to each lane. All operands are read as the first one's scalar; what the reference
/// returns sets the result's.
template <ScalarSet Set, class... Rest>
Values map_lanes(const auto &reference, const Values &first, const Rest &...rest)
{
    Values results(first.type(), 0);
    visit_scalar<Set>(first.type().scalar, [&]<class Host>(Host) {
        using Result = decltype(reference(Host{}, rest.template get<Host>(0)...));
        const size_t count = first.size(), width = first.type().width;
        results = Values(type_of<Result>(width), count);
        for (size_t i = 0; i < count; ++i)
            for (size_t lane = 0; lane < width; ++lane)
                results.set(i, lane, reference(first.get<Host>(i, lane), rest.template get<Host>(i, lane)...));
    });
    return results;
}

} // namespace clconform
