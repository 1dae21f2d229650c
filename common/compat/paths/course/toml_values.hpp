#pragma once

#include "curriculum/toml_values.hpp"
