/* The first `count` primes, by trial division. All of them are below `limit`. */
#include "groups.h"

/* One work-item divides each odd number by the primes that it has found. */
__kernel void serial(__global uint *primes, uint count) {
    primes[0] = 2;
    for (uint found = 1, number = 3; found < count; number += 2) {
        uint i = 1;
        while (i < found && primes[i] * primes[i] <= number && number % primes[i] != 0)
            i++;
        if (i == found || primes[i] * primes[i] > number)
            primes[found++] = number;
    }
}

/* Runs as one work-group. Each work-item tests a range of odd numbers, in which 1 stands for the prime 2. A
 * prefix sum of their counts tells each work-item where to store its primes. */
__kernel void together(__global uint *primes, uint count, uint limit, __global uchar *is_prime,
                       __local uint *found) {
    uint id = get_local_id(0), items = get_local_size(0), odds = limit / 2,
         stretch = (odds + items - 1) / items;
    uint first = id * stretch, end = min(first + stretch, odds), own = 0;
    for (uint i = first; i < end; i++) {
        uint number = 2 * i + 1, divisor = 3;
        while (divisor * divisor <= number && number % divisor != 0)
            divisor += 2;
        is_prime[i] = divisor * divisor > number;
        own += divisor * divisor > number;
    }
    for (uint i = first, place = sum_before(own, found, items); i < end && place < count; i++)
        if (is_prime[i])
            primes[place++] = max(2 * i + 1, 2U);
}
