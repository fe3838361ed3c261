# clconform_embed(<target> FUNCTION <name> BASE <folder> FILES <file>...)
#
# Compiles files into the target, behind `std::span<const EmbeddedFile> clconform::<name>()`, which the caller
# declares. Each is named by its path from BASE.
function(clconform_embed target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FUNCTION;BASE" "FILES")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${ARG_FUNCTION}.cpp")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${ARG_FUNCTION}" "-DBASE=${ARG_BASE}"
                "-DFILES=${ARG_FILES}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS ${ARG_FILES} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    set(index 0)
    foreach(file IN LISTS FILES)
        file(READ "${file}" hex HEX)
        string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${hex}")
        file(RELATIVE_PATH name "${BASE}" "${file}")
        string(APPEND arrays "alignas(4) static const char file${index}[] = {${bytes}0};\n")
        string(APPEND rows "{\"${name}\", {file${index}, sizeof file${index} - 1}},\n")
        math(EXPR index "${index} + 1")
    endforeach()
    file(WRITE "${OUTPUT}" "#include \"core/text_file.hpp\"\nnamespace clconform {\n${arrays}"
        "static const EmbeddedFile files[] = {\n${rows}};\n"
        "std::span<const EmbeddedFile> ${FUNCTION}() { return files; }\n}\n")
endif()
