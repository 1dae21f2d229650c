#pragma once

#include "curriculum/installation.hpp"
