#include "harness/semaphore_scenarios.hpp"

#include "harness/hold.hpp"
#include "harness/relay.hpp"

#include <algorithm>

namespace clconform::semaphore {
namespace {

constexpr cl_command_queue_properties kInOrder = 0, kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr size_t kWords = 16384, kListLength = 3;

/// Words on the device, and what they must be if their steps run in the order in which they were enqueued.
class Baton {
public:
    explicit Baton(Test &t)
        : t_(t), kernel_(t.kernel(relay::kStepKernel)), expected_(t.samples(type_of<cl_uint>(), kWords)),
          words_(t.upload(expected_))
    {
        // A first launch may compile, which would hold a wrong driver back as well as any semaphore.
        step(t.queue());
        CL_CHECK(clFinish(t.queue()));
    }

    Event step(cl_command_queue queue, const WaitList &after = {})
    {
        relay::step(expected_.bytes(), ++round_);
        set_arguments(kernel_, {words_, round_});
        Event event;
        CL_CHECK(clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &kWords, nullptr, after.size(),
                                        after.empty() ? nullptr : after.data(), event.out()));
        CL_CHECK(clFlush(queue));
        return event;
    }

    void expect_all_steps() { t_.expect_contents(words_, expected_); }

private:
    Test &t_;
    Kernel kernel_;
    Values expected_;
    Buffer words_;
    cl_uint round_ = 0;
};

void one_queue(Test &t, const MakeLink &make_link)
{
    const Api api(t.device());
    const Link link = make_link();
    for (int round = 0; round < 3; ++round) {
        const Event signal = api.signal(t.queue(), {link.signalled});
        const Event wait = api.wait(t.queue(), {link.awaited()});
        drain(t.queue());
        t.expect(is_complete(signal) && is_complete(wait), "the queue is finished, but the commands are not complete");
    }
}

void events(Test &t, const MakeLink &make_link)
{
    const Api api(t.device());
    const Link link = make_link();
    const cl_command_queue other = t.new_queue();
    const Event signal = api.signal(t.queue(), {link.signalled});
    const Event wait = api.wait(other, {link.awaited()});
    drain(other);
    expect_command(t, signal, kCommandSignal, t.queue());
    expect_command(t, wait, kCommandWait, other);
}

void reuse(Test &t, const MakeLink &make_link)
{
    Baton baton(t);
    const Api api(t.device());
    const cl_command_queue queues[] = {t.queue(), t.new_queue()};
    const Link links[] = {make_link(), make_link()};
    for (int turn = 0; turn < t.by_level(8, 32, 1024); ++turn) {
        const Link &link = links[turn % 2];
        baton.step(queues[turn % 2]);
        api.signal(queues[turn % 2], {link.signalled});
        api.wait(queues[1 - turn % 2], {link.awaited()});
    }
    drain(t.queue());
    baton.expect_all_steps();
}

/// A long kernel holds the signal back, in place of a gate.
void slow_signaller(Test &t, const MakeLink &make_link)
{
    const Kernel churn = t.kernel(relay::kChurnKernel);
    const Api api(t.device());
    Values expected(type_of<cl_uint>(), t.random().bytes(sizeof(cl_uint)));
    const Buffer word = t.upload(expected);
    const Link link = make_link();
    const cl_command_queue other = t.new_queue();
    for (int round = 0; round < 3; ++round) {
        t.run(churn, 1, {word, relay::kLongChurn});
        api.signal(t.queue(), {link.signalled});
        api.wait(other, {link.awaited()});
        launch(other, churn, {{1}}, {word, cl_uint{1}});
        drain(other);
        relay::churn(expected.bytes(), relay::kLongChurn);
        relay::churn(expected.bytes(), 1);
        t.expect_contents(word, expected);
    }
}

enum class Order { queue, events, barriers };

/// A step that is held back, a signal, a wait and a second step, which must not overtake the first.
void expect_order(Test &t, const MakeLink &make_link, Order order, bool has_two_queues)
{
    Baton baton(t);
    const Api api(t.device());
    const cl_command_queue_properties properties = order == Order::queue ? kInOrder : kOutOfOrder;
    const cl_command_queue first = t.new_queue(properties), second = has_two_queues ? t.new_queue(properties) : first;
    const auto after = [&](cl_command_queue queue, cl_event event) {
        if (order == Order::barriers)
            CL_CHECK(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr));
        return order == Order::events ? WaitList{event} : WaitList{};
    };

    // The second round shows whether the wait left the semaphore unsignalled.
    const Link link = make_link();
    for (int round = 0; round < 2; ++round) {
        Gate &gate = t.gate();
        Hold hold(gate);
        const Event written = baton.step(first, {gate.event()});
        const Event signal = api.signal(first, {link.signalled}, after(first, written));
        const Event wait = api.wait(second, {link.awaited()});
        baton.step(second, after(second, wait));
        hold.expect_blocked(t, "the signal or the wait", [&] { return is_complete(signal) || is_complete(wait); });
        drain(second);
        baton.expect_all_steps();
    }
}

void wait_follows_its_events(Test &t, const MakeLink &make_link)
{
    const Api api(t.device());
    const Link link = make_link();
    api.signal(t.queue(), {link.signalled});
    drain(t.queue());
    Gate &open = t.gate(), &closed = t.gate();
    open.open();
    Hold hold(closed);
    hold.expect_blocked(t, "the wait", api.wait(t.queue(), {link.awaited()}, {open.event(), closed.event()}));
    drain(t.queue());
}

void signal_follows_its_events(Test &t, const MakeLink &make_link)
{
    const Api api(t.device());
    const Link link = make_link();
    const cl_command_queue other = t.new_queue();
    Gate &open = t.gate(), &closed = t.gate();
    open.open();
    Hold hold(closed);
    api.signal(t.queue(), {link.signalled}, {open.event(), closed.event()});
    hold.expect_blocked(t, "the wait", api.wait(other, {link.awaited()}));
    drain(other);
}

void signal_of_several(Test &t, const MakeLink &make_link)
{
    const Api api(t.device());
    std::vector<Link> links;
    std::vector<Raw> signalled;
    std::vector<cl_command_queue> queues;
    for (size_t i = 0; i < kListLength; ++i) {
        signalled.push_back(links.emplace_back(make_link()).signalled);
        queues.push_back(t.new_queue());
    }
    Gate &gate = t.gate();
    Hold hold(gate);
    api.signal(t.queue(), signalled, {gate.event()});
    std::vector<Event> waits(kListLength);
    for (size_t i = 0; i < kListLength; ++i)
        waits[i] = api.wait(queues[i], {links[i].awaited()});
    hold.expect_blocked(t, "a wait",
                        [&] { return std::ranges::any_of(waits, [](cl_event wait) { return is_complete(wait); }); });
    for (const cl_command_queue queue : queues)
        drain(queue);
}

void wait_for_several(Test &t, const MakeLink &make_link)
{
    const Api api(t.device());
    std::vector<Link> links(kListLength);
    std::ranges::generate(links, make_link);
    const cl_command_queue other = t.new_queue();
    for (const Link &late : links) {
        for (const Link &link : links)
            if (&link != &late)
                api.signal(t.queue(), {link.signalled});
        drain(t.queue());
        Gate &gate = t.gate();
        Hold hold(gate);
        api.signal(t.queue(), {late.signalled}, {gate.event()});
        std::vector<Raw> awaited(kListLength);
        std::ranges::transform(links, awaited.begin(), [](const Link &link) { return link.awaited(); });
        hold.expect_blocked(t, "the wait", api.wait(other, awaited));
        drain(other);
    }
}

template <Order kOrder, bool kHasTwoQueues>
void ordered(Test &t, const MakeLink &make_link)
{
    expect_order(t, make_link, kOrder, kHasTwoQueues);
}

} // namespace

std::vector<Scenario> scenarios()
{
    const Needs out_of_order{needs::out_of_order_queue()};
    return {
        {"one_queue", one_queue},
        {"events", events},
        {"reuse", reuse},
        {"slow_signaller", slow_signaller},
        {"two_queues", ordered<Order::queue, true>},
        {"two_queues_by_events", ordered<Order::events, true>, out_of_order},
        {"two_queues_by_barriers", ordered<Order::barriers, true>, out_of_order},
        {"one_queue_by_events", ordered<Order::events, false>, out_of_order},
        {"wait_follows_its_events", wait_follows_its_events},
        {"signal_follows_its_events", signal_follows_its_events},
        {"signal_of_several", signal_of_several},
        {"wait_for_several", wait_for_several},
    };
}

} // namespace clconform::semaphore
