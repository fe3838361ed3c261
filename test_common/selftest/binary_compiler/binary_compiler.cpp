// A --compilation-program for binary mode. It has the default device's own compiler make the binary.

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "opencl/discovery.hpp"
#include "opencl/program.hpp"

#include <cstdio>

int main(int argc, char **argv)
try {
    using namespace clconform;
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto value = [&](size_t index) { return words.at(index).substr(words.at(index).find('=') + 1); };
    const std::string source = read_file(value(1)), output = value(2);
    const std::string options = words.size() > 5 ? join({words.begin() + 5, words.end()}, " ") : "";

    const Device device = choose_device({});
    const Context context = device.create_context();
    const Program program = build_program(context, device, source, options);
    std::string binary(CL_QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
    char *room = binary.data();
    CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, &room, nullptr));
    write_file(output, binary);
    return 0;
} catch (const std::exception &error) {
    std::puts(error.what());
    return 1;
}
