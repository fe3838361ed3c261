// The awkward layer: a driver that is correct and unhelpful. CLCONFORM_AWKWARD lists its habits, with commas between.

#include "core/text.hpp"
#include "layers/awkward/habit.hpp"

#include <algorithm>
#include <cstring>

namespace clconform::layers {
namespace {

constexpr const char *kDefaultHabits = "hold,callbacks,junk,reverse";

class Awkward : public Layer {
public:
    Awkward()
    {
        const std::string setting = environment_variable("CLCONFORM_AWKWARD");
        std::vector<std::string> names = split(lowercase(setting.empty() ? kDefaultHabits : setting), ", ");
        const auto take = [&](std::string_view name) { return std::erase(names, name) > 0; };
        const bool is_embedded = take("embedded");
        if (take("features") || is_embedded)
            habits_.push_back(hide_features(is_embedded));
        if (take("limits"))
            habits_.push_back(minimum_limits(is_embedded));
        if (take("reverse"))
            habits_.emplace_back(reverse_lists);
        if (take("junk"))
            habits_.emplace_back(fill_with_junk);
        if (take("callbacks"))
            habits_.push_back(delay_callbacks());
        if (take("hold"))
            habits_.push_back(hold_work());
        if (!names.empty())
            give_up("CLCONFORM_AWKWARD may list hold, callbacks, junk, reverse, limits, features and embedded, not " +
                    names.front());
    }

    void handle(Call &call) override { pass(call, 0); }

private:
    void pass(Call &call, size_t index) const
    {
        if (index == habits_.size())
            call.forward();
        else
            habits_[index](call, [this, index](Call &passed) { pass(passed, index + 1); });
    }

    std::vector<Habit> habits_;
};

} // namespace

std::unique_ptr<Layer> make_layer() { return std::make_unique<Awkward>(); }

void rewrite_answer(Call &call, const Next &next, const std::function<void(Bytes &)> &change)
{
    size_t size = 0;
    Bytes value;
    const auto fetch = [&] {
        Call own = call;
        own.set("room", value.size());
        own.set("value", value.data());
        own.set("size_ret", &size);
        next(own);
        value.resize(size);
        return own.succeeded();
    };
    const bool has_size = fetch();
    if (!has_size || !fetch())
        return next(call);
    change(value);

    auto *const out = call.get<std::byte *>("value");
    if (out != nullptr && call.get("room") < value.size())
        return call.answer(CL_INVALID_VALUE);
    if (out != nullptr)
        std::ranges::copy(value, out);
    if (auto *const size_ret = call.get<size_t *>("size_ret"))
        *size_ret = value.size();
    call.answer(CL_SUCCESS);
}

void rewrite_numbers(Call &call, const Next &next, const std::function<Word(Word)> &change)
{
    rewrite_answer(call, next, [&](Bytes &value) {
        const auto rewrite = [&](auto number) {
            for (size_t at = 0; at + sizeof number <= value.size(); at += sizeof number) {
                std::memcpy(&number, &value[at], sizeof number);
                number = static_cast<decltype(number)>(change(number));
                std::memcpy(&value[at], &number, sizeof number);
            }
        };
        value.size() % sizeof(cl_ulong) == 0 ? rewrite(cl_ulong{}) : rewrite(cl_uint{});
    });
}

void rewrite_names(Call &call, const Next &next, char separator,
                   const std::function<void(std::vector<std::string> &)> &change)
{
    const auto text_of = [](const Bytes &bytes) { return reinterpret_cast<const char *>(bytes.data()); };
    rewrite_answer(call, next, [&](Bytes &value) {
        // A cl_name_version becomes its name, its padding and then its version, so that it starts like any name.
        constexpr size_t kVersion = sizeof(cl_version), kItem = sizeof(cl_name_version);
        std::vector<std::string> names;
        if (separator != 0 && !value.empty())
            names = split(std::string_view(text_of(value), value.size() - 1), {&separator, 1});
        for (size_t at = 0; separator == 0 && at + kItem <= value.size(); at += kItem)
            names.push_back(
                std::string(text_of(value) + at + kVersion, kItem - kVersion).append(text_of(value) + at, kVersion));
        change(names);

        std::string text = separator != 0 ? join(names, {&separator, 1}) + '\0' : "";
        for (size_t i = 0; separator == 0 && i < names.size(); ++i)
            text += names[i].substr(kItem - kVersion) + names[i].substr(0, kItem - kVersion);
        const auto bytes = std::as_bytes(std::span(text));
        value.assign(bytes.begin(), bytes.end());
    });
}

} // namespace clconform::layers
