// Ordinary C++: templates, virtual calls through thunks, static objects and exceptions.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Named {
	virtual ~Named() = default;
	virtual std::string name() const = 0;
};

struct Shape {
	virtual ~Shape() = default;
	virtual double area() const = 0;
};

struct Square : Named, Shape {
	explicit Square(double side) : side(side)
	{
		if (side < 0)
			throw std::invalid_argument("negative side");
	}
	std::string name() const override
	{
		return "square";
	}
	double area() const override
	{
		return side * side;
	}
	double side;
};

static std::map<std::string, std::function<std::unique_ptr<Shape>(double)>> makers = {
	{"square", [](double side) { return std::make_unique<Square>(side); }},
	{"unused", [](double side) { return std::make_unique<Square>(2 * side); }},
};

int main(int count, char **arguments)
{
	std::vector<std::unique_ptr<Shape>> shapes;
	for (int i = 1; i < count; i++) {
		try {
			shapes.push_back(makers.at("square")(std::stod(arguments[i])));
		} catch (const std::exception &problem) {
			std::cout << problem.what() << '\n';
		}
	}
	std::sort(shapes.begin(), shapes.end(),
		  [](const auto &a, const auto &b) { return a->area() < b->area(); });
	for (const auto &shape : shapes)
		std::cout << dynamic_cast<Named &>(*shape).name() << ' ' << shape->area() << '\n';
}
