/* Reference kernels for suites/primes.lua. They share no code with the tuned kernels. */

/* Bit i stands for 2i + 1. Each work-item strikes the multiples of odd numbers out of its own `words` words.
 */
__kernel void strike(__global uint *bits, uint odds, uint words) {
    ulong first = 32 * (ulong)words * get_global_id(0), end = min(first + 32 * words, (ulong)odds);
    for (ulong bit = first; bit < end; bit += 32)
        bits[bit / 32] = (end - bit < 32 ? (1U << (end - bit)) - 1 : ~0U) & (bit ? ~0U : ~1U);
    for (uint odd = 3; first < end && (ulong)odd * odd / 2 < end; odd += 2) {
        if (odd > 7 && (odd % 3 == 0 || odd % 5 == 0 || odd % 7 == 0))
            continue;
        ulong bit = (ulong)odd * odd / 2;
        for (bit = bit < first ? first + odd - 1 - (uint)(first - bit - 1) % odd : bit; bit < end; bit += odd)
            bits[bit / 32] &= ~(1U << bit % 32);
    }
}
