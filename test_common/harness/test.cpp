#include "harness/test.hpp"

#include "harness/environment.hpp"
#include "numeric/samples.hpp"
#include "opencl/svm_allocation.hpp"

#include <algorithm>
#include <deque>

namespace clconform {
namespace {

constexpr size_t kKernelGuardBytes = 256;
/// How much of its buffers' first contents a case keeps for a bug report. The seed gives the rest again.
constexpr size_t kKeptBuffers = 16, kKeptBufferBytes = size_t{256} << 10U;

void skip_unless_buildable(const Device &device)
{
    if (device.offline_compilation() == nullptr)
        if (const auto reason = needs::compiler()(device))
            Checks::skip(*reason);
}

/// A failed user event terminates commands, after which their context's queues need not work.
void check_unless_terminated(cl_int status, std::string_view call, const std::deque<Gate> &gates)
{
    const auto has_failed = [](const Gate &gate) {
        cl_int state = CL_COMPLETE;
        return clGetEventInfo(gate.event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr) !=
                   CL_SUCCESS ||
               state < 0;
    };
    if (status != CL_SUCCESS && std::ranges::none_of(gates, has_failed))
        throw CallFailure(status, call, Where::current());
}

} // namespace

struct Test::State {
    Random random;
    /// Apart from `random`, so that poison and guards do not shift a case's inputs.
    Random junk = random.fork(UINT64_MAX);
    size_t operands = 0, uploads = 0;
    bool has_used_driver = false;
    std::vector<KernelSource> sources{};
    std::vector<Handle<cl_kernel>> kernels{};
    cl_command_queue queue = nullptr;
    std::vector<Queue> queues{};
    std::deque<Gate> gates{};
    std::vector<std::shared_ptr<void>> kept{};
};

Kernel::operator cl_kernel() const { return test_->resolve(index_, where_); }

void Gate::open(cl_int status, Where where)
{
    if (!std::exchange(is_open_, true))
        check_status(clSetUserEventStatus(event_, status), "clSetUserEventStatus", where);
}

Test::Test(Environment &environment, std::string_view name)
    : environment_(environment), state_(std::make_unique<State>(State{Random(environment.settings().seed, name)}))
{
    watch_statuses([&environment](cl_int status, const Errors &allowed) { environment.checked(status, allowed); });
}

Test::~Test()
{
    try {
        wind_up();
    } catch (const Failure &) {
        // The verdict is already a failure. Commands may still be running, so their memory must stay.
        std::ignore = state_.release();
    }
}

void Test::wind_up()
{
    for (Gate &gate : state_->gates)
        gate.open();
    // All are flushed first, because one may wait for another's event.
    for (const Queue &queue : state_->queues)
        check_unless_terminated(clFlush(queue), "clFlush", state_->gates);
    for (const Queue &queue : state_->queues)
        check_unless_terminated(clFinish(queue), "clFinish", state_->gates);
    state_->gates.clear();
    state_->kernels.clear();
    state_->queues.clear();
    while (!state_->kept.empty())
        state_->kept.pop_back();
}

const Device &Test::device() const { return environment_.device(); }
const Settings &Test::settings() const { return environment_.settings(); }
Random &Test::random() { return state_->random; }
void Test::progress(double share_done) { environment_.progress(share_done); }
void Test::keep_shared(std::shared_ptr<void> object) { state_->kept.push_back(std::move(object)); }
const std::vector<KernelSource> &Test::declared_kernels() const { return state_->sources; }

cl_context Test::context()
{
    state_->has_used_driver = true;
    return environment_.context();
}

cl_context Test::new_context()
{
    environment_.stop_if_collecting();
    return keep(device().create_context());
}

cl_command_queue Test::queue()
{
    if (state_->queue == nullptr)
        state_->queue = new_queue();
    return state_->queue;
}

cl_command_queue Test::new_queue(cl_command_queue_properties properties, cl_context in, const Device *on)
{
    const Device &target = on != nullptr ? *on : device();
    return state_->queues.emplace_back(target.create_queue(in != nullptr ? in : context(), properties));
}

Gate &Test::gate(cl_context in) { return state_->gates.emplace_back(in != nullptr ? in : context()); }

std::span<std::byte> Test::host_memory(size_t size, size_t alignment)
{
    Bytes &bytes = keep(state_->junk.bytes(size + alignment));
    void *start = bytes.data();
    size_t room = bytes.size();
    return {static_cast<std::byte *>(std::align(alignment, size, start, room)), size};
}

std::span<std::byte> Test::svm_memory(size_t size, cl_svm_mem_flags flags, Where where)
{
    void *const address = keep(allocate_svm(context(), flags, size, 0, where)).get();
    CL_CHECK(clEnqueueSVMMemcpy(queue(), CL_TRUE, address, state_->junk.bytes(size).data(), size, 0, nullptr, nullptr));
    return {static_cast<std::byte *>(address), size};
}

Values Test::samples(Type type)
{
    return samples(type, settings().elements > 0 ? settings().elements : by_level<size_t>(512, 1024, 65536));
}

Values Test::samples(Type type, size_t count) { return sample_values(type, count, random(), state_->operands++); }

Kernel Test::kernel(std::string_view source, const std::vector<Define> &defines, std::string options, Where where)
{
    if (state_->has_used_driver)
        throw std::logic_error("t.kernel() must come before the first use of the driver; t.build() may come later");
    skip_unless_buildable(device());
    state_->sources.emplace_back(source, defines, std::move(options));
    state_->kernels.emplace_back();
    return {*this, state_->sources.size() - 1, where};
}

cl_kernel Test::resolve(size_t index, Where where)
{
    context();
    Handle<cl_kernel> &kernel = state_->kernels[index];
    if (kernel == nullptr)
        kernel = environment_.create_kernel(*this, state_->sources[index], where);
    return kernel;
}

Program Test::build(const std::string &source, const std::string &options, Where where)
{
    skip_unless_buildable(device());
    progress();
    const cl_context in = context();
    environment_.attach_program(*this, source, options);
    return build_program(in, device(), source, options, where);
}

Buffer Test::upload(const Values &values)
{
    context();
    if (const size_t number = ++state_->uploads; number <= kKeptBuffers && values.bytes().size() <= kKeptBufferBytes)
        environment_.attach(*this, {fmt::format("buffer{}.{}.bin", number, values.type().name()),
                                    {reinterpret_cast<const char *>(values.bytes().data()), values.bytes().size()}});
    Bytes guard = state_->junk.bytes(kKernelGuardBytes);
    Bytes contents(values.bytes().begin(), values.bytes().end());
    contents.insert(contents.end(), guard.begin(), guard.end());
    return {CL_CREATE(clCreateBuffer, context(), CL_MEM_COPY_HOST_PTR, contents.size(), contents.data()), values.type(),
            values.size(), std::move(guard)};
}

Buffer Test::poisoned(Type type, size_t count) { return upload({type, state_->junk.bytes(type.size() * count)}); }

void Test::run(cl_kernel kernel, const Range &range, const Arguments &arguments, Where where)
{
    for (size_t i = 0; i < state_->kernels.size(); ++i)
        if (kernel != nullptr && state_->kernels[i] == kernel)
            environment_.kernels().check_argument_count(state_->sources[i], arguments.size());
    launch(queue(), kernel, range, arguments, where);
}

void Test::run(cl_kernel kernel, size_t items, const Arguments &arguments, Where where)
{
    run(kernel, Range{{items}}, arguments, where);
}

Values Test::download(const Buffer &buffer, Where where)
{
    const size_t size = buffer.type().size() * buffer.size();
    Bytes bytes = state_->junk.bytes(size + buffer.guard().size());
    check_status(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr),
                 "clEnqueueReadBuffer", where);
    // An intact guard is not counted as a check: the case must still judge the contents.
    if (const auto damage = difference(std::span(bytes).subspan(size), buffer.guard()))
        record("the guard zone after the last element has changed: " + *damage, where);
    bytes.resize(size);
    return {buffer.type(), std::move(bytes)};
}

bool Test::expect_contents(const Buffer &buffer, const Values &expected, const Comparison &comparison, Where where)
{
    return expect_values(download(buffer, where), expected, comparison, where);
}

} // namespace clconform
