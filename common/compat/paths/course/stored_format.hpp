#pragma once

#include "curriculum/stored_format.hpp"
