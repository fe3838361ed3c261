# find_package(clconform) gives clconform_add_area() and clconform_embed(), for an area outside the suite.
if(TARGET clconform_common)
    return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/Find.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Embed.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Area.cmake")

cmake_path(SET clconform_PREFIX NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")
add_library(clconform_common STATIC IMPORTED)
set_target_properties(clconform_common PROPERTIES
    IMPORTED_LOCATION "${clconform_PREFIX}/lib/libclconform_common.a"
    INTERFACE_INCLUDE_DIRECTORIES "${clconform_PREFIX}/include/clconform"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_LINK_LIBRARIES "clconform_dependencies;OpenCL::OpenCL")
