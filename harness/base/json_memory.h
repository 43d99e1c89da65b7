/* Private to base/json. json-c does not check all of its allocations: after one fails it may crash, drop a
 * member or cut a text short, and it takes no allocator of ours. So the Makefile links it statically, and
 * routes the allocations of static code through this module with the linker's --wrap. */
#pragma once

/* While `is_required`, an allocation that fails in this thread ends the process with EXIT_ENVIRONMENT. */
void json_memory_require(bool is_required);
