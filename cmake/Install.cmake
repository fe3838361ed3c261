# The installed suite, which finds its parts relative to itself:
#   bin/clconform
#   libexec/clconform/<area>/test_<area>    with a CTestTestfile.cmake above them
#   include/clconform, lib                  for a private area, through find_package(clconform)

option(CLCONFORM_KHRONOS_LAYOUT "Also install links at the Khronos suite's paths, with a test list" OFF)

set(suite libexec/clconform)
set(package lib/cmake/clconform)
get_property(areas GLOBAL PROPERTY CLCONFORM_AREAS)

install(TARGETS clconform DESTINATION bin)
if(NOT WIN32)
    install(TARGETS clconform_trace DESTINATION ${suite})
endif()
set(ctest_file "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../${package}/Discover.cmake\")\n")
foreach(area IN LISTS areas)
    install(TARGETS test_${area} DESTINATION ${suite}/${area})
    string(APPEND ctest_file
        "clconform_discover(${area} \"\${CMAKE_CURRENT_LIST_DIR}/${area}/test_${area}${CMAKE_EXECUTABLE_SUFFIX}\")\n")
endforeach()
# CTest tells a file which folder it is in only if it was included by its full path.
file(WRITE "${PROJECT_BINARY_DIR}/installed/tests.cmake" "${ctest_file}")
file(WRITE "${PROJECT_BINARY_DIR}/installed/CTestTestfile.cmake"
    "get_filename_component(tests tests.cmake REALPATH)\ninclude(\"\${tests}\")\n")
install(DIRECTORY "${PROJECT_BINARY_DIR}/installed/" DESTINATION ${suite})
install(FILES README.md CHANGELOG.md LICENSE.txt DESTINATION share/doc/clconform)
install(DIRECTORY docs examples DESTINATION share/doc/clconform)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(clconformConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS clconform_common DESTINATION lib)
install(DIRECTORY test_common/ DESTINATION include/clconform
    FILES_MATCHING PATTERN *.hpp PATTERN selftest EXCLUDE PATTERN gate EXCLUDE
    PATTERN oracle EXCLUDE PATTERN layers EXCLUDE)
install(FILES cmake/clconformConfig.cmake "${PROJECT_BINARY_DIR}/clconformConfigVersion.cmake" cmake/Area.cmake
              cmake/Discover.cmake cmake/Embed.cmake dependencies/Find.cmake DESTINATION ${package})

if(CLCONFORM_KHRONOS_LAYOUT)
    if(CMAKE_CROSSCOMPILING OR WIN32)
        message(FATAL_ERROR "CLCONFORM_KHRONOS_LAYOUT runs the executables and makes symbolic links, so it needs a "
                            "native build on a POSIX system")
    endif()
    install(CODE "set(areas ${areas})\nset(suite \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${suite}\")")
    install(SCRIPT cmake/KhronosLayout.cmake)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clconform maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan1, cmake")
include(CPack)
