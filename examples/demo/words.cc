// A small text tool. Like most programs, it runs little of its code in any one start.
//
//   words count FILE           the commonest words
//   words find PATTERN FILE    the lines that match a regular expression
//   words shuffle FILE         the lines in another order

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

using Lines = std::vector<std::string>;

Lines read_lines(const std::string &path)
{
	std::ifstream file(path);
	if (!file)
		throw std::runtime_error(path + ": cannot open");
	Lines lines;
	for (std::string line; std::getline(file, line);)
		lines.push_back(line);
	return lines;
}

void count_words(const Lines &lines)
{
	std::map<std::string, int> counts;
	for (const auto &line : lines) {
		std::istringstream words(line);
		for (std::string word; words >> word;)
			counts[word]++;
	}
	std::vector<std::pair<std::string, int>> ranking(counts.begin(), counts.end());
	std::stable_sort(ranking.begin(), ranking.end(),
			 [](const auto &a, const auto &b) { return a.second > b.second; });
	ranking.resize(std::min<size_t>(ranking.size(), 5));
	for (const auto &[word, count] : ranking)
		std::cout << std::setw(6) << count << ' ' << word << '\n';
}

void find_lines(const std::string &pattern, const Lines &lines)
{
	const std::regex expression(pattern);
	for (const auto &line : lines)
		if (std::regex_search(line, expression))
			std::cout << line << '\n';
}

void shuffle_lines(Lines lines)
{
	std::shuffle(lines.begin(), lines.end(), std::mt19937(lines.size()));
	for (const auto &line : lines)
		std::cout << line << '\n';
}

int main(int argc, char **argv)
try {
	const std::string action = argc > 1 ? argv[1] : "";
	if (action == "count" && argc == 3)
		count_words(read_lines(argv[2]));
	else if (action == "find" && argc == 4)
		find_lines(argv[2], read_lines(argv[3]));
	else if (action == "shuffle" && argc == 3)
		shuffle_lines(read_lines(argv[2]));
	else
		throw std::runtime_error("usage: words count|find PATTERN|shuffle FILE");
	return 0;
} catch (const std::exception &error) {
	std::cerr << error.what() << '\n';
	return 2;
}
