#pragma once

// What the specification allows and drivers rarely do.

#include "layers/habit/habit.hpp"

namespace clconform::layers {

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

} // namespace clconform::layers
