/* The main loop of a worker process. */
#pragma once

/* Answers requests until the supervisor goes away. */
[[noreturn]] void serve_requests(void);
