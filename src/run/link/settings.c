#include "run/link/settings.h"

#include "base/path.h"
#include "run/link/files.h"

/* What ends a path in such a file. */
#define SETTING_DELIMITERS " \t\r\n:;,={}()\"'"

/* Appends @text to @out, with @copy for each path that ends in the file name @name. */
static enum of_status redirect(const char *text, const char *name, const char *copy,
			       text_buffer *out, struct of_error *err)
{
	for (const char *from = text, *found; (found = strstr(from, name));) {
		const char *start = found, *end = from = found + strlen(name);
		while (start > text && !strchr(SETTING_DELIMITERS, start[-1]))
			start--;
		start += text_after(start, "-T") ? strlen("-T") : 0;
		/* This has gcc look for the file. */
		end += text_after(end, "%s") ? strlen("%s") : 0;
		if (!strchr(SETTING_DELIMITERS, *end) || start > found ||
		    (start < found && found[-1] != '/'))
			continue;
		TRY(text_append(out, text, start - text, err));
		TRY(text_append_string(out, copy, err));
		from = text = end;
	}
	return text_append_string(out, text, err);
}

/* The compiler says where it found the file that an option names. */
static const char *find_settings(const struct link_toolchain *toolchain, const char *name)
{
	ARRAY_EACH (path, toolchain->settings_files)
		if (text_ends_with(*path, name))
			return *path;
	return path_is_regular_file(name) ? name : NULL;
}

enum of_status settings_redirect(const struct link_toolchain *toolchain, const char *script,
				 const char *copy, struct link_changes *changes,
				 struct of_error *err)
{
	struct stage *stage = toolchain->stage;
	ARRAY_EACH (option, toolchain->command->settings) {
		const char *path = find_settings(toolchain, option->path);
		if (!path)
			continue;
		AUTO_FREE text_buffer old = {0};
		AUTO_FREE text_buffer new = {0};
		TRY(file_read_text(path, &old, err));
		TRY(redirect(old.items, path_file_name(script), copy, &new, err));
		if (text_equals(old.items, new.items))
			continue;
		TRY(arena_format(&stage->arena, &path, err, "%s/settings-%u", stage->directory,
				 option->last_word));
		TRY(file_write_text(path, new.items, err));
		TRY(link_changes_replace(changes, toolchain->command, option, path, &stage->arena,
					 err));
	}
	return OF_OK;
}
