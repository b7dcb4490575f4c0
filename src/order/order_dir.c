#include "order/order_dir.h"

#include <errno.h>
#include <stdlib.h>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define CARGO_HASH_LENGTH 16

/* The pieces of a plain path: a directory with its last slash, a name, and perhaps ".so". */
struct pieces {
	int directory_length, name_length;
	const char *name, *ending;
	bool is_crate;
};

static int length_without_version(const char *name)
{
	for (const char *at = name; (at = strstr(at, ".so.")); at++) {
		const char *version = at + strlen(".so.");
		if (*version && !version[strspn(version, DIGITS ".")])
			return version - 1 - name;
	}
	return strlen(name);
}

/* Takes @last, such as "deps/", off the directory, if that ends in it. */
static bool leave_directory(const char *path, struct pieces *pieces, const char *last)
{
	int start = pieces->directory_length - (int)strlen(last);
	if (start < 0 || !text_after(path + start, last) || (start && path[start - 1] != '/'))
		return false;
	pieces->directory_length = start;
	return true;
}

/* libtool's wrapper script links PID-lt-NAME, and renames that to lt-NAME. */
static void drop_libtool_prefix(struct pieces *pieces)
{
	size_t digits = strspn(pieces->name, DIGITS);
	const char *rest = text_after(pieces->name + digits, digits ? "-lt-" : "lt-");
	if (!rest || !*rest)
		return;
	pieces->name_length -= rest - pieces->name;
	pieces->name = rest;
}

static void drop_cargo_hash(const char *path, struct pieces *pieces)
{
	const char *dash = strrchr(pieces->name, '-');
	if (!dash || dash == pieces->name || strspn(dash + 1, DIGITS "abcdef") != CARGO_HASH_LENGTH)
		return;
	const char *ending = dash + 1 + CARGO_HASH_LENGTH;
	struct pieces above = *pieces;
	if ((*ending && !text_equals(ending, ".so")) ||
	    !(leave_directory(path, pieces, "deps/") || leave_directory(path, &above, "examples/")))
		return;
	pieces->name_length = dash - pieces->name;
	pieces->ending = ending;
	pieces->is_crate = true;
}

static struct pieces take_apart(const char *path)
{
	const char *name = path_file_name(path);
	struct pieces pieces = {name - path, length_without_version(name), name, "", false};
	if (leave_directory(path, &pieces, ".libs/"))
		drop_libtool_prefix(&pieces);
	else
		drop_cargo_hash(path, &pieces);
	return pieces;
}

enum of_status order_dir_plain_path(const char *path, struct arena *arena, const char **out,
				    struct of_error *err)
{
	struct pieces pieces = take_apart(path);
	return arena_format(arena, out, err, "%.*s%.*s%s", pieces.directory_length, path,
			    pieces.name_length, pieces.name, pieces.ending);
}

/* A recursive make gives "-o plugin.so", which says nothing of the directory. */
static enum of_status make_absolute(const char *path, struct arena *arena, const char **out,
				    struct of_error *err)
{
	const char *name = path_file_name(path), *directory;
	TRY(arena_format(arena, &directory, err, "%.*s.", (int)(name - path), path));
	AUTO_FREE char *real = realpath(directory, NULL);
	if (!real && errno == ENOMEM)
		return FAIL_NO_MEMORY(err);
	*out = path;
	return real ? path_join(arena, real, name, out, err) : OF_OK;
}

enum of_status order_dir_require(const char *directory, struct of_error *err)
{
	if (path_is_directory(directory))
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: no such directory; make it with `orderfile generate --output-dir`, and "
		    "give its full path if the build changes directory",
		    directory);
}

/* A link that leads nowhere counts, so that reading it fails rather than that it is passed over. */
enum of_status order_dir_find_name(const char *directory, const char *name, struct arena *arena,
				   const char **out, struct of_error *err)
{
	*out = NULL;
	const char *path;
	TRY(arena_format(arena, &path, err, "%s" ORDER_SUFFIX, name));
	TRY(path_join(arena, directory, path, &path, err));
	struct stat status;
	if (lstat(path, &status) == 0)
		*out = S_ISDIR(status.st_mode) ? NULL : path;
	else if (errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG)
		return FAIL_SYSTEM(err, "%s: cannot read", path);
	return OF_OK;
}

/* Cargo links the program my-tool as deps/my_tool-HASH. */
static bool is_crate_of(const char *crate, const char *program)
{
	for (; *crate && *crate == (*program == '-' ? '_' : *program); crate++)
		program++;
	return !*crate && !*program;
}

static enum of_status find_for_crate(const char *directory, const char *crate, struct arena *arena,
				     const char **out, struct of_error *err)
{
	AUTO_FREE text_array orders = {0};
	TRY(order_dir_list(directory, arena, &orders, err));
	ARRAY_EACH (order, orders) {
		const char *name;
		TRY(order_dir_name_of(directory, *order, arena, &name, err));
		if (!is_crate_of(crate, name))
			continue;
		if (*out)
			return FAIL(err, OF_E_INPUT,
				    "%s and %s: both are for the crate %s; remove one of them",
				    *out, *order, crate);
		*out = *order;
	}
	return OF_OK;
}

enum of_status order_dir_find(const char *directory, const char *path, struct arena *arena,
			      const char **out, struct of_error *err)
{
	*out = NULL;
	TRY(order_dir_require(directory, err));
	const char *plain;
	TRY(make_absolute(path, arena, &path, err));
	TRY(order_dir_plain_path(path, arena, &plain, err));
	for (const char *tail = plain; tail && !*out; tail = strchr(tail, '/')) {
		tail += strspn(tail, "/");
		TRY(order_dir_find_name(directory, tail, arena, out, err));
	}
	if (!*out && take_apart(path).is_crate)
		return find_for_crate(directory, path_file_name(plain), arena, out, err);
	return OF_OK;
}

struct listing {
	struct arena *arena;
	text_array *orders;
};

static enum of_status add_if_order(void *context, const char *path, const struct stat *status,
				   struct of_error *err)
{
	(void)status;
	struct listing *listing = context;
	if (!text_ends_with(path, ORDER_SUFFIX))
		return OF_OK;
	TRY(arena_string(listing->arena, path, &path, err));
	return ARRAY_PUSH(*listing->orders, path, err);
}

enum of_status order_dir_list(const char *directory, struct arena *arena, text_array *out,
			      struct of_error *err)
{
	TRY(order_dir_require(directory, err));
	return directory_walk(directory, add_if_order, &(struct listing){arena, out}, err);
}

enum of_status order_dir_name_of(const char *directory, const char *order, struct arena *arena,
				 const char **out, struct of_error *err)
{
	const char *name = order + strlen(directory);
	name += strspn(name, "/");
	return arena_copy(arena, name, strlen(name) - strlen(ORDER_SUFFIX), out, err);
}
