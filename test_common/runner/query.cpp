#include "runner/query.hpp"

#include "core/text.hpp"
#include "runner/worker.hpp"
#include "runner/worker_process.hpp"

#include <cstdio>
#include <cstdlib>

namespace clconform {

Json ask(const std::string &program, const std::string &question, const std::string &argument, double timeout)
{
    EventLoop loop;
    Json reply;
    WorkerProcess process(loop, {program, std::string(kQueryFlag), CLCONFORM_VERSION, question, argument}, false,
                          [&](std::string_view line) {
                              reply = Json::parse(line, nullptr, false);
                              return reply.is_object();
                          });
    process.set_deadline(timeout);
    while (!process.ending())
        loop.run_once();

    if (reply.contains("answer"))
        return std::move(reply["answer"]);
    if (reply.contains("refused"))
        throw UsageError(reply["refused"].get<std::string>());
    if (reply.contains("failed"))
        throw NoAnswer("failed: " + reply["failed"].get<std::string>());
    const WorkerProcess::Ending ending = *process.ending();
    const std::string_view output = trim(ending.output);
    throw NoAnswer(fmt::format("{}{}{}", ending.timed_out ? fmt::format("gave no answer in {} s", timeout) : ending.how,
                               output.empty() ? "" : ", after printing: ", output));
}

void answer_if_asked(const std::vector<std::string> &arguments, const Answers &answers)
{
    if (arguments.size() != 4 || arguments[0] != kQueryFlag)
        return;
    std::FILE *const pipe = fdopen(protocol::kEventsFd, "wb");
    if (pipe == nullptr)
        throw UsageError(fmt::format("{} is for the suite's own use", kQueryFlag));
    serve_supervisor();

    Json reply;
    try {
        if (arguments[1] != CLCONFORM_VERSION)
            throw UsageError(fmt::format("{} is from clconform {}, not {}; build it again", own_path(),
                                         CLCONFORM_VERSION, arguments[1]));
        reply["answer"] = answers.at(arguments[2])(arguments[3]);
    } catch (const UsageError &error) {
        reply = {{"refused", error.what()}};
    } catch (const std::exception &error) {
        reply = {{"failed", error.what()}};
    }
    fmt::print(pipe, "{}\n", json_line(reply));
    std::fflush(pipe);
    std::_Exit(EXIT_SUCCESS); // How the driver unloads is not the question.
}

std::string own_path()
{
    std::string path(4096, '\0');
    size_t size = path.size();
    check_uv(uv_exepath(path.data(), &size), "find this executable");
    return path.substr(0, size);
}

} // namespace clconform
