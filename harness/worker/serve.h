/* The worker process. */
#pragma once

/* Answers requests until the supervisor goes away. */
_Noreturn void serve_requests(void);
