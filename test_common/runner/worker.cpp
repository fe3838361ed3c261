#include "runner/worker.hpp"

#include "runner/layer_hooks.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

namespace clconform {
namespace {

void probe(Environment &environment)
{
    const cl_uint word = 0;
    const Queue queue = environment.device().create_queue(environment.context());
    const Memory buffer = CL_CREATE(clCreateBuffer, environment.context(), CL_MEM_READ_WRITE, sizeof word, nullptr);
    CL_CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr));
    CL_CHECK(clFinish(queue));
}

/// The worker's end of its two pipes.
class Channel : public CaseListener {
public:
    Channel()
    {
        if (orders_ == nullptr || events_ == nullptr)
            throw UsageError(fmt::format("{} is for the suite's own use", protocol::kWorkerFlag));
#ifndef _WIN32
        // A driver's own child processes, such as its linker, must not hold the pipes open.
        fcntl(protocol::kOrdersFd, F_SETFD, FD_CLOEXEC);
        fcntl(protocol::kEventsFd, F_SETFD, FD_CLOEXEC);
#endif
    }

    /// Empty once the supervisor has dismissed this worker.
    std::string receive()
    {
        std::string line;
        for (int c = std::fgetc(orders_); c != EOF && c != '\n'; c = std::fgetc(orders_))
            line += static_cast<char>(c);
        return line;
    }

    void send(const protocol::Event &event)
    {
        std::fputs(protocol::encode(event).c_str(), events_);
        std::fflush(events_);
    }

    void find_layers(const Device &device)
    {
        if (std::getenv("OPENCL_LAYERS") != nullptr)
            layers_ = static_cast<const LayerHooks *>(
                clGetExtensionFunctionAddressForPlatform(device.platform(), LayerHooks::kName));
    }

    void started(const std::string &name) override
    {
        if (std::exchange(must_recover_, false))
            recover();
        fmt::print("{}", protocol::kCaseMarker);
        if (layers_ != nullptr)
            layers_->case_started(name.c_str());
    }

    void progressed(bool is_shared, double share_done) override { send(protocol::Progress{is_shared, share_done}); }

    void attached(const Attachment &attachment) override
    {
        if (streams_attachments)
            send(attachment);
    }

    void checked(cl_int status, const Errors &allowed) override
    {
        if (layers_ != nullptr)
            layers_->status_checked(status, allowed);
    }

    bool distrusts_stock() const override { return is_staged_; }

    void finished(Result result) override
    {
        const bool failed = is_failure(result.verdict);
        is_staged_ = layers_ != nullptr && layers_->case_ended(failed);
        must_recover_ =
            result.verdict == Verdict::fail && !is_staged_ && recovering != nullptr && result.name != last_case;
        send(std::move(result));
        // The driver is no longer trusted, not even to clean up.
        if (failed && !is_staged_ && !must_recover_)
            std::_Exit(EXIT_FAILURE);
    }

    bool streams_attachments = false;
    /// Set if the worker may go on after a failure, as far as the last case of its order.
    Environment *recovering = nullptr;
    std::string last_case;

private:
    void recover()
    {
        try {
            probe(*recovering);
        } catch (const Failure &) {
            std::_Exit(EXIT_FAILURE);
        }
        fmt::print("{}", protocol::kRecoveryMarker);
        if (receive() != protocol::kGoOn)
            std::_Exit(EXIT_FAILURE);
    }

    std::FILE *orders_ = fdopen(protocol::kOrdersFd, "rb");
    std::FILE *events_ = fdopen(protocol::kEventsFd, "wb");
    const LayerHooks *layers_ = nullptr;
    bool must_recover_ = false, is_staged_ = false;
};

void serve(Channel &channel)
{
    const protocol::Setup setup = protocol::decode_setup(channel.receive());
    Environment environment(open_device(setup), setup.settings, channel);
    channel.streams_attachments = setup.streams_attachments;
    if (setup.probes_device)
        probe(environment);
    channel.find_layers(environment.device());
    channel.send(identify(environment.device()));
    channel.recovering = setup.may_recover ? &environment : nullptr;
    for (std::string line = channel.receive(); !line.empty(); line = channel.receive()) {
        const protocol::Order order = protocol::decode_order(line);
        channel.last_case = order.cases.back();
        run_order(environment, order);
    }
    channel.started("teardown");
}

} // namespace

Device open_device(const protocol::Setup &setup)
{
    Device device = choose_device(setup.device);
    for (const std::string &extension : setup.required_extensions)
        if (!device.has_extension(extension))
            throw UsageError(fmt::format("{} is required, and {} does not have it", extension,
                                         device.info<std::string>(CL_DEVICE_NAME)));
    use_offline_compilation(device, setup.compilation);
    return device;
}

void run_order(Environment &environment, const protocol::Order &order)
{
    const auto &tests = Registry::instance().tests;
    const auto test = std::ranges::find(tests, order.test, &TestDefinition::name);
    std::vector<Case> cases = test == tests.end() ? std::vector<Case>() : test->cases(test->name);
    // An order lists its cases as the test does.
    std::erase_if(cases, [&](const Case &one) { return std::ranges::count(order.cases, one.name) == 0; });
    if (cases.size() != order.cases.size())
        throw std::logic_error(fmt::format("the cases of {} changed during the run", order.test));
    environment.run(test->traits(), cases);
}

void serve_supervisor()
{
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    // Standard input is a pipe that ends only when the supervisor does, even if that is killed outright.
    std::thread([] {
        char byte = 0;
        while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
        }
        std::_Exit(EXIT_FAILURE);
    }).detach();
}

int worker_main()
{
    Channel channel;
    serve_supervisor();
    try {
        serve(channel);
        channel.send(protocol::Goodbye{});
    } catch (const UsageError &error) {
        channel.send(protocol::Refused{error.what()});
    } catch (const Failure &failure) {
        channel.finished({.verdict = Verdict::fail, .message = failure.what()});
    } catch (const std::exception &error) {
        channel.finished({.verdict = Verdict::error, .message = error.what()});
    }
    return EXIT_SUCCESS;
}

} // namespace clconform
