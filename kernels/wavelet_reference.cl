/* Reference kernels for suites/wavelet.lua. They share no code with the tuned kernels. */

int mirrored(int i, int extent) {
    if (i >= 0 && i < extent)
        return i;
    i = extent == 1 ? 0 : abs(i) % (2 * extent - 2);
    return i < extent ? i : 2 * extent - 2 - i;
}

/* Returns the input index on which output `i` of a 1-D transform is centred. The output has the smooth half
 * first, then the details. */
int centre_of(int i, int extent) {
    int smooth = (extent + 1) / 2;
    return i < smooth ? 2 * i : 2 * (i - smooth) + 1;
}

#define DETAIL(sample, odd) (sample(odd) - ((sample((odd) - 1) + sample((odd) + 1)) >> 1))
#define LIFTED(sample, centre)    \
    ((centre) % 2                 \
         ? DETAIL(sample, centre) \
         : sample(centre) + ((DETAIL(sample, (centre) - 1) + DETAIL(sample, (centre) + 1) + 2) >> 2))

int lifted_column(__global const int *column, int centre, int height, int pitch) {
#define DOWN(y) column[(size_t)mirrored(y, height) * pitch]
    return LIFTED(DOWN, centre);
}

__kernel void transform(__global int *out, __global const int *in, int width, int height, int pitch) {
    int x = get_global_id(0), y = get_global_id(1), across = centre_of(x, width), down = centre_of(y, height);
    if (x >= width)
        return;
    int columns[5];
    for (int i = across % 2; i < 5 - across % 2; i++)
        columns[i] = lifted_column(in + mirrored(across + i - 2, width), down, height, pitch);
#define ACROSS(column) columns[(column) - across + 2]
    out[(size_t)y * width + x] = LIFTED(ACROSS, across);
}
