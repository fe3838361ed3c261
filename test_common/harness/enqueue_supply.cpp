#include "harness/enqueue_functions.hpp"

namespace clconform::enqueues {
namespace {

constexpr auto kSource = "#define REUSABLE\nkernel void entry(global uchar *bytes) { ++bytes[0]; }";

std::optional<Kernel> kernel_for(Test &t, const Function &function)
{
    return function.objects == std::string_view("kernel") ? std::optional(t.kernel(kSource)) : std::nullopt;
}

} // namespace

Supply::Supply(Test &t, Function function)
    : t(t), function(std::move(function)), kernel_(kernel_for(t, this->function)), home_(t)
{
}

Supply &Supply::of(Test &t, const Function &function) { return t.keep(Supply(t, function)); }

void Supply::make_foreign(std::string_view name)
{
    foreign_name_ = name;
    foreign_context_ = t.new_context();
    foreign_.emplace(t, foreign_context_, t.new_queue(0, foreign_context_));
}

cl_context Supply::context(std::string_view name) { return name == foreign_name_ ? foreign_context_ : t.context(); }
MemoryModel &Supply::model(std::string_view name) { return name == foreign_name_ ? *foreign_ : home_; }

const ModelBuffer &Supply::buffer(std::string_view name)
{
    const ModelBuffer &buffer = model(name).buffer(kBytes);
    overwrites_.emplace_back(FillBuffer{&buffer, t.random().bytes(4), 0, kBytes});
    return buffer;
}

const ModelImage &Supply::image(std::string_view name)
{
    // One row, so that no pitch matters.
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {kBytes / 4, 1, 1}};
    const ModelImage &image = model(name).image(shape, {CL_RGBA, CL_UNSIGNED_INT8});
    overwrites_.emplace_back(FillImage{&image, image.format.exact_color(t.random()), {}, shape.extent});
    return image;
}

const ModelPointer &Supply::svm()
{
    const ModelPointer &svm = home_.svm(kBytes);
    overwrites_.emplace_back(FillSvm{&svm, t.random().bytes(4), 0, kBytes});
    return svm;
}

const ModelPointer &Supply::host()
{
    const ModelPointer &host = home_.host(kBytes);
    host_blocks_.push_back(&host);
    return host;
}

cl_kernel Supply::kernel()
{
    if (foreign_name_ != "kernel")
        return *kernel_;
    return t.keep(create_kernel(build_program(foreign_context_, t.device(), kSource), "entry"));
}

void Supply::check_host() const
{
    for (const ModelPointer *block : host_blocks_)
        t.expect_bytes(block->name, {block->address, kBytes}, block->expected);
}

void Supply::check(const std::vector<const Command *> &commands, bool have_run)
{
    // First, since a call of the driver might finish what should be over already.
    check_host();
    for (const Command *command : commands)
        command->settle(have_run);
    home_.check();
    if (foreign_)
        foreign_->check();
}

} // namespace clconform::enqueues
