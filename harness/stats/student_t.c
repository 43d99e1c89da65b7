#include "stats/student_t.h"

#include <math.h>

double t_critical(double degrees_of_freedom) {
    static const double small_sample_values[] = {12.706, 4.303, 3.182, 2.776};
    if (degrees_of_freedom < 5)
        return small_sample_values[(int)degrees_of_freedom - 1];
    /* The Cornish-Fisher expansion. */
    return 1.96 + (2.372 + (2.823 + 2.556 / degrees_of_freedom) / degrees_of_freedom) / degrees_of_freedom;
}

/* Student's distribution function is a finite series in cos(angle) for whole degrees of freedom. */
double t_p_value(double t, double degrees_of_freedom) {
    int whole_degrees = (int)fmin(degrees_of_freedom, 200), is_odd = whole_degrees % 2;
    double angle = atan(fabs(t) / sqrt(whole_degrees)), term = is_odd ? cos(angle) : 1, sum = 0;
    for (int power = is_odd; power <= whole_degrees - 2; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return 1 - (is_odd ? (angle + sin(angle) * sum) * 2 / M_PI : sin(angle) * sum);
}
