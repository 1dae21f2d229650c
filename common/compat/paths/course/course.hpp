#pragma once

#include "curriculum/course.hpp"
