#include "runner/worker_process.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fmt/core.h>
#include <unistd.h>

namespace clconform {
namespace {

constexpr size_t kKeptOutput = 4096;
/// How long to wait for a killed process, which may be stuck in the kernel, and for the end of its pipes.
constexpr double kGraceSeconds = 5;

struct PendingWrite {
    uv_write_t request;
    std::string line;
};

std::string describe_exit(int64_t status, [[maybe_unused]] int signal)
{
#ifndef _WIN32
    if (signal != 0)
        return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
#endif
    return fmt::format("exited with status {}", status);
}

std::string without_markers(std::string output)
{
    return replace_all(replace_all(std::move(output), protocol::kCaseMarker, ""), protocol::kRecoveryMarker, "");
}

} // namespace

WorkerProcess::WorkerProcess(EventLoop &loop, std::vector<std::string> command, bool echo,
                             std::function<bool(std::string_view)> on_line)
    : loop_(loop), echo_(echo), on_line_(std::move(on_line)), timer_(loop.open(uv_timer_init, this))
{
    std::array<uv_stdio_container_t, 5> stdio{};
    for (uv_stdio_container_t &stream : stdio)
        stream.flags = UV_INHERIT_FD;
    lifeline_ = open_pipe(stdio[STDIN_FILENO].data.fd, true);
    output_ = open_pipe(stdio[STDOUT_FILENO].data.fd, false);
    stdio[STDERR_FILENO] = stdio[STDOUT_FILENO];
    orders_ = open_pipe(stdio[protocol::kOrdersFd].data.fd, true);
    events_ = open_pipe(stdio[protocol::kEventsFd].data.fd, false);

    std::vector<char *> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string &word) { return word.data(); });
    uv_process_options_t options{};
    options.file = arguments.front();
    options.args = arguments.data();
    options.stdio = stdio.data();
    options.stdio_count = stdio.size();
    // In a group of its own, so that Ctrl-C reaches only the supervisor and a kill reaches the driver's children.
    options.flags = UV_PROCESS_DETACHED;
    options.exit_cb = [](uv_process_t *process, int64_t status, int signal) {
        auto *self = static_cast<WorkerProcess *>(process->data);
        self->loop_.guard([&] { self->on_exit(status, signal); });
    };
    process_.reset(new uv_process_t{});
    const int status = uv_spawn(loop.get(), process_.get(), &options);
    process_->data = this;
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, protocol::kOrdersFd, protocol::kEventsFd})
        close(stdio.at(fd).data.fd);
    check_uv(status, "start " + command.front());
    start_reading(events_.get());
    start_reading(output_.get());
}

UvHandle<uv_pipe_t> WorkerProcess::open_pipe(uv_file &child_end, bool child_reads)
{
    uv_file ends[2];
    check_uv(uv_pipe(ends, child_reads ? 0 : UV_NONBLOCK_PIPE, child_reads ? UV_NONBLOCK_PIPE : 0), "make a pipe");
    child_end = ends[child_reads ? 0 : 1];
    UvHandle<uv_pipe_t> pipe = loop_.open(uv_pipe_init, this, 0);
    check_uv(uv_pipe_open(pipe.get(), ends[child_reads ? 1 : 0]), "open a pipe");
    return pipe;
}

void WorkerProcess::start_reading(uv_pipe_t *pipe)
{
    const auto lend_chunk = [](uv_handle_t *handle, size_t, uv_buf_t *buffer) {
        auto &chunk = static_cast<WorkerProcess *>(handle->data)->chunk_;
        *buffer = uv_buf_init(chunk.data(), chunk.size());
    };
    const auto on_read = [](uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
        auto *self = static_cast<WorkerProcess *>(stream->data);
        if (size != 0)
            self->loop_.guard([&] { self->on_data(stream, {buffer->base, size < 0 ? 0 : static_cast<size_t>(size)}); });
    };
    check_uv(uv_read_start(reinterpret_cast<uv_stream_t *>(pipe), lend_chunk, on_read), "read from a worker");
}

void WorkerProcess::send(std::string line)
{
    auto write = std::make_unique<PendingWrite>(PendingWrite{{}, std::move(line)});
    write->request.data = write.get();
    const uv_buf_t buffer = uv_buf_init(write->line.data(), static_cast<unsigned>(write->line.size()));
    // A write fails only if the worker has died, and that is reported when it exits.
    if (uv_write(&write->request, reinterpret_cast<uv_stream_t *>(orders_.get()), &buffer, 1,
                 [](uv_write_t *request, int) { delete static_cast<PendingWrite *>(request->data); }) == 0)
        std::ignore = write.release();
}

// No data means the end of the pipe.
void WorkerProcess::on_data(const uv_stream_t *stream, std::string_view data)
{
    const bool is_events = stream == reinterpret_cast<uv_stream_t *>(events_.get());
    if (data.empty()) {
        (is_events ? events_ : output_).reset();
    } else if (is_events) {
        on_events(data);
    } else {
        if (echo_)
            fmt::print(stderr, "{}", without_markers(std::string(data)));
        std::string &output = ending_.output += data;
        if (const size_t marker = output.rfind(protocol::kCaseMarker); marker != std::string::npos)
            output.erase(0, marker + protocol::kCaseMarker.size());
        output.erase(0, output.size() - std::min(output.size(), kKeptOutput));
    }
}

void WorkerProcess::on_events(std::string_view data)
{
    for (size_t end = data.find('\n'); end != std::string_view::npos && !ending_.timed_out; end = data.find('\n')) {
        const std::string line = std::exchange(partial_event_, {}).append(data.substr(0, end));
        data.remove_prefix(end + 1);
        if (!on_line_(line)) {
            ending_.how = "wrote over the pipe that carries its results";
            events_.reset();
            kill();
            return;
        }
    }
    partial_event_ += data;
}

void WorkerProcess::on_exit(int64_t status, int signal)
{
    has_exited_ = true;
    ending_.is_clean = status == 0 && signal == 0;
    if (ending_.how.empty())
        ending_.how = describe_exit(status, signal);
    kill();
}

void WorkerProcess::kill()
{
    if (std::exchange(was_killed_, true))
        return;
#ifndef _WIN32
    uv_kill(-process_->pid, SIGKILL);
#endif
    if (!has_exited_)
        uv_process_kill(process_.get(), SIGKILL);
    start_timer(kGraceSeconds);
}

void WorkerProcess::set_deadline(double seconds)
{
    if (was_killed_)
        return;
    if (seconds > 0)
        start_timer(seconds);
    else
        uv_timer_stop(timer_.get());
}

void WorkerProcess::start_timer(double seconds)
{
    const auto on_timer = [](uv_timer_t *timer) {
        auto *self = static_cast<WorkerProcess *>(timer->data);
        self->loop_.guard([&] { self->on_timer(); });
    };
    uv_update_time(loop_.get());
    uv_timer_start(timer_.get(), on_timer, static_cast<uint64_t>(std::ceil(seconds * 1000)), 0);
}

void WorkerProcess::on_timer()
{
    is_given_up_ = was_killed_;
    ending_.timed_out = ending_.timed_out || !was_killed_;
    kill();
}

std::optional<std::string> WorkerProcess::take_output_if_recovered()
{
    if (was_killed_ || ending_.output.find(protocol::kRecoveryMarker) == std::string::npos)
        return std::nullopt;
    return without_markers(std::exchange(ending_.output, {}));
}

std::optional<WorkerProcess::Ending> WorkerProcess::ending() const
{
    if (!is_given_up_ && (!has_exited_ || events_ || output_))
        return std::nullopt;
    Ending ending = ending_;
    ending.output = without_markers(std::move(ending.output));
    return ending;
}

} // namespace clconform
