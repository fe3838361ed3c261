// A second area for the mock driver. Its verdicts depend on what ran before, and on files in the current folder.

#include "harness/test.hpp"
#include "selftest/mock/mishap.hpp"

#include <array>
#include <filesystem>
#include <fstream>
#include <numeric>

#define MOODY_RULE .spec = "api:clFinish", .rule = "The moody rule holds."

namespace clconform {
namespace {

using namespace std::chrono_literals;
using std::filesystem::exists;

std::vector<int> up_to(size_t count)
{
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

void pass(Test &t) { t.expect(t.queue() != nullptr, "there is no queue"); }

/// Counts, in a file, the calls from all processes. The first is 1.
uintmax_t visit(const std::string &file)
{
    std::ofstream(file, std::ios::app) << 'x';
    return std::filesystem::file_size(file);
}

bool &is_spoiled()
{
    static bool spoiled = false;
    return spoiled;
}

/// The sample area has a case of this name, which passes.
REGISTER_TEST(good_single, MOODY_RULE) { t.expect(false, "not in this area"); }

REGISTER_TEST(fails_once, MOODY_RULE) { t.expect(visit("fails_once") > 1, "this is the first time"); }
REGISTER_TEST(once_late, MOODY_RULE) { t.expect(visit("once_late") > 1, "this is the first time"); }
REGISTER_TEST(fails_twice, MOODY_RULE) { t.expect(visit("fails_twice") > 2, "this is too soon"); }
REGISTER_TEST(fails_always, MOODY_RULE) { t.expect(false, "this is time {}", visit("fails_always")); }

REGISTER_TEST(order_culprit, MOODY_RULE)
{
    is_spoiled() = true;
    pass(t);
}
REGISTER_TEST_OVER(order_victim, row, up_to(3), MOODY_RULE) { t.expect(row != 1 || !is_spoiled(), "it is spoiled"); }

REGISTER_TEST_OVER(with_input, how, (std::array{"fail", "crash"}), MOODY_RULE)
{
    const Program program = t.build("kernel void suspect() {}", "-D OPTION");
    const Buffer input = t.upload({type_of<cl_uchar>(), Bytes{std::byte{0}, std::byte{0xff}, std::byte{'\n'}}});
    if (std::string_view(how) == "crash")
        mishap(how);
    t.expect(false, "it went wrong");
}

/// With MOCK_LOST=lost, the third case takes the device with it.
REGISTER_TEST_OVER(loses_device, row, up_to(6), MOODY_RULE, .batch = 2)
{
    if (row == 2) {
        visit("lost");
        mishap("crash");
    }
    pass(t);
}

REGISTER_TEST_OVER(may_skip, row, up_to(3), MOODY_RULE)
{
    if (row == 1 && exists("skip"))
        t.skip("the driver no longer has it");
    pass(t);
}

REGISTER_TEST_OVER(many, row, up_to(5000), MOODY_RULE) { t.expect(row >= 0, "the row is negative"); }
REGISTER_TEST_OVER(paced, row, up_to(200), MOODY_RULE, .batch = 7)
{
    std::this_thread::sleep_for(3ms);
    t.expect(row % 37 != 5, "it went wrong");
}

/// With `needs_room`, it fails if another such case is under way.
void share_room(Test &t, const std::string &name, bool needs_room)
{
    std::filesystem::create_directories("room/" + name);
    std::this_thread::sleep_for(20ms);
    const auto present = std::distance(std::filesystem::directory_iterator("room"), {});
    t.expect(!needs_room || present == 1, "{} cases are running", present);
    std::filesystem::remove("room/" + name);
}
REGISTER_TEST(room_needed, MOODY_RULE, .alone = true) { share_room(t, "alone", true); }
REGISTER_TEST_OVER(room_shared, row, up_to(4), MOODY_RULE, .batch = 1) { share_room(t, std::to_string(row), false); }

/// It comes last, and keeps its run from ending while the file `hold` exists.
REGISTER_TEST(waits, MOODY_RULE, .alone = true)
{
    visit("waiting");
    while (exists("hold"))
        std::this_thread::sleep_for(10ms);
    pass(t);
}

} // namespace
} // namespace clconform
