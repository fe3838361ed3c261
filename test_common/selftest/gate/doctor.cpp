#include "selftest/gate/fixture.hpp"

namespace clconform {
namespace {

class Doctor : public GateFixture {
protected:
    Ran doctor(const std::string &before) const
    {
        return shell(before + R"( "$CLCONFORM" doctor --areas "$SAMPLE" sample)");
    }
};

TEST_F(Doctor, SaysWhatLoadsAndWhatWillRun)
{
    const Ran ran = doctor(R"(cp "$OCL_ICD_VENDORS"/mock.icd .; echo libnowhere.so >gone.icd; OCL_ICD_VENDORS=.)");
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("libOpenCL"), HasSubstr("gone.icd names 'libnowhere.so', which does not load"),
                               HasSubstr("which loads, and reports 1 platform"), HasSubstr("pid0 id1: Mock GPU"),
                               testing::ContainsRegex("sample: will run [0-9]+ of [0-9]+ cases"),
                               HasSubstr(" 1 skipped: needs cl_mock_absent")));
}

TEST_F(Doctor, FailsWithoutADevice)
{
    const Ran ran = doctor("OCL_ICD_VENDORS=.");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("holds no .icd file"), HasSubstr("No device was found")));
}

TEST_F(Doctor, NamesADriverThatCrashes)
{
    const Ran ran = doctor("MOCK_FAULT=load:crash");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("mock.icd, the process was killed by signal 11"));
}

} // namespace
} // namespace clconform
