#pragma once

#include "runner/catalog.hpp"
#include "runner/protocol.hpp"

#include <map>

// What `clconform` asks of an area's executable, and the executable's side of it.
namespace clconform {

/// What the declared needs of an area's cases say about a device.
struct Forecast {
    size_t runs = 0;
    /// How many cases skip for each reason.
    std::map<std::string, size_t> skips;
};

/// Without a driver. Throws UsageError if the program is not an area of this release.
Catalog ask_catalog(const std::string &executable);
/// Throws NoAnswer or UsageError.
Forecast ask_forecast(const std::string &executable, const protocol::Setup &setup, double timeout);

/// If `arguments` are one of those questions, answers and ends the process.
void answer_area_query(const char *area, const std::vector<std::string> &arguments);

} // namespace clconform
