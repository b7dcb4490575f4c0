/*
 * liborderfile: turns traces into order files. Build with `pkg-config --cflags --libs orderfile`.
 *
 * No function prints or exits, and none keeps state outside the objects that it returns.
 */
#ifndef ORDERFILE_ORDERFILE_H
#define ORDERFILE_ORDERFILE_H

#include <stddef.h>

#include <orderfile/error.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OF_API __attribute__((visibility("default")))

/** The version of the library in use, such as "1.1.0". */
OF_API const char *of_version(void);

/** The functions of one program or library, in the order in which to link them. */
struct of_order;

/**
 * Start from `{.size = sizeof(struct of_order_options)}`; a member left zero has its default.
 * Later releases add members at the end only, and `size` tells them which ones the caller knows.
 */
struct of_order_options {
	size_t size;
	/** The build to order: an ELF file or nm listing. By default, the one that was traced. */
	const char *binary;
	/** A shell pattern that picks the module, for traces of several. */
	const char *module;
	/** A name that `orderfile generate --algorithm` takes. The default is "auto". */
	const char *algorithm;
	/** Called with each warning, during of_order_from_traces() and of_order_write(). */
	void (*warn)(void *context, const char *message);
	void *context;
};

/**
 * Compute an order from @count traces of any format: files, or directories of logs.
 *
 * @options may be NULL. Of the arguments, only `warn` and `context` are kept after the call.
 * On success the caller owns *@out and releases it with of_order_free().
 * On failure *@out is untouched and @err, unless NULL, says where and why.
 */
OF_API enum of_status of_order_from_traces(const char *const *traces, size_t count,
					   const struct of_order_options *options,
					   struct of_order **out, struct of_error *err);

OF_API size_t of_order_count(const struct of_order *order);

/** The symbol name of a function, which lives as long as @order. NULL if @index is past the end. */
OF_API const char *of_order_name(const struct of_order *order, size_t index);

/**
 * Write an order file to @path, whole or not at all.
 *
 * @linker is a name that `orderfile generate --linker` takes, or NULL for the portable form.
 */
OF_API enum of_status of_order_write(const struct of_order *order, const char *linker,
				     const char *path, struct of_error *err);

/** Release @order and every name borrowed from it. NULL is allowed. */
OF_API void of_order_free(struct of_order *order);

#ifdef __cplusplus
}
#endif

#endif
