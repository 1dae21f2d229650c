#pragma once

#include "work_folder/progress.hpp"
