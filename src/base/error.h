/* Failures, which end a call, and warnings, which do not. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "orderfile/error.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Returns from the calling function if @call fails. */
#define TRY(call)                                                                                  \
	do {                                                                                       \
		enum of_status tried_ = (call);                                                    \
		if (tried_ != OF_OK)                                                               \
			return tried_;                                                             \
	} while (0)

/* `return FAIL(...)`. These are macros so that static analysis sees the status. */
#define FAIL(err, status, ...) (error_set(err, status, __VA_ARGS__), (status))
#define FAIL_NO_MEMORY(err) FAIL(err, OF_E_NO_MEMORY, "out of memory")
/* Appends errno's text: "app: cannot open" becomes "app: cannot open: Permission denied". */
#define FAIL_SYSTEM(err, ...) (error_set_system(err, __VA_ARGS__), OF_E_SYSTEM)

/* @err may be NULL. The arguments may include @err's own message, to add context to it. */
void error_set(struct of_error *err, enum of_status status, const char *format, ...) PRINTF_LIKE(3);
void error_set_system(struct of_error *err, const char *format, ...) PRINTF_LIKE(2);

/* Where a library sends what the user should know about work that goes on. */
struct warnings {
	void (*receive)(void *context, const char *message);
	void *context;
};

/* @warnings may be NULL. */
void warnings_add(const struct warnings *warnings, const char *format, ...) PRINTF_LIKE(2);

#endif
