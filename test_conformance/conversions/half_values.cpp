// The values that vload_half and vstore_half give. half_addresses.cpp tests where they read and write.

#include "conversion.hpp"
#include "harness/numerics/specials.hpp"
#include "harness/test.hpp"

namespace clconform {
namespace {

using numerics::Function;
using numerics::Pointer;

struct Space {
    const char *name;
    Pointer pointer;
};

constexpr Space kSpaces[] = {
    {"global", Pointer::to_global}, {"local", Pointer::to_local}, {"private", Pointer::to_private}};
constexpr const char *kLoads[] = {"vload_half", "vloada_half"};
constexpr const char *kStores[] = {"vstore_half", "vstorea_half"};
const Type kSources[] = {{Scalar::f32}, {Scalar::f64}};

/// Halves travel as ushort, since a device may lack cl_khr_fp16. The aligned functions have no scalar form.
Function storage_row(const Conversion &conversion, std::string_view function, Pointer pointer, std::string code)
{
    Function row = conversion_row(conversion, std::move(code), Scalar::u16);
    row.pointer = pointer;
    if (function.ends_with("a_half"))
        std::erase(row.widths, 1);
    return row;
}

/// The engine takes a ushort for an integer.
void add_special_halves(Function &row)
{
    const std::vector<uint64_t> halves = numerics::special_bits(Scalar::f16, 1);
    row.operands[0].specials.insert(row.operands[0].specials.end(), halves.begin(), halves.end());
}

REGISTER_TEST_OVER(half_load, row, combine(kLoads, kSpaces),
                   .spec = "c:the-half-data-type c:vector-data-load-and-store-functions",
                   .rule = "vload_half gives the exact value of every half, denormals included.")
{
    const auto &[function, space] = row;
    Function load =
        storage_row(storage_conversion(t.device(), Scalar::f16, Scalar::f32, kRoundingSuffixes[0]), function,
                    space.pointer, fmt::format("*p = a; r = {}{{n}}(0, ({} half *)p)", function, space.name));
    load.results.push_back({Scalar::u16});
    add_special_halves(load);
    numerics::check(t, load);
}

REGISTER_TEST_OVER(half_store, row, combine(kStores, kRoundingSuffixes, kSources, kSpaces),
                   .spec = "c:the-half-data-type c:vector-data-load-and-store-functions",
                   .rule = "vstore_half rounds once, as its suffix says or else to nearest even, and keeps denormals.",
                   .batch = 30)
{
    const auto &[function, mode, from, space] = row;
    numerics::check(t,
                    storage_row(storage_conversion(t.device(), from.scalar, Scalar::f16, mode), function, space.pointer,
                                fmt::format("{}{{n}}{}(a, 0, ({} half *)p)", function, mode.suffix, space.name)));
}

REGISTER_TEST_OVER(half_round_trip, through, kSources, .spec = "c:the-half-data-type",
                   .rule = "A half that is loaded and stored again keeps its value.")
{
    const Conversion same = storage_conversion(t.device(), Scalar::f16, Scalar::f16, kRoundingSuffixes[1]);
    Function trip = storage_row(
        same, "", Pointer::to_global,
        fmt::format("vstore_half{{n}}(convert_{}{{n}}(vload_half{{n}}(0, (private half *)&a)), 0, (global half *)p)",
                    through.name()));
    add_special_halves(trip);
    numerics::check(t, trip);
}

} // namespace
} // namespace clconform
