/*
 * A recording can last for days, and its modules and debug files can be rebuilt meanwhile. So each
 * is read at once, and shown not to have changed while it was read.
 */
#ifndef RUN_RECORD_SNAPSHOT_H
#define RUN_RECORD_SNAPSHOT_H

#include <signal.h>
#include <sys/stat.h>

#include "binary/binary.h"

struct snapshot {
	struct timespec start;
	struct sigaction old_action;
};

/* Until snapshot_deinit(), a mapped file that is cut short reads as zeroes, and raises no SIGBUS.
 */
struct snapshot snapshot_begin(void);
/*
 * Fails, with a message about @name, unless @binary was read from the file that had @identity, and
 * neither that nor its debug file has changed.
 */
enum of_status snapshot_finish(const struct snapshot *snapshot, const struct binary *binary,
			       const struct stat *identity, const char *name, struct of_error *err);
void snapshot_deinit(struct snapshot *snapshot);

#endif
