-- Checks whether a device can run a configuration at all. Each function returns the reason why not, or nil.
local arguments = require "suite.arguments"
local context = require "suite.context"
local enums = require "suite.enums"
local native = require "suite.native"
local tables = require "suite.tables"

local device_limits = {}

local GUARD_BYTES = 1 << 14

---@param step table with `global` and, unless the driver chooses, `local_extents`
---@return string?
function device_limits.check_launch(step)
  local device, extents = context.device, step.local_extents
  local global = table.concat(step.global, "x")
  if tables.product(step.global) == 0 then return "the global size is " .. global end
  if tables.product(step.global) >= 2.0 ^ math.min(device.address_bits, native.pointer_bits, 63) then
    return ("the global size %s is past what the device can address"):format(global)
  end
  if not extents then return nil end
  local text = table.concat(extents, "x")
  if tables.product(extents) > device.max_group_size then
    return ("the local size %s is past the device's limit of %d"):format(text, device.max_group_size)
  end
  for i, most in ipairs { device.max_group_x, device.max_group_y, device.max_group_z } do
    if extents[i] and extents[i] > most then
      return ("the local size %s is past the device's limit of %d in dimension %d"):format(text, most, i - 1)
    elseif extents[i] and step.global[i] % extents[i] ~= 0 then
      return ("the local size %s does not divide the global size %s"):format(text, global)
    end
  end
end

local function image_limit(arg)
  local device = context.device
  local limits = ({
    { arg.type.image.buffer and device.max_image_buffer or device.max_image_width },
    { device.max_image_width, device.max_image_height },
    { device.max_volume_width, device.max_volume_height, device.max_volume_depth },
  })[#arg.shape]
  for i, extent in ipairs(arg.shape) do
    if extent > limits[i] then
      return ("the image '%s' is past the device's limit of %s pixels"):format(arg.name, table.concat(limits, "x"))
    end
  end
end

local function missing_type_feature(kind)
  for _, part in ipairs(kind.parts) do
    if part.scalar == "double" and not (context.device.has("cl_khr_fp64") or context.device.has("cl_amd_fp64")) then
      return "the device lacks cl_khr_fp64"
    end
  end
end

local function missing_image_feature(arg)
  local device = context.device
  if not device.has_images then return "the device has no images" end
  if #arg.shape == 1 and device.version < 120 then return "1-D images need OpenCL 1.2" end
  if #arg.shape == 3 and arguments.is_result(arg) and not device.has("cl_khr_3d_image_writes") then
    return "the device lacks cl_khr_3d_image_writes"
  end
end

---@return string?
---@param args table[]
function device_limits.missing_feature(args)
  for _, arg in ipairs(args) do
    local reason = missing_type_feature(arg.type) or arg.type.image and missing_image_feature(arg)
    if reason then return reason end
  end
end

--- The device generates 32-bit numbers itself. Other data stays on the host, which on a board is the same memory.
local function has_host_copy(arg)
  if not arg.initial or context.device.class == "discrete" then return false end
  local is_zero = arg.initial.data_kind == enums.DATA.constant and arg.initial.low == 0
  return not is_zero and (arg.initial.data_kind >= enums.DATA["function"] or arg.type.size ~= 4 * #arg.type.parts)
end

--- Besides an array, the harness keeps its answer, its initial contents, and its image or host copy. Unless the host
--- computes it, the answer of an 8- or 16-bit output is kept twice: once for each pattern that outputs are filled with
--- before a launch.
local function count_copies(arg, has_expect)
  local is_narrow = arg.role == enums.ROLE.output and native.scalars[arg.type.parts[1].scalar].size <= 2
  local answers = not arguments.is_result(arg) and 0 or is_narrow and not has_expect and 2 or 1
  return 1
    + answers
    + (arg.role ~= enums.ROLE.input and arg.initial and 1 or 0)
    + (arg.place ~= enums.PLACE.device and 1 or 0)
end

---@return string?
---@param args table[]
---@param has_expect boolean
function device_limits.check_args(args, has_expect)
  local device, total_bytes, local_bytes = context.device, 0, 0
  for _, arg in ipairs(args) do
    local bytes = arg.count * arg.type.size
    local limit = arg.type.image and image_limit(arg)
    if limit then return limit end
    if bytes == 0 then return ("'%s' is empty"):format(arg.name) end
    if arg.role == enums.ROLE.local_array then
      local_bytes = local_bytes + bytes
    elseif bytes + GUARD_BYTES > device.max_allocation_bytes then
      return ("'%s' needs %.0f bytes; the device allocates at most %d"):format(
        arg.name,
        bytes,
        device.max_allocation_bytes - GUARD_BYTES
      )
    elseif arg.role <= enums.ROLE.scratch then
      total_bytes = total_bytes + bytes * (count_copies(arg, has_expect) + (has_host_copy(arg) and 1 or 0))
    end
  end
  if local_bytes > device.local_memory_bytes then
    return ("it needs %.0f bytes of local memory; the device has %d"):format(local_bytes, device.local_memory_bytes)
  elseif total_bytes > device.usable_bytes then
    return ("its arrays and their answers need %.0f bytes; clsweep uses at most %d of this device"):format(
      total_bytes,
      device.usable_bytes
    )
  end
end

return device_limits
