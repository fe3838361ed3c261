#pragma once

#include <CL/cl.h>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clconform::layers {

/// Every parameter and result in OpenCL is an integer or a pointer, so one type holds them all.
using Word = uint64_t;
inline constexpr size_t kMaxParameters = 16;

template <class Value>
Word to_word(Value value)
{
    if constexpr (std::is_integral_v<Value>)
        return static_cast<Word>(value);
    else
        return reinterpret_cast<uintptr_t>(value);
}

template <class Value>
Value from_word(Word word)
{
    if constexpr (std::is_integral_v<Value>)
        return static_cast<Value>(word);
    else
        return reinterpret_cast<Value>(static_cast<uintptr_t>(word));
}

/// An intercepted function. Its parameters are named by their role (see entries.cpp), which is how a layer treats
/// every offset or every wait list alike.
struct Entry {
    std::string_view name;
    std::vector<std::string> roles;
    bool returns_status = false;
    /// Calls the next layer, or the driver.
    Word (*invoke)(const Word *arguments) = nullptr;
};

/// One call on its way to the driver. A layer may change its arguments, and then forwards or answers it.
class Call {
public:
    explicit Call(const Entry &entry) : entry_(&entry) {}

    const Entry &entry() const { return *entry_; }
    std::string_view name() const { return entry_->name; }
    bool is(std::string_view function) const { return name() == function; }
    bool has(std::string_view role) const;

    /// Zero if the function has no such parameter.
    template <class Value = Word>
    Value get(std::string_view role) const
    {
        return from_word<Value>(has(role) ? arguments[index_of(role)] : 0);
    }
    void set(std::string_view role, auto value) { arguments.at(index_of(role)) = to_word(value); }

    /// An array and the parameter that counts it. Empty if either is missing or NULL.
    template <class Item>
    std::span<Item> list(std::string_view count_role, std::string_view role) const
    {
        auto *const items = get<Item *>(role);
        return {items, items == nullptr ? 0 : get<size_t>(count_role)};
    }

    /// A call to another function, with the arguments whose roles the two have in common.
    Call recast(const Entry &other) const;

    void forward();
    /// Completes the call without the driver, or replaces the driver's answer.
    void answer(cl_int new_status, Word new_result = 0);
    bool is_answered() const { return is_answered_; }
    bool succeeded() const { return is_answered_ && status == CL_SUCCESS; }
    /// Sets the caller's `errcode_ret`, and gives what the function returns.
    Word conclude() const;

    std::array<Word, kMaxParameters> arguments{};
    /// The function's status, whether it returns that or writes it to `errcode_ret`.
    cl_int status = CL_SUCCESS;
    /// The object or address that it returns.
    Word result = 0;

private:
    size_t index_of(std::string_view role) const;

    const Entry *entry_;
    bool is_answered_ = false;
};

/// The text that a call to clCreateProgramWithSource passes. Empty if the arguments are invalid.
std::string source_text(const Call &call);

} // namespace clconform::layers
