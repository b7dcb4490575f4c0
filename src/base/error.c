#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static __attribute__((format(printf, 2, 0))) struct of_error
format_error(enum of_status status, const char *format, va_list arguments)
{
	struct of_error error = {.status = status};
	vsnprintf(error.message, sizeof error.message, format, arguments);
	return error;
}

void error_set(struct of_error *err, enum of_status status, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	struct of_error error = format_error(status, format, arguments);
	va_end(arguments);
	if (err)
		*err = error;
}

void error_set_system(struct of_error *err, const char *format, ...)
{
	int cause = errno;
	va_list arguments;
	va_start(arguments, format);
	struct of_error error = format_error(OF_E_SYSTEM, format, arguments);
	va_end(arguments);
	error_set(err, OF_E_SYSTEM, "%s: %s", error.message, strerror(cause));
	errno = cause;
}

void warnings_add(const struct warnings *warnings, const char *format, ...)
{
	if (!warnings || !warnings->receive)
		return;
	va_list arguments;
	va_start(arguments, format);
	struct of_error warning = format_error(OF_OK, format, arguments);
	va_end(arguments);
	warnings->receive(warnings->context, warning.message);
}
