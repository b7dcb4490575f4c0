#include "names/demangle.h"

#include <setjmp.h>

/* Otherwise libiberty declares a basename() that clashes with glibc's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* Back-references let a short name expand exponentially. */
#define DEMANGLED_LENGTH_LIMIT ((size_t)256 << 10)

struct expansion {
	text_buffer *buffer;
	int cpp_options;
	enum of_status status;
	jmp_buf give_up;
};

static void append(const char *text, size_t length, void *context)
{
	struct expansion *expansion = context;
	if (expansion->buffer->count + length > DEMANGLED_LENGTH_LIMIT)
		longjmp(expansion->give_up, 1);
	expansion->status = text_append(expansion->buffer, text, length, NULL);
	if (expansion->status != OF_OK)
		longjmp(expansion->give_up, 1);
}

/* Only libiberty's callback functions are used: the others exit when memory runs out. */
static bool expand(const char *name, struct expansion *expansion)
{
	if (setjmp(expansion->give_up))
		return false;
	/* Rust goes first, because its legacy names are valid C++ names too. */
	expansion->buffer->count = 0;
	bool may_be_rust = name[1] == 'R' || strstr(name, "17h");
	if (may_be_rust && rust_demangle_callback(name, 0, append, expansion))
		return true;
	expansion->buffer->count = 0;
	return cplus_demangle_v3_callback(name, expansion->cpp_options, append, expansion);
}

enum of_status demangle_as(const char *name, enum demangle_style style, text_buffer *buffer,
			   bool *expanded, struct of_error *err)
{
	struct expansion expansion = {
		.buffer = buffer,
		.cpp_options = style == DEMANGLE_USUAL ? DMGL_PARAMS | DMGL_ANSI : DMGL_ANSI};
	*expanded = name[0] == '_' && expand(name, &expansion) && buffer->count;
	return expansion.status == OF_OK ? OF_OK : FAIL_NO_MEMORY(err);
}

const char *demangle(const char *name, text_buffer *buffer)
{
	bool expanded;
	return demangle_as(name, DEMANGLE_USUAL, buffer, &expanded, NULL) == OF_OK && expanded
		       ? buffer->items
		       : name;
}
