/*
 * Writes JSON as a stream. @key is a member's name inside an object, and NULL elsewhere.
 * The two outer levels get a line for each member, so one record is one line.
 */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json_writer {
	FILE *file; /* the only member to set */
	unsigned depth;
	bool needs_comma;
};

void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);
/* NULL gives null. Bytes that are not UTF-8 become U+FFFD, and `<` is escaped for use in HTML. */
void json_put_text(struct json_writer *json, const char *key, const char *text);
void json_put_count(struct json_writer *json, const char *key, uint64_t count);
void json_put_signed(struct json_writer *json, const char *key, int64_t number);
/* NaN and infinity give null. */
void json_put_number(struct json_writer *json, const char *key, double number);
void json_put_bool(struct json_writer *json, const char *key, bool value);
/* A "0x..." string, since many readers of JSON lose the low bits of a large number. */
void json_put_address(struct json_writer *json, const char *key, uint64_t address);

#endif
