#include "layers/habit/habit.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <cstring>

namespace clconform::layers {
namespace {

class Chain : public Layer {
public:
    explicit Chain(std::vector<Habit> habits) : habits_(std::move(habits)) {}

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

std::unique_ptr<Layer> layer_of(std::vector<Habit> habits) { return std::make_unique<Chain>(std::move(habits)); }

std::vector<std::string> chosen_habits(const char *variable, std::string_view by_default,
                                       const std::vector<std::string> &known)
{
    const std::string setting = environment_variable(variable);
    std::vector<std::string> names = split(lowercase(setting.empty() ? by_default : setting), ", ");
    for (const std::string &name : names)
        if (std::ranges::count(known, name) == 0)
            give_up(std::string(variable) + " may list " + join(known, ", ") + ", but not " + name);
    return names;
}

void prepend_source(Call &call, const Next &next, const std::string &prelude)
{
    if (call.is("clGetProgramInfo") && call.get("param") == CL_PROGRAM_SOURCE)
        return rewrite_answer(call, next, [&](Bytes &source) {
            if (std::string_view(reinterpret_cast<const char *>(source.data()), source.size()).starts_with(prelude))
                source.erase(source.begin(), source.begin() + prelude.size());
        });
    const std::string given = source_text(call);
    if (given.empty())
        return next(call);
    const std::string text = prelude + given;
    const char *start = text.c_str();
    call.set("string_count", 1);
    call.set("strings", &start);
    call.set("lengths", 0);
    next(call);
}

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
