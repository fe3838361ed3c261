// A driver whose float functions are wrong at a single input, in one lane of one width. CLCONFORM_NUDGE is
// "WIDTH LANE OPERAND_BITS ULPS": there, the result of each of the numeric engine's kernels moves by so many ULP.

#include "core/text.hpp"
#include "layers/core/layer.hpp"

#include <fmt/core.h>

namespace clconform::layers {
namespace {

class Nudge : public Layer {
public:
    Nudge()
    {
        const std::vector<std::string> words = split(environment_variable("CLCONFORM_NUDGE"));
        if (words.size() != 4)
            give_up("CLCONFORM_NUDGE must be WIDTH LANE OPERAND_BITS ULPS, such as '8 5 0x3f800000 4'");
        const std::string width = words[0] == "1" ? "" : words[0],
                          lane = width.empty() ? "" : fmt::format(".s{:x}", std::stoul(words[1]));
        store_ = width == "3" ? "vstore3(r," : fmt::format("((global float{} *)r_out)", width);
        fault_ =
            fmt::format("if (as_uint(a{0}) == {1}) r{0} = as_float(as_int(r{0}) + {2}); ", lane, words[2], words[3]);
    }

    void handle(Call &call) override
    {
        if (!call.is("clCreateProgramWithSource"))
            return;
        const std::string text = replace_all(source_text(call), store_, fault_ + store_);
        const char *const start = text.c_str();
        call.set("string_count", 1);
        call.set("strings", &start);
        call.set("lengths", 0);
        call.forward();
    }

private:
    std::string store_, fault_;
};

} // namespace

std::unique_ptr<Layer> make_layer() { return std::make_unique<Nudge>(); }

} // namespace clconform::layers
