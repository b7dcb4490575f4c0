// Templates and inline members, whose definitions are in a header.
#pragma once

#define KEEP __attribute__((noinline))

extern volatile int sink;

namespace ui
{

template <typename T> KEEP T twice(T value)
{
	sink = sink + sizeof(T);
	return value + value;
}

struct Widget {
	explicit Widget(int width);
	virtual ~Widget();
	KEEP virtual int area() const
	{
		return width * width + sink;
	}
	int draw(int times);
	int draw(const char *label);
	int operator|(int mask) const;
	int width;
};

} // namespace ui
