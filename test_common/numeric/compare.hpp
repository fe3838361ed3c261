#pragma once

#include "numeric/values.hpp"

#include <functional>
#include <optional>
#include <string>

namespace clconform {

struct Comparison {
    struct Input {
        std::string name;
        const Values &values;
    };
    /// Shown beside the first lane that differs.
    std::vector<Input> inputs{};
    /// By default any NaN matches any other, since arithmetic promises no sign or payload.
    bool exact_nans = false;
    /// Asked about each lane that differs: true accepts it, where the specification allows other results.
    std::function<bool(const Values &actual, size_t element, size_t lane)> also_accept{};
};

/// Says what differs, if anything does. The padding of 3-vectors is ignored.
std::optional<std::string> difference(const Values &actual, const Values &expected, const Comparison &comparison = {});
std::optional<std::string> difference(std::span<const std::byte> actual, std::span<const std::byte> expected);

} // namespace clconform
