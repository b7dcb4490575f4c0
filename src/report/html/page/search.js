// What the reader has typed. Whatever makes a row match is shown in that row.

/**
 * @typedef {object} Searched
 * @property {string} name as it is shown
 * @property {string[]} [otherNames] aliases and mangled names
 * @property {string} [rest] the text of the row's other columns
 * @property {string} [path] its source as the tree shows it
 */

class Query
{
	/** @param {string} text words, all of which a row must have, in any case */
	constructor(text)
	{
		this.text = text;
		this.words = text.split(/\s+/).filter(Boolean).map(word => ({
			pattern: new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"),
			isPath: word.includes("/"),
		}));
	}

	/** @param {Searched} row */
	matches({name, otherNames, rest, path})
	{
		return this.words.every(({pattern, isPath}) => pattern.test(name) ||
				pattern.test(rest ?? "") || (isPath && pattern.test(path ?? "")) ||
				otherNames?.some(other => pattern.test(other)));
	}

	/**
	 * The other names without which the row would not match.
	 * @param {Searched} row
	 */
	namesNeeded({name, otherNames, rest})
	{
		const found =
			this.words
				.filter(({pattern}) =>
						!pattern.test(name) && !pattern.test(rest ?? ""))
				.flatMap(({pattern}) =>
						 otherNames?.find(other => pattern.test(other)) ??
						[]);
		return [...new Set(found)];
	}

	hasPath()
	{
		return this.words.some(word => word.isPath);
	}
}

/**
 * @param {string} label
 * @param {(text: string) => void} action
 */
function searchBox(label, action)
{
	const box = element("input", "");
	box.type = "search";
	box.placeholder = label;
	box.setAttribute("aria-label", label);
	box.oninput = () => action(box.value);
	return box;
}

/**
 * For a function as the JSON of any command has it.
 * @param {{name: string, demangled?: string, aliases?: string[]}} named
 * @param {string} rest
 * @returns {Searched}
 */
function searchedFunction({name, demangled, aliases}, rest = "")
{
	return {name: demangled ?? name, otherNames: [name, ...aliases ?? []], rest};
}

/**
 * @template Row
 * @param {(row: Row) => Searched} searched
 * @returns {Column<Row>}
 */
function functionColumn(searched)
{
	return {
		title: "Function",
		classes: "wide",
		cell: (row, query) => element("div", "", longName(searched(row).name),
			...query.namesNeeded(searched(row))
				.map(other => element("div", "quiet", "also ", longName(other)))),
	};
}

/**
 * A table of functions, with a search box if it is long enough to need one.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => Searched} searched
 * @param {Column<Row>[]} columns those after the name
 * @param {string} title of the names
 */
function functionTable(rows, searched, columns, title = "Function")
{
	const table = new Table([{...functionColumn(searched), title}, ...columns], rows);
	const search = searchBox("Search", text => {
		const query = new Query(text);
		table.show(rows.filter(row => query.matches(searched(row))), query);
	});
	return element("div", "stack", rows.length > table.firstRows && search, table.element);
}
