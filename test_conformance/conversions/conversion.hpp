#pragma once

#include "harness/numerics/function.hpp"
#include "numeric/half.hpp"

#include <optional>

namespace clconform {

class Device;

/// A rounding modifier. Without one, a conversion takes the default of its destination.
struct RoundingSuffix {
    const char *name, *suffix;
    std::optional<Rounding> rounding;
};

inline constexpr RoundingSuffix kRoundingSuffixes[] = {
    {"default", "", std::nullopt},     {"rte", "_rte", Rounding::nearest_even}, {"rtz", "_rtz", Rounding::toward_zero},
    {"rtp", "_rtp", Rounding::upward}, {"rtn", "_rtn", Rounding::downward},
};

/// A conversion, and the freedom that a device has in it.
struct Conversion {
    Scalar from, to;
    Rounding rounding = Rounding::nearest_even;
    bool saturates = false;

    bool may_flush_operand = false, may_flush_result = false;
    /// The device's own default rounding is toward zero, which it may use in place of `rounding`.
    bool may_truncate = false;
};

/// What `convert_` does on this device.
Conversion explicit_conversion(const Device &device, Scalar from, Scalar to, const RoundingSuffix &mode,
                               bool saturates);
/// What `vload_half` or `vstore_half` does. Neither needs cl_khr_fp16.
Conversion storage_conversion(const Device &device, Scalar from, Scalar to, const RoundingSuffix &mode);

/// Judges a block's first result as the conversion of its first operand. A half may be given as a ushort.
void judge_conversion(const Conversion &conversion, const numerics::Block &block, numerics::Findings &findings);

/// The engine's row, with the ties and limits of this conversion as inputs. `half_as` is the type that holds a half.
numerics::Function conversion_row(const Conversion &conversion, std::string code, Scalar half_as = Scalar::f16);

} // namespace clconform
