#include "core/text.hpp"
#include "selftest/mock/sandbox.hpp"

#include <gmock/gmock.h>

namespace clconform {
namespace {

using testing::HasSubstr;

/// Its compiler copies the source, which the mock takes as a binary, and adds $EXTRA.
class Offline : public testing::Test, public Sandbox {
protected:
    Offline()
    {
        write("my compiler", "#!/bin/sh\necho \"$1 $5 $6\" >>calls; cp \"${4#*=}\" device\n"
                             "! grep '#error' \"${2#*=}\" && { cat \"${2#*=}\"; echo \"$EXTRA\"; } >\"${3#*=}\"\n");
        run("chmod +x 'my compiler'");
    }

    /// The exit status, and how often the compiler was called.
    std::pair<int, size_t> compile(const std::string &arguments, const std::string &variables = "") const
    {
        const Ran ran =
            run(": >calls; " + variables +
                " sample -j 1 --compilation-mode binary --compilation-program './my compiler' " + arguments);
        return {ran.status, split(read("calls"), "\n").size()};
    }
};

TEST_F(Offline, CallsTheCompilerAsKhronosDoes)
{
    EXPECT_THAT(compile("good_kernels"), testing::Pair(0, 2)); // The trial, and one batch.
    EXPECT_THAT(read("calls"), HasSubstr("--mode=binary -- -cl-std=CL1.2\n"));
    EXPECT_THAT(read("device"),
                testing::AllOf(HasSubstr("CL_DEVICE_ADDRESS_BITS=64\n"), HasSubstr("CL_DEVICE_NAME=\"Mock CPU\"\n")));
}

TEST_F(Offline, TheDriverGetsTheOutputAndTheRerunDoesToo)
{
    EXPECT_EQ(compile("good_kernels/0 --results r", "EXTRA=POISON").first, 1);
    EXPECT_EQ(run("EXTRA=POISON " + results("r").at("good_kernels/0")["rerun"].get<std::string>()).status, 1);
}

TEST_F(Offline, ACompileErrorCostsItsOwnCase)
{
    compile("build_error --results r");
    EXPECT_EQ(not_passed("r"), (std::map<std::string, std::string>{{"build_error/2", "fail"}}));
}

TEST_F(Offline, EachCacheModeDoesWhatItSays)
{
    const std::string cache = " --compilation-cache-path cache --compilation-cache-mode ";
    EXPECT_THAT(compile("good_kernels" + cache + "dump-cl-files"), testing::Pair(0, 0));
    EXPECT_EQ(run("ls cache/*.cl | wc -l").out, "5\n");
    EXPECT_THAT(compile("good_kernels" + cache + "force-read"), testing::Pair(2, 0));
    EXPECT_THAT(compile("good_kernels/1" + cache + "compile-if-absent"), testing::Pair(0, 2));
    EXPECT_THAT(compile("good_kernels" + cache + "force-read"), testing::Pair(1, 0));
    EXPECT_THAT(compile("good_kernels" + cache + "compile-if-absent"), testing::Pair(0, 3));
    EXPECT_THAT(compile("good_kernels/3" + cache + "force-read"), testing::Pair(0, 0));
    EXPECT_THAT(compile("good_kernels" + cache + "overwrite"), testing::Pair(0, 5));
}

TEST_F(Offline, WhatCannotWorkIsRefusedFirst)
{
    EXPECT_THAT(run("sample --compilation-mode binary").err, HasSubstr("cannot start cl_offline_compiler"));
    EXPECT_THAT(run("sample --compilation-mode spir-v").err, HasSubstr("does not take SPIR-V"));
    EXPECT_THAT(run("sample --compilation-cache-mode force-read").err, HasSubstr("needs --compilation-cache-path"));
}

} // namespace
} // namespace clconform
