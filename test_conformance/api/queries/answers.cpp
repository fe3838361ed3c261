// Every query of every kind of object, through one check.

#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

constexpr auto kRule = "A query returns a value of the listed type that its description allows, and that value's size. "
                       "It writes nothing past the room that it was given.";

void expect_answers(Test &t, const Subject &subject)
{
    for (const Question &question : subject.questions(t))
        expect_answer(t, question.name, question.getter, question.answer);
}

REGISTER_TEST_OVER(query_hardware, subject, device_subjects(),
                   .spec = "api:platform-queries-table api:device-queries-table api:embedded-device-queries-table",
                   .rule = kRule)
{
    expect_answers(t, subject);
}

REGISTER_TEST_OVER(query_memory, subject, memory_subjects(),
                   .spec = "api:mem-info-table api:image-info-table api:pipe-info-table", .rule = kRule)
{
    expect_answers(t, subject);
}

REGISTER_TEST_OVER(query_runtime, subject, runtime_subjects(),
                   .spec = "api:clGetContextInfo api:command-queue-info-table api:sampler-info-table "
                           "api:event-info-table api:event-profiling-info-table",
                   .rule = kRule)
{
    expect_answers(t, subject);
}

REGISTER_TEST_OVER(query_code, subject, program_subjects(),
                   .spec = "api:program-info-table api:program-build-info-table api:kernel-info-table "
                           "api:kernel-workgroup-info-table api:kernel-sub-group-info-table "
                           "api:kernel-argument-info-table",
                   .rule = kRule)
{
    expect_answers(t, subject);
}

std::vector<Subject> typical_subjects()
{
    return only(concatenated({device_subjects(), memory_subjects(), runtime_subjects(), program_subjects()}),
                [](const Subject &subject) { return subject.is_typical; });
}

REGISTER_TEST_OVER(query_short_room, subject, typical_subjects(), .spec = "api:clGetDeviceInfo api:clGetMemObjectInfo",
                   .rule = "In every clGet*Info function, less room than the value needs gives CL_INVALID_VALUE, and "
                           "is not overrun.")
{
    // The one-byte answers are left out: without any room, they would repeat `query_rejects`.
    const auto questions = only(subject.questions(t), [](const Question &question) {
        return query_bytes(question.getter, 1, true, question.name, Where::current()).size() > 1;
    });
    if (questions.empty())
        t.skip("the answer is empty");
    for (const Question &question : questions)
        expect_refuses_short_room(t, question.getter, question.name);
}

} // namespace
} // namespace clconform::queries
