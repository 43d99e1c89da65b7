question "Is the Game of Life faster with one byte per cell, with an image, or with packed bits?"

local MIDDLE = { width = 2039, height = 2027 }

local function board_of(cells)
  local width = 512
  while 4 * width * width <= cells do width = 2 * width end
  return { width = width, height = cells // width }
end

--- Returns a board size at which the input and output together are much larger than the caches. Images on a CPU get a
--- smaller board, because they are emulated and would take seconds.
local function largest(device, kind)
  if kind.is_image and device.class == "cpu" then return MIDDLE end
  local board = board_of(device.uncached_bytes // (device.class == "cpu" and 4 or 1) * 8 // kind.bits)
  if kind.is_image and device.has_images then
    board.width = math.min(board.width, device.max_image_width)
    board.height = math.min(board.height, device.max_image_height)
  end
  return board
end

local function tuning(device, kind)
  return {
    VEC = by_class { cpu = { kind.is_image and 4 or device.line_lanes }, other = { 4 } },
    ROWS = by_class { discrete = { 8, 4, 2 }, other = { 2, 4, 1 } },
    STREAMING = by_class { cpu = kind.is_image and { false } or { true, false }, other = { false } },
    INNER = by_class { cpu = kind.is_image and { false } or { true, false }, other = { false } },
  }
end

--- Returns element i of the next board. The cells per element are derived from the array's length, because an image's
--- pixel may hold one cell or sixteen.
local function next_number(i, v, p, bits)
  local board = v.board
  local numbers = #board // p.height
  local cells = v.pitch * 32 // bits // numbers
  local first, y, result = i % numbers * cells, i // numbers, 0
  local function lives(x, row)
    if x < 0 or x >= p.width or row < 0 or row >= p.height then return 0 end
    return board[row * numbers + x // cells] >> x % cells * bits & 1
  end
  local function column(x) return lives(x, y - 1) + lives(x, y) + lives(x, y + 1) end
  local west, own = column(first - 1), column(first)
  for x = first, math.min(first + cells, p.width) - 1 do
    local east = column(x + 1)
    local block = west + own + east
    if block == 3 or block == 4 and lives(x, y) == 1 then result = result | 1 << (x - first) * bits end
    west, own = own, east
  end
  return result
end

local function life(name, kind)
  local function pitch(p) return 16 * ceil_div(p.width * kind.bits, 512) end
  local function layout(p)
    if kind.is_image and p.form == "words" then return image("uint4"), pitch(p) // 4, 0xFFFFFFFF end
    if kind.bits == 1 then return "uint", pitch(p), 0xFFFFFFFF end
    return kind.is_image and image("uchar") or "uchar", 4 * pitch(p), 1
  end
  benchmark(name) {
    about = kind.about,
    source = "../kernels/life.cl",
    kernel = function(p) return p.form end,
    options = "-DBITS=" .. kind.bits .. (kind.is_image and " -DIMAGE" or ""),
    sizes = function(device)
      local board = largest(device, kind)
      if device.effort == "quick" then return board end
      return { { width = 1, height = 1 }, MIDDLE, board ~= MIDDLE and board or nil }
    end,
    featured = function(p)
      local board = largest(p.device, kind)
      return p.width == board.width and p.height == board.height
    end,
    also_check = { { width = 601, height = 19 } },
    tune = function(device) return tuning(device, kind) end,
    params = { form = { "words" } },
    local_size = by_class { cpu = { { 1, 1 } }, integrated = { { 16, 2 }, { 64, 1 } },
      discrete = kind.is_image and { { 32, 4 }, { 8, 16 }, { 4, 16 }, { 16, 4 } } or { { 128, 1 }, { 32, 4 } } },
    baseline = { form = kind.bits == 8 and "plain" or "words", VEC = kind.is_image and 4 or 1, ROWS = 1,
                 STREAMING = false, INNER = false, local_size = "auto" },
    skip = function(p)
      return kind.is_image and p.VEC ~= 4 and "a pixel holds four words"
        or kind.is_image and p.INNER and "INNER loads from buffers"
        or kind.bits == 1 and p.form == "plain" and "the plain kernel takes a byte to a cell"
    end,
    global_size = function(p)
      if p.form == "plain" then return { 4 * pitch(p), p.height } end
      local takes_rows = p.device.class == "cpu" and p.local_size ~= "auto"
      return { takes_rows and 1 or pitch(p) // p.VEC, ceil_div(p.height, p.ROWS) }
    end,
    round_up = true,
    steps = function(p) return { launch { slice = p.form == "plain" } } end,
    args = function(p)
      local type, across, most = layout(p)
      return {
        output("next", type, { across, p.height }),
        input("board", type, { across, p.height }, random(0, most)),
        value("width", "int", p.width),
        value("height", "int", p.height),
        value("pitch", "int", pitch(p)),
      }
    end,
    reference = function(p)
      local _, across, most = layout(p)
      return {
        source = "../kernels/life_reference.cl", kernel = "step_plainly", global_size = { across, p.height },
        options = "-DBITS=" .. kind.bits .. (most == 1 and " -DBYTES" or "") .. (kind.is_image and " -DIMAGE" or ""),
        args = { "next", "board", "width", "height", "pitch", value("across", "int", across) },
        local_size = { 64, 1 }, round_up = true, slice = true,
      }
    end,
    expect = { next = function(i, v, p) return next_number(i, v, p, kind.bits) end },
    bytes = function(p) return 2 * ceil_div(p.width * p.height * kind.bits, 8) end,
    items = function(p) return p.width * p.height end,
    item = "cell",
    roof = "",
  }
end

life("byte", { about = "Computes one generation, with one byte per cell in buffers.", bits = 8 })
life("image", { about = "Computes one generation, with one byte per cell in images.", bits = 8, is_image = true })
life("bits", { about = "Computes one generation, with one bit per cell.", bits = 1 })

answer(function(best)
  local pixels = best("image")
  local bytes = pixels and best("byte", { width = pixels.width, height = pixels.height }) or best("byte")
  return versus(best("bits"), "one bit per cell", best("byte"), "one byte per cell"),
    versus(bytes, "a buffer", pixels, "an image")
end)
