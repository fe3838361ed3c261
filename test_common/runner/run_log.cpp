#include "runner/run_log.hpp"

#include "core/text.hpp"

#include <utility>

namespace clconform {

RunLog::RunLog(const Options &options, const AreaWork &workload, std::string arguments)
    : options_(options), workload_(workload), arguments_(std::move(arguments)), judge_(options, {workload}),
      scoreboard_(console_, workload.selection->items, workload.selection->case_count())
{
    for (const std::string &path : {options.results_path, options.khronos_results_path})
        if (!path.empty())
            check_writable(path);
}

void RunLog::on_device(const DeviceIdentity &device)
{
    judge_.on_device(device);
    console_.say("Device: " + describe_device(device));
    begin(device);
}

void RunLog::begin(const DeviceIdentity &device)
{
    has_begun_ = true;
    RunHeader header{device, options_.schedule.setup.settings, workload_.selection->case_count()};
    header.compilation = options_.schedule.setup.compilation.mode;
    if (!options_.results_path.empty())
        results_file_.emplace(options_.results_path, header);
    // If this run is killed outright, an earlier run's verdicts must not pass for its own.
    if (!options_.khronos_results_path.empty())
        write_file(options_.khronos_results_path, "");

    console_.say(describe_run(header.cases, workload_.catalog->area, header.settings,
                              options_.in_process ? "in this process" : counted(options_.schedule.jobs, "job")));
    console_.say(judge_.describe_baselines());
    for (Result &result : std::exchange(early_, {}))
        record(std::move(result));
}

void RunLog::on_result(Result result)
{
    if (has_begun_)
        record(std::move(result));
    else
        early_.push_back(std::move(result));
}

void RunLog::on_progress(const std::string &name, double share_done)
{
    console_.progress(scoreboard_.progress(name, share_done));
}

void RunLog::record(Result result)
{
    const Judgement judgement = judge_.judge(result);
    if (results_file_)
        results_file_->add(result);
    scoreboard_.add(result.name, result, judgement);
    console_.status(scoreboard_.progress());
}

int RunLog::finish(int signal)
{
    if (!has_begun_)
        begin({});
    if (!options_.khronos_results_path.empty())
        write_file(options_.khronos_results_path,
                   khronos_results(workload_.catalog->command, arguments_, scoreboard_.test_verdicts()));
    scoreboard_.print_summary(judge_.has_baseline(), signal != 0 ? "INTERRUPTED" : "");
    const int status = scoreboard_.exit_status(signal);
    return status == 0 && scoreboard_.is_all_skipped() ? options_.skip_status : status;
}

} // namespace clconform
