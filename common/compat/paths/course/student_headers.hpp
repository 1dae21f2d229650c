#pragma once

#include "curriculum/student_headers.hpp"
