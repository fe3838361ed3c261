#pragma once

#include <map>
#include <memory>
#include <string>

namespace clconform {

/// Objects that are costly to make, and that a worker keeps for its later tests. No case may change them.
class Stock {
public:
    /// `make` is called only if the key is new. A key always stands for the same type.
    template <class Make, class Object = std::invoke_result_t<Make>>
    std::shared_ptr<Object> get(const std::string &key, const Make &make)
    {
        std::shared_ptr<void> &object = objects_[key];
        if (object == nullptr)
            object = std::make_shared<Object>(make());
        return std::static_pointer_cast<Object>(object);
    }

private:
    std::map<std::string, std::shared_ptr<void>> objects_;
};

} // namespace clconform
