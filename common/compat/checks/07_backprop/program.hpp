#pragma once

#include "tools/convlab/verbs/run/train/adapters/calls.hpp"
