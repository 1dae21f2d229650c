/// @file
/// Short names for texts, by which caches and stored files recognise them.
#pragma once

#include <string>
#include <string_view>

namespace convlab {

/// SHA-256, as 64 hexadecimal digits.
std::string sha256_of(std::string_view bytes);

/// The first half of that. It is the same on every machine.
std::string digest(std::string_view text);

/// What digest() gave in version 0.1.0, whose files we still open.
std::string former_digest(std::string_view text);

/// Whether a stored digest, of either kind, is this text's.
bool is_digest_of(std::string_view stored, std::string_view text);

}  // namespace convlab
