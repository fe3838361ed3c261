#include "report/merge.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/json.hpp"
#include "report/output_file.hpp"
#include "report/recorded_run.hpp"
#include "report/result_text.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <map>

namespace clconform {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxListedShards = 10;

/// A failure's `folder`, and where it is now.
using Folders = std::map<std::string, std::string>;

/// The shards' paths by index, and the header of their whole run.
struct ShardSet {
    std::map<size_t, std::string> paths;
    RunHeader header;
};

void require_every_shard(const ShardSet &shards, size_t count)
{
    std::vector<std::string> missing;
    for (size_t index = 1; index <= count && missing.size() < kMaxListedShards; ++index)
        if (!shards.paths.contains(index))
            missing.push_back(std::to_string(index));
    if (const size_t total = count - shards.paths.size(); total > 0)
        throw UsageError(fmt::format("{} of {} missing: {}{}", counted(total, "shard"), count, join(missing, ", "),
                                     total > missing.size() ? " and more" : ""));
}

/// Looks at the headers alone, so that a wrong set of files is refused at once.
ShardSet match_headers(const std::vector<std::string> &paths)
{
    const RunHeader first = ResultsReader(paths.at(0)).header();
    ShardSet shards{{}, first};
    shards.header.shard = {};
    shards.header.cases = 0;
    for (const std::string &path : paths) {
        const RunHeader header = ResultsReader(path).header();
        const auto [index, count] = header.shard;
        if (const std::string mismatch = describe_mismatch(header, first); !mismatch.empty())
            throw UsageError(
                fmt::format("{} is not from the same run as {}: it has {}", path, paths[0], visible_line(mismatch)));
        if (count != first.shard.count)
            throw UsageError(fmt::format("{} is one of {}, but {} is one of {}", path, counted(count, "shard"),
                                         paths[0], first.shard.count));
        if (const auto [other, is_new] = shards.paths.try_emplace(index, path); !is_new)
            throw UsageError(
                fmt::format("{} and {} overlap: both are shard {} of {}", other->second, path, index, count));
        shards.header.cases += header.cases;
    }
    require_every_shard(shards, first.shard.count);
    if (shards.header.cases > kMaxCases)
        throw UsageError(fmt::format("together the shards have more than the limit of {} cases", kMaxCases));
    return shards;
}

Folders check_cases(const ShardSet &shards)
{
    std::vector<RecordedCase> cases;
    cases.reserve(shards.header.cases);
    Folders folders;
    SelectionDigest digest;
    uintmax_t bytes = 0;
    for (const auto &[index, path] : shards.paths) {
        const fs::path source = fs::path(path).parent_path();
        const RecordedRun shard(path, [&](const Result &result) {
            if (stays_inside(result.folder))
                folders.try_emplace(result.folder, (source / result.folder).string());
        });
        if (!shard.shortfall().empty())
            throw UsageError(
                fmt::format("{} was {}; finish it with 'clconform run --resume'", path, shard.shortfall()));
        if (bytes += fs::file_size(path); bytes > kMaxResultsBytes)
            throw UsageError(
                fmt::format("together the shards are larger than the limit of {} GiB", kMaxResultsBytes >> 30U));
        for (const RecordedCase &recorded : shard.cases()) {
            if (recorded.name == kTeardown)
                continue;
            digest.add(recorded.area, recorded.name);
            cases.push_back(recorded);
        }
    }
    if (const RecordedCase *twice = sort_cases(cases))
        throw UsageError(fmt::format("the shards overlap: more than one has a result for {}", twice->label()));
    if (shards.paths.size() > 1 && digest.text() != shards.header.selection)
        throw UsageError("together the shards do not hold the cases that their run selected");
    return folders;
}

} // namespace

void merge_shards(const std::vector<std::string> &shard_paths, const std::string &path)
{
    const ShardSet shards = match_headers(shard_paths);
    const Folders folders = check_cases(shards);

    const fs::path out = fs::absolute(path).parent_path();
    fs::create_directories(out);
    for (const auto &[folder, source] : folders)
        if (fs::is_directory(fs::symlink_status(source)) && !fs::exists(out / folder)) {
            fs::create_directories(out / folder);
            fs::copy(source, out / folder, fs::copy_options::recursive | fs::copy_options::skip_symlinks);
        }

    // Lines are copied as they stand, so members that this release does not know survive.
    OutputFile file(path);
    file.stream() << json_line(shards.header) << '\n';
    for (const auto &[index, shard_path] : shards.paths)
        for (ResultsReader reader(shard_path); reader.next_line();)
            file.stream() << reader.line() << '\n';
    file.commit();
}

} // namespace clconform
