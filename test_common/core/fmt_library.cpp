// fmt is compiled in here. Its shared library would load the system's libstdc++ ahead of the driver's own, and its
// header-only mode would be compiled again for each test file.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
