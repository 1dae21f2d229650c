#pragma once

#include "tools/convlab/verbs/run/analyze/adapters/calls.hpp"
