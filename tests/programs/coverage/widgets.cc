// Constructors with aliases, overloads, templates, a lambda, an exception and a static initialiser.
#include "widgets.hh"

volatile int sink;

namespace ui
{

KEEP Widget::Widget(int initial_width) : width(initial_width + sink)
{
}

KEEP Widget::~Widget()
{
	sink = width;
}

KEEP int Widget::draw(int times)
{
	if (times > 1000)
		throw times;
	return twice(times) + area();
}

KEEP int Widget::draw(const char *label)
{
	return static_cast<int>(twice<long>(*label));
}

KEEP int Widget::operator|(int mask) const
{
	return width | mask | sink;
}

} // namespace ui

namespace
{

KEEP int initial() noexcept
{
	return sink + 4;
}

} // namespace

int start = initial();

int main(int argc, char **argv)
{
	auto scaled = [](int n) KEEP { return n * start + sink; };
	try {
		ui::Widget widget(argc);
		widget.draw(scaled(argc));
		if (argc > 5)
			widget.draw(argv[1]);
	} catch (int) {
		return 1;
	}
	return 0;
}
