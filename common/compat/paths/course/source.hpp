#pragma once

#include "curriculum/source.hpp"
