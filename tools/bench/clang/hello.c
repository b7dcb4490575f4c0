/* A small C input that needs no header: a call, a loop and something to inline. */
int puts(const char *text);

static int cube(int side)
{
	return side * side * side;
}

int main(int count, char **arguments)
{
	int volume = 0;
	puts(arguments[0]);
	for (int side = 0; side < count; side++)
		volume += cube(side);
	return volume;
}
