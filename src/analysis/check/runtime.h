/* Code that no order file moves, as far as a binary's names alone can tell. */
#ifndef ANALYSIS_CHECK_RUNTIME_H
#define ANALYSIS_CHECK_RUNTIME_H

#include "binary/binary.h"

enum runtime_part {
	RUNTIME_NONE,
	RUNTIME_ENTRY,	     /* crt1.o, where `_start` brings the others along */
	RUNTIME_FRAME,	     /* crtbegin.o, whose functions also move together */
	RUNTIME_LIBRARY,     /* libgcc, and the static parts of the C library */
	RUNTIME_DETECTION,   /* libgcc's look at the processor, which comes with the initialisers */
	RUNTIME_INITIALISER, /* of C++ statics */
};

enum runtime_part runtime_part_of(const struct function *function);

/* Whether ordering `_start` or a static initialiser can bring @function along. */
bool comes_unlisted(const struct function *function);

/*
 * Where the compiler's static libraries start, or NO_ADDRESS. It is a guess that can take in the
 * program's last statics.
 */
uint64_t static_libraries_address(const struct binary *binary);

/* Whether @function, past that address, is from an archive that followed them on the link line. */
bool is_program_among_libraries(const struct binary *binary, const struct function *function);

/* Given a function of those libraries, lld moves its whole object in among the program's. */
bool static_libraries_have_moved(const struct binary *binary);

/* A guess for such a binary. It too can take in the program's last statics. */
bool is_moved_library_code(const struct binary *binary, const struct function *function);

#endif
