# The judge of floating-point results. Only the math area links it, so nothing else needs MPFR or SLEEF.
if(NOT TARGET clconform_math_dependencies)
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
add_library(clconform_oracle STATIC ${sources})
target_link_libraries(clconform_oracle PUBLIC clconform_common clconform_math_dependencies)
clconform_optimize(judge.cpp screen.cpp sleef.cpp functions/elementary.cpp functions/exact.cpp functions/operators.cpp)
