cmake_minimum_required(VERSION 3.25)
project(clconform VERSION 0.1.0 DESCRIPTION "An OpenCL conformance suite" LANGUAGES CXX)

option(CLCONFORM_SELFTESTS "Build the tests of the suite itself" OFF)
option(CLCONFORM_WERROR "Treat compiler warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile the files of test_common several at a time, which is much faster" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CLCONFORM_WERROR})

add_compile_options(
    -Wall -Wextra -Wpedantic
    # Failures name their source line relative to the repository.
    "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/="
    # The driver takes nearly all of a run's time, so more optimisation only slows the build.
    $<$<CONFIG:Release>:-O1>)
if(MINGW)
    # Several files in one object have more sections than its default format holds.
    add_compile_options(-Wa,-mbig-obj)
endif()

enable_testing()
include(dependencies/Find.cmake)
include(cmake/Embed.cmake)
include(cmake/Area.cmake)
add_subdirectory(test_common)
add_subdirectory(test_common/oracle)
add_subdirectory(test_conformance)
if(WIN32)
    add_subdirectory(test_common/layers EXCLUDE_FROM_ALL)
else()
    add_subdirectory(test_common/layers)
endif()
add_subdirectory(test_common/gate)
if(CLCONFORM_SELFTESTS)
    add_subdirectory(test_common/selftest)
endif()
include(cmake/Install.cmake)
