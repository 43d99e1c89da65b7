-- The values of the enums in plan.h.
local enums = {}

enums.DATA = { constant = 1, random = 2, integers = 3, nonzero = 4, ["function"] = 5, npy = 6, raw = 7 }
enums.ROLE = { input = 0, output = 1, inout = 2, scratch = 3, value = 4, local_array = 5, sampler = 6 }
enums.PLACE = { device = 0, shared = 1, host = 2, pinned = 3, image = 4, buffer_image = 5 }
--- The places that a suite file can name with `memory =`.
enums.MEMORY = {}
for _, name in ipairs { "device", "shared", "host", "pinned" } do
  enums.MEMORY[name] = enums.PLACE[name]
end
enums.ADDRESSING = { none = 0, edge = 1, border = 2, ["repeat"] = 3, mirror = 4 }
enums.STEP = { launch = 0, write = 1, read = 2, map = 3, copy = 4, build = 5 }

return enums
