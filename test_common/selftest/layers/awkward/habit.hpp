#pragma once

#include "core/random.hpp"
#include "layers/core/layer.hpp"

#include <functional>

namespace clconform::layers {

/// Passes a call to the remaining habits and the driver. The call is answered when it returns.
using Next = std::function<void(Call &)>;
/// One thing that the specification allows and drivers rarely do. It must answer each call, or pass it on.
using Habit = std::function<void(Call &, const Next &)>;

/// Work starts only at a flush. An out-of-order queue then runs its newest command first.
Habit hold_work();
/// Callbacks come late, from a thread of the layer's own.
Habit delay_callbacks();
/// New allocations and invalidated regions hold junk.
void fill_with_junk(Call &call, const Next &next);
/// Lists whose order is unspecified come backwards.
void reverse_lists(Call &call, const Next &next);
/// The device reports the least limits that its profile allows, and enforces them.
Habit minimum_limits(bool is_embedded);
/// No fp16 or fp64, out-of-order queues, images or SVM. An embedded device has no 64-bit integers either.
Habit hide_features(bool is_embedded);

/// Answers a clGet*Info call with the driver's value, as `change` leaves it.
void rewrite_answer(Call &call, const Next &next, const std::function<void(Bytes &)> &change);
/// The same, for a value that is an integer of any size, or an array of size_t.
void rewrite_numbers(Call &call, const Next &next, const std::function<Word(Word)> &change);
/// The same, for a query that lists names: in a string with this separator, or with 0 as cl_name_version.
void rewrite_names(Call &call, const Next &next, char separator,
                   const std::function<void(std::vector<std::string> &)> &change);

} // namespace clconform::layers
