#pragma once

#include "core/random.hpp"
#include "report/results_file.hpp"
#include "selftest/mock/sandbox.hpp"

#include <gmock/gmock.h>

namespace clconform {

using Results = std::vector<Result>;

/// Markup, the page's own placeholders, control bytes, characters that XML forbids, and invalid UTF-8.
std::string hostile_text();
/// A failure with that text in every field.
Result hostile_result();
/// Any verdict, with texts of any bytes. Its name is made from `index`.
Result random_result(Random &random, size_t index);
/// `label` is "area.name".
Result outcome(std::string_view label, Verdict verdict, double seconds = 0);
RunHeader header_for(const Results &results);

/// A folder in which to write runs and give them to `clconform`.
class Runs : public testing::Test, public Sandbox {
protected:
    void write_run(const std::string &name, const Results &results) const;
    void write_run(const std::string &name, const Results &results, const RunHeader &header) const;
    Ran clconform(const std::string &arguments) const;
    /// Expects exit status 2, with a message that holds `cause`.
    void expect_refused(const std::string &arguments, const std::string &cause) const;
};

} // namespace clconform
