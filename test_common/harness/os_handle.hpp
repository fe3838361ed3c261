#pragma once

#include "harness/test.hpp"

namespace clconform {

/// What one API exports for another to import. It is closed at the end, unless an import has taken it over.
class OsHandle {
public:
    /// A POSIX file descriptor, a Windows NT handle, or a Windows global share handle, which owns nothing.
    enum class Kind { descriptor, nt, kmt };

    OsHandle(Kind kind, intptr_t value) : kind_(kind), value_(value) {}
    OsHandle(OsHandle &&other) noexcept;
    ~OsHandle();

    intptr_t value() const { return value_; }
    cl_properties property() const { return static_cast<cl_properties>(value_); }
    /// Call after a successful import, which takes over a descriptor but not a Windows handle.
    void imported() { is_owned_ = is_owned_ && kind_ != Kind::descriptor; }
    bool is_open_descriptor() const;
#ifdef _WIN32
    OsHandle duplicate() const;
#endif

private:
    Kind kind_;
    intptr_t value_;
    bool is_owned_ = true;
};

/// Expects that an import closes its descriptor exactly once. `import` returns the new object's only owner.
void expect_descriptor_taken_over(Test &t, const std::function<OsHandle()> &export_descriptor,
                                  const std::function<std::shared_ptr<void>(OsHandle &)> &import);

} // namespace clconform
