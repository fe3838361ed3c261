#pragma once

#include "core/random.hpp"
#include "opencl/status.hpp"

#include <cstring>
#include <functional>
#include <type_traits>
#include <vector>

namespace clconform {

/// A clGet*Info call with all but its last three arguments bound.
using Getter = std::function<cl_int(size_t size, void *value, size_t *size_ret)>;

/// Fetches a value that must be `unit` bytes long or, for a list, a multiple of that.
Bytes query_bytes(const Getter &getter, size_t unit, bool is_list, std::string_view call, Where where);

/// `Value` is a plain type, a std::vector of one, or std::string.
template <class Value>
Value query(const Getter &getter, std::string_view call, Where where = Where::current())
{
    if constexpr (std::is_trivially_copyable_v<Value>) {
        Value value;
        std::memcpy(static_cast<void *>(&value), query_bytes(getter, sizeof(Value), false, call, where).data(),
                    sizeof(Value));
        return value;
    } else {
        using Item = typename Value::value_type;
        const Bytes bytes = query_bytes(getter, sizeof(Item), true, call, where);
        Value list(bytes.size() / sizeof(Item), Item{});
        if (!bytes.empty())
            std::memcpy(static_cast<void *>(list.data()), bytes.data(), bytes.size());
        if constexpr (std::is_same_v<Value, std::string>)
            list.resize(std::strlen(list.c_str()));
        return list;
    }
}

} // namespace clconform

/// A typed query that must succeed: `CL_QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)`.
#define CL_QUERY(Value, function, ...)                                                                                 \
    ::clconform::query<Value>(                                                                                         \
        [&](size_t query_size, void *query_value, size_t *query_size_ret) {                                            \
            return function(__VA_ARGS__, query_size, query_value, query_size_ret);                                     \
        },                                                                                                             \
        #function "(" #__VA_ARGS__ ")")
