#pragma once

#include "tools/convlab/verbs/run/analyze/modules.hpp"
