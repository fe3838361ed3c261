file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clconform ${sources})
set_target_properties(clconform PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(clconform PRIVATE CLCONFORM_VERSION="${PROJECT_VERSION}")
target_link_libraries(clconform PRIVATE clconform_common CLI11::CLI11 nlohmann_json::nlohmann_json)
if(NOT WIN32)
    add_dependencies(clconform clconform_trace)
endif()

get_property(areas GLOBAL PROPERTY CLCONFORM_AREAS)
list(JOIN areas " " areas)
set_property(SOURCE areas.cpp PROPERTY COMPILE_DEFINITIONS
    CLCONFORM_AREAS="${areas}" CLCONFORM_EXECUTABLE_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}")
