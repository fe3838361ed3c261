#pragma once

#include <string>
#include <vector>

namespace clconform {

/// Joins the results files of all shards of one run, and copies their failures' folders to beside the new file.
/// Throws UsageError, before it writes anything, if a shard is missing, repeated, cut short or from another run.
void merge_shards(const std::vector<std::string> &shard_paths, const std::string &path);

} // namespace clconform
