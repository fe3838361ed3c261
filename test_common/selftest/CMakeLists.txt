# clconform_add_selftest(<name>): a GoogleTest program from the .cpp files of the current folder.
function(clconform_add_selftest name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(selftest_${name} ${sources})
    target_link_libraries(selftest_${name} PRIVATE selftest_support GTest::gmock_main)
    add_test(NAME selftest.${name} COMMAND selftest_${name} --gtest_brief=1)
    set_tests_properties(selftest.${name} PROPERTIES LABELS selftest TIMEOUT 900)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
