#include "subject.hpp"

#include "core/text.hpp"
#include "core/text_file.hpp"

#include <csignal>
#include <cstdlib>
#include <utility>

namespace clconform::sweep {
namespace {

constexpr double kStartSeconds = 120;

std::filesystem::path make_temporary_folder()
{
    std::string path = std::filesystem::temp_directory_path() / "clconform-sweep-XXXXXX";
    if (mkdtemp(path.data()) == nullptr)
        throw UsageError("cannot make " + path);
    return path;
}

} // namespace

Subject::Subject(const std::filesystem::path &layer, protocol::Setup setup)
    : folder_(make_temporary_folder()), setup_(std::move(setup))
{
    const char *const others = std::getenv("OPENCL_LAYERS");
    std::vector<std::string> layers = split(others == nullptr ? "" : others, ":");
    layers.push_back(std::filesystem::absolute(layer));
    setenv("OPENCL_LAYERS", join(layers, ":").c_str(), 1);
    setenv("CLCONFORM_FAULT", ("@" + (folder_ / "fault").string()).c_str(), 1);
    setenv("CLCONFORM_LAYER_LOG", (folder_ / "log").c_str(), 1);
    std::signal(SIGPIPE, SIG_IGN);
}

Subject::~Subject()
{
    worker_.reset();
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

void Subject::start(const std::string &executable)
{
    stop();
    ++workers_;
    executable_ = executable;
    worker_.emplace(loop_, std::vector<std::string>{executable, protocol::kWorkerFlag}, false,
                    [this](std::string_view line) { return hear(line); });
    worker_->send(encode(setup_));
    worker_->set_deadline(kStartSeconds);
}

void Subject::stop()
{
    if (!worker_)
        return;
    worker_->kill();
    while (!worker_->ending())
        loop_.run_once();
    worker_.reset();
    is_worn_ = false;
}

bool Subject::hear(std::string_view line)
{
    protocol::Event event;
    try {
        event = protocol::decode_event(line);
    } catch (const std::exception &) {
        return false;
    }
    if (const auto *refused = std::get_if<protocol::Refused>(&event))
        throw UsageError(refused->message);
    if (auto *result = std::get_if<Result>(&event); result != nullptr && results_due_ > 0) {
        is_worn_ = is_worn_ || is_failure(result->verdict);
        results_.push_back(std::move(*result));
        --results_due_;
    } else if (const auto *device = std::get_if<DeviceIdentity>(&event)) {
        device_ = *device;
    }
    worker_->set_deadline(results_due_ > 0 ? timeout_ : 0);
    return true;
}

Result Subject::order(const std::string &executable, const std::vector<std::string> &cases, const std::string &fault,
                      double timeout)
{
    write_file(folder_ / "fault", fault);
    write_file(folder_ / "log", "");
    if (!worker_ || executable != executable_)
        start(executable);
    else
        worker_->set_deadline(timeout);
    timeout_ = timeout;
    results_.clear();
    results_due_ = cases.size();
    worker_->send(encode(protocol::Order{cases.front().substr(0, cases.front().find('/')), cases}));
    while (results_due_ > 0 && !worker_->ending())
        loop_.run_once();
    if (std::exchange(results_due_, 0) == 0)
        return results_.back();
    const WorkerProcess::Ending ending = *worker_->ending();
    stop();
    return {.verdict = ending.timed_out ? Verdict::timeout : Verdict::crash, .message = "the process " + ending.how};
}

Reach Subject::logged(std::string_view kind) const
{
    Reach faults;
    for (const std::string &line : split(read_file(folder_ / "log"), "\n"))
        if (const auto fields = split(line, "\t"); fields.size() == 3 && fields[1] == kind)
            faults[fields[0]].push_back(fields[2]);
    return faults;
}

Outcome Subject::run(const std::string &executable, const std::string &case_name, const std::string &fault, bool reuse,
                     double timeout)
{
    ++runs_;
    if (is_worn_ && !reuse)
        stop();
    const bool was_worn = is_worn_;
    Outcome outcome{order(executable, {case_name}, reuse ? fault + " reuse" : fault, timeout), !logged("fired").empty(),
                    logged("reached")[case_name]};
    if (fault == kProbe && outcome.result.verdict == Verdict::pass && logged("probed").empty())
        throw UsageError("the fault layer was not loaded. Does the ICD loader support OPENCL_LAYERS?");
    is_worn_ = worker_ && (is_worn_ || outcome.has_fired);

    // An earlier fault may be what brought the worker down.
    const Verdict verdict = outcome.result.verdict;
    if (was_worn && (verdict == Verdict::crash || (verdict == Verdict::timeout && !outcome.has_fired)))
        return run(executable, case_name, fault, reuse, timeout);
    return outcome;
}

Reach Subject::survey(const std::string &executable, const std::vector<std::string> &cases, double timeout)
{
    order(executable, cases, kProbe, timeout);
    return logged("reached");
}

std::pair<std::vector<Result>, bool> Subject::run_batch(const std::string &executable,
                                                        const std::vector<std::string> &cases, const std::string &fault,
                                                        double timeout)
{
    ++runs_;
    order(executable, cases, fault, timeout);
    return {results_, !logged("fired").empty()};
}

} // namespace clconform::sweep
