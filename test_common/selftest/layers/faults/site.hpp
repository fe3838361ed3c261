#pragma once

#include "core/random.hpp"
#include "layers/core/layer.hpp"

#include <deque>
#include <map>
#include <mutex>
#include <set>

namespace clconform::layers {

/// The fault that is armed, or the search for those that could be.
class Plan {
public:
    /// In place of a fault's name: change nothing, and log each fault that would have changed something.
    static constexpr std::string_view kProbe = "?";

    void begin(std::string case_name, std::string fault);
    /// Logs what a probe found, and disarms.
    void end();

    /// Whether any fault whose name starts with this function's could be armed or found.
    bool concerns(std::string_view function) const;
    /// Whether this is the armed fault. A probe notes it and says no.
    bool is_armed(const std::string &fault);
    /// Logs that the armed fault has changed something.
    void fire();
    /// A probe offers a function that has refused a call only the faults in its errors. The others would be caught by
    /// the case's check of the status, which proves nothing about them.
    void note_refusal(std::string_view function);
    /// Whether this case has already used the object in this way. `forget` is for an address that a new object gets.
    bool has_seen(Word object, const std::string &use);
    void forget(Word object);
    /// Holds a changed argument until the next case, since a command may read it late.
    void *keep(const void *data, size_t size);

private:
    mutable std::mutex mutex_;
    std::string case_, fault_;
    bool has_fired_ = false;
    std::set<std::string> reached_;
    std::set<std::string, std::less<>> refusers_;
    std::map<Word, std::set<std::string>> seen_;
    std::deque<Bytes> kept_;
};

/// One call, as a place for faults. Each is written `if (<it would change something> && site.strikes("name")) ...`,
/// which serves both to find the fault and to apply it.
struct Site {
    Plan &plan;
    Call &call;

    /// For a fault that fires later, if at all.
    bool is_armed(std::string_view mutation) const;
    bool strikes(std::string_view mutation) const;

    /// Points a parameter at a copy of its array, and returns that to be changed.
    template <class Item>
    std::span<Item> edit(std::string_view role, size_t count = 1) const
    {
        auto *const copy = static_cast<Item *>(plan.keep(call.get<const void *>(role), count * sizeof(Item)));
        call.set(role, copy);
        return {copy, count};
    }
};

/// Before the driver sees the call: ignore, shift or corrupt one argument.
void spoil_arguments(const Site &site);
/// Drop or repeat it, or break the process. This may answer the call.
void spoil_execution(const Site &site);
/// These two may answer the call too.
void spoil_program(const Site &site);
void spoil_callback(const Site &site);
/// After the driver has answered: falsify its status or what it wrote.
void spoil_answer(const Site &site);
/// The part of that which concerns a successful query or timer.
void falsify_query(const Site &site);

/// Answers an enqueue or a recording with a marker or a barrier that has its dependencies and its event.
void replace_with_empty_command(Call &call);

inline void flip_bit(void *data, size_t byte) { static_cast<std::byte *>(data)[byte] ^= std::byte{1}; }

} // namespace clconform::layers
