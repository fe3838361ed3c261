#pragma once

#include "harness/test.hpp"

namespace clconform {

/// A function that fills a list, with all but `num_entries`, the list and the count's address bound.
using Lister = std::function<cl_int(cl_uint capacity, void *items, cl_uint *count)>;

/// Checks that a list has no item twice, and comes out alike with spare room and cut off with too little.
void expect_listing(Test &t, const Lister &lister, size_t item_size, Where where = Where::current());

} // namespace clconform
