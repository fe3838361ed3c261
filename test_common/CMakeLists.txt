# Each layer includes only those before it.
set(layers core numeric opencl harness report runner)
list(TRANSFORM layers APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(clconform_common STATIC ${sources})
target_include_directories(clconform_common PUBLIC .)
target_compile_definitions(clconform_common PRIVATE CLCONFORM_VERSION="${PROJECT_VERSION}")
target_link_libraries(clconform_common
    PUBLIC clconform_dependencies OpenCL::OpenCL
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# The loader layers link only what they use of these, and cannot take the rest along.
list(FILTER sources INCLUDE REGEX "/(core|numeric|opencl)/[^/]*$")
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
clconform_optimize(harness/numerics/block.cpp harness/numerics/inputs.cpp harness/numerics/tally.cpp)

clconform_embed(clconform_common FUNCTION core_error_table BASE "${CMAKE_CURRENT_SOURCE_DIR}/report"
    FILES "${CMAKE_CURRENT_SOURCE_DIR}/report/core-errors.txt")

set(baselines "${PROJECT_SOURCE_DIR}/test_conformance/baselines")
file(GLOB_RECURSE baseline_files CONFIGURE_DEPENDS "${baselines}/*.txt")
clconform_embed(clconform_common FUNCTION shipped_baselines BASE "${baselines}" FILES ${baseline_files})

set(page "${CMAKE_CURRENT_SOURCE_DIR}/report/page")
clconform_embed(clconform_common FUNCTION report_page_files BASE "${page}"
    FILES "${page}/report.html" "${page}/report.css" "${page}/report.js" "${page}/accuracy.js" "${page}/coverage.js")

# The header that every test includes, precompiled once for all areas. It is an executable so that its flags are theirs.
file(CONFIGURE OUTPUT test_header.cpp CONTENT "int main() {}\n")
add_executable(clconform_test_header "${CMAKE_CURRENT_BINARY_DIR}/test_header.cpp")
target_include_directories(clconform_test_header PRIVATE .)
target_link_libraries(clconform_test_header PRIVATE clconform_dependencies)
target_precompile_headers(clconform_test_header PRIVATE harness/test.hpp <algorithm> <cmath>)
