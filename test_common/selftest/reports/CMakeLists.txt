clconform_add_selftest(reports)
target_compile_definitions(selftest_reports PRIVATE
    CLCONFORM_PROGRAM="$<TARGET_FILE:clconform>" TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(selftest_reports clconform)

add_executable(made_up_run tools/made_up_run.cpp)
target_link_libraries(made_up_run PRIVATE clconform_common)
