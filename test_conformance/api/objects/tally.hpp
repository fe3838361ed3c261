#pragma once

#include "objects/supplies.hpp"

namespace clconform::objects {

/// A kernel that counts its work-items and notes the size of their groups. It is safe at any size and offset.
class Tally {
public:
    /// Declares the kernel and sets its arguments, so it is the case's first use of the driver. An empty `required`
    /// leaves out reqd_work_group_size.
    explicit Tally(Test &t, const std::vector<size_t> &required = {}, std::string options = {});

    operator cl_kernel() const { return kernel_; } // NOLINT(google-explicit-constructor)
    /// For another object of the same kernel function.
    Arguments arguments() const;

    /// Enqueues on the case's queue.
    void launch(const Range &range, Where where = Where::current()) const;
    /// Checks the launches since the last call. Unless `group` is empty, their largest work-group had that shape.
    void expect(size_t items, std::vector<size_t> group = {}, Where where = Where::current()) const;

private:
    Test &t_;
    Kernel kernel_;
    const Buffer &totals_;
};

} // namespace clconform::objects
