add_library(mock_driver MODULE mock_driver.cpp)
target_link_libraries(mock_driver PRIVATE clconform_dependencies)
file(GENERATE OUTPUT icd/mock.icd CONTENT "$<TARGET_FILE:mock_driver>\n")

add_subdirectory(sample)

add_library(selftest_support STATIC sandbox.cpp)
target_link_libraries(selftest_support PUBLIC clconform_common nlohmann_json::nlohmann_json)
target_compile_definitions(selftest_support PUBLIC
    MOCK_ICD_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/icd" SAMPLE_AREA="$<TARGET_FILE:test_sample>")
add_dependencies(selftest_support mock_driver test_sample)
