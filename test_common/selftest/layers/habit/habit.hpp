#pragma once

#include "core/random.hpp"
#include "layers/core/layer.hpp"

#include <functional>

namespace clconform::layers {

/// Passes a call to the remaining habits and the driver. The call is answered when it returns.
using Next = std::function<void(Call &)>;
/// One way in which a layer changes a driver. It must answer each call, or pass it on.
using Habit = std::function<void(Call &, const Next &)>;

/// A layer whose calls pass through the habits in this order.
std::unique_ptr<Layer> layer_of(std::vector<Habit> habits);
/// The names that an environment variable lists, with commas between. Gives up at one that is not known.
std::vector<std::string> chosen_habits(const char *variable, std::string_view by_default,
                                       const std::vector<std::string> &known);

/// Passes on any call, so that each program's source gains a prelude which a query does not show.
void prepend_source(Call &call, const Next &next, const std::string &prelude);
/// Answers a clGet*Info call with the driver's value, as `change` leaves it.
void rewrite_answer(Call &call, const Next &next, const std::function<void(Bytes &)> &change);
/// The same, for a value that is an integer of any size, or an array of size_t.
void rewrite_numbers(Call &call, const Next &next, const std::function<Word(Word)> &change);
/// The same, for a query that lists names: in a string with this separator, or with 0 as cl_name_version.
void rewrite_names(Call &call, const Next &next, char separator,
                   const std::function<void(std::vector<std::string> &)> &change);

} // namespace clconform::layers
