#pragma once

#include "sandbox/system_files.hpp"
