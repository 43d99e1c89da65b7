std = "lua54"
max_line_length = 120
-- Callbacks have fixed signatures, and need not use all that they are given.
unused_args = false

-- These are the globals of a suite file. The harness's own Lua modules use none of them.
read_globals = {
  "benchmark", "question", "answer", "versus", "per_device", "by_class", "ceil_div",
  "input", "output", "inout", "scratch", "value", "local_array", "sampler", "struct", "image",
  "random", "integers", "nonzero", "npy", "raw",
  "launch", "write", "read", "map", "copy", "build",
  "sum", "dot", "noise", "rounded", "literal",
}
files["harness"] = { new_read_globals = {} }
files["harness/doctor"] = { read_globals = read_globals }
