#pragma once

#include "remote/child_program/crash_handler.hpp"

namespace convlab {

inline constexpr auto& install_last_words = install_crash_handler;

}  // namespace convlab
