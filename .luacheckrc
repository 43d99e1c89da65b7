std = "lua54"
max_line_length = 120
-- Callbacks have fixed signatures, and need not use all that they are given.
unused_args = false

-- What the harness gives to a suite file.
read_globals = { "benchmark", "input", "output", "inout", "value", "random", "npy" }
