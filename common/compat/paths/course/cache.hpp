#pragma once

#include "compiler/cache.hpp"
