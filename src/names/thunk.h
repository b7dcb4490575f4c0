/* C++ thunks adjust `this` for a virtual function. gcc puts an inline function's in its section. */
#ifndef NAMES_THUNK_H
#define NAMES_THUNK_H

/* For a thunk, the name of its function less the leading `_Z`; for any other name, NULL. */
const char *thunk_target(const char *name);

#endif
