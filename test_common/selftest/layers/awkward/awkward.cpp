// The awkward layer: a driver that is correct and unhelpful. CLCONFORM_AWKWARD lists its habits, with commas between.

#include "layers/awkward/habits.hpp"

#include <algorithm>

namespace clconform::layers {

std::unique_ptr<Layer> make_layer()
{
    const std::vector<std::string> names =
        chosen_habits("CLCONFORM_AWKWARD", "hold,callbacks,junk,reverse",
                      {"hold", "callbacks", "junk", "reverse", "limits", "features", "embedded"});
    const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
    std::vector<Habit> habits;
    if (has("features") || has("embedded"))
        habits.push_back(hide_features(has("embedded")));
    if (has("limits"))
        habits.push_back(minimum_limits(has("embedded")));
    if (has("reverse"))
        habits.emplace_back(reverse_lists);
    if (has("junk"))
        habits.emplace_back(fill_with_junk);
    if (has("callbacks"))
        habits.push_back(delay_callbacks());
    if (has("hold"))
        habits.push_back(hold_work());
    return layer_of(std::move(habits));
}

} // namespace clconform::layers
