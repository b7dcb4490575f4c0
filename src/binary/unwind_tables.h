/* The functions of a stripped file, as far as the tables for unwinding its stack show them. */
#ifndef BINARY_UNWIND_TABLES_H
#define BINARY_UNWIND_TABLES_H

#include "binary/builder.h"

/*
 * Adds a symbol, named after its address, for each range of code in .eh_frame and .ARM.exidx. It
 * reads the layout of @binary, and needs no section headers.
 */
enum of_status unwind_tables_read(struct binary *binary, code_symbol_array *symbols,
				  struct of_error *err);

#endif
