/* Student's t distribution. Both functions need degrees_of_freedom >= 1. No I/O, no allocation. */
#pragma once

/* Returns how many standard errors a two-sided 95% interval extends to each side. */
double t_critical(double degrees_of_freedom);
/* Returns the two-sided p-value of a result that lies `t` standard errors from the mean. */
double t_p_value(double t, double degrees_of_freedom);
