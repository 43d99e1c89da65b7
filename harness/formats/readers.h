/* One reader a format. Each returns false, having stored nothing, where the file is not of its format. */
#pragma once

#include "formats/intake.h"
#include "store/json.h"

bool read_own_csv(Intake *intake);
bool read_own_json(Intake *intake, const Json *root);
