#pragma once

#include <string>
#include <vector>

namespace clconform {

/// The ICD files that the loader looks at, or the one library that OCL_ICD_VENDORS names. This loads nothing.
std::vector<std::string> icd_sources();
/// Tries one of those, and says whether it gives a platform or why not. This loads its driver.
std::string describe_icd(const std::string &source);

/// Says which ICD files the loader looks at, and tries each to tell why it gives no platform. This loads drivers.
std::string describe_icd_files();

} // namespace clconform
