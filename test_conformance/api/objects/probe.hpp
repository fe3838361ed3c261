#pragma once

#include "objects/supplies.hpp"

namespace clconform::objects {

/// A kernel with an argument of each kind that every device has, and what a launch of it must now see.
class Probe {
public:
    enum Slot : cl_uint {
        out,
        global_structs,
        constant_words,
        first_local,
        scalar,
        second_local,
        vector3,
        triple,
        end
    };

    /// Declares the kernel. No argument is set.
    explicit Probe(Test &t);

    cl_kernel kernel() const { return kernel_; }
    /// The same state, for a copy of the kernel object.
    Probe with_kernel(cl_kernel kernel) const;

    /// Gives an argument a new random value.
    void set(Slot slot);
    /// In a random order.
    void set_all();
    /// For the two slots that point to inputs: by a NULL value, or by a pointer to a NULL handle.
    void set_null(Slot slot, bool by_handle);
    void set_sub_buffer(Slot slot);

    void expect_launch(Where where = Where::current()) const;

private:
    /// Random words, of which the kernel reports the last.
    Values draw(Slot slot);

    Test *t_;
    cl_kernel kernel_;
    const Buffer *out_ = nullptr;
    std::vector<cl_uint> seen_ = std::vector<cl_uint>(end);
};

} // namespace clconform::objects
