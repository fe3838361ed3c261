#pragma once

// The tables that the one check of all queries runs over.

#include "harness/queries.hpp"
#include "tables.hpp"

#include <map>

namespace clconform::queries {

/// A clGet*Info function with its object bound.
using Ask = std::function<cl_int(cl_uint parameter, size_t size, void *value, size_t *size_ret)>;

struct Question {
    std::string name;
    Getter getter;
    Answer answer;
};

/// One case: it makes an object, and says what to ask of it.
struct Subject {
    std::string name;
    Needs needs;
    std::function<std::vector<Question>(Test &)> questions;
    /// Rules that do not depend on the value are checked only on one object of each kind.
    bool is_typical = true;
};

struct Parameter {
    const char *name;
    cl_uint value;
    Version since{1, 0};
};

/// An object that lives until the case ends, and what it must answer.
struct Specimen {
    Ask ask;
    std::map<cl_uint, Answer> answers;
};

/// One way to make an object. The first of a kind is the typical one.
struct Sample {
    std::string name;
    std::function<Specimen(Test &)> make;
    Needs needs{};
};

/// A case for each sample and parameter, named `kind/sample/parameter`.
std::vector<Subject> one_by_one(std::string_view kind, const std::vector<Sample> &samples,
                                const std::vector<Parameter> &parameters);
/// A case for each sample, for objects that cost a build. It asks those parameters that have an answer.
std::vector<Subject> all_at_once(std::string_view kind, const std::vector<Sample> &samples,
                                 const std::vector<Parameter> &parameters);

/// The count of an object that the driver may also hold.
Answer held_count();
/// The driver's clGetKernelSubGroupInfo, asked about a work-group of one item.
Ask sub_group_asker(cl_kernel kernel, cl_device_id device);

/// A query of the device or of its platform.
struct DeviceQuery {
    const char *name;
    cl_uint parameter;
    Need need;
    std::function<Answer(const Device &)> answer;
};

std::vector<DeviceQuery> platform_queries();
std::vector<DeviceQuery> device_properties();
std::vector<DeviceQuery> device_limits();

std::vector<Subject> device_subjects();
std::vector<Subject> memory_subjects();
std::vector<Subject> runtime_subjects();
std::vector<Subject> program_subjects();

} // namespace clconform::queries
