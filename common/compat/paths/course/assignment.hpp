#pragma once

#include "curriculum/assignment.hpp"
