#pragma once

#include "compiler/compiler_output.hpp"
