#ifndef GREETER_H
#define GREETER_H

struct Greeter {
	explicit Greeter(const char *greeting);
	~Greeter();
	void greet(const char *name);
	void apologise() const;

	const char *word;
	int greeted = 0;
};

#endif
