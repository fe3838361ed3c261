#pragma once

#include "layers/core/layer.hpp"

#include <utility>

namespace clconform::layers {

/// Hands a call to the layer, and returns what the function is to return.
Word dispatch(Call &call);
/// Makes an entry known to `find_entry`. Aborts unless there is a role for each parameter.
void describe(Entry &entry, std::string_view name, std::string_view roles, size_t parameters);

/// Stands in for one function. A C function pointer carries no state, so each gets a class of its own by its `Id`.
template <int Id, class Function>
class Thunk;

template <int Id, class Returned, class... Parameters>
class Thunk<Id, Returned CL_API_CALL(Parameters...)> {
public:
    using Function = Returned CL_API_CALL(Parameters...);

    /// Returns what to call in place of `next`. Only the first platform that has an extension function is intercepted.
    static Function *intercept(Function *next, std::string_view name, std::string_view roles)
    {
        if (next_ == nullptr && next != nullptr) {
            next_ = next;
            entry_.returns_status = std::is_same_v<Returned, cl_int>;
            entry_.invoke = [](const Word *words) { return invoke(words, std::index_sequence_for<Parameters...>()); };
            describe(entry_, name, roles, sizeof...(Parameters));
        }
        return next != nullptr && next == next_ ? receive : next;
    }

private:
    static Returned CL_API_CALL receive(Parameters... arguments)
    {
        Call call(entry_);
        call.arguments = {to_word(arguments)...};
        [[maybe_unused]] const Word returned = dispatch(call);
        if constexpr (!std::is_void_v<Returned>)
            return from_word<Returned>(returned);
    }

    template <size_t... Index>
    static Word invoke(const Word *words, std::index_sequence<Index...>)
    {
        if constexpr (std::is_void_v<Returned>) {
            next_(from_word<Parameters>(words[Index])...);
            return 0;
        } else {
            return to_word(next_(from_word<Parameters>(words[Index])...));
        }
    }

    static inline Function *next_ = nullptr;
    // Never destroyed, so that a call made while the process ends still finds it.
    static inline Entry &entry_ = *new Entry;
};

void intercept_core_functions(cl_icd_dispatch &table);
/// Returns `address` itself for a function that it does not know.
void *intercept_extension_function(cl_platform_id platform, std::string_view name, void *address);

} // namespace clconform::layers
