#include "harness/os_handle.hpp"

#include "harness/hold.hpp"

#include <algorithm>
#include <filesystem>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace clconform {

OsHandle::OsHandle(OsHandle &&other) noexcept
    : kind_(other.kind_), value_(other.value_), is_owned_(std::exchange(other.is_owned_, false))
{
}

#ifdef _WIN32

OsHandle::~OsHandle()
{
    if (is_owned_ && kind_ == Kind::nt)
        CloseHandle(reinterpret_cast<HANDLE>(value_));
}

bool OsHandle::is_open_descriptor() const { return false; }

OsHandle OsHandle::duplicate() const
{
    HANDLE copy = reinterpret_cast<HANDLE>(value_);
    const HANDLE self = GetCurrentProcess();
    if (kind_ == Kind::nt && DuplicateHandle(self, copy, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) == FALSE)
        throw std::runtime_error("DuplicateHandle failed");
    return {kind_, reinterpret_cast<intptr_t>(copy)};
}

void expect_descriptor_taken_over(Test &, const std::function<OsHandle()> &,
                                  const std::function<std::shared_ptr<void>(OsHandle &)> &)
{
    Test::skip("needs POSIX file descriptors");
}

#else

OsHandle::~OsHandle()
{
    if (is_owned_ && kind_ == Kind::descriptor && value_ >= 0)
        close(static_cast<int>(value_));
}

bool OsHandle::is_open_descriptor() const
{
    return kind_ == Kind::descriptor && fcntl(static_cast<int>(value_), F_GETFD) != -1;
}

void expect_descriptor_taken_over(Test &t, const std::function<OsHandle()> &export_descriptor,
                                  const std::function<std::shared_ptr<void>(OsHandle &)> &import)
{
    const OsHandle null_device(OsHandle::Kind::descriptor, open("/dev/null", O_RDONLY | O_CLOEXEC));
    const auto import_and_release = [&] {
        OsHandle handle = export_descriptor();
        std::shared_ptr<void> object = import(handle);
        // If the import has closed the descriptor, this takes its number, where a second close would hit it.
        const OsHandle bystander(OsHandle::Kind::descriptor,
                                 fcntl(static_cast<int>(null_device.value()), F_DUPFD_CLOEXEC,
                                       std::max(0, static_cast<int>(handle.value()))));
        if (!bystander.is_open_descriptor())
            throw std::runtime_error("the process has no descriptor to spare");
        object.reset();
        t.expect(bystander.is_open_descriptor(), "descriptor {} was closed twice", handle.value());
    };
    const auto count_open = [] { return std::distance(std::filesystem::directory_iterator("/dev/fd"), {}); };

    // A driver may open a few descriptors of its own on first use, and free an object some time after its release.
    constexpr int kImports = 16;
    import_and_release();
    const auto before = count_open();
    for (int i = 0; i < kImports; ++i)
        import_and_release();
    const bool has_closed_them = eventually([&] { return count_open() - before < kImports / 2; });
    t.expect(has_closed_them, "{} imports, all released, left {} more descriptors open", kImports,
             count_open() - before);
}

#endif

} // namespace clconform
