/* Seeded random numbers that are the same on every machine. */
#pragma once

#include <stdint.h>

/* Starts as {seed}. */
typedef struct {
    uint64_t seed, throws;
} Dice;

uint64_t dice_bits(Dice *dice);
/* Needs count >= 1. */
uint64_t dice_below(Dice *dice, uint64_t count);
/* At least 0 and less than 1. */
double dice_fraction(Dice *dice);

/* The item at `position` of the numbers below `count`, in an order that `key` chooses. Nothing is stored. */
uint64_t dice_shuffled(uint64_t key, uint64_t count, uint64_t position);
