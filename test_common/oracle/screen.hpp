#pragma once

// The quick first look at results. It only ever accepts: what it is not sure of goes to the arbiter.

#include "oracle/arbiter.hpp"

namespace clconform::oracle {

/// Whether the rule's first reference can be screened at all.
bool has_screen(const Rule &rule);

/// How far a screened error may be from the true one, in ULP.
double screen_margin(const Format &format);

/// At least what `screen` would return, and much cheaper. It is close where the batch's values are, as in a sweep.
double error_ceiling(const Rule &rule, const Batch &batch, const double *screened, const double *got);

/// Sets each error to an estimate in ULP, or to infinity unless the result is surely within the bound. Returns the
/// greatest. `screened` has the results of the first reference's screen.
double screen(const Rule &rule, const Batch &batch, const double *screened, const double *got, double *errors);

/// A closer look at one result that `screen` was not sure of, with the leeway, flushed operands and other references.
bool is_surely_allowed(const Rule &rule, const Operands &operands, double screened, double got);

} // namespace clconform::oracle
