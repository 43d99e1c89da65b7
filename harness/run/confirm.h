/* Confirms the leaders of a search, and sets the winner. The search's fastest configuration is partly its
 * luckiest, so the leaders are measured again and only the new samples count. They take turns, which spreads
 * any slow period of the machine over all of them. */
#pragma once

#include "run/sweep_state.h"

/* Measures the leaders in interleaved rounds, and stores their new times. */
void confirm_leaders(Sweep *sweep);

/* Marks and stores the winner and its ties, among the confirmed candidates. Returns the winner, or nullptr
 * where none of them has a time. */
Candidate *confirm_set_winner(Sweep *sweep);
