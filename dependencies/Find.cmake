# The one place that finds libraries.
#
# A test suite must not decide which C++ runtime a driver gets: Intel's needs a newer libstdc++ than Debian 12's. So
# the C++ runtime and every C++ library are linked statically, and only C libraries are left for run time.

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(UV_INCLUDE_DIR uv.h REQUIRED)
find_library(UV_LIBRARY NAMES uv_a libuv.a uv REQUIRED)
find_path(PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a REQUIRED)

add_library(clconform_dependencies INTERFACE)
target_include_directories(clconform_dependencies SYSTEM INTERFACE
    ${OpenCL_INCLUDE_DIRS} ${FMT_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR} ${UV_INCLUDE_DIR} ${PUGIXML_INCLUDE_DIR})
target_compile_definitions(clconform_dependencies INTERFACE
    CL_TARGET_OPENCL_VERSION=300
    CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS
    CL_USE_DEPRECATED_OPENCL_2_2_APIS)
target_link_libraries(clconform_dependencies INTERFACE ${UV_LIBRARY} ${PUGIXML_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
    target_link_libraries(clconform_dependencies INTERFACE iphlpapi psapi userenv ws2_32) # For libuv.
endif()
target_link_options(clconform_dependencies INTERFACE -static-libstdc++ -static-libgcc)

find_package(Vulkan QUIET OPTIONAL_COMPONENTS glslangValidator)

# For the math area alone. MPFR has had sinpi and its like since 4.2.
find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY mpfr)
find_library(GMP_LIBRARY gmp)
find_path(SLEEF_INCLUDE_DIR sleef.h)
find_library(SLEEF_LIBRARY sleef)
if(MPFR_INCLUDE_DIR AND MPFR_LIBRARY AND GMP_LIBRARY AND SLEEF_INCLUDE_DIR AND SLEEF_LIBRARY)
    file(STRINGS "${MPFR_INCLUDE_DIR}/mpfr.h" mpfr_is_recent REGEX "mpfr_sinpi" LIMIT_COUNT 1)
    if(mpfr_is_recent)
        add_library(clconform_math_dependencies INTERFACE)
        target_include_directories(clconform_math_dependencies SYSTEM INTERFACE ${MPFR_INCLUDE_DIR} ${SLEEF_INCLUDE_DIR})
        target_link_libraries(clconform_math_dependencies INTERFACE ${MPFR_LIBRARY} ${GMP_LIBRARY} ${SLEEF_LIBRARY})
    endif()
endif()

if(CLCONFORM_SELFTESTS)
    find_package(GTest REQUIRED)
endif()
