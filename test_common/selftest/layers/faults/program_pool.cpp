#include "layers/faults/program_pool.hpp"

#include <algorithm>
#include <utility>

namespace clconform::layers {

void ProgramPool::forward(Call &call)
{
    if (call.is("clCreateProgramWithSource"))
        return create(call);
    if (call.is("clBuildProgram"))
        return build(call);
    if (call.is("clReleaseContext") && call.get("object") != 0)
        release(call.get<cl_context>("object"));
    {
        const std::scoped_lock lock(mutex_);
        unbuilt_ = {};
    }
    call.forward();
}

void ProgramPool::create(Call &call)
{
    const std::scoped_lock lock(mutex_);
    unbuilt_ = {nullptr, call.get<cl_context>("context"), source_text(call), {}};
    const auto pooled = std::ranges::find_if(pool_, [&](const Pooled &one) {
        return !one.is_lent && one.context == unbuilt_.context && one.text == unbuilt_.text;
    });
    if (pooled == pool_.end()) {
        call.forward();
    } else {
        pooled->is_lent = true;
        call.answer(below().clRetainProgram(pooled->program), to_word(pooled->program));
    }
    unbuilt_.program = from_word<cl_program>(call.result);
}

void ProgramPool::build(Call &call)
{
    std::unique_lock lock(mutex_);
    Pooled built = std::exchange(unbuilt_, {});
    built.options = call.get("options") == 0 ? "" : call.get<const char *>("options");
    const auto program = call.get<cl_program>("object");
    const bool is_plain = program != nullptr && program == built.program && call.get("callback") == 0;
    if (const auto pooled = std::ranges::find(pool_, program, &Pooled::program); pooled != pool_.end()) {
        if (is_plain && pooled->options == built.options)
            return call.answer(CL_SUCCESS);
        below().clReleaseProgram(program);
        pool_.erase(pooled);
    }
    lock.unlock();
    call.forward();
    lock.lock();
    if (is_plain && call.succeeded() && below().clRetainProgram(program) == CL_SUCCESS)
        pool_.push_back(std::move(built));
}

void ProgramPool::begin_run()
{
    const std::scoped_lock lock(mutex_);
    for (Pooled &pooled : pool_)
        pooled.is_lent = false;
}

void ProgramPool::release(cl_context context)
{
    const std::scoped_lock lock(mutex_);
    pool_.remove_if([&](const Pooled &pooled) {
        return (context == nullptr || pooled.context == context) &&
               below().clReleaseProgram(pooled.program) == CL_SUCCESS;
    });
}

void ProgramPool::clear() { release(nullptr); }

} // namespace clconform::layers
