clconform_add_selftest(numerics)

if(TARGET test_math)
    add_test(NAME selftest.one_wrong_result
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/one_wrong_result.sh" $<TARGET_FILE:test_math> $<TARGET_FILE:clconform_nudge>)
    set_tests_properties(selftest.one_wrong_result PROPERTIES LABELS selftest TIMEOUT 900)
endif()
