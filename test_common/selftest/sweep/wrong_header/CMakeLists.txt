# The basic area again, but for the file of host_constants, which is built against a header with one wrong constant.
set(basic "${PROJECT_SOURCE_DIR}/test_conformance/basic")
add_executable(wrong_header_area "${basic}/language/numeric_constants.cpp"
    "$<FILTER:$<TARGET_OBJECTS:test_basic>,EXCLUDE,numeric_constants>")
add_dependencies(wrong_header_area test_basic)
target_include_directories(wrong_header_area PRIVATE "${basic}")
target_compile_options(wrong_header_area PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/wrong_header.hpp")
target_link_libraries(wrong_header_area PRIVATE clconform_common)

add_test(NAME selftest.wrong_header COMMAND wrong_header_area host_constants --device portable)
set_tests_properties(selftest.wrong_header PROPERTIES LABELS selftest PASS_REGULAR_EXPRESSION "CL_FLT_DIG is [^;]*7.*1 fail")
