#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

Question question(const Specimen &specimen, const Parameter &parameter)
{
    return {parameter.name, std::bind_front(specimen.ask, parameter.value), specimen.answers.at(parameter.value)};
}

std::vector<Subject> of_device(std::string_view kind, const std::vector<DeviceQuery> &queries,
                               Ask (*asker)(const Device &))
{
    std::vector<Subject> subjects;
    subjects.reserve(queries.size());
    for (const DeviceQuery &query : queries)
        subjects.push_back({fmt::format("{}/{}", kind, query.name), {query.need}, [query, asker](Test &t) {
                                const Getter getter = std::bind_front(asker(t.device()), query.parameter);
                                return std::vector<Question>{{query.name, getter, query.answer(t.device())}};
                            }});
    return subjects;
}

Ask ask_platform(const Device &device) { return std::bind_front(clGetPlatformInfo, device.platform()); }
Ask ask_device(const Device &device) { return std::bind_front(clGetDeviceInfo, device.id()); }

} // namespace

std::vector<Subject> one_by_one(std::string_view kind, const std::vector<Sample> &samples,
                                const std::vector<Parameter> &parameters)
{
    std::vector<Subject> subjects;
    for (const Sample &sample : samples)
        for (const Parameter &parameter : parameters) {
            Needs needs = sample.needs;
            needs.push_back(needs::version(parameter.since.major, parameter.since.minor));
            subjects.push_back(
                {fmt::format("{}/{}/{}", kind, sample.name, parameter.name), needs,
                 [make = sample.make, parameter](Test &t) { return std::vector{question(make(t), parameter)}; },
                 &sample == samples.data()});
        }
    return subjects;
}

std::vector<Subject> all_at_once(std::string_view kind, const std::vector<Sample> &samples,
                                 const std::vector<Parameter> &parameters)
{
    std::vector<Subject> subjects;
    for (const Sample &sample : samples) {
        const auto questions = [make = sample.make, parameters](Test &t) {
            const Specimen specimen = make(t);
            std::vector<Question> asked;
            for (const Parameter &parameter : parameters)
                if (t.device().version() >= parameter.since && specimen.answers.contains(parameter.value))
                    asked.push_back(question(specimen, parameter));
            return asked;
        };
        subjects.push_back(
            {fmt::format("{}/{}", kind, sample.name), sample.needs, questions, &sample == samples.data()});
    }
    return subjects;
}

Answer held_count() { return answers::changing(answers::between(sizeof(cl_uint), 1)); }

Ask sub_group_asker(cl_kernel kernel, cl_device_id device)
{
    return [=](cl_uint parameter, size_t size, void *value, size_t *size_ret) {
        const size_t local = 1;
        return clGetKernelSubGroupInfo(kernel, device, parameter, sizeof local, &local, size, value, size_ret);
    };
}

std::vector<Subject> device_subjects()
{
    return concatenated({of_device("platform", platform_queries(), ask_platform),
                         of_device("device", device_properties(), ask_device),
                         of_device("device", device_limits(), ask_device)});
}

} // namespace clconform::queries
