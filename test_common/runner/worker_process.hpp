#pragma once

#include "runner/event_loop.hpp"
#include "runner/protocol.hpp"

#include <array>
#include <optional>

namespace clconform {

/// The supervisor's side of one worker: the process, its pipes and its deadline.
class WorkerProcess {
public:
    struct Ending {
        bool timed_out = false;
        /// Such as "was killed by signal 11 (Segmentation fault)".
        std::string how;
        bool is_clean = false;
        /// The end of what the driver printed during the last case.
        std::string output;
    };

    /// With `echo`, all that the driver prints is also passed to standard error. `on_line` takes each line of the
    /// events pipe, and returns false for one that makes no sense, which ends the worker.
    WorkerProcess(EventLoop &loop, std::vector<std::string> command, bool echo,
                  std::function<bool(std::string_view)> on_line);
    WorkerProcess(const WorkerProcess &) = delete;
    WorkerProcess &operator=(const WorkerProcess &) = delete;
    ~WorkerProcess() { kill(); }

    void send(std::string line);
    void dismiss() { orders_.reset(); }
    /// Kills the worker unless it is called again within the time. Zero means no deadline.
    void set_deadline(double seconds);
    /// With any processes that the driver started.
    void kill();

    /// What the driver printed during the last case, once the worker has said that it recovered from it.
    std::optional<std::string> take_output_if_recovered();
    /// Set once the process has gone and all that it wrote has been read.
    std::optional<Ending> ending() const;

private:
    UvHandle<uv_pipe_t> open_pipe(uv_file &child_end, bool child_reads);
    void start_reading(uv_pipe_t *pipe);
    void on_data(const uv_stream_t *stream, std::string_view data);
    void on_events(std::string_view data);
    void on_exit(int64_t status, int signal);
    void start_timer(double seconds);
    void on_timer();

    EventLoop &loop_;
    bool echo_;
    std::function<bool(std::string_view)> on_line_;
    UvHandle<uv_process_t> process_;
    UvHandle<uv_pipe_t> lifeline_, orders_, events_, output_;
    UvHandle<uv_timer_t> timer_;
    std::array<char, 65536> chunk_{};
    std::string partial_event_;
    Ending ending_;
    bool has_exited_ = false, was_killed_ = false, is_given_up_ = false;
};

} // namespace clconform
