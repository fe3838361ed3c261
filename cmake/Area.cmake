# clconform_add_area(<area> [NO_CTEST])
#
# Builds test_<area> from every .cpp file under the current folder, and gives CTest an entry for each of its tests.
function(clconform_add_area area)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "NO_CTEST" "" "")
    set(target test_${area})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
    # A private area's build folder may lie inside it.
    list(FILTER sources EXCLUDE REGEX "^build[^/]*/")
    file(CONFIGURE OUTPUT main.cpp CONTENT [[
#include "runner/area_main.hpp"
int main(int argc, char **argv) { return clconform::area_main("${area}", argc, argv); }
]])
    add_executable(${target} ${sources} "${CMAKE_CURRENT_BINARY_DIR}/main.cpp")
    # Test files are free to use the same private names.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(${target} PRIVATE .)
    target_link_libraries(${target} PRIVATE clconform_common)
    if(TARGET clconform_test_header)
        target_precompile_headers(${target} REUSE_FROM clconform_test_header)
    endif()
    if(ARG_NO_CTEST)
        return()
    endif()

    set_property(GLOBAL APPEND PROPERTY CLCONFORM_AREAS ${area})
    set(discover "${CMAKE_CURRENT_BINARY_DIR}/discover.cmake")
    file(GENERATE OUTPUT "${discover}" CONTENT
        "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Discover.cmake]==])
clconform_discover(${area} [==[$<TARGET_FILE:${target}>]==])\n")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${discover}")
endfunction()

# clconform_optimize(<source>...)
#
# Lets the compiler vectorize the loops of these files, without changing any floating-point result.
function(clconform_optimize)
    set(options $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-trapping-math -fno-math-errno -ffp-contract=off
        # At -O3, GCC 12 warns falsely about std::string.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${options}")
endfunction()
