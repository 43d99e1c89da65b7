/* One reader a format. Each returns false, having stored nothing, where the file is not of its format. */
#pragma once

#include "formats/intake.h"
#include "store/json.h"

bool read_own_csv(Intake *intake);
bool read_own_json(Intake *intake, const Json *root);
bool read_gbench(Intake *intake, const Json *root);
bool read_babelstream(Intake *intake);
bool read_clpeak_log(Intake *intake);
bool read_clpeak_xml(Intake *intake);
bool read_clpeak_json(Intake *intake, const Json *root);
bool read_clpeak_csv(Intake *intake);
