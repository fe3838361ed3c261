#pragma once

#include "harness/test.hpp"

namespace clconform::language {

/// Where a kernel's objects lie. The host judges the addresses, since a compiler would assume that they are aligned.
class Addresses {
public:
    struct Object {
        std::string pointer;
        size_t alignment;
    };

    explicit Addresses(std::vector<Object> objects) : objects_(std::move(objects)) {}

    /// RECORD_ADDRESSES, a statement that writes them to `global uint *addresses`.
    Define definition() const;
    Buffer buffer(Test &t) const;
    void expect_aligned(Test &t, const Buffer &buffer, Where where = Where::current()) const;

private:
    std::vector<Object> objects_;
};

} // namespace clconform::language
