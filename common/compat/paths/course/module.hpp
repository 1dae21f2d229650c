#pragma once

#include "compiler/module.hpp"
#include "course/cuda_build.hpp"
