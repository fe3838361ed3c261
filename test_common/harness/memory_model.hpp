#pragma once

#include "harness/memory_commands.hpp"
#include "harness/test.hpp"

namespace clconform {

inline constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
inline constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags kTakesHostPointer = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// The flags of a sub-buffer or an image that is created with `own` from another object.
cl_mem_flags inherited_flags(cl_mem_flags parent, cl_mem_flags own);

/// The host's account of what some device objects must hold. Each object starts with random contents and lives until
/// the case ends.
///
///     MemoryModel model(t);
///     const ModelBuffer &from = model.buffer(64), &to = model.buffer(64);
///     model.run(CopyBuffer{&from, &to, 3, 5, 40});
///     model.check();
class MemoryModel {
public:
    /// Works in `t.context()` and `t.queue()`, or in another in-order queue and its context.
    explicit MemoryModel(Test &t) : MemoryModel(t, t.context(), t.queue()) {}
    MemoryModel(Test &t, cl_context context, cl_command_queue queue) : t_(t), context_(context), queue_(queue) {}

    cl_command_queue queue() const { return queue_; }

    /// The contents come through the host pointer if the flags ask for one, and otherwise through `upload`.
    const ModelBuffer &buffer(size_t size, cl_mem_flags flags = CL_MEM_COPY_HOST_PTR, Where where = Where::current());
    /// With CL_MEM_USE_HOST_PTR, its host pointer is `skew` bytes past the start of a page.
    const ModelBuffer &unaligned_buffer(size_t size, size_t skew, cl_mem_flags flags, Where where = Where::current());
    /// Shares its part of the parent's host copy.
    const ModelBuffer &sub_buffer(const ModelBuffer &parent, size_t origin, size_t size, cl_mem_flags flags = 0,
                                  Where where = Where::current());
    /// The pitches are those of the host pointer. A 1D buffer image gets a buffer of its own, with these flags.
    const ModelImage &image(const ImageShape &shape, const ImageFormat &format,
                            cl_mem_flags flags = CL_MEM_COPY_HOST_PTR, const Pitches &pitches = {},
                            Where where = Where::current());
    /// A packed image whose storage, and host copy, is the start of the buffer.
    const ModelImage &image_over(const ModelBuffer &buffer, const ImageShape &shape, const ImageFormat &format,
                                 Where where = Where::current());
    /// An object that the test has created, and keeps, itself.
    const ModelBuffer &adopt(ModelBuffer buffer);
    const ModelImage &adopt(ModelImage image);
    const ModelPointer &svm(size_t size, cl_svm_mem_flags flags = CL_MEM_READ_WRITE, Where where = Where::current());
    const ModelPointer &host(size_t size);

    /// Gives the object its whole host copy and waits, for a test that has chosen the contents itself.
    void upload(const ModelBuffer &buffer) const;
    void upload(const ModelImage &image) const;
    void upload(const ModelPointer &svm) const;
    /// Enqueues a command, which must succeed, and applies it. It does not wait.
    void run(const MemoryCommand &command, const Events &events = {}, Where where = Where::current());
    /// Applies a command that reaches the device in another way.
    void apply(const MemoryCommand &command);
    /// Adds a line to the history that a failed check shows, for a change that the test makes to `expected` itself.
    void log(std::string line) { history_.push_back(std::move(line)); }

    /// Reads every object after the commands in the queue, and compares each byte, whether or not a command touched it.
    /// Only the padding bits of texels are left out. Work in other queues must have finished.
    bool check(Where where = Where::current());
    /// The same comparison, which fails nothing: a line for each object that differs.
    std::vector<std::string> differences() const;

private:
    /// Keeps an object for the case, names it, and lists it for `check`.
    template <class Object>
    Object &add(std::vector<const Object *> &list, Object object, std::string_view kind);
    std::span<std::byte> random_contents(size_t size);
    /// Creates an object whose host pointer, if it takes one, holds `contents`.
    void create(ModelMemory &object, Bytes contents, size_t skew, const std::function<Memory(void *)> &call);
    Bytes read(const ModelBuffer &buffer) const;
    Bytes read(const ModelImage &image) const;
    Bytes read(const ModelPointer &pointer) const;

    Test &t_;
    cl_context context_;
    cl_command_queue queue_;
    std::vector<const ModelBuffer *> buffers_;
    std::vector<const ModelImage *> images_;
    std::vector<const ModelPointer *> pointers_;
    /// The memory on each side of a host pointer.
    std::vector<const ModelPointer *> guards_;
    /// Since the last check.
    std::vector<std::string> history_;
};

} // namespace clconform
