// A table that can be sorted, and that makes only the rows it shows.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes
 * @property {(row: Row, query: Query) => Content} cell
 * @property {(row: Row) => number} [rank] lets the reader sort by it, largest first
 */

const MORE_ROWS = 200;

/** @template Row */
class Table
{
	/**
	 * @param {Column<Row>[]} columns
	 * @param {Row[]} rows
	 * @param {number} firstRows how many to show until more are asked for
	 */
	constructor(columns, rows, firstRows = 15)
	{
		this.columns = columns;
		this.rows = rows;
		this.firstRows = firstRows;
		/** @type {Column<Row> | null} */
		this.sortedBy = null;
		this.direction = -1;
		this.query = new Query("");
		this.head = element("tr", "");
		this.body = element("tbody", "");
		this.foot = element("div", "row quiet");
		const table = element("table", "", element("thead", "", this.head), this.body);
		this.element = element("div", "stack", element("div", "scrolls", table), this.foot);
		this.show(rows);
	}

	/**
	 * @param {Row[]} rows
	 * @param {Query} query the search that found them
	 */
	show(rows, query = this.query)
	{
		this.query = query;
		const rank = this.sortedBy?.rank;
		this.rows = rank ? rows.slice().sort((a, b) => this.direction * (rank(a) - rank(b)))
				 : rows;
		fill(this.head, ...this.columns.map(column => this.heading(column)));
		fill(this.body);
		this.addRows(this.firstRows);
	}

	/** @param {Column<Row>} column */
	heading(column)
	{
		const isSorted = column === this.sortedBy;
		const arrow = !isSorted ? "" : this.direction < 0 ? " ↓" : " ↑";
		const sort = () => {
			this.direction = isSorted ? -this.direction : -1;
			this.sortedBy = column;
			this.show(this.rows);
			this.head.children[this.columns.indexOf(column)]
				.querySelector("button")
				?.focus();
		};
		const cell = element("th", column.classes,
			column.rank ? button("link", column.title + arrow, sort) : column.title);
		if (isSorted)
			cell.setAttribute(
				"aria-sort", this.direction < 0 ? "descending" : "ascending");
		return cell;
	}

	/** @param {number} count */
	addRows(count)
	{
		const start = this.body.rows.length;
		for (const row of this.rows.slice(start, start + count))
			this.body.append(element("tr", "",
				...this.columns.map(column => element("td", column.classes,
							    column.cell(row, this.query)))));
		const shown = this.body.rows.length, total = this.rows.length;
		const showMore = () => {
			const hadFocus = this.foot.contains(document.activeElement);
			this.addRows(MORE_ROWS);
			if (hadFocus)
				reveal(this.body.rows[shown]);
		};
		if (shown < total)
			fill(this.foot, button("button", "Show more", showMore),
				`${formatCount(shown)} of ${formatCount(total)}`);
		else
			fill(this.foot, total === 0 && "Nothing matches.");
		this.foot.hidden = !this.foot.firstChild;
	}
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @param {(value: number) => Content} format
 * @returns {Column<Row>}
 */
function numberColumn(title, value, format = formatCount)
{
	return {title, classes: "number", cell: row => format(value(row)), rank: value};
}
