# Read by CTest: asks an executable for its tests, which needs no driver.
function(clconform_discover area executable)
    execute_process(COMMAND "${executable}" --list OUTPUT_VARIABLE listing ERROR_QUIET RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        # An area that cannot list its tests must fail, not vanish.
        add_test("${area}.list" "${executable}" --list)
        set_tests_properties("${area}.list" PROPERTIES LABELS "${area}")
        return()
    endif()

    string(REGEX MATCHALL "[^\t\r\n]+" tests "${listing}")
    foreach(test IN LISTS tests)
        add_test("${area}.${test}" "${executable}" "${test}" --jobs 1 --skip-status 77)
        # The executable ends a case that hangs. This time-out is for a whole test that keeps making progress.
        set_tests_properties("${area}.${test}" PROPERTIES LABELS "${area}" SKIP_RETURN_CODE 77 TIMEOUT 3600
            # It counts only if CTest is given a resource file, such as examples/ctest-resources.json.
            RESOURCE_GROUPS opencl:1)
    endforeach()

    execute_process(COMMAND "${executable}" --list-alone OUTPUT_VARIABLE listing ERROR_QUIET)
    string(REGEX MATCHALL "[^\t\r\n]+" tests "${listing}")
    foreach(test IN LISTS tests)
        set_tests_properties("${area}.${test}" PROPERTIES RUN_SERIAL TRUE)
    endforeach()
endfunction()
