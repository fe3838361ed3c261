#pragma once

#include "layers/core/layer.hpp"

#include <list>
#include <mutex>

namespace clconform::layers {

/// Spares a case that is run again and again its compilations, by giving it the programs of its last run.
/// A test about programs can tell, so the sweep checks that the case still passes.
class ProgramPool {
public:
    /// Answers the call, from the pool or through the driver.
    void forward(Call &call);
    void begin_run();
    void clear();

private:
    struct Pooled {
        cl_program program = nullptr;
        cl_context context = nullptr;
        std::string text, options;
        bool is_lent = true;
    };

    void create(Call &call);
    void build(Call &call);
    /// Those of one context, or with NULL all.
    void release(cl_context context);

    std::recursive_mutex mutex_;
    std::list<Pooled> pool_;
    /// What the last call created or lent, if the next may be its build.
    Pooled unbuilt_;
};

} // namespace clconform::layers
