#include "core/command.hpp"

#include "core/errors.hpp"
#include "core/text_file.hpp"

#include <fmt/core.h>
#include <uv.h>

namespace clconform {

ScratchFolder::ScratchFolder(const std::filesystem::path &parent)
{
    const std::filesystem::path place = parent.empty() ? std::filesystem::temp_directory_path() : parent;
    std::error_code reported_below;
    std::filesystem::create_directories(place, reported_below);
    uv_fs_t request;
    const int status = uv_fs_mkdtemp(nullptr, &request, (place / "clconform-XXXXXX").string().c_str(), nullptr);
    if (status == 0)
        path_ = request.path;
    uv_fs_req_cleanup(&request);
    if (status != 0)
        throw UsageError(fmt::format("cannot write in {}: {}", place.string(), uv_strerror(status)));
}

ScratchFolder::~ScratchFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

CommandResult run_command(std::vector<std::string> words)
{
    std::vector<char *> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i)
        arguments[i] = words[i].data();

    const ScratchFolder scratch;
    std::FILE *const log = std::fopen(scratch.file("output").c_str(), "wb");
    if (log == nullptr)
        throw UsageError("cannot write " + scratch.file("output"));
    uv_stdio_container_t stdio[3] = {{UV_IGNORE, {}}, {UV_INHERIT_FD, {}}, {UV_INHERIT_FD, {}}};
    stdio[1].data.fd = stdio[2].data.fd = fileno(log);

    uv_process_options_t options{};
    options.file = arguments.front();
    options.args = arguments.data();
    options.stdio = stdio;
    options.stdio_count = 3;
    options.exit_cb = [](uv_process_t *process, int64_t status, int signal) {
        *static_cast<bool *>(process->data) = status == 0 && signal == 0;
    };

    bool succeeded = false;
    uv_loop_t loop;
    uv_process_t process;
    int status = uv_loop_init(&loop);
    if (status == 0) {
        status = uv_spawn(&loop, &process, &options);
        process.data = &succeeded;
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_close(reinterpret_cast<uv_handle_t *>(&process), nullptr);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }
    std::fclose(log);
    if (status != 0)
        throw UsageError(fmt::format("cannot start {}: {}", words.front(), uv_strerror(status)));
    return {succeeded, read_file(scratch.file("output"))};
}

} // namespace clconform
