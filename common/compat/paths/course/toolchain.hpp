#pragma once

#include "compiler/toolchain.hpp"
