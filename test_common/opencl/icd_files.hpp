#pragma once

#include <string>

namespace clconform {

/// Says which ICD files the loader looks at, and tries each to tell why it gives no platform. This loads drivers.
std::string describe_icd_files();

} // namespace clconform
