// Faults in how programs and kernels are made.

#include "core/text.hpp"
#include "layers/faults/site.hpp"

namespace clconform::layers {
namespace {

/// `-D` and `-I` stand for all their kind, and `-cl-std` for every version.
std::string option_name(const std::string &word)
{
    return word.starts_with("-D") || word.starts_with("-I") ? word.substr(0, 2) : word.substr(0, word.find('='));
}

void spoil_options(const Site &site)
{
    const char *const options = site.call.get<const char *>("options");
    if (options == nullptr || *options == '\0')
        return;
    std::string kept;
    bool is_ignored = false, has_changed = false;
    for (const std::string &word : split(options)) {
        if (word.starts_with('-'))
            is_ignored = site.strikes("option:" + option_name(word) + ":ignored");
        has_changed = has_changed || is_ignored;
        kept += is_ignored ? "" : word + " ";
    }
    if (has_changed)
        site.call.set("options", site.plan.keep(kept.c_str(), kept.size() + 1));
    if (site.strikes("options:ignored"))
        site.call.set("options", "");
}

void spoil_lists(const Site &site)
{
    Call &call = site.call;
    for (const std::string list : {"string", "header", "input"})
        if (call.get(list + "_count") > 1 && site.strikes(list + "s:short"))
            call.set(list + "_count", call.get(list + "_count") - 1);
    if (call.get("devices") != 0 && call.get("device_count") > 1 && site.strikes("devices:short"))
        call.set("device_count", call.get("device_count") - 1);
    if (call.get("headers") != 0 && call.get("header_count") > 1 && site.strikes("headers:swapped")) {
        const auto headers = site.edit<cl_program>("headers", call.get("header_count"));
        std::swap(headers.front(), headers.back());
    }
    if (const auto lengths = call.list<const size_t>("string_count", "lengths");
        !lengths.empty() && lengths[0] > 0 && site.strikes("lengths:ignored"))
        call.set("lengths", 0);
    if (call.is("clGetKernelArgInfo") && call.get("index") > 0 && site.strikes("index:ignored"))
        call.set("index", 0);
}

void spoil_clone(const Site &site)
{
    const auto original = site.call.get<cl_kernel>("original");
    if (original == nullptr)
        return;
    if (site.strikes("arguments:shared"))
        site.call.answer(below().clRetainKernel(original), to_word(original));
    if (site.strikes("arguments:forgotten")) {
        const auto name = ask<std::array<char, 256>>(below().clGetKernelInfo, original, CL_KERNEL_FUNCTION_NAME);
        const auto program = ask<cl_program>(below().clGetKernelInfo, original, CL_KERNEL_PROGRAM);
        cl_int status = CL_SUCCESS;
        cl_kernel fresh = below().clCreateKernel(program, name.data(), &status);
        site.call.answer(status, to_word(fresh));
    }
}

} // namespace

void spoil_program(const Site &site)
{
    spoil_options(site);
    spoil_lists(site);
    spoil_clone(site);
}

} // namespace clconform::layers
