#pragma once

namespace clconform {

/// The common main of the test executables. It dispatches the tests that were registered in this one.
int area_main(const char *area, int argc, char **argv);

} // namespace clconform
