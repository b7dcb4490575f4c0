#include "cli/messages.h"

#include <stdarg.h>
#include <unistd.h>

#include "base/text.h"

enum {
	MESSAGE_SIZE = 4096,
	PROGRESS_WIDTH = 68
};

static bool progress_is_shown;

void progress_end(void)
{
	if (progress_is_shown) {
		fputs("\r\033[K", stderr);
		fflush(stderr);
	}
	progress_is_shown = false;
}

static __attribute__((format(printf, 1, 0))) void print_message(const char *format,
								va_list arguments, size_t limit)
{
	char message[MESSAGE_SIZE];
	vsnprintf(message, limit, format, arguments);
	progress_end();
	fputs("orderfile: ", stderr);
	print_safely(stderr, message);
}

void say(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	print_message(format, arguments, MESSAGE_SIZE);
	va_end(arguments);
	fputc('\n', stderr);
}

void progress(const char *format, ...)
{
	if (!isatty(STDERR_FILENO))
		return;
	va_list arguments;
	va_start(arguments, format);
	print_message(format, arguments, PROGRESS_WIDTH);
	va_end(arguments);
	fflush(stderr);
	progress_is_shown = true;
}

static void print_warning(void *context, const char *message)
{
	(void)context;
	say("warning: %s", message);
}

const struct warnings printed_warnings = {.receive = print_warning};
