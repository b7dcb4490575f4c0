#include "base/text.h"

enum of_status text_append(text_buffer *buffer, const void *bytes, size_t length,
			   struct of_error *err)
{
	TRY(ARRAY_RESERVE(*buffer, buffer->count + length + 1, err));
	if (length)
		memcpy(buffer->items + buffer->count, bytes, length);
	buffer->count += length;
	buffer->items[buffer->count] = '\0';
	return OF_OK;
}

enum of_status text_append_string(text_buffer *buffer, const char *text, struct of_error *err)
{
	return text_append(buffer, text, strlen(text), err);
}

int compare_texts(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);
	return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

char *text_trim(char *text)
{
	static const char spaces[] = " \t\r\n\f\v";
	text += strspn(text, spaces);
	size_t length = strlen(text);
	while (length && strchr(spaces, text[length - 1]))
		length--;
	text[length] = '\0';
	return text;
}

static unsigned digit_value(char character)
{
	if (character >= '0' && character <= '9')
		return character - '0';
	unsigned letter = (character | 0x20) - 'a';
	return letter < 6 ? letter + 10 : 16;
}

static inline bool scan_digits(const char **cursor, unsigned base, uint64_t *out)
{
	const char *at = *cursor;
	uint64_t value = 0;
	for (unsigned digit; (digit = digit_value(*at)) < base; at++)
		if (__builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	if (at == *cursor)
		return false;
	*cursor = at;
	*out = value;
	return true;
}

bool scan_decimal(const char **cursor, uint64_t *out)
{
	return scan_digits(cursor, 10, out);
}

bool scan_hex(const char **cursor, uint64_t *out)
{
	return scan_digits(cursor, 16, out);
}

void format_hex(const void *bytes, size_t count, char *out)
{
	*out = '\0';
	for (size_t i = 0; i < count; i++)
		snprintf(out + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
}

size_t utf8_length(const char *text)
{
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	const unsigned char *bytes = (const unsigned char *)text;
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;
	size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
	uint32_t code = bytes[0] & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	bool surrogate = code >= 0xd800 && code <= 0xdfff;
	return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

size_t printable_length(const char *text)
{
	unsigned char first = text[0];
	if (first < 0x80)
		return first >= ' ' && first != 0x7f;
	bool c1_control = first == 0xc2 && (unsigned char)text[1] < 0xa0;
	return c1_control ? 0 : utf8_length(text);
}

void print_safely(FILE *file, const char *text)
{
	while (*text) {
		const char *end = text;
		for (size_t length; (length = printable_length(end));)
			end += length;
		fwrite(text, 1, end - text, file);
		if (*end)
			fprintf(file, "\\x%02x", (unsigned char)*end++);
		text = end;
	}
}
