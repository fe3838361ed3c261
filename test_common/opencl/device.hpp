#pragma once

#include "numeric/type.hpp"
#include "opencl/handle.hpp"
#include "opencl/query.hpp"
#include "opencl/version.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clconform {

struct OfflineCompilation;

/// A device and what it claims. Each answer allows for the device's version, and a failed query throws Failure.
class Device {
public:
    explicit Device(cl_device_id id);

    cl_device_id id() const { return id_; }
    cl_platform_id platform() const { return platform_; }
    Version version() const { return version_; }

    template <class Value>
    Value info(cl_device_info parameter, Where where = Where::current()) const
    {
        return query<Value>(getter(parameter), query_name(parameter), where);
    }

    bool has_extension(std::string_view name) const;
    /// Empty if the extension is missing, or the device cannot report versions.
    std::optional<Version> extension_version(std::string_view name) const;
    /// An OpenCL C feature such as `__opencl_c_pipes`. Before 3.0 it is worked out from the older queries.
    bool has_feature(std::string_view name) const;
    /// Oldest first.
    std::vector<Version> c_versions() const;
    bool is_embedded() const;
    bool has_images() const;
    bool has_sub_groups() const;
    bool supports(Scalar scalar) const;
    cl_device_fp_config float_config(Scalar scalar) const;
    /// Zero before OpenCL 2.0.
    cl_device_svm_capabilities svm() const;
    cl_command_queue_properties queue_properties() const;

    /// An extension's function on this device's platform. One that is missing is a Failure, never a skip.
    template <class Function>
    Function *entry_point(const char *name, Where where = Where::current()) const
    {
        return reinterpret_cast<Function *>(entry_address(name, where));
    }

    Context create_context() const;
    Queue create_queue(cl_context context, cl_command_queue_properties properties = 0) const;

    /// Null unless the user has programs compiled outside the driver.
    const OfflineCompilation *offline_compilation() const { return offline_.get(); }
    void set_offline_compilation(std::shared_ptr<const OfflineCompilation> offline) { offline_ = std::move(offline); }

private:
    Getter getter(cl_device_info parameter) const;
    static std::string query_name(cl_device_info parameter);
    void *entry_address(const char *name, Where where) const;
    bool has_feature_before_3_0(std::string_view name) const;

    cl_device_id id_;
    cl_platform_id platform_;
    Version version_;
    std::shared_ptr<const OfflineCompilation> offline_;
};

} // namespace clconform
