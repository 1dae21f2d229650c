/// @file
/// Compiled files, kept under a digest of all that went into them.
#pragma once

#include <functional>
#include <vector>

#include "system/files.hpp"

namespace convlab {

/// The folder kept for `key`. If it lacks any of `products`, `make` fills an empty one, which then appears
/// whole or not at all, so any number of processes can share the cache. The least recently used are dropped.
fs::path cached(std::string_view key, const std::vector<std::string>& products,
                const std::function<void(const fs::path& folder)>& make);

}  // namespace convlab
