#pragma once

#include "compiler/opencl_build.hpp"
