// A C++ input that instantiates the usual parts of the standard library.
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

int main()
{
	std::map<std::string, std::vector<int>> squaresByDigit;
	for (int number = 200; number > 0; number--)
		squaresByDigit[std::to_string(number % 10)].push_back(number * number % 101);
	for (auto &[digit, squares] : squaresByDigit) {
		std::sort(squares.begin(), squares.end());
		std::cout << digit << ": " << squares.back() << "\n";
	}
}
