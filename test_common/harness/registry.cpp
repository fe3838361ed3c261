#include "harness/registry.hpp"

namespace clconform {

Registry &Registry::instance()
{
    static Registry registry;
    return registry;
}

bool Registry::add(const TestDefinition &test)
{
    tests.push_back(test);
    return true;
}

bool Registry::add(ParityTable table)
{
    parity.push_back(std::move(table));
    return true;
}

std::vector<Case> single_case(std::string_view test_name, void (*body)(Test &))
{
    return {{std::string(test_name), {}, body}};
}

} // namespace clconform
