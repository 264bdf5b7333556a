#pragma once

// Another path to this header.
#include "sinew/frame/frame.hpp"
