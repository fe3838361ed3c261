#pragma once

#include "harness/language/lanes.hpp"

#include <deque>

namespace clconform::language {

/// Checks many OpenCL C expressions with one launch, in which each work-item takes one element of every operand.
///
///     Expressions code(t, a.size());
///     code.let("a", a);
///     code.expect("a.yx", swapped);
///     code.run();
class Expressions {
public:
    using Tolerance = decltype(Comparison::also_accept);

    /// `subject` is the type that the expressions are about. They may call it T.
    Expressions(Test &t, size_t count, Type subject = {}) : t_(t), count_(count), subject_(subject) {}

    /// Adds text at file scope, such as a function. Wrap its name in OWN().
    void define(const std::string &text) { definitions_ += text + "\n"; }
    /// Declares a variable, whose value the compiler cannot know.
    void let(const std::string &name, Values values);
    /// Ends the scope of the variables so far.
    void forget();

    void expect(const std::string &expression, Values expected, Tolerance also_accept = {},
                Where where = Where::current());
    /// For statements that write the result through `r`, a pointer to global memory. `*r` starts as `before`, if given.
    void expect_result(const std::string &statements, Values expected, const Values *before = nullptr,
                       Where where = Where::current());

    /// At the quick level, a vector type then keeps only its first check and a drawn third of the others.
    void sample_when_quick() { is_sampled_ = subject_.width > 1 && t_.settings().level == Level::quick; }
    /// NaNs must then match bit for bit.
    void require_exact_nans() { exact_nans_ = true; }
    void run(Where where = Where::current());

    /// For a test that builds the kernel itself: the source of `entry`, and the rest of `run`.
    std::string source(std::string_view qualifiers = {}) const;
    void run_built(cl_kernel kernel, Where where = Where::current());

private:
    struct Check {
        std::string text;
        size_t offset;
        Values expected;
        Comparison comparison;
        Where where;
    };

    /// Null if the check is left out of a sample.
    Check *add_check(const std::string &statements, Values expected, const Values *before, Where where);
    size_t append(Bytes &buffer, const Values &values) const;

    Test &t_;
    size_t count_;
    Type subject_;
    bool exact_nans_ = false, is_sampled_ = false;
    std::string definitions_, body_;
    Bytes input_, output_;
    std::deque<Values> operands_;
    std::vector<Comparison::Input> in_scope_;
    std::vector<Check> checks_;
};

/// How many elements a test of values takes: the user's number, or else `standard`, or far more if exhaustive.
size_t element_count(const Test &t, size_t standard);

} // namespace clconform::language
